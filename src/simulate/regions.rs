//! The entanglement of regions of a chain, along one trajectory, on whichever backend suits the circuit.

use super::{
    banded::Banded,
    haar::PureState,
    stabilizers::{Dense, LONG_CHAIN, Narrow, Rows, Stabilizers},
};
use crate::circuit::{Seed, Source};
use std::ops::ControlFlow;

/// One run of a circuit without its noise, which can be stopped after any step and probed.
pub trait Trajectory {
    /// Runs on to the end of a later step.
    fn run_to(&mut self, step: usize);

    /// For each of `sizes`, the von Neumann entropy in bits of so many of the first sites of `region`, which ascend.
    fn entropies(&mut self, region: &[usize], sizes: &[usize]) -> Vec<f64>;
}

impl<R: Rows, S: Source> Trajectory for (Stabilizers<R>, &S) {
    fn run_to(&mut self, step: usize) {
        self.0.run(self.1, |state| {
            if state.step() < step { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
    }

    /// The rank of the stabilizers cut to a region, less its sites (Fattal et al., quant-ph/0406168).
    fn entropies(&mut self, region: &[usize], sizes: &[usize]) -> Vec<f64> {
        let ranks = self.0.rows.ranks(region);
        sizes.iter().map(|&size| ranks[..size].last().map_or(0, |rank| rank - size) as f64).collect()
    }
}

/// `outcomes` seeds those of a Haar circuit. A Clifford circuit's entropies are the same for all.
pub fn trajectory<S: Source>(source: &S, outcomes: Seed) -> Box<dyn Trajectory + '_> {
    let rows =
        (source.sites() + usize::from(source.has_reference())) * (1 + usize::from(source.starts_mixed()));
    match source.sites() {
        _ if !source.is_clifford() => Box::new(PureState::new(source, outcomes)),
        _ if rows <= 64 => Box::new((Stabilizers::<Narrow>::new(source), source)),
        ..LONG_CHAIN => Box::new((Stabilizers::<Dense>::new(source), source)),
        _ => Box::new((Stabilizers::<Banded>::new(source), source)),
    }
}

/// With A, B, C and D the quarters of the chain from site 0 on. Each is in bits.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Quarters {
    /// S_AB.
    pub half: f64,
    /// The mutual information S_A + S_C − S_AC.
    pub mutual: f64,
    /// The tripartite information S_A + S_B + S_C − S_AB − S_BC − S_AC + S_ABC.
    pub tripartite: f64,
    /// S_ABCD, which is 0 from a pure start.
    pub total: f64,
}

impl Quarters {
    /// Quarters that cannot be equal end at the sites kL/4, rounded down.
    pub fn of(trajectory: &mut dyn Trajectory, width: usize) -> Self {
        let [b, c, d] = [1, 2, 3].map(|quarter| quarter * width / 4);
        let prefixes = trajectory.entropies(&Vec::from_iter(0..width), &[b, c, d, width]);
        let middle = trajectory.entropies(&Vec::from_iter(b..d), &[c - b, d - b]);
        let of_c = trajectory.entropies(&Vec::from_iter(c..d), &[d - c])[0];
        let of_ac = trajectory.entropies(&Vec::from_iter((0..b).chain(c..d)), &[b + d - c])[0];
        let mutual = prefixes[0] + of_c - of_ac;
        let tripartite = mutual + middle[0] - prefixes[1] - middle[1] + prefixes[2];
        Self { half: prefixes[1], mutual, tripartite, total: prefixes[3] }
    }
}
