use super::*;
use crate::circuit::{Brickwork, Clifford, Instruction, Layout, Listing, Seed, Start};
use proptest::prelude::*;
use std::ops::ControlFlow;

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
    (any::<(u64, bool, bool)>(), widths, 0.1..0.6).prop_map(|((seed, is_ring, scrambled), width, rate)| {
        Brickwork {
            layout: if is_ring && width % 2 == 0 { Layout::Ring } else { Layout::Line },
            start: if scrambled { Start::Scrambled } else { Start::Product },
            ..Brickwork::new(Seed(seed), width, 10, rate)
        }
    })
}

proptest! {
    #[test]
    fn the_backends_agree_on_brickwork(circuit in brickwork(2..8)) {
        assert_backends_agree(&circuit, circuit.seed.0);
    }

    #[test]
    fn the_backends_agree_on_every_kind_of_instruction(
        seed: u64, draws in prop::collection::vec((0..7, 0..4usize, 1..4usize, 0..Clifford::COUNT), 40),
    ) {
        let product = |&(_, site, gap, draw): &(_, usize, usize, usize)| {
            [(site, Axis::ALL[draw % 3]), ((site + gap) % 4, Axis::ALL[draw / 3 % 3])]
        };
        let products: Vec<_> = draws.iter().map(product).collect();
        let mut instructions = vec![Instruction::PairReference(1)];
        instructions.extend(draws.iter().zip(&products).map(|(&(kind, site, _, draw), product)| match kind {
            0 => Instruction::Measure(&product[..1 + draw / 9 % 2]),
            1 => Instruction::Reset(site),
            2 => Instruction::Clifford([Clifford::H, Clifford::H_YZ][draw % 2], [site; 2]),
            3 => Instruction::EndStep,
            _ => Instruction::Clifford(Clifford::from_index(draw), [site, product[1].0]),
        }));
        instructions.push(Instruction::EndStep);
        let listing = Listing { sites: 4, instructions: &instructions };
        assert_backends_agree(&listing, seed);

        let paths = sample(&listing, &[Batch { axis: Axis::Z, count: 1, traced: 1 }], &mut Seed(seed).generator());
        let mut entropies = Vec::new();
        Stabilizers::<false>::default().run(&listing, |state| {
            entropies.extend([state.entropy(&[4]) as f64].into_iter().filter(|&own| own == state.entropy(&[0, 1, 2, 3]) as f64));
            ControlFlow::<()>::Continue(())
        });
        prop_assert_eq!(entropies, mean_entropy(&paths, listing.steps()));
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
