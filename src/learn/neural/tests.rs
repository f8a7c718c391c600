use super::{
    cnn::Convolutional,
    examples::{Input, examples},
    fitting::{Dataset, Fitting, Network, untrained},
    mlp::Perceptron,
    training::{Processor, Recipe, Trained, Trainer, Weights, join, pick, read},
};
use crate::{
    circuit::{Brickwork, Place, Seed},
    error::{ErrorKind, Result},
    learn::{DECODERS, DeviceChoice},
    pace::Pace,
    report::Row,
    shots::{Axis, Shots, Window, bits},
    simulate::Purifier,
    study::{
        decoding::{Decoding, Evaluation, Trial},
        run_for_test,
    },
};
use pollster::block_on;
use rand::{Rng, seq::SliceRandom};

fn decoding(name: &str) -> Decoding {
    let &(.., decoder) = DECODERS.iter().find(|(own, ..)| *own == name).unwrap();
    Decoding { decoder, window: Window::Cone, knows_axis: true, device: DeviceChoice::Cpu }
}

/// For circuits that purify at step 1, 2 and 3, and whose reference is not the same in every shot.
fn trials(shots: usize) -> Vec<Trial> {
    let trial = |time| {
        let circuits = (0..).map(|index| Brickwork::new(Seed(index), 4, time, 0.3));
        circuits
            .filter(|circuit| {
                Purifier::default().purification(circuit).is_some_and(|found| found.time == time)
            })
            .find_map(|circuit| decoding("parity").trial(&circuit, vec![time], Some(shots)))
    };
    (1..=3).filter_map(trial).collect()
}

fn evaluate(decoder: &str, trials: Vec<Trial>) -> Vec<Evaluation> {
    block_on(decoding(decoder).train(trials, &Pace::unattended())).unwrap()
}

fn entropy(settings: &str) -> Vec<Row> {
    run_for_test(&format!("study=entropy&device=cpu&{settings}"), &[]).unwrap().table("entropy").to_vec()
}

fn gap(row: &Row, column: &str) -> f64 {
    row[column].as_f64().unwrap() - row["exact"].as_f64().unwrap()
}

#[test]
fn both_networks_learn_early_purification() {
    for decoder in ["cnn", "mlp"] {
        assert!(evaluate(decoder, trials(500)).iter().all(|each| each.is_learned(3)), "{decoder}");
    }
}

#[test]
fn networks_learn_nothing_from_shuffled_labels() {
    for decoder in ["cnn", "mlp"] {
        let mut trials = trials(1_000);
        for shots in trials.iter_mut().flat_map(|trial| &mut trial.task.training) {
            let mut labels: Vec<bool> = (0..shots.count()).map(|shot| shots.label(shot)).collect();
            labels.shuffle(&mut Seed(1).generator());
            shots.labels.fill(0);
            (0..labels.len())
                .filter(|&shot| labels[shot])
                .for_each(|shot| bits::flip(&mut shots.labels, shot));
        }
        // With a record of a bit or two, a shuffle keeps a chance correlation with the true labels. Three
        // standard errors of it are worth this many bits.
        let luck = libm::log2(1.0 + 3.0 / 1_000_f64.sqrt());
        for evaluation in evaluate(decoder, trials) {
            let bound = evaluation.score(3).unwrap().bound();
            assert!(bound.value > 1.0 - luck, "{decoder}: {bound:?}");
        }
    }
}

#[test]
fn shuffled_labels_leave_a_long_key_unlearned() {
    let circuits = (0..).map(|index| Brickwork::new(Seed(index), 8, 3, 0.5));
    let late =
        |circuit: &Brickwork| Purifier::default().purification(circuit).is_some_and(|found| found.time == 3);
    for (circuit, decoder) in circuits.filter(late).zip(["cnn", "mlp", "cnn", "mlp"]) {
        let mut trial = decoding(decoder).trial(&circuit, vec![3], Some(128)).unwrap();
        trial.task.training[0].labels.reverse();
        assert!(!evaluate(decoder, vec![trial])[0].is_learned(3), "{decoder}");
    }
}

#[test]
fn the_bound_on_haar_circuits_is_close_and_never_below() {
    for (decoder, settings) in [("mlp", "L=8&T=3&circuits=20"), ("cnn", "L=8&T=2&circuits=12")] {
        for row in entropy(&format!("gates=haar&p=0.3&shots=1900&decoder={decoder}&{settings}")) {
            assert!((-0.02..0.1).contains(&gap(&row, "bound")), "{decoder}: {row}");
            assert!(gap(&row, "plug_in").abs() < 0.1, "{decoder}: {row}");
        }
    }
}

#[test]
fn the_bound_holds_with_very_few_shots() {
    for decoder in ["mlp", "cnn"] {
        let rows = entropy(&format!("gates=haar&L=4&T=2&p=0.8&circuits=6&shots=80&decoder={decoder}"));
        assert!(rows.iter().all(|row| gap(row, "bound") > -0.02), "{decoder}: {rows:?}");
        // A bound of 1 would hold whatever the network did.
        assert!(rows[1]["bound"].as_f64().unwrap() < 0.9, "{decoder}: {rows:?}");
    }
}

#[test]
fn a_network_that_saw_one_shot_is_sure_of_itself_and_is_not_believed() {
    for decoder in ["mlp", "cnn"] {
        let row =
            entropy(&format!("gates=haar&L=4&T=2&p=0.2&circuits=4&shots=1&decoder={decoder}")).remove(1);
        assert!(gap(&row, "plug_in") < -0.2 && row["bound"] == 1.0, "{decoder}: {row}");
    }
}

#[test]
fn results_repeat_on_the_cpu() {
    let settings = "gates=haar&L=4&T=3&p=0.3&circuits=3&shots=300&decoder=mlp";
    assert_eq!(entropy(settings), entropy(settings));
}

/// Trains the named members of an ensemble together. Member k learns the parity of its first k bits.
fn train(network: &dyn Network, members: &[usize], start: impl Fn(Weights) -> Weights) -> Result<Trained> {
    let (processor, pace) = (Processor::cpu(), Pace::unattended());
    let inputs: Vec<_> = (0..network.inputs()).map(|row| Input { measurement: row, row }).collect();
    let shots_of = |&member: &usize| {
        let mut rng = Seed(0).generator();
        let mut shots = Shots::zeros(Axis::Z, vec![Place::site(1, 0); inputs.len()].into(), 64);
        (0..inputs.len()).for_each(|bit| shots.records.column_mut(bit).fill_with(|| rng.next_u64()));
        (0..member).for_each(|bit| bits::xor(&mut shots.labels, shots.records.column(bit)));
        [shots]
    };
    let sets: Vec<_> = members.iter().map(shots_of).collect();
    let dataset = |sets| {
        let training = block_on(examples(sets, &inputs, &pace)).unwrap();
        Dataset { inputs: inputs.clone(), validation: training.clone(), training, rng: Seed(1).generator() }
    };
    let mut fitting =
        Fitting::new(network, &processor, sets.iter().map(|sets| dataset(&sets[..])).collect(), 16);
    let weights = |&member: &usize| untrained(network, &processor, &mut Seed(member as u64).generator());
    let start = start(join(&members.iter().map(weights).collect::<Vec<_>>()));
    let recipe = Recipe { goal: 0.5, patience: 4, averaging: 3, ..Recipe::fixed(60, 4, |_| 0.01) };
    block_on(Trainer { processor: &processor, pace: &pace }.train("test", &mut fitting, start, &recipe))
}

#[test]
fn an_ensemble_trains_as_its_members_would_alone() {
    let cnn = Convolutional { image: [2, 4], filters: 2, padded: true, hidden: 16 };
    for network in [&Perceptron::of_decoder(6) as &dyn Network, &cnn] {
        let members = [2, 0, 5, 1];
        let together = train(network, &members, |start| start).unwrap();
        assert!(together.reviews.iter().any(|review| review.step != together.reviews[0].step));
        for (place, member) in members.into_iter().enumerate() {
            let alone = train(network, &[member], |start| start).unwrap();
            assert_eq!(alone.reviews[0].step, together.reviews[place].step);
            for (own, shared) in alone.weights.into_iter().zip(pick(&together.weights, &[place])) {
                assert!(block_on(read((own - shared).abs().max())).unwrap()[0] < 1e-4);
            }
        }
    }
}

#[test]
fn weights_that_are_not_numbers_give_a_failure() {
    let spoil = |start: Weights| start.into_iter().map(|tensor| tensor * f32::NAN).collect();
    let error = train(&Perceptron::of_decoder(4), &[1], spoil).err().unwrap();
    assert_eq!(error.kind, ErrorKind::Failed);
}
