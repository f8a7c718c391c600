//! One circuit's entanglement in space and time, for the page to draw while a slider moves.

use super::{Entanglement, job::outcomes};
use crate::{
    circuit::{Brickwork, GateSet, Source, Start},
    error::{Error, Result},
    simulate::{Banded, Stabilizers, trajectory},
    study::cost,
};
use serde::Serialize;
use std::ops::ControlFlow;

/// Sites times steps. A screen has no more pixels to give them.
const MOST_CELLS: usize = 1 << 19;

/// Qubits in a Haar circuit's state, of which every cut is diagonalised at every step.
const MOST_HAAR_QUBITS: usize = 14;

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

impl Entanglement {
    /// At the first L and p. As in the circuit study its seed ignores both, so moving a slider extends it.
    fn drawn(&self) -> Result<Brickwork> {
        let circuit =
            Brickwork { seed: self.ensemble.seed.named("circuit"), ..self.templates()[0] }.member(0);
        let message = if circuit.width as f64 * circuit.depth as f64 > MOST_CELLS as f64 {
            format!("One circuit is drawn only while L times T is at most {MOST_CELLS}.")
        } else if !circuit.is_clifford() && cost::state_qubits(&circuit) > MOST_HAAR_QUBITS {
            format!(
                "One Haar circuit is drawn only up to L = {MOST_HAAR_QUBITS}, or half that from a mixed start."
            )
        } else {
            return Ok(circuit);
        };
        Err(Error::refused(message))
    }

    pub fn picture(&self) -> Result<Picture> {
        let circuit @ Brickwork { width, depth, .. } = self.drawn()?;
        let (mut state, mut entropies) = (trajectory(&circuit, outcomes(&circuit)), Vec::new());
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
        let clusters =
            if circuit.gates == GateSet::Ising { clusters(&circuit, &measured) } else { Vec::new() };
        Ok(Picture { width, depth, entropies, measured, clusters })
    }

    /// The first and last site of each stabilizer after a step. A Haar circuit has none.
    pub fn arcs(&self, step: usize) -> Result<Vec<[usize; 2]>> {
        let circuit = self.drawn()?;
        if !circuit.is_clifford() {
            return Ok(Vec::new());
        }
        let mut state = Stabilizers::<Banded>::new(&circuit);
        if step > 0 {
            state.run(&Brickwork { depth: step.min(circuit.depth), ..circuit }, |_| {
                ControlFlow::<()>::Continue(())
            });
        }
        Ok(state.arcs())
    }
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
