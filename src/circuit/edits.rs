//! Changes to a circuit, each of one gate or one measurement.
//!
//! As text, `t3_q5.Z,t4_q2.none,t2_g4.CX` measures qubit 5 in step 3, leaves qubit 2 unmeasured in step 4, and
//! makes the gate that begins on qubit 4 in step 2 a CX.
//!
//! ```
//! use entlab::circuit::{Brickwork, Circuit, Edits, Seed, Source};
//!
//! let unmeasured = Circuit::from(Brickwork::new(Seed(1), 8, 4, 0.0));
//! let (edited, _) = "t1_g4.none,t1_q4.Z".parse::<Edits>().unwrap().apply(&unmeasured);
//! assert_eq!(edited.places().len(), 1);
//! ```

use super::{Axis, Circuit, Instruction, Layout, Operation, Source, StimGate};
use std::{fmt, str::FromStr};

/// In the order of a brickwork's step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SlotKind {
    Gate,
    /// A measurement of several sites, such as an Ising chain's bond.
    Product,
    /// A measurement of one.
    Site,
}

const KINDS: [(SlotKind, char); 3] = [(SlotKind::Gate, 'g'), (SlotKind::Product, 'b'), (SlotKind::Site, 'q')];

/// Where a gate or a measurement is, or could be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Slot {
    pub step: usize,
    pub kind: SlotKind,
    /// The first that it acts on.
    pub site: usize,
    /// From 1, among those of its kind that begin on that site in that step.
    pub ordinal: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Content {
    Nothing,
    Gate(&'static StimGate),
    Site(Axis),
    Product([Axis; 2]),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Edit {
    pub slot: Slot,
    content: Content,
}

/// At most one for each slot, in the slots' order.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Edits(Vec<Edit>);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    Added,
    Removed,
    Replaced,
}

/// An operation of a circuit under edits. One that was removed is as it was.
pub struct Entry {
    pub operation: Operation,
    /// 0 for the circuit's preparation, which no edit reaches.
    pub step: usize,
    pub slot: Option<Slot>,
    pub change: Option<Change>,
}

/// What edits came to in one circuit.
#[derive(Clone, Debug, Default)]
pub struct Effect {
    pub changes: Vec<(Slot, Change)>,
    /// Those that the circuit has no place for.
    pub unused: Vec<Edit>,
}

impl Edit {
    /// What takes the place of an instruction in this slot, unless the edit does not fit it.
    fn replacement(self, old: Instruction) -> Option<Operation> {
        let mut sites = old.sites();
        let (first, second, third) = (self.slot.site, sites.nth(1), sites.next());
        Some(match self.content {
            Content::Nothing => old.into(),
            Content::Gate(gate) => {
                Instruction::Clifford(gate.action, [first, if gate.qubits == 1 { first } else { second? }])
                    .into()
            }
            Content::Site(axis) => Instruction::Measure(&[(first, axis)]).into(),
            Content::Product([left, right]) => {
                Instruction::Measure(&[(first, left), (second.filter(|_| third.is_none())?, right)]).into()
            }
        })
    }

    /// The measurement that it puts in an empty slot, if it does.
    fn addition(self, circuit: &Circuit) -> Option<Operation> {
        let (site, width) = (self.slot.site, circuit.sites());
        match self.content {
            // The files of a brickwork's shots name each bit by its place.
            _ if self.slot.ordinal > 1 && !circuit.is_own() => None,
            Content::Site(axis) if site < width => Some(Instruction::Measure(&[(site, axis)]).into()),
            Content::Product([left, right])
                if site < width - usize::from(circuit.outline.layout == Layout::Line) =>
            {
                Some(Instruction::Measure(&[(site, left), ((site + 1) % width, right)]).into())
            }
            _ => None,
        }
    }
}

/// Makes the entries of one step after another.
struct Editor<'a> {
    edits: &'a [Edit],
    circuit: &'a Circuit,
    /// Whether each edit has found its place.
    is_used: Vec<bool>,
    step: usize,
    entries: Vec<Entry>,
    /// For each site and kind, the latest slot.
    latest: Vec<[Option<Slot>; 3]>,
    /// For each bit of the old record, its index in the new one, unless it is gone.
    new_bits: Vec<Option<usize>>,
    recorded: usize,
}

impl Editor<'_> {
    fn slot(&mut self, instruction: Instruction) -> Option<Slot> {
        let kind = match instruction {
            Instruction::Clifford(..) | Instruction::Haar(..) => SlotKind::Gate,
            Instruction::Measure([_]) | Instruction::MeasureNegated([_]) => SlotKind::Site,
            Instruction::Measure(_) | Instruction::MeasureNegated(_) => SlotKind::Product,
            _ => return None,
        };
        let (step, site) = (self.step, instruction.sites().next()?);
        let latest = &mut self.latest[site][kind as usize];
        let ordinal = latest.filter(|slot| slot.step == step).map_or(1, |slot| slot.ordinal + 1);
        *latest = Some(Slot { step, kind, site, ordinal });
        *latest
    }

    /// `held` is the instruction as the circuit holds it, if it does. A copy of that shares its channel.
    fn take(&mut self, old: Instruction, held: Option<&Operation>) {
        let (step, slot) = (self.step, self.slot(old));
        let mut entry =
            Entry { operation: held.map_or_else(|| old.into(), Operation::clone), step, slot, change: None };
        let index = slot.and_then(|slot| self.edits.binary_search_by_key(&slot, |edit| edit.slot).ok());
        if let Some((index, new)) = index.and_then(|index| Some((index, self.edits[index].replacement(old)?)))
        {
            self.is_used[index] = true;
            if self.edits[index].content == Content::Nothing {
                entry.change = Some(Change::Removed);
            } else if new.instruction() != old {
                (entry.operation, entry.change) = (new, Some(Change::Replaced));
            }
        }
        // Noise and feedback go with what they belong to.
        let follows_removal = self.entries.last().is_some_and(|last| last.change == Some(Change::Removed));
        match old {
            Instruction::Misread(_) if follows_removal => return,
            Instruction::Depolarize(..) if follows_removal && !self.circuit.is_own() => return,
            Instruction::Feedback { back, pauli } => {
                let Some(bit) = self.new_bits[self.new_bits.len() - back] else { return };
                entry.operation = Instruction::Feedback { back: self.recorded - bit, pauli }.into();
            }
            _ => {}
        }
        if old.recorded().is_some() {
            let is_kept = entry.change != Some(Change::Removed);
            self.new_bits.push(is_kept.then_some(self.recorded));
            self.recorded += usize::from(is_kept);
        }
        self.entries.push(entry);
    }

    /// A brickwork's record stays in the order of its places. In any other circuit an addition ends the step.
    fn add_measurements(&mut self) {
        let step = self.step;
        let first = self.edits.partition_point(|edit| edit.slot.step < step);
        for (edit, is_used) in self.edits.iter().zip(&mut self.is_used).skip(first) {
            let Edit { slot, content } = *edit;
            if slot.step > step {
                break;
            }
            if slot.kind == SlotKind::Gate || slot.site >= self.latest.len() {
                continue;
            }
            if self.latest[slot.site][slot.kind as usize].is_some_and(|latest| latest >= slot) {
                continue;
            }
            *is_used = content == Content::Nothing;
            let Some(operation) = edit.addition(self.circuit) else { continue };
            let later =
                self.entries.iter().position(|entry| entry.slot > Some(slot) && !self.circuit.is_own());
            let entry = Entry { operation, step, slot: Some(slot), change: Some(Change::Added) };
            self.entries.insert(later.unwrap_or(self.entries.len()), entry);
            (*is_used, self.recorded) = (true, self.recorded + 1);
        }
    }
}

impl Edits {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Takes the place of any edit of the same slot.
    pub fn insert(&mut self, edit: Edit) {
        self.remove(edit.slot);
        self.0.insert(self.0.partition_point(|own| own.slot < edit.slot), edit);
    }

    pub fn remove(&mut self, slot: Slot) {
        self.0.retain(|edit| edit.slot != slot);
    }

    /// Visits every operation of the edited circuit in order, and those that were removed.
    pub fn walk(&self, circuit: &Circuit, visit: &mut dyn FnMut(Entry)) -> Effect {
        let mut editor = Editor {
            edits: &self.0,
            circuit,
            is_used: vec![false; self.0.len()],
            step: 1,
            entries: Vec::new(),
            latest: vec![[None; 3]; circuit.sites()],
            new_bits: Vec::new(),
            recorded: 0,
        };
        let (mut preparation, mut changes) = (circuit.preparation(), Vec::new());
        let unedited = |instruction: Instruction, step| Entry {
            operation: instruction.into(),
            step,
            slot: None,
            change: None,
        };
        let mut held = circuit.operations().iter();
        circuit.for_each(|instruction| match (instruction, held.next()) {
            _ if preparation > 0 => {
                preparation -= 1;
                visit(unedited(instruction, 0));
            }
            (Instruction::EndStep, _) => {
                editor.add_measurements();
                for entry in editor.entries.drain(..) {
                    changes.extend(entry.slot.zip(entry.change));
                    visit(entry);
                }
                visit(unedited(instruction, editor.step));
                editor.step += 1;
            }
            (_, held) => editor.take(instruction, held),
        });
        let unused = self.0.iter().zip(editor.is_used).filter(|(_, is_used)| !is_used).map(|(edit, _)| *edit);
        Effect { changes, unused: unused.collect() }
    }

    /// The edited circuit, written out in full unless there are no edits.
    pub fn apply(&self, circuit: &Circuit) -> (Circuit, Effect) {
        if self.is_empty() {
            return (circuit.clone(), Effect::default());
        }
        let mut operations = Vec::new();
        let effect = self.walk(circuit, &mut |entry| {
            operations.extend((entry.change != Some(Change::Removed)).then_some(entry.operation))
        });
        (circuit.rewritten(operations), effect)
    }
}

impl FromStr for Slot {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        let read = |text: &str| {
            let mut parts = text.strip_prefix('t')?.split('_');
            let (step, place) = (parts.next()?.parse().ok()?, parts.next()?);
            let (kind, site) =
                KINDS.iter().find_map(|&(kind, letter)| Some((kind, place.strip_prefix(letter)?)))?;
            let ordinal = parts.next().map_or(Ok(1), str::parse).ok()?;
            (step > 0 && ordinal > 0 && parts.next().is_none()).then_some(Self {
                step,
                kind,
                site: site.parse().ok()?,
                ordinal,
            })
        };
        read(&text.to_ascii_lowercase()).ok_or(())
    }
}

impl fmt::Display for Slot {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "t{}_{}{}", self.step, KINDS[self.kind as usize].1, self.site)?;
        if self.ordinal > 1 { write!(formatter, "_{}", self.ordinal) } else { Ok(()) }
    }
}

impl FromStr for Edit {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        let (slot, name) = text.trim().split_once('.').ok_or(())?;
        let slot: Slot = slot.parse()?;
        let axes: Option<Vec<Axis>> = name.chars().map(Axis::from_letter).collect();
        let content = match (slot.kind, axes.as_deref()) {
            _ if name.eq_ignore_ascii_case("none") => Content::Nothing,
            (SlotKind::Gate, _) => Content::Gate(StimGate::named(name).ok_or(())?),
            (SlotKind::Site, Some(&[axis])) => Content::Site(axis),
            (SlotKind::Product, Some(&[left, right])) => Content::Product([left, right]),
            _ => return Err(()),
        };
        Ok(Self { slot, content })
    }
}

impl fmt::Display for Edit {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let [first, second] = match self.content {
            Content::Nothing => ["none", ""],
            Content::Gate(gate) => [gate.name, ""],
            Content::Site(axis) => [axis.name(), ""],
            Content::Product(axes) => axes.map(Axis::name),
        };
        write!(formatter, "{}.{first}{second}", self.slot)
    }
}

impl FromStr for Edits {
    /// The first item that is not an edit, or is the second of its slot.
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut edits = Self::default();
        for item in text.split(',').filter(|item| !item.trim().is_empty()) {
            let edit: Edit = item.parse().map_err(|()| item)?;
            let Err(index) = edits.0.binary_search_by_key(&edit.slot, |own| own.slot) else {
                return Err(item.into());
            };
            edits.0.insert(index, edit);
        }
        Ok(edits)
    }
}

impl fmt::Display for Edits {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&Vec::from_iter(self.0.iter().map(Edit::to_string)).join(","))
    }
}
