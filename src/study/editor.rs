//! The circuit that a link of the circuit or the entanglement study shows, for the page to draw and to edit.

use super::{
    Study,
    circuit::Trajectories,
    entanglement::Entanglement,
    own_circuit::{Custom, operation_count, refuse_edit},
    read,
};
use crate::{
    circuit::{Axis, Change, Circuit, Edit, Edits, Entry, Instruction, Source, StimGate},
    error::{Error, Result},
    formats::{
        circuits::{measurement_name, reset_name, stim},
        layout::COMMENT_MARK,
    },
    report::Row,
    row,
};

/// More could not be told apart on a screen, and would hold up the page's thread.
pub const MOST_SHOWN: usize = 50_000;

pub struct Editor {
    /// Without its edits.
    circuit: Circuit,
    custom: Custom,
}

/// One operation as it is drawn.
#[derive(Debug)]
pub struct Mark {
    pub step: usize,
    /// From 0 within the step. In a user's own circuit, marks that share one do not overlap.
    pub column: usize,
    pub kind: &'static str,
    /// As in Stim's language. A random gate has an empty one, and what was removed is `none`.
    pub name: String,
    pub qubits: Vec<usize>,
    /// A letter for each qubit, or none: what is measured, prepared, applied or controlled there.
    pub paulis: String,
    pub slot: Option<String>,
    /// Its own bit of the record, and the one that it reads.
    pub bit: Option<usize>,
    pub control: Option<usize>,
    pub is_edited: bool,
}

impl Mark {
    /// `bits` is the length of the record before it.
    fn of(entry: &Entry, circuit: &Circuit, bits: usize) -> Option<Self> {
        let (instruction, mut control) = (entry.operation.instruction(), None);
        let letters = |product: &[(usize, Axis)]| product.iter().map(|(_, axis)| axis.name()).collect();
        let (kind, name, paulis): (_, &str, String) = match instruction {
            Instruction::Clifford(gate, sites) => {
                let named =
                    (circuit.is_own() || entry.change.is_some()).then(|| StimGate::of(gate, sites)).flatten();
                let controls = named.and_then(StimGate::controls).into_iter().flatten();
                ("gate", named.map_or("", |gate| gate.name), controls.map(Axis::name).collect())
            }
            Instruction::Haar(..) => ("gate", "", String::new()),
            Instruction::Measure(product) | Instruction::MeasureNegated(product) => {
                ("measurement", measurement_name(product), letters(product))
            }
            Instruction::Reset(_, axis) => ("reset", reset_name(axis), axis.name().into()),
            Instruction::Feedback { back, pauli: (_, axis) } => {
                control = Some(bits - back);
                ("feedback", axis.name(), axis.name().into())
            }
            Instruction::Noise(channel, product) => (
                "noise",
                &channel.name,
                if channel.is_correlated() { letters(product) } else { String::new() },
            ),
            _ => return None,
        };
        let is_removed = entry.change == Some(Change::Removed);
        Some(Self {
            step: entry.step,
            column: 0,
            kind,
            name: if is_removed { "none" } else { name }.into(),
            qubits: instruction.sites().collect(),
            paulis,
            slot: entry.slot.map(|slot| slot.to_string()),
            bit: (instruction.recorded().is_some() && !is_removed).then_some(bits),
            control,
            is_edited: entry.change.is_some(),
        })
    }

    fn into_row(self) -> Row {
        row! {
            "t" => self.step, "column" => self.column, "kind" => self.kind, "name" => self.name,
            "qubits" => self.qubits, "paulis" => self.paulis, "slot" => self.slot, "bit" => self.bit,
            "control" => self.control, "edited" => self.is_edited,
        }
    }
}

impl Editor {
    /// Of the link's first L and p.
    pub fn of(link: &str) -> Result<Self> {
        let (circuit, custom) = if super::parse(link)?.0.name == Entanglement::NAME {
            let (study, _) = read::<Entanglement>(link)?;
            (study.shown(&[], &mut Vec::new())?.remove(0), study.custom)
        } else {
            let study = read::<Trajectories>(link)?.0.plan(&[])?;
            (study.unedited(0), study.custom)
        };
        Ok(Self { circuit, custom })
    }

    fn require_small(&self) -> Result<()> {
        if operation_count(&self.circuit) <= MOST_SHOWN as f64 {
            return Ok(());
        }
        Err(Error::refused(format!(
            "A circuit is shown gate by gate only while it has at most {MOST_SHOWN} operations."
        )))
    }

    /// In the order in which they act, without a brickwork's preparation and its noise.
    pub fn marks(&self) -> Result<Vec<Mark>> {
        self.require_small()?;
        let (circuit, mut marks) = (&self.circuit, Vec::<Mark>::new());
        // For each site, the first free column of this step. For each bit, its step and column.
        let (mut free, mut measured) = (vec![0; circuit.sites()], Vec::new());
        self.custom.edits.walk(circuit, &mut |entry| {
            match (entry.operation.instruction(), marks.last_mut()) {
                (Instruction::EndStep, _) => free.fill(0),
                (Instruction::Misread(chance), Some(last)) => last.name += &format!("({chance})"),
                _ => {}
            }
            let Some(mut mark) = Mark::of(&entry, circuit, measured.len()) else { return };
            let sites = || mark.qubits.iter().copied();
            let span = &mut free[sites().min().unwrap_or(0)..=sites().max().unwrap_or(0)];
            let cause = mark.control.map(|bit| measured[bit]).filter(|&(step, _)| step == mark.step);
            mark.column = match circuit.is_own() {
                true => {
                    span.iter().fold(cause.map_or(0, |(_, column)| column + 1), |first, &own| own.max(first))
                }
                false => usize::from(mark.kind == "measurement" && mark.qubits.len() == 1),
            };
            span.fill(mark.column + 1);
            measured.extend(mark.bit.map(|_| (mark.step, mark.column)));
            marks.extend((mark.step > 0).then_some(mark));
        });
        Ok(marks)
    }

    /// The marks and their frame, as the page takes them.
    pub fn drawing(&self) -> Result<Row> {
        let (circuit, marks) = (&self.circuit, self.marks()?);
        let mut columns = vec![if circuit.is_own() { 1 } else { 2 }; circuit.steps()];
        marks.iter().for_each(|mark| columns[mark.step - 1] = columns[mark.step - 1].max(mark.column + 1));
        Ok(row! {
            "width" => circuit.sites(), "depth" => circuit.steps(), "own" => circuit.is_own(),
            "reference" => circuit.is_labelled().then(|| circuit.reference()), "columns" => columns,
            "operations" => Vec::from_iter(marks.into_iter().map(Mark::into_row)),
        })
    }

    /// The circuit with its edits, in Stim's language. A user's own that has none is as they typed it.
    pub fn text(&self) -> Result<String> {
        if let Some(typed) = self.custom.typed().filter(|_| self.custom.edits.is_empty()) {
            return Ok(typed.into());
        }
        if !self.circuit.is_clifford() {
            return Err(Error::refused(
                "Stim's language has no Haar gates. Export this circuit as OpenQASM.",
            ));
        }
        self.require_small()?;
        let (circuit, _) = self.custom.edits.apply(&self.circuit);
        let mut text = stim(&circuit, circuit.is_labelled().then_some(Axis::Z));
        if let Some(end) = text.trim_end().rfind('\n').filter(|_| circuit.is_labelled()) {
            text.insert_str(end, "\n# The reference is read last. Add instructions above this line.");
        }
        // That comment lists the measurements, and would be wrong as soon as the text was changed.
        Ok(text.split_inclusive('\n').filter(|line| !line.contains(COMMENT_MARK)).collect())
    }

    /// The setting `edits` once a slot holds `content`, or `original`. An edit that changes nothing is left out.
    pub fn edit(&self, slot: &str, content: &str) -> Result<String> {
        self.require_small()?;
        let (item, mut edits) = (format!("{slot}.{content}"), self.custom.edits.clone());
        edits.remove(slot.parse().map_err(|()| refuse_edit(item.clone()))?);
        if content != "original" {
            let (edit, mut alone): (Edit, _) =
                (item.parse().map_err(|()| refuse_edit(item))?, Edits::default());
            alone.insert(edit);
            let effect = alone.walk(&self.circuit, &mut drop);
            if !effect.unused.is_empty() {
                return Err(Error::refused(format!("This circuit has no place for the edit {edit}.")));
            }
            if !effect.changes.is_empty() {
                edits.insert(edit);
            }
        }
        Ok(if edits.is_empty() { "none".into() } else { edits.to_string() })
    }
}
