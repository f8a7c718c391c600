use super::{confirmation::fisher, *};
use crate::{
    circuit::{GateSet, Layout, Noise, Seed, Start},
    shots::{binary_entropy, bits},
    simulate::{Batch, Purifier, sample},
};
use rand::seq::SliceRandom;

const NOISE: Noise = Noise { readout: 0.02, depolarize: 0.01 };

/// Circuits of every layout, start and Clifford gate set.
fn circuits(noise: Noise, count: u64) -> impl Iterator<Item = Brickwork> {
    (0..count).map(move |index| {
        let is_ising = index % 5 == 0;
        Brickwork {
            noise: Noise { depolarize: if is_ising { 0.0 } else { noise.depolarize }, ..noise },
            layout: [Layout::Ring, Layout::Line][index as usize % 2],
            start: [Start::Product, Start::Scrambled][index as usize / 2 % 2],
            gates: if is_ising { GateSet::Ising } else { GateSet::Clifford },
            ..Brickwork::new(Seed(7).child(index), 6, 8, if is_ising { 0.5 } else { 0.3 })
        }
    })
}

fn shots_of(labelled: &Labelled, count: usize) -> Shots {
    labelled.sample(count, &mut labelled.circuit.seed.generator())
}

#[test]
fn without_noise_every_key_and_detector_holds_from_the_purification_time() {
    for circuit in circuits(Noise::default(), 200) {
        let Some(with) = Labelled::with_reference(circuit) else { continue };
        let own = sample(&circuit, &[Batch::new(with.axis, 100)], &mut Seed(1).generator()).remove(0).shots;
        let without = Labelled::without_reference(circuit).unwrap();
        assert_eq!(without.written().sites(), circuit.width);
        for (labelled, shots) in [(with, own), (without, shots_of(&without, 100))] {
            let model = ErrorModel::of(&labelled);
            assert!(model.checks(&shots).iter().all(|check| check.failures == 0), "{labelled:?}");
            let (depth, posterior) = model.posteriors().next().unwrap();
            assert_eq!(depth, Purifier::default().purification(&circuit).unwrap().time);
            assert_eq!((posterior.entropy, posterior.accuracy), ([0.0; 2], 1.0));
            assert_eq!(shots.records.parity(&posterior.key), shots.labels);
        }
    }
}

#[test]
fn sampled_shots_have_the_accuracy_and_the_entropy_that_the_model_states() {
    let count = 20_000;
    for labelled in circuits(NOISE, 60).filter_map(Labelled::without_reference) {
        let (posterior, shots) = (ErrorModel::of(&labelled).posterior(8), shots_of(&labelled, count));
        let accuracy = Confirmation::of(&posterior, &shots).correct as f64 / count as f64;
        assert!((accuracy - posterior.accuracy).abs() < 2.0 / (count as f64).sqrt(), "{labelled:?}");
        let surprise = |(shot, expectation): (usize, f64)| {
            -((1.0 + if shots.label(shot) { -expectation } else { expectation }) / 2.0).log2()
        };
        let total: f64 = posterior.expectations(&shots.records).into_iter().enumerate().map(surprise).sum();
        assert!((total / count as f64 - posterior.entropy[1]).abs() < 0.025, "{labelled:?}");
        assert!(posterior.entropy[0] <= posterior.entropy[1] + 1e-12);
        assert!(posterior.entropy[1] >= binary_entropy(NOISE.readout) - 1e-12);
    }
}

#[test]
fn fishers_test_gives_the_chances_of_the_lady_tasting_tea() {
    assert!((fisher([[4, 0], [0, 4]]) - 1.0 / 70.0).abs() < 1e-12);
    assert!((fisher([[3, 1], [1, 3]]) - 17.0 / 70.0).abs() < 1e-12);
    assert!((fisher([[0, 4], [4, 0]]) - 1.0).abs() < 1e-12);
}

#[test]
fn shuffled_stuck_or_foreign_shots_confirm_keys_no_more_often_than_chance() {
    let template = Brickwork { noise: NOISE, start: Start::Scrambled, ..Brickwork::new(Seed(2), 8, 8, 0.3) };
    let all =
        Vec::from_iter((0..2_500).filter_map(|index| Labelled::without_reference(template.member(index))));
    let (mut confirmed, mut shared, mut rng) = ([0; 4], 0, Seed(3).generator());
    for pair in all.windows(2) {
        let (posterior, own) = (ErrorModel::of(&pair[0]).posterior(8), shots_of(&pair[0], 640));
        let stuck = Shots::zeros(own.axis, own.records.places().clone(), own.count());
        let mut shuffled = own.clone();
        let mut order = Vec::from_iter(0..own.count());
        order.shuffle(&mut rng);
        shuffled.labels.fill(0);
        bits::ones(&own.labels).for_each(|shot| bits::flip(&mut shuffled.labels, order[shot]));
        // Where the other circuit has this very key among its own parities, its shots are right to confirm it.
        let mut noiseless = pair[1];
        noiseless.circuit.noise = Noise::default();
        let [foreign, ideal] = [pair[1], noiseless].map(|other| {
            let (mut foreign, other) = (stuck.clone(), shots_of(&other, 640));
            foreign.labels.clone_from(&other.labels);
            for bit in 0..own.records.places().len().min(other.records.places().len()) {
                foreign.records.column_mut(bit).copy_from_slice(other.records.column(bit));
            }
            foreign
        });
        let is_shared = Confirmation::of(&posterior, &ideal).p_value < 1e-9;
        shared += usize::from(is_shared);
        let foreign = if is_shared { stuck.clone() } else { foreign };
        for (count, shots) in confirmed.iter_mut().zip([own, shuffled, foreign, stuck]) {
            *count += usize::from(Confirmation::of(&posterior, &shots).is_confirmed());
        }
    }
    assert!(50 * shared < all.len(), "{shared}");
    let ([own, shuffled, foreign, stuck], by_chance) = (confirmed, 0.00135 * all.len() as f64);
    assert!(own as f64 > 0.98 * all.len() as f64 && stuck == 0, "{confirmed:?} of {}", all.len());
    assert!(
        shuffled.max(foreign) as f64 <= by_chance + 3.0 * by_chance.sqrt(),
        "{confirmed:?} of {}",
        all.len()
    );
}

#[test]
fn the_errors_of_the_fitted_rates_cover_the_true_ones() {
    let (mut squares, runs) = ([0.0; 2], 40);
    for run in 0..runs {
        let template =
            Brickwork { noise: NOISE, start: Start::Scrambled, ..Brickwork::new(Seed(run), 6, 8, 0.3) };
        let keyed = (0..100).filter_map(|index| Labelled::without_reference(template.member(index)));
        let checks =
            Vec::from_iter(keyed.map(|labelled| ErrorModel::of(&labelled).checks(&shots_of(&labelled, 200))));
        let rates = ErrorRates::fit(&Vec::from_iter(checks.iter().map(Vec::as_slice))).unwrap();
        let pairs = [(rates.readout, NOISE.readout), (rates.depolarize.unwrap(), NOISE.depolarize)];
        for (sum, (fitted, truth)) in squares.iter_mut().zip(pairs) {
            assert!(fitted.error < truth / 5.0, "{fitted}");
            *sum += ((fitted.value - truth) / fitted.error).powi(2) / runs as f64;
        }
    }
    assert!(squares.iter().all(|mean| (0.4..1.8).contains(mean)), "{squares:?}");
}
