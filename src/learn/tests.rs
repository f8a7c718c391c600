use super::*;
use crate::{
    circuit::{Axis, Brickwork, Noise},
    shots::bits,
    study::decoding::{Decoding, Trial},
};
use rand::{RngExt, seq::SliceRandom};
use std::path::Path;

fn learners() -> Vec<&'static dyn Decoder> {
    let all: [&dyn Decoder; 5] = [&Auto, &Parity, &Linear, &neural::Mlp::Joint, &neural::Cnn];
    all[..if cfg!(feature = "neural") { 5 } else { 3 }].to_vec()
}

fn decoding(decoder: &'static dyn Decoder) -> Decoding {
    Decoding { decoder, window: Window::Full, knows_axis: false, device: DeviceChoice::Cpu }
}

fn noisy_trial(index: u64, shots: usize) -> Trial {
    let noise = Noise { readout: 0.01, depolarize: 0.0 };
    let circuit = Brickwork { noise, ..Brickwork::new(Seed(index), 6, 4, 0.4) };
    decoding(&Parity).trial(&circuit, vec![4], Some(shots)).unwrap()
}

fn bound(decoder: &'static dyn Decoder, trial: Trial) -> f64 {
    let evaluation =
        pollster::block_on(decoding(decoder).train(vec![trial], &Pace::unattended())).unwrap().remove(0);
    evaluation.score(usize::MAX).map_or(1.0, |score| score.bound().value)
}

/// The names in an object's `Debug` form: those of its types, fields and variants, however deep.
fn names_in(object: &impl std::fmt::Debug) -> String {
    let text = format!("{object:?}");
    let words = text.split(|letter: char| !letter.is_alphabetic() && letter != '_');
    let names: std::collections::BTreeSet<&str> = words.filter(|word| !word.is_empty()).collect();
    Vec::from_iter(names).join(" ")
}

#[test]
fn a_learners_input_holds_no_gate_and_no_key() {
    // Whoever adds to a task must add to this list, and answer for it.
    assert_eq!(
        names_in(&noisy_trial(0, 10).task),
        "Chain Full Place Records Ring Seed Shots Task X Y Z axis chain columns count depths false is_site labels layout \
         noiseless_clifford offset origin places queries records seed step training true width window"
    );
}

/// A task's seed descends from its circuit's, so learners must also have no means of making a circuit.
#[test]
fn no_learner_can_build_or_simulate_a_circuit() {
    fn check(path: &Path) -> usize {
        if let Ok(entries) = path.read_dir() {
            return entries.map(|entry| check(&entry.unwrap().path())).sum();
        }
        let source = std::fs::read_to_string(path).unwrap();
        for name in
            ["Brickwork", "Instruction", "Source", "Circuit", "simulate::", "known::", "formats::", "study::"]
        {
            assert!(path.ends_with("tests.rs") || !source.contains(name), "{path:?} names {name}");
        }
        1
    }
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/learn");
    assert!(
        ["auto.rs", "linear.rs", "parity", "neural"]
            .iter()
            .map(|name| check(&root.join(name)))
            .sum::<usize>()
            > 10
    );
}

#[test]
fn shuffled_labels_are_learned_no_more_than_by_chance() {
    for decoder in learners() {
        let circuits = if decoder.name() == "cnn" { 4 } else { 40 };
        let (mut honest, mut shuffled) = (0.0, Vec::new());
        for index in 0..circuits {
            honest += bound(decoder, noisy_trial(index, 400)) / circuits as f64;
            let (mut trial, mut rng) = (noisy_trial(index, 400), Seed(index).generator());
            for shots in &mut trial.task.training {
                let mut labels: Vec<bool> = (0..shots.count()).map(|shot| shots.label(shot)).collect();
                labels.shuffle(&mut rng);
                shots.labels.fill(0);
                (0..labels.len())
                    .filter(|&shot| labels[shot])
                    .for_each(|shot| bits::flip(&mut shots.labels, shot));
            }
            shuffled.push(bound(decoder, trial));
        }
        // Each of three axes passes the calibration's test by luck about once in forty.
        let claims = shuffled.iter().filter(|&&bound| bound != 1.0).count();
        let mean = shuffled.iter().sum::<f64>() / circuits as f64;
        assert!(claims <= 1 + circuits as usize / 5 && mean > 0.98, "{}: {shuffled:?}", decoder.name());
        assert!(honest < 0.9, "{}: {honest}", decoder.name());
    }
}

/// Labels follow the logistic law itself, so the least possible loss is known.
#[test]
fn linear_comes_close_to_the_true_weights() {
    let mut rng = Seed(3).generator();
    for (length, ones, spread) in [(3, 0.5, 2.0), (40, 0.5, 0.4), (40, 0.15, 0.6), (300, 0.5, 0.0)] {
        let weights: Vec<f64> = (0..length).map(|_| 0.08 + spread * (rng.random::<f64>() - 0.5)).collect();
        let places: std::sync::Arc<[Place]> = (0..length).map(|site| Place::site(1, site as isize)).collect();
        let mut draw = |count: usize| {
            let (mut shots, mut loss) = (Shots::zeros(Axis::Y, places.clone(), count), 0.0);
            for shot in 0..count {
                let mut field = 0.2;
                for (measurement, weight) in weights.iter().enumerate() {
                    let is_one = rng.random_bool(ones);
                    field += weight * (2.0 * ones - 2.0 * f64::from(u8::from(is_one)));
                    shots.records.column_mut(measurement)[shot / 64] |= u64::from(is_one) << (shot % 64);
                }
                let chance = (1.0 - libm::tanh(field)) / 2.0;
                let label = rng.random_bool(chance);
                shots.labels[shot / 64] |= u64::from(label) << (shot % 64);
                loss -= libm::log2(if label { chance } else { 1.0 - chance }) / count as f64;
            }
            (shots, loss)
        };
        let ((training, _), (held_out, least)) = (draw(4_000), draw(4_000));
        let (training, queries) = (vec![training], vec![held_out.records.clone()]);
        let task = Task { training, queries, ..noisy_trial(0, 1).task };
        let found = bound(&Linear, Trial { task, held_out: vec![held_out], entropies: Vec::new() });
        assert!(
            least < 0.9 && (least - 0.005..least + 0.025).contains(&found),
            "{length} bits: {found} for {least}"
        );
    }
}

#[test]
fn spaced_depths_grow_with_the_logarithm_of_the_record_and_end_on_all_of_it() {
    for (depth, rate) in [(1, 0.0), (9, 0.5), (2_000, 0.5), (300, 0.01)] {
        let circuit = Brickwork::new(Seed(1), 8, depth, rate);
        let task = decoding(&Parity).trial(&circuit, (1..=depth).collect(), Some(1)).unwrap().task;
        let spaced = task.spaced_depths();
        assert_eq!(spaced.last(), Some(&task.places().last().map_or(1, |place| place.step)));
        let size =
            TaskSize { bits: task.places().len() as f64, ..decoding(&Parity).size(&circuit, depth, None) };
        assert!(spaced.len() as f64 <= size.spaced_depths() && spaced.len() < 80, "{spaced:?}");
    }
}
