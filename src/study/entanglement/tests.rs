use super::*;
use crate::study::{read, run_for_test};

fn last_rows(settings: &str) -> Vec<EntanglementRow> {
    run_for_test(&format!("study=entanglement&times=1&{settings}"), &[]).unwrap().rows().unwrap()
}

/// Within four standard errors of a value that has an error of its own.
fn assert_agrees(found: Option<Estimate>, (value, error): (f64, f64), settings: &str) {
    let found = found.unwrap();
    assert!(
        (found.value - value).abs() < 4.0 * found.error.hypot(error),
        "{settings}: {found} should be {value}"
    );
}

/// The expected values come from independent simulations with Stim and NumPy.
#[test]
fn the_quarters_match_independent_simulations() {
    for (settings, circuits, expected) in [
        ("L=16&p=0.1", 10_000, [(3.887, 0.004), (0.855, 0.003), (-1.336, 0.004)]),
        ("L=16&p=0.16", 10_000, [(2.501, 0.004), (0.573, 0.002), (-0.420, 0.002)]),
        ("L=16&p=0.25", 10_000, [(1.284, 0.003), (0.224, 0.002), (-0.054, 0.001)]),
        ("L=64&p=0.1", 2_000, [(11.18, 0.03), (1.46, 0.02), (-5.12, 0.03)]),
        ("L=64&p=0.16", 2_000, [(4.59, 0.02), (0.646, 0.008), (-0.422, 0.007)]),
        ("L=256&p=0.16", 200, [(6.64, 0.08), (0.64, 0.04), (-0.42, 0.03)]),
        ("layout=line&L=32&p=0.16", 5_000, [(1.930, 0.006), (0.414, 0.004), (-0.167, 0.003)]),
        ("gates=ising&L=32&p=0.45", 3_000, [(1.130, 0.002), (0.816, 0.002), (0.683, 0.003)]),
        ("gates=ising&L=32&p=0.5", 3_000, [(1.031, 0.004), (0.431, 0.003), (0.232, 0.002)]),
        ("gates=haar&L=8&p=0.1", 2_000, [(2.221, 0.007), (0.580, 0.004), (-0.811, 0.006)]),
        ("gates=haar&L=8&p=0.25", 2_000, [(1.151, 0.007), (0.313, 0.004), (-0.165, 0.003)]),
    ] {
        let row = last_rows(&format!("{settings}&circuits={circuits}")).remove(0);
        for (found, expected) in [row.half, row.mutual, row.tripartite].into_iter().zip(expected) {
            assert_agrees(found, expected, settings);
        }
    }
    for (row, total) in last_rows("start=mixed&L=16&T=32&p=0.1,0.16&circuits=5000").iter().zip([4.20, 1.57]) {
        assert_agrees(row.total, (total, 0.02), "start=mixed");
    }
}

#[test]
fn at_the_ising_point_each_doubling_adds_what_percolation_says() {
    let report =
        run_for_test("study=entanglement&gates=ising&L=16,64&p=0.5&circuits=2000&times=1", &[]).unwrap();
    let exact = 3_f64.sqrt() * 2_f64.ln() / std::f64::consts::TAU;
    assert_agrees(report.rows::<DoublingRow>().unwrap()[0].gain, (exact, 0.0), "gates=ising");
}

#[test]
fn the_times_read_end_at_the_last_step_and_share_its_parity() {
    for (times, depth) in (1..20).flat_map(|times| (1..70).map(move |depth| (times, depth))) {
        let steps = Regions { times, has_profile: false }.steps(depth);
        assert!(steps.is_sorted() && steps.len() <= times && steps[0] > 0 && steps.last() == Some(&depth));
        assert!(steps.iter().all(|step| step % 2 == depth % 2));
    }
}

#[test]
fn the_picture_has_as_much_entropy_at_each_cut_as_arcs_across_it() {
    for settings in ["L=40&p=0.12", "L=200&T=90&p=0.16&layout=line", "gates=ising&L=30&p=0.5"] {
        let (study, _) = read::<Entanglement>(&format!("study=entanglement&{settings}")).unwrap();
        let picture = study.picture().unwrap();
        for step in [1, 8, picture.depth] {
            let arcs = study.arcs(step).unwrap();
            for (site, &entropy) in
                picture.entropies[(step - 1) * picture.width..][..picture.width].iter().enumerate()
            {
                assert_eq!(
                    arcs.iter().filter(|&&[first, last]| first <= site && site < last).count() as f32,
                    2.0 * entropy
                );
            }
        }
    }
}

#[test]
fn an_ising_chains_entropy_counts_the_clusters_that_a_cut_divides() {
    for seed in 0..20 {
        let link = format!("study=entanglement&gates=ising&L=24&T=30&p=0.5&seed={seed}");
        let picture = read::<Entanglement>(&link).unwrap().0.picture().unwrap();
        let last = 29 * 24..30 * 24;
        let clusters = |cells: std::ops::Range<usize>| {
            let kept = cells.filter(|&cell| picture.measured[cell] & 1 == 0);
            std::collections::BTreeSet::from_iter(kept.map(|cell| picture.clusters[cell]))
        };
        for cut in last.clone() {
            let divided = clusters(last.start..cut + 1).intersection(&clusters(cut + 1..last.end)).count();
            assert_eq!(picture.entropies[cut], divided as f32);
        }
    }
}
