use super::network;
use crate::{
    circuit::Seed,
    formats::File,
    learn::branching::Model,
    report::Report,
    study::{figures, run_for_test},
    tomography::{Allowance, Basis, Setting, Tomography, tomography_settings},
    two_qubit::{DensityMatrix, Direction, Family},
};

fn case(name: &str) -> File {
    File::new(name, std::fs::read(format!("tests/cases/states/{name}")).unwrap())
}

fn run(files: &[File]) -> Report {
    run_for_test("study=state", files).unwrap()
}

#[test]
fn two_bases_prove_entanglement_and_show_only_what_they_fix() {
    let report = run(&[case("two_bases.csv")]);
    let state = &report.table("state")[0];
    assert!(state["verdict"] == "entangled" && state["p_value"].as_f64().unwrap() < 1e-30);
    assert!(
        state["negativity"].is_null() && state["fidelity"].is_null() && report.table("matrix").is_empty()
    );
    assert!((state["witness"].as_f64().unwrap() + 0.84).abs() < 0.05, "{state}");
    for term in report.table("operator") {
        let expected = ["ZZ", "XX"].map(|name| f64::from(term["pauli"] == name)).iter().sum::<f64>();
        assert!(
            term["pauli"] == "II" || (term["coefficient"].as_f64().unwrap() + expected).abs() < 0.1,
            "{term}"
        );
    }
    assert_eq!(figures(&report).unwrap()[0].id, "counts");
}

#[test]
fn the_angles_of_a_bell_test_prove_entanglement_and_a_classical_mixture_does_not() {
    for (name, verdict) in [("chsh.csv", "entangled"), ("classical_mixture.txt", "undecided")] {
        assert_eq!(run(&[case(name)]).table("state")[0]["verdict"], verdict);
    }
}

#[test]
fn flicker_is_allowed_for_unless_the_user_rules_it_out() {
    let state = run(&[case("flicker.csv")]).table("state")[0].clone();
    assert!(state["verdict"] == "undecided" && state["drift"] == 0.05, "{state}");
    assert_eq!(state["detectors"], Allowance::DEFAULT.detectors);
    let plain = run_for_test("study=state&drift=0&detectors=0", &[case("flicker.csv")]).unwrap();
    assert_eq!(plain.table("state")[0]["chi2"], state["chi2_shot_noise"]);
    assert_eq!(plain.table("state")[0]["verdict"], "entangled");
}

#[test]
fn one_basis_is_told_which_to_measure_next() {
    let state = run(&[File::new("zz.csv", "HH,481\nHV,17\nVH,25\nVV,483")]).table("state")[0].clone();
    assert!(state["verdict"] == "undecided" && state["next_basis"] == "XX", "{state}");
    assert!(state["advice"].as_str().unwrap().contains("DD, DA, AD, AA"));
}

#[test]
fn matrices_on_the_edge_or_just_past_it_get_a_verdict() {
    let state = run(&[case("linear_inversion.txt")]).table("state")[0].clone();
    assert!(state["verdict"] == "entangled" && (state["negativity"].as_f64().unwrap() - 0.48).abs() < 0.02);
    assert!(state["reason"].as_str().unwrap().contains("negative eigenvalue −0.0145"), "{state}");
    for zero in ["0", "0.0", "0.000"] {
        let text = "0.5 O O O\nO O O O\nO O O O\nO O O 0.5".replace('O', zero);
        assert_eq!(run(&[File::new("rho.txt", text)]).table("state")[0]["verdict"], "separable");
    }
}

#[test]
fn a_network_answers_within_its_family_and_from_its_own_settings_alone() {
    let json = serde_json::from_slice(&std::fs::read("tests/stored/network-1.json").unwrap()).unwrap();
    let (model, mut generator) = (Model::from_json(&json).unwrap(), Seed(1).generator());
    let mut estimate = |state: &DensityMatrix, settings: &[Setting]| {
        let counts = Tomography::simulate(state, settings, 500.0 * settings.len() as f64, &mut generator);
        let fit = counts.fit(Allowance::DEFAULT);
        let resampled = Vec::from_iter((0..20).map(|_| fit.resample(&mut generator)));
        let row = network::of_counts(&model, &fit, &fit.assess(&resampled), &resampled);
        row.probability.ok_or_else(|| row.unfamiliar.unwrap())
    };
    let axes = model.network.observables()[0].factors.map(|factor| Direction::from_row_slice(&factor.0[1..]));
    let (all, own) = (tomography_settings(), Basis(axes.map(|axis| axis.normalize())).outcomes());
    let werner = |p| Family::Werner.member([p, 0.0, 0.0]).unwrap();
    let [hh, vv] = [0.0, std::f64::consts::PI].map(|theta| Family::G2.member([1.0, theta, 0.0]).unwrap());
    for _ in 0..10 {
        for settings in [&all[..], &own] {
            assert!((0.9..0.9991).contains(&estimate(&werner(0.8), settings).unwrap()));
            assert!(estimate(&werner(0.0), settings).unwrap() < 0.1);
            assert!(estimate(&werner(1.0 / 3.0), settings).unwrap_err().contains("Both"));
        }
        assert!(estimate(&hh.mixed_with(&vv, 0.5), &all).unwrap_err().contains("knows no others"));
    }
    assert!(estimate(&werner(0.8), &Basis::pauli([0, 2]).outcomes()).unwrap_err().contains("lack settings"));
}
