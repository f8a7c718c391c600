use crate::{report::Row, study::run_for_test};

fn entropy(settings: &str) -> Vec<Row> {
    run_for_test(&format!("study=entropy&{settings}"), &[]).unwrap().table("entropy").to_vec()
}

fn number(row: &Row, column: &str) -> f64 {
    row[column].as_f64().unwrap()
}

/// Within four standard errors of a value that has an error of its own.
fn assert_agrees(row: &Row, expected: f64, error: f64) {
    let allowed = 4.0 * number(row, "exact_err").hypot(error);
    assert!((number(row, "exact") - expected).abs() < allowed, "{row} should be {expected}");
}

#[test]
fn the_first_step_has_the_closed_form() {
    for row in entropy("L=6,70&T=1&p=0,0.1,0.5,0.9,1&circuits=100000&decoder=none") {
        let p = number(&row, "p");
        assert_agrees(&row, 1.0 - 0.8 * p - 0.2 * p * p, 0.0);
    }
}

// The expected values in the next three tests come from independent simulations with Stim and NumPy.
const STEPS: [usize; 7] = [1, 2, 3, 4, 6, 8, 10];

#[test]
fn clifford_curves_match_independent_simulations() {
    for (p, expected) in [
        (0.05, [0.9595, 0.9331, 0.9152, 0.9029, 0.8879, 0.8800, 0.8756]),
        (0.1, [0.9180, 0.8643, 0.8267, 0.7991, 0.7615, 0.7379, 0.7222]),
        (0.16, [0.8671, 0.7800, 0.7174, 0.6698, 0.6004, 0.5515, 0.5144]),
        (0.3, [0.7418, 0.5815, 0.4695, 0.3853, 0.2671, 0.1897, 0.1360]),
        (0.5, [0.5499, 0.3208, 0.1912, 0.1154, 0.0424, 0.0157, 0.0058]),
    ] {
        let rows = entropy(&format!("L=32&T=10&p={p}&circuits=60000&decoder=none"));
        STEPS
            .into_iter()
            .zip(expected)
            .for_each(|(t, expected)| assert_agrees(&rows[t - 1], expected, 0.0004));
    }
}

#[test]
fn scrambled_starts_match_independent_simulations() {
    for (width, expected) in [(16, [0.576, 0.437, 0.309]), (32, [0.655, 0.442, 0.238])] {
        let depth = 2 * width;
        let rows = entropy(&format!(
            "L={width}&T={depth}&p=0.14,0.16,0.18&start=scrambled&circuits=6000&decoder=none"
        ));
        rows.chunks(depth)
            .zip(expected)
            .for_each(|(curve, expected)| assert_agrees(&curve[depth - 1], expected, 0.002));
    }
}

#[test]
fn haar_curves_match_independent_simulations() {
    for (p, expected) in
        [(0.1, [0.930, 0.886, 0.856, 0.834, 0.803, 0.777]), (0.3, [0.765, 0.624, 0.521, 0.445, 0.330, 0.246])]
    {
        let rows = entropy(&format!("gates=haar&L=8&T=8&p={p}&circuits=3000&decoder=none"));
        STEPS
            .into_iter()
            .zip(expected)
            .for_each(|(t, expected)| assert_agrees(&rows[t - 1], expected, 0.003));
    }
}

#[test]
fn parity_learns_the_exact_curve() {
    for settings in
        ["L=32&T=10&p=0.1,0.3&circuits=1000&shots=500", "L=10&T=30&p=0.16&start=scrambled&axis=known"]
    {
        for row in entropy(settings) {
            assert!((number(&row, "learned") - number(&row, "exact")).abs() <= 0.005, "{row}");
            assert!(number(&row, "bound") >= number(&row, "exact"), "{row}");
        }
    }
}

#[test]
fn the_light_cone_box_misses_some_keys() {
    let rows = entropy("L=32&T=4&p=0.4&circuits=4000&window=cone");
    let missed = number(&rows[3], "learned") - number(&rows[3], "exact");
    assert!(missed > 0.0 && missed < 0.05, "{missed}");
}

#[test]
fn the_bound_holds_for_an_overconfident_decoder_and_few_shots() {
    for shots in [50, 1000] {
        // A key claims certainty, which is never right for a Haar circuit.
        let rows = entropy(&format!("gates=haar&L=6&T=5&p=0.3&circuits=60&decoder=parity&shots={shots}"));
        assert!(rows.iter().all(|row| number(row, "bound") > number(row, "exact") - 0.01));
        assert!(shots == 50 || rows.iter().any(|row| number(row, "plug_in") < number(row, "exact")));
        assert!(shots == 50 || number(&rows[4], "bound") < 0.95);
    }
}

#[test]
fn a_noiseless_curve_is_never_called_exact_under_noise() {
    for gates in ["clifford", "haar"] {
        for row in
            entropy(&format!("gates={gates}&L=4&T=3&p=0.5&circuits=20&readout=0.1&decoder=parity&shots=500"))
        {
            // The reference's own readout error puts a floor of h(0.1) = 0.469 under the entropy.
            let floor = number(&row, "noiseless").max(0.45);
            assert!(
                if gates == "haar" { row["exact"].is_null() } else { number(&row, "exact") > floor },
                "{row}"
            );
            assert!(number(&row, "bound") > floor, "{row}");
        }
    }
}

#[test]
fn the_model_meets_the_exact_entropy_and_is_never_called_learned() {
    for (settings, gap) in [
        ("gates=haar&L=8&T=8&p=0.3&circuits=24", 0.02),
        ("L=8&T=10&p=0.3&circuits=100&readout=0.02&depolarize=0.01&start=scrambled&shots=4000", 0.01),
        ("gates=ising&layout=line&L=5&T=5&p=0.5&circuits=100&readout=0.02&shots=4000", 0.01),
        ("L=8&T=10&p=0.3&circuits=100", 0.015),
    ] {
        let report = run_for_test(&format!("study=entropy&decoder=model&{settings}"), &[]).unwrap();
        for row in report.table("entropy") {
            assert!((number(row, "bound") - number(row, "exact")).abs() < gap, "{row}");
            assert!(row["learned"].is_null() && row["model"] == row["bound"]);
        }
        let figures = crate::study::figures(&report).unwrap();
        let labels =
            Vec::from_iter(figures.iter().flat_map(|figure| &figure.series).map(|series| &series.label));
        assert!(labels.iter().any(|label| label.ends_with("with the circuit known")));
        assert!(labels.iter().all(|label| !label.contains("learned")));
    }
}

#[test]
fn beside_a_learner_the_model_changes_nothing_and_shows_the_price_of_learning() {
    let settings = "L=10&T=10&p=0.28&circuits=30&start=scrambled&readout=0.015&depolarize=0.005&shots=200";
    let [alone, both] = ["", "&beside=model"].map(|more| entropy(&format!("{settings}{more}")).remove(9));
    assert!(alone["bound"] == both["bound"] && alone["learned"] == both["learned"]);
    assert!(number(&both, "model") < number(&both, "bound"), "{both}");
}

#[test]
fn an_exact_entropy_that_is_out_of_reach_is_left_empty() {
    for settings in ["L=64&T=40&p=0.5", "gates=ising&L=24&T=24&p=0.5"] {
        let report =
            run_for_test(&format!("study=entropy&{settings}&circuits=20&readout=0.1&decoder=none"), &[])
                .unwrap();
        assert!(report.table("entropy").last().unwrap()["exact"].is_null(), "{settings}");
        assert!(report.notes[0].contains("too many measurements"));
    }
}
