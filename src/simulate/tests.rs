use super::*;
use crate::circuit::{Brickwork, Clifford, GateSet, Instruction, Layout, Listing, Seed, Start};
use proptest::prelude::*;

/// Each backend replays the other's shots: none may be impossible, and the reference must be in the same state.
fn assert_backends_agree(source: &impl Source, seed: u64) {
    let (batches, rng) =
        (Axis::ALL.map(|axis| Batch { axis, count: 70, traced: 70 }), &mut Seed(seed).generator());
    for by_tableau in [true, false] {
        let run = |by_tableau, batches: &[Batch], given, rng: &mut Generator| match by_tableau {
            true => clifford_shots::run(source, batches, given, rng),
            false => haar::run(source, batches, given, rng),
        };
        for Sampled { shots, paths } in run(by_tableau, &batches, None, rng) {
            let batch = [Batch { axis: shots.axis, count: 70, traced: 70 }];
            let other = match by_tableau {
                true => haar::run(source, &batch, Some(&shots.records), rng),
                false => clifford_shots::run(source, &batch, Some(&shots.records), rng),
            };
            assert_eq!(other[0].shots.records, shots.records);
            assert!(
                paths
                    .as_flattened()
                    .iter()
                    .zip(other[0].paths.as_flattened())
                    .all(|(a, b)| (a - b).abs() < 1e-4)
            );
            for (shot, path) in paths.chunks(source.steps()).enumerate() {
                let expected = path[source.steps() - 1][shots.axis as usize];
                assert!(expected.abs() < 0.5 || shots.label(shot) == (expected < 0.0));
            }
        }
    }
}

fn brickwork(widths: std::ops::Range<usize>) -> impl Strategy<Value = Brickwork> {
    (any::<(u64, bool, bool, bool)>(), widths, 0.1..0.6).prop_map(
        |((seed, is_ring, scrambled, is_ising), width, rate)| Brickwork {
            layout: if is_ring && width % 2 == 0 { Layout::Ring } else { Layout::Line },
            gates: if is_ising { GateSet::Ising } else { GateSet::Clifford },
            start: if scrambled { Start::Scrambled } else { Start::Product },
            ..Brickwork::new(Seed(seed), width, 10, rate)
        },
    )
}

proptest! {
    #[test]
    fn the_backends_agree_on_brickwork(circuit in brickwork(2..8)) {
        assert_backends_agree(&circuit, circuit.seed.0);
    }

    #[test]
    fn the_backends_agree_on_any_gates_and_products(
        seed: u64, draws in prop::collection::vec((0..7, 0..4usize, 1..4usize, 0..Clifford::COUNT), 40),
    ) {
        let product = |&(_, site, gap, draw): &(_, usize, usize, usize)| {
            [(site, Axis::ALL[draw % 3]), ((site + gap) % 4, Axis::ALL[draw / 3 % 3])]
        };
        let products: Vec<_> = draws.iter().map(product).collect();
        let mut instructions = vec![Instruction::PairReference(1)];
        instructions.extend(draws.iter().zip(&products).map(|(&(kind, site, _, draw), product)| match kind {
            0 | 1 => Instruction::Measure(&product[..1 + draw / 9 % 2]),
            2 => Instruction::Clifford([Clifford::H, Clifford::H_YZ][draw % 2], [site; 2]),
            3 => Instruction::EndStep,
            _ => Instruction::Clifford(Clifford::from_index(draw), [site, product[1].0]),
        }));
        instructions.push(Instruction::EndStep);
        let listing = Listing { sites: 4, instructions: &instructions };
        assert_backends_agree(&listing, seed);

        let paths = sample(&listing, &[Batch { axis: Axis::Z, count: 1, traced: 1 }], &mut Seed(seed).generator());
        let mut state = trajectory(&listing, Seed(seed));
        for (step, entropy) in (1..).zip(mean_entropy(&paths, listing.steps())) {
            state.run_to(step);
            prop_assert_eq!(state.entropies(&[0, 1, 2, 3, 4], &[4, 5]), [entropy, 0.0]);
        }
    }

    #[test]
    fn banded_rows_have_the_entropies_of_dense_ones(
        circuit in brickwork(4..200), rate in 0.0..0.6, depth in 1..90usize, is_mixed: bool, skipped in 2..9usize,
    ) {
        let start = if is_mixed { Start::Mixed } else { circuit.start };
        let circuit = Brickwork { rate, depth, start, has_reference: !is_mixed, ..circuit };
        let (mut banded, mut dense) =
            ((Stabilizers::<Banded>::new(&circuit), &circuit), (Stabilizers::<Dense>::new(&circuit), &circuit));
        let region = Vec::from_iter((0..circuit.width).filter(|site| site / 5 % skipped != 1));
        let sizes = Vec::from_iter(0..=region.len());
        for step in (1 + (depth - 1) % 37..=depth).step_by(37) {
            banded.run_to(step);
            dense.run_to(step);
            prop_assert_eq!(banded.entropies(&region, &sizes), dense.entropies(&region, &sizes));
            prop_assert_eq!(banded.0.pure_axis(circuit.width - 1), dense.0.pure_axis(circuit.width - 1));
        }
    }

    #[test]
    fn a_state_vector_has_the_entropies_of_the_stabilizers(circuit in brickwork(4..7), is_mixed: bool) {
        let start = if is_mixed { Start::Mixed } else { circuit.start };
        let circuit = Brickwork { start, has_reference: false, ..circuit };
        let (mut vector, mut stabilizers) = (PureState::new(&circuit, circuit.seed), trajectory(&circuit, circuit.seed));
        let quarters = |state: &mut dyn Trajectory| {
            state.run_to(circuit.depth);
            let Quarters { half, mutual, tripartite, total } = Quarters::of(state, circuit.width);
            [half, mutual, tripartite, total]
        };
        let (found, expected) = (quarters(&mut vector), quarters(&mut *stabilizers));
        prop_assert!(found.iter().zip(expected).all(|(found, expected)| (found - expected).abs() < 1e-3), "{found:?}");
    }

    #[test]
    fn the_key_gives_the_label_on_the_purified_axis_only(circuit in brickwork(2..160)) {
        let sets = sample(&circuit, &Axis::ALL.map(|axis| Batch::new(axis, 100)), &mut circuit.seed.generator());
        if let Some(purification) = Purifier::default().purification(&circuit) {
            let key = key_measurements(&circuit, purification);
            for Sampled { shots: set, .. } in &sets {
                prop_assert_eq!(set.records.parity(&key) == set.labels, set.axis == purification.axis);
            }
            prop_assert_eq!(circuit.places()[*key.measurements.last().unwrap()].step, purification.time);
        }
    }
}
