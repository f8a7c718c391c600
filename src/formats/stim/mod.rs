//! Reads circuits in Stim's language. docs/own-circuits.md lists what it takes.
//!
//! ```
//! use entlab::{circuit::Source, formats::stim};
//!
//! let circuit = stim::read("H 0\nREPEAT 3 {\n  CX 0 1\n  MR 1\n  TICK\n}")?.into_circuit();
//! assert_eq!((circuit.sites(), circuit.steps(), circuit.places().len()), (2, 3, 3));
//! # Ok::<(), entlab::error::Error>(())
//! ```

mod kinds;
mod line;
mod products;

pub use line::MOST_QUBITS;

use super::{File, text};
use crate::{
    circuit::{Axis, Channel, Circuit, Instruction, MOST_OPERATIONS, Operation, StimGate},
    error::{Error, Result},
    settings::quoted,
};
use kinds::Kind;
use line::{Checked, Statement, Target, Targets, whole_number};
use products::{Multiplier, phase_gates};
use std::sync::Arc;

/// What a text holds, with each `REPEAT` unrolled.
#[derive(Debug, Default)]
pub struct Program {
    /// One more than the highest qubit.
    pub sites: usize,
    pub operations: Vec<Operation>,
    /// The qubit of a comment that says “Qubit 3 is the reference”.
    pub reference: Option<u64>,
    /// The kinds of annotation that it has.
    pub passed_over: Vec<&'static str>,
}

impl Program {
    pub fn into_circuit(self) -> Circuit {
        Circuit::own(self.sites, self.operations)
    }
}

/// A refusal begins with the number of its line.
pub fn read(text: &str) -> Result<Program> {
    Reader::default().read(text).map_err(|(line, cause)| Error::refused(format!("Line {line}: {cause}")))
}

pub fn read_file(file: &File) -> Result<Program> {
    let text =
        file.text().map_err(|_| file.refuse("the file is empty, or is not text in UTF-8 or UTF-16."))?;
    Reader::default().read(&text).map_err(|(line, cause)| file.refuse_line(line, cause))
}

/// A `REPEAT` that is still open.
struct Block {
    line: usize,
    count: u64,
    /// How often its body runs in all.
    runs: u64,
    /// The operations and the bits of record before it.
    start: usize,
    bits: usize,
}

#[derive(Default)]
struct Reader {
    program: Program,
    blocks: Vec<Block>,
    /// The length of the record so far, in the first run of each open block.
    bits: usize,
    /// The operations that there will be once those blocks are unrolled. A product counts one for each two qubits.
    size: u64,
    multiplier: Multiplier,
}

impl Reader {
    fn read(mut self, text: &str) -> std::result::Result<Program, (usize, String)> {
        let mut last = 1;
        for text::Line { number, text } in text::lines(text.trim_start_matches('\u{feff}')) {
            self.read_line(text, number).map_err(|cause| (number, cause))?;
            last = number;
        }
        match self.blocks.last() {
            Some(block) => Err((block.line, "this REPEAT has no closing “}”.".into())),
            None if self.program.sites == 0 => Err((
                last,
                "the circuit ends without naming a qubit. Begin with a line such as “H 0”.".into(),
            )),
            None => Ok(self.program),
        }
    }

    fn read_line(&mut self, mut text: &str, number: usize) -> Checked<()> {
        loop {
            text = text.trim_start();
            if text.is_empty() || text.starts_with('#') {
                self.program.reference = self.program.reference.or_else(|| named_reference(text));
                return Ok(());
            }
            if let Some(rest) = text.strip_prefix('}') {
                self.close_block()?;
                text = rest;
                continue;
            }
            let statement = Statement::read(text)?;
            if statement.has_tag {
                self.pass_over("tags in square brackets");
            }
            text = match statement.name.as_str() {
                "REPEAT" => self.open_block(&statement, number)?,
                _ => self
                    .run(&statement)
                    .map(|()| statement.rest.find('#').map_or("", |at| &statement.rest[at..]))?,
            };
        }
    }

    fn pass_over(&mut self, kind: &'static str) {
        if !self.program.passed_over.contains(&kind) {
            self.program.passed_over.push(kind);
        }
    }

    fn runs(&self) -> u64 {
        self.blocks.last().map_or(1, |block| block.runs)
    }

    /// Gives the rest of the line.
    fn open_block<'a>(&mut self, statement: &Statement<'a>, line: usize) -> Checked<&'a str> {
        statement.chances(&[0])?;
        let read = statement
            .rest
            .split_once('{')
            .and_then(|(count, rest)| Some((whole_number(count.trim())?, rest)));
        let (count, rest) = read
            .filter(|&(count, _)| count > 0)
            .ok_or("REPEAT takes a count of 1 or more and a brace, as in “REPEAT 10 {”.")?;
        let runs = self.runs().saturating_mul(count);
        if runs > MOST_OPERATIONS as u64 {
            return Err(format!(
                "this REPEAT would run more than {MOST_OPERATIONS} times, which is the limit."
            ));
        }
        self.blocks.push(Block { line, count, runs, start: self.program.operations.len(), bits: self.bits });
        Ok(rest)
    }

    fn close_block(&mut self) -> Checked<()> {
        let Block { count, start, bits, .. } = self.blocks.pop().ok_or("this “}” closes no REPEAT.")?;
        let (operations, further) = (&mut self.program.operations, count as usize - 1);
        let body = start..operations.len();
        if !body.is_empty() {
            operations.reserve(further * body.len());
            (0..further).for_each(|_| operations.extend_from_within(body.clone()));
        }
        self.bits += further * (self.bits - bits);
        Ok(())
    }

    /// Refuses a circuit that is too long before any of it is unrolled.
    fn push(&mut self, operation: impl Into<Operation>) -> Checked<()> {
        let operation = operation.into();
        let instruction = operation.instruction();
        self.size += self.runs() * instruction.sites().count().div_ceil(2).max(1) as u64;
        if self.size > MOST_OPERATIONS as u64 {
            let block = self.blocks.first().map(|block| format!("with the REPEAT of line {}, ", block.line));
            let block = block.unwrap_or_default();
            return Err(format!(
                "{block}the circuit has more than {MOST_OPERATIONS} operations, which is the limit."
            ));
        }
        self.bits += usize::from(instruction.recorded().is_some());
        self.program.operations.push(operation);
        Ok(())
    }

    fn run(&mut self, statement: &Statement) -> Checked<()> {
        let name = statement.name.as_str();
        let kind = Kind::of(name).ok_or_else(|| {
            format!("{} is not an instruction that the lab reads. It takes Stim's, whose gates are all Clifford gates.", quoted(name))
        })?;
        let targets = statement.targets()?;
        for target in targets.iter().filter(|_| !matches!(kind, Kind::Pad)) {
            if let Target::Qubit { site, .. } | Target::Pauli { site, .. } = *target {
                self.program.sites = self.program.sites.max(site + 1);
            }
        }
        let chances = match kind {
            Kind::Annotation(_) | Kind::NoError => Vec::new(),
            Kind::Measure { .. } | Kind::MeasureProducts | Kind::Pad => statement.chances(&[0, 1])?,
            Kind::Noise { arguments, .. } => statement.chances(&[arguments])?,
            Kind::Correlated(_) => statement.chances(&[1])?,
            _ => statement.chances(&[0])?,
        };
        let (targets, misread) = (Targets { name, list: &targets }, chances.first().copied().unwrap_or(0.0));
        match kind {
            Kind::Annotation(kind) => self.pass_over(kind),
            Kind::NoError => {}
            Kind::Tick if targets.list.is_empty() => self.push(Instruction::EndStep)?,
            Kind::Tick => return Err("TICK takes no targets.".into()),
            Kind::Gate(gate) => {
                for group in targets.groups(gate.qubits)? {
                    self.gate(gate, group)?;
                }
            }
            Kind::Measure { axis, qubits, resets } => {
                for group in targets.groups(qubits)? {
                    let (sites, is_negated) = group.signed_sites()?;
                    self.measure(&sites.map(|site| (site, axis))[..qubits], is_negated, misread)?;
                    if resets {
                        self.push(Instruction::Reset(sites[0], axis))?;
                    }
                }
            }
            Kind::Reset(axis) => {
                for group in targets.groups(1)? {
                    self.push(Instruction::Reset(group.sites()?[0], axis))?;
                }
            }
            Kind::Pad => {
                for group in targets.groups(1)? {
                    let [bit @ (0 | 1), _] = group.sites()? else {
                        return Err("MPAD takes only 0 and 1.".into());
                    };
                    self.measure(&[], bit == 1, misread)?;
                }
            }
            Kind::MeasureProducts | Kind::PhaseProducts { .. } => {
                for factors in targets.products()? {
                    let (product, phase) =
                        self.multiplier.product(factors).ok_or_else(|| targets.not_paulis())?;
                    match kind {
                        _ if phase % 2 == 1 => {
                            return Err(format!("a product of {name} is not Hermitian, as X0*Z0 is not."));
                        }
                        Kind::PhaseProducts { is_inverse } => {
                            let gates = phase_gates(&product, is_inverse != (phase == 2));
                            gates.into_iter().try_for_each(|gate| self.push(gate))?
                        }
                        _ => self.measure(&product, phase == 2, misread)?,
                    }
                }
            }
            Kind::Correlated(kind) => {
                let (product, _) =
                    self.multiplier.product(targets.list).ok_or_else(|| targets.not_paulis())?;
                let channel = Channel { name: spell(name, &chances), kind, chances };
                self.push(Operation::Noise(channel.into(), product.into()))?;
            }
            Kind::Noise { qubits, kind, shares, .. } => {
                let channel = Channel { name: spell(name, &chances), kind, chances: shares(&chances) };
                self.noise(Arc::new(channel), targets.groups(qubits)?)?;
            }
        }
        Ok(())
    }

    fn measure(&mut self, product: &[(usize, Axis)], is_negated: bool, misread: f64) -> Checked<()> {
        self.push(Operation::Measure { product: product.into(), is_negated })?;
        if misread > 0.0 { self.push(Instruction::Misread(misread)) } else { Ok(()) }
    }

    fn noise<'a>(&mut self, channel: Arc<Channel>, groups: impl Iterator<Item = Targets<'a>>) -> Checked<()> {
        let matters = channel.is_heralded() || channel.chances.iter().any(|&chance| chance > 0.0);
        for group in groups {
            let product = &group.sites()?.map(|site| (site, Axis::Z))[..group.list.len()];
            if matters {
                self.push(Operation::Noise(channel.clone(), product.into()))?;
            }
        }
        Ok(())
    }

    /// A controlled Pauli whose control is a bit of the record is feedback.
    fn gate(&mut self, gate: &StimGate, group: Targets) -> Checked<()> {
        let (back, site, axis) = match (group.list, gate.controls()) {
            (
                &[Target::Record { back }, Target::Qubit { site, is_negated: false }],
                Some([Axis::Z, axis]),
            )
            | (
                &[Target::Qubit { site, is_negated: false }, Target::Record { back }],
                Some([axis, Axis::Z]),
            ) => (back, site, axis),
            _ => return self.push(Instruction::Clifford(gate.action, group.sites()?)),
        };
        if !(1..=self.bits).contains(&back) {
            return Err(format!(
                "rec[-{back}] is not in the record, which has {} so far.",
                text::plural(self.bits, "bit")
            ));
        }
        self.push(Instruction::Feedback { back, pauli: (site, axis) })
    }
}

fn spell(name: &str, arguments: &[f64]) -> String {
    format!("{name}({})", Vec::from_iter(arguments.iter().map(f64::to_string)).join(", "))
}

fn named_reference(comment: &str) -> Option<u64> {
    let comment = comment.to_ascii_lowercase();
    whole_number(comment.split_once(" is the reference")?.0.rsplit_once("qubit ")?.1)
}
