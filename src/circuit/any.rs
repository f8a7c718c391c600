//! Any one circuit that the lab can show: a random one, a user's own, or either with edits.

use super::{
    Brickwork, Chain, Instruction, Layout, Noise, Operation, Place, Seed, Source, source::places_of,
};
use std::{ops::ControlFlow, sync::Arc};

/// In a circuit that is written out, with each `REPEAT` unrolled. They take some hundred megabytes.
pub const MOST_OPERATIONS: usize = 4_000_000;

#[derive(Clone, Debug)]
pub struct Circuit {
    /// The brickwork that it is, or was before its edits. A user's own circuit has a stand-in: a line of its size,
    /// without a reference, which holds the seed of its shots.
    pub outline: Brickwork,
    /// Absent while the outline is the circuit.
    written: Option<Arc<Written>>,
    /// Present in a user's own circuit.
    own: Option<Own>,
}

#[derive(Debug)]
struct Written {
    operations: Vec<Operation>,
    /// How many operations come before each step, and last their number.
    starts: Vec<usize>,
    measurements: usize,
}

#[derive(Clone, Copy, Debug, Default)]
struct Own {
    reference: Option<usize>,
    label_error: f64,
    is_noisy: bool,
}

impl From<Brickwork> for Circuit {
    fn from(outline: Brickwork) -> Self {
        Self { outline, written: None, own: None }
    }
}

impl Circuit {
    /// A user's own Clifford circuit. What follows its last end of a step is one step more.
    pub fn own(sites: usize, mut operations: Vec<Operation>) -> Self {
        if !operations.last().is_some_and(Operation::ends_step) {
            operations.push(Instruction::EndStep.into());
        }
        let is_noisy = operations.iter().any(|operation| {
            matches!(
                operation.instruction(),
                Instruction::Depolarize(..) | Instruction::Misread(_) | Instruction::Noise(..)
            )
        });
        let outline = Brickwork {
            layout: Layout::Line,
            has_reference: false,
            ..Brickwork::new(Seed(0), sites, 0, 0.0)
        };
        Self { own: Some(Own { is_noisy, ..Own::default() }), ..outline.into() }.rewritten(operations)
    }

    /// Makes one site of a user's own circuit its reference, which is misread with this chance.
    pub fn with_reference(self, site: usize, label_error: f64) -> Self {
        let named = |own: Own| Own {
            reference: Some(site),
            label_error,
            is_noisy: own.is_noisy || label_error > 0.0,
        };
        Self { own: self.own.map(named), ..self }
    }

    /// The same in all but its operations, of which the last ends a step.
    pub(super) fn rewritten(&self, operations: Vec<Operation>) -> Self {
        let (mut starts, mut measurements) = (vec![0], 0);
        for (count, operation) in (1..).zip(&operations) {
            starts.extend(operation.ends_step().then_some(count));
            measurements += usize::from(operation.instruction().recorded().is_some());
        }
        let outline = Brickwork { depth: starts.len() - 1, ..self.outline };
        Self { outline, written: Some(Arc::new(Written { operations, starts, measurements })), own: self.own }
    }

    /// The random circuit that it is, unless it was edited or is a user's own.
    pub fn brickwork(&self) -> Option<&Brickwork> {
        self.written.is_none().then_some(&self.outline)
    }

    pub fn is_own(&self) -> bool {
        self.own.is_some()
    }

    pub fn is_noisy(&self) -> bool {
        self.own.map_or(self.outline.noise.is_present(), |own| own.is_noisy)
    }

    /// Whether its shots have labels: it pairs a reference, or names one of its sites as that.
    pub fn is_labelled(&self) -> bool {
        self.own.map_or(self.outline.has_reference, |own| own.reference.is_some())
    }

    /// Those that it holds in memory.
    pub fn operations(&self) -> &[Operation] {
        self.written.as_ref().map_or(&[], |written| &written.operations)
    }

    /// How many instructions scramble the chain and pair the reference, before the first step's own.
    pub fn preparation(&self) -> usize {
        let mut count = usize::from(self.outline.has_reference) + usize::from(self.outline.has_step_zero());
        Circuit::from(Brickwork { depth: 0, ..self.outline }).for_each(|_| count += 1);
        count
    }

    /// A user's own circuit is a line, seen from its reference.
    pub fn chain(&self) -> Chain {
        let chain = self.outline.chain();
        self.own.map_or(chain, |own| Chain { origin: own.reference.unwrap_or(0), ..chain })
    }

    /// A brickwork as large as this circuit, as often measured, and noisy if it is: what estimates are made from.
    pub fn size(&self) -> Brickwork {
        let Some(written) = &self.written else { return self.outline };
        let Brickwork { width, depth, noise, .. } = self.outline;
        let rate = written.measurements as f64 / (width as f64 * depth as f64);
        let noise =
            if self.is_own() && self.is_noisy() { Noise { readout: 0.01, depolarize: 0.01 } } else { noise };
        Brickwork { rate, noise, ..self.outline }
    }

    /// Not generic, so that the page's download holds it once.
    #[inline(never)]
    fn walk(&self, steps: usize, visit: &mut dyn FnMut(Instruction) -> ControlFlow<()>) {
        match &self.written {
            None => _ = self.outline.walk_after(steps, visit),
            Some(written) => {
                let later = &written.operations[written.starts[steps.min(self.steps())]..];
                _ = later.iter().try_for_each(|operation| visit(operation.instruction()));
            }
        }
    }
}

impl Source for Circuit {
    fn sites(&self) -> usize {
        self.outline.width
    }

    fn steps(&self) -> usize {
        self.outline.depth
    }

    fn is_clifford(&self) -> bool {
        self.outline.is_clifford()
    }

    fn has_reference(&self) -> bool {
        self.outline.has_reference
    }

    fn reference(&self) -> usize {
        self.own.and_then(|own| own.reference).unwrap_or(self.sites())
    }

    fn starts_mixed(&self) -> bool {
        self.outline.starts_mixed()
    }

    fn walk_after<B>(&self, steps: usize, mut visit: impl FnMut(Instruction) -> ControlFlow<B>) -> Option<B> {
        let mut found = None;
        self.walk(steps, &mut |instruction| visit(instruction).map_break(|value| found = Some(value)));
        found
    }

    fn coordinate(&self, site: usize) -> isize {
        site as isize - self.chain().origin as isize
    }

    fn readout_error(&self) -> f64 {
        self.outline.noise.readout
    }

    fn label_error(&self) -> f64 {
        self.own.map_or(self.readout_error(), |own| own.label_error)
    }

    fn places(&self) -> Vec<Place> {
        let mut places = self.brickwork().map_or_else(|| places_of(self), Brickwork::places);
        if self.outline.has_step_zero() {
            places[0].step = 0;
        }
        places
    }
}
