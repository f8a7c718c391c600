//! Stabilizers without their signs. Entropies need no signs, and so no outcomes.

use super::{banded::Banded, pauli_rows::PauliRows};
use crate::circuit::{Axis, Clifford, Instruction, Product, Source};
use std::ops::ControlFlow;

/// Up to 64 rows, which is the fastest there is for them.
pub type Narrow = PauliRows<true>;

/// Any number of rows, all visited at every gate.
pub type Dense = PauliRows<false>;

/// From this many sites on, [`Banded`] is faster than [`Dense`].
pub const LONG_CHAIN: usize = 160;

/// A way to store Pauli strings of which only the group that they generate matters.
pub trait Rows: Default {
    /// Starts again with Z on each site, and for a mixed start X too: those are the stabilizers of Bell pairs,
    /// less the halves that nothing will touch.
    fn reset(&mut self, sites: usize, is_mixed: bool);

    fn apply(&mut self, gate: Clifford, sites: [usize; 2]);

    /// Measures a product.
    fn project(&mut self, product: &Product);

    fn end_step(&mut self) {}

    /// Whether a product commutes with every row.
    fn commutes(&mut self, product: &Product) -> bool;

    /// For each of some ascending sites, the rank over GF(2) of the rows cut to it and those before it.
    fn ranks(&mut self, region: &[usize]) -> Vec<usize>;
}

/// The state of a Clifford circuit at the end of a step, for a probe to read.
#[derive(Default)]
pub struct Stabilizers<R = Banded> {
    pub(super) rows: R,
    step: usize,
}

impl<R: Rows> Stabilizers<R> {
    /// Before the circuit's first instruction.
    pub fn new(source: &impl Source) -> Self {
        let mut state = Self::default();
        state.restart(source);
        state
    }

    /// Like [`Self::new`], in the memory that it has.
    ///
    /// # Panics
    /// Unless the circuit [is Clifford](Source::is_clifford).
    pub fn restart(&mut self, source: &impl Source) {
        assert!(source.is_clifford());
        self.rows.reset(source.sites() + usize::from(source.has_reference()), source.starts_mixed());
        self.step = 0;
    }

    /// The steps run so far.
    pub fn step(&self) -> usize {
        self.step
    }

    /// Runs on through its circuit, without the noise, until `probe` breaks at the end of a step.
    pub fn run<B>(
        &mut self,
        source: &impl Source,
        mut probe: impl FnMut(&mut Self) -> ControlFlow<B>,
    ) -> Option<B> {
        source.walk_after(
            self.step,
            #[inline(always)]
            |instruction| {
                match instruction {
                    Instruction::Clifford(gate, sites) => self.rows.apply(gate, sites),
                    Instruction::Measure(product) | Instruction::MeasureNegated(product) => {
                        self.rows.project(product)
                    }
                    Instruction::Reset(site, axis) => self.rows.project(&[(site, axis)]),
                    Instruction::PairReference(site) => {
                        self.rows.apply(Clifford::BELL, [source.sites(), site])
                    }
                    // Paulis change only signs.
                    Instruction::Depolarize(..) | Instruction::Noise(..) | Instruction::Feedback { .. } => {}
                    Instruction::Haar(..) | Instruction::Misread(_) => {}
                    Instruction::EndStep => {
                        self.step += 1;
                        self.rows.end_step();
                        return probe(self);
                    }
                }
                ControlFlow::Continue(())
            },
        )
    }

    /// The axis along which a qubit is pure, if it is. A Pauli that commutes with every stabilizer is one.
    #[inline(always)]
    pub fn pure_axis(&mut self, qubit: usize) -> Option<Axis> {
        Axis::ALL.into_iter().find(|&axis| self.rows.commutes(&[(qubit, axis)]))
    }
}

impl Stabilizers<Banded> {
    /// The first and last site of each stabilizer in the clipped gauge. In a pure state, the entropy of an
    /// interval is half the number that have just one end in it.
    pub fn arcs(&mut self) -> Vec<[usize; 2]> {
        self.rows.arcs()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Purification {
    /// t_p, the first step after which the reference is pure.
    pub time: usize,
    pub axis: Axis,
}

/// Finds when Clifford circuits purify their reference, and keeps its memory from one to the next.
#[derive(Default)]
pub struct Purifier(Stabilizers<Narrow>, Stabilizers<Dense>, Stabilizers<Banded>);

impl Purifier {
    /// Nothing if the reference is still mixed after the last step. Noise is ignored.
    ///
    /// # Panics
    /// Unless the circuit is Clifford, has a reference and starts pure.
    pub fn purification(&mut self, source: &impl Source) -> Option<Purification> {
        assert!(source.has_reference() && !source.starts_mixed());
        match source.sites() {
            ..64 => purify(&mut self.0, source),
            64..LONG_CHAIN => purify(&mut self.1, source),
            _ => purify(&mut self.2, source),
        }
    }
}

fn purify(state: &mut Stabilizers<impl Rows>, source: &impl Source) -> Option<Purification> {
    state.restart(source);
    state.run(
        source,
        #[inline(always)]
        |state| match state.pure_axis(source.sites()) {
            Some(axis) => ControlFlow::Break(Purification { time: state.step, axis }),
            None => ControlFlow::Continue(()),
        },
    )
}
