//! One circuit's entanglement in space and time, for the page to draw while a slider moves.

use super::{Entanglement, job::outcomes};
use crate::{
    circuit::{Axis, Brickwork, Circuit, GateSet, Source, Start},
    error::{Error, Result},
    simulate::{Banded, Stabilizers, trajectory},
    study::cost,
};
use serde::Serialize;
use std::ops::ControlFlow;

/// Sites times steps. A screen has no more pixels to give them.
const MOST_CELLS: usize = 1 << 19;

/// More arcs than this run together, and scrambling their qubits would take seconds.
const MOST_SITES: usize = 512;

/// Amplitudes times steps. Every cut of a Haar circuit's state is diagonalised at every step.
const MOST_HAAR_CELLS: f64 = (1 << 20) as f64;

/// One of the circuits that the page sets side by side.
#[derive(Debug, PartialEq, Serialize)]
pub struct Panel {
    pub width: usize,
    pub depth: usize,
    /// A user's own circuit has none.
    pub rate: Option<f64>,
    /// That of its curves in the figures.
    pub colour: usize,
}

/// Lists are by step from 1, and then by site.
#[derive(Serialize)]
pub struct Picture {
    pub width: usize,
    pub depth: usize,
    /// The entropy of the sites up to and including this one.
    pub entropies: Vec<f32>,
    /// 1 where the site is measured, plus 2 where the bond to the next one is.
    pub measured: Vec<u8>,
    /// For an Ising chain, the cluster in space and time that each site is in, once the step's bonds are measured.
    pub clusters: Vec<u32>,
}

fn require_drawable(circuit: &Brickwork) -> Result<()> {
    let depth = circuit.depth as f64;
    let message = if circuit.width > MOST_SITES || circuit.width as f64 * depth > MOST_CELLS as f64 {
        format!(
            "One circuit is drawn only while L is at most {MOST_SITES}, and L times T at most {MOST_CELLS}."
        )
    } else if !circuit.is_clifford()
        && libm::exp2(cost::state_qubits(circuit) as f64) * depth > MOST_HAAR_CELLS
    {
        "One Haar circuit is drawn only up to L = 14 with T = 64, or for more steps if it is shorter. From a mixed \
         start it must be half as long."
            .into()
    } else {
        return Ok(());
    };
    Err(Error::refused(message))
}

impl Entanglement {
    /// The longest chain that can be drawn, at each p. Of more than three, at the lowest, the middle and the highest.
    pub fn panels(&self) -> Result<Vec<Panel>> {
        if self.custom.is_own() {
            let Brickwork { width, depth, .. } = self.drawn()?.outline;
            return Ok(vec![Panel { width, depth, rate: None, colour: 0 }]);
        }
        let (templates, rates) = (self.templates(), &self.ensemble.rates);
        let drawable = templates.iter().filter(|circuit| require_drawable(circuit).is_ok());
        let longest = drawable.max_by_key(|circuit| circuit.width).unwrap_or(&templates[0]);
        require_drawable(longest)?;
        let panel =
            |(colour, &rate)| Panel { width: longest.width, depth: longest.depth, rate: Some(rate), colour };
        let rank = |rate: f64| rates.iter().filter(|&&other| other < rate).count();
        let is_shown =
            |&(_, &rate): &(usize, &f64)| [0, rates.len() / 2, rates.len() - 1].contains(&rank(rate));
        Ok(rates.iter().enumerate().filter(is_shown).map(panel).collect())
    }

    /// At the first L and p, with its edits.
    fn drawn(&self) -> Result<Circuit> {
        let circuit = self.shown(&[], &mut Vec::new())?.remove(0);
        require_drawable(&circuit.outline).map(|()| self.custom.edits.apply(&circuit).0)
    }

    pub fn picture(&self) -> Result<Picture> {
        let circuit = self.drawn()?;
        let outline @ Brickwork { width, depth, .. } = circuit.outline;
        let (mut state, mut entropies) = (trajectory(&circuit, outcomes(&outline)), Vec::new());
        let (sites, sizes) = (Vec::from_iter(0..width), Vec::from_iter(1..=width));
        for step in 1..=depth {
            state.run_to(step);
            entropies.extend(
                state.entropies(&sites, &sizes).iter().map(|entropy| ((entropy * 1e3).round() / 1e3) as f32),
            );
        }
        let mut measured = vec![0; width * depth];
        for place in circuit.places() {
            measured[(place.step - 1) * width + circuit.chain().site(place.offset)] |=
                if place.is_site { 1 } else { 2 };
        }
        let clusters = if is_percolation(&circuit) { clusters(&outline, &measured) } else { Vec::new() };
        Ok(Picture { width, depth, entropies, measured, clusters })
    }

    /// The first and last site of each stabilizer after a step, from 1. A Haar circuit has none.
    pub fn arcs(&self, step: usize) -> Result<Vec<[usize; 2]>> {
        let circuit = self.drawn()?;
        if !circuit.is_clifford() {
            return Ok(Vec::new());
        }
        let mut state = Stabilizers::<Banded>::new(&circuit);
        state.run(&circuit, |state| {
            if state.step() < step { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        Ok(state.arcs())
    }
}

/// Whether it is an Ising chain, in which edits have measured nothing but Z and XX.
fn is_percolation(circuit: &Circuit) -> bool {
    let mut measured = circuit.operations().iter().filter_map(|operation| operation.instruction().recorded());
    circuit.outline.gates == GateSet::Ising
        && measured.all(|product| matches!(product, [(_, Axis::Z)] | [(_, Axis::X), (_, Axis::X)]))
}

/// Bond percolation: a measured bond joins two sites, and a site that is not measured lasts into the next step.
/// A cluster's number is that of its first cell.
fn clusters(circuit: &Brickwork, measured: &[u8]) -> Vec<u32> {
    fn root(parents: &mut [u32], mut cell: usize) -> usize {
        while parents[cell] as usize != cell {
            parents[cell] = parents[parents[cell] as usize];
            cell = parents[cell] as usize;
        }
        cell
    }
    let (width, mut parents) = (circuit.width, Vec::from_iter(0..measured.len() as u32));
    for (cell, &kind) in measured.iter().enumerate() {
        let is_joined = kind & 2 != 0 || circuit.start == Start::Scrambled && cell < width;
        let next = is_joined.then_some(cell - cell % width + (cell + 1) % width);
        let later = Some(cell + width).filter(|&later| kind & 1 == 0 && later < measured.len());
        for other in next.into_iter().chain(later) {
            let (own, other) = (root(&mut parents, cell), root(&mut parents, other));
            parents[own.max(other)] = own.min(other) as u32;
        }
    }
    (0..measured.len()).map(|cell| root(&mut parents, cell) as u32).collect()
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests {
    use super::*;
    use crate::study::read;

    fn panels(settings: &str) -> Result<Vec<(usize, usize, f64, usize)>> {
        let panels = read::<Entanglement>(&format!("study=entanglement&{settings}"))?.0.panels()?;
        Ok(panels.iter().map(|panel| (panel.width, panel.depth, panel.rate.unwrap(), panel.colour)).collect())
    }

    #[test]
    fn the_panels_are_of_the_longest_chain_that_can_be_drawn_and_three_rates_at_most() {
        assert_eq!(panels("L=64,1024,16&p=0.3,0.1").unwrap(), [(64, 256, 0.3, 0), (64, 256, 0.1, 1)]);
        assert_eq!(
            panels("L=8&T=5&p=0.2,0.1,0.5,0.3,0.4").unwrap(),
            [(8, 5, 0.1, 1), (8, 5, 0.5, 2), (8, 5, 0.3, 3)]
        );
        assert_eq!(panels("gates=haar&L=14,16&p=0.1").unwrap(), [(14, 56, 0.1, 0)]);
        for settings in ["L=1024&T=4", "L=8&T=100000", "gates=haar&L=8&start=mixed"] {
            assert!(panels(settings).is_err(), "{settings}");
        }
    }
}
