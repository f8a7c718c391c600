//! No run holds more than it told its host that it would. A host refuses by that figure, so none passes its limit.

#![cfg(not(target_arch = "wasm32"))]

use entlab::{
    circuit::{Generator, Seed},
    formats::table,
    limits::Memory,
    pace::Pace,
    plot,
    study::{self, Experiment},
};
use rand::seq::IndexedRandom;
use std::{
    alloc::{GlobalAlloc, Layout, System},
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
};

struct Counting;

static HELD: AtomicUsize = AtomicUsize::new(0);
static PEAK: AtomicUsize = AtomicUsize::new(0);

/// With the allocator's own header and rounding, which weigh on the many short strings of a table.
fn taken(layout: Layout) -> usize {
    (layout.size() + 8).next_multiple_of(16).max(32)
}

// SAFETY: it passes every call on to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        PEAK.fetch_max(HELD.fetch_add(taken(layout), Relaxed) + taken(layout), Relaxed);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        HELD.fetch_sub(taken(layout), Relaxed);
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// Far below a real host's, so that runs near it are quick.
const LIMIT: Memory = Memory(80e6);

fn peak_of(work: impl FnOnce()) -> f64 {
    let before = HELD.load(Relaxed);
    PEAK.store(before, Relaxed);
    work();
    (PEAK.load(Relaxed) - before) as f64
}

/// Does all that the command line does with `--out`. Gives the share of its stated bytes that each part took.
fn shares(link: &str, experiment: &Experiment) -> Vec<(f64, String)> {
    let peak = peak_of(|| {
        let report = pollster::block_on(experiment.run(&Pace::unattended())).unwrap();
        let _json = serde_json::to_string(&report).unwrap();
        report.tables.values().for_each(|rows| drop(table::to_csv(rows)));
        study::figures(&report).unwrap().iter().for_each(|figure| drop(plot::standalone_svg(figure)));
    });
    let mut shares = vec![(peak / experiment.bytes(1), link.to_owned())];
    for file in experiment.files().take(7).filter(|file| experiment.require_room_for(file).is_ok()) {
        let (name, stated) = (file.name.clone(), file.working_bytes);
        shares.push((peak_of(|| drop(file.make())) / (stated + 4e6), format!("{name} of {link}")));
    }
    shares
}

fn odd_settings(rng: &mut Generator) -> String {
    let mut pick = |choices: &str| choices.split(' ').collect::<Vec<_>>().choose(rng).unwrap().to_string();
    let study = pick(
        "circuit circuit entropy entropy entropy complexity learnability transfer critical entanglement entanglement",
    );
    let mut link =
        format!("study={study}&layout={}&start={}", pick("ring line"), pick("product product scrambled"));
    link += &format!("&L={}", pick("2 2 3 4 7 12 16 18 2,4,6,8 66 300 1024 4096"));
    link += &format!("&p={}", pick("0 0.001 0.05 0.16 0.5 1 0,0.1,0.2,0.3,0.4,0.5,0.6,1"));
    link += &format!("&circuits={}", pick("1 1 2 30 700 9000"));
    let depth = pick("1 2 9 100 700 3000 16384");
    link += &match study.as_str() {
        "complexity" => format!("&tp={depth}&search=3"),
        "learnability" => format!("&T={depth}&search=3"),
        "critical" => format!("&tau={}", pick("1 4 64")),
        _ => format!("&T={depth}"),
    };
    if study == "entanglement" {
        return link.replace("product", &pick("product mixed")) + "&gates=" + &pick("clifford ising haar");
    }
    if ["circuit", "entropy", "critical"].contains(&study.as_str()) {
        link += &format!("&gates={}", pick("clifford clifford haar haar ising"));
        link += &format!(
            "&decoder={}",
            pick(if cfg!(feature = "neural") { "none parity mlp cnn" } else { "none parity" })
        );
        link += &pick("& & &readout=0.02 &depolarize=0.3");
    }
    link + &format!(
        "&shots={}&window={}&device=cpu",
        pick("auto 1 40 3000 200000 5000000"),
        pick("full cone")
    )
}

/// One test, since the allocator counts for every thread.
#[test]
fn no_accepted_run_passes_the_limit() {
    let (mut rng, mut taken) = (Seed(1).generator(), Vec::new());
    let links = Vec::from_iter(std::iter::repeat_with(|| odd_settings(&mut rng)).take(2_000));
    let with_model = links.iter().filter(|link| link.contains("decoder=none"));
    for link in
        links.iter().cloned().chain(with_model.map(|link| link.replace("decoder=none", "decoder=model")))
    {
        let Ok(experiment) = Experiment::new(&link, &[], LIMIT) else { continue };
        // Light runs prove little, and slow ones would hold up the tests.
        if experiment.bytes(1) > 14e6 && experiment.cost.seconds < 0.2 {
            assert!(experiment.bytes(1) <= LIMIT.0);
            taken.extend(shares(&link, &experiment));
        }
    }
    taken.sort_by(|left, right| right.0.total_cmp(&left.0));
    assert!(taken.len() > 100 && (0.7..=1.0).contains(&taken[0].0), "{:#?}", &taken[..20]);

    let channel = format!("PAULI_CHANNEL_2({})", ["0.0123456789012345"; 15].join(","));
    let own = [
        "REPEAT 100000 {\nH 0\nCX 0 1\n}".into(),
        "REPEAT 4000 {\nH 0\nM 0\nCX rec[-1] 1\nRX 2\nTICK\n}".into(),
        "H 0\nCX 0 4095\nM 0".into(),
        format!("REPEAT 30000 {{\n{channel} 0 1\n}}"),
    ];
    let own = own.iter().flat_map(|text| ["", "&edits=t1_q1.X"].map(|edits| format!("stim={text}{edits}")));
    for settings in own.chain(["L=128&T=600&p=0.1&circuits=1&edits=t1_q1.X".into()]) {
        for link in ["circuit&shots=50", "entanglement"].map(|study| format!("study={study}&{settings}")) {
            let taken = shares(&link, &Experiment::new(&link, &[], Memory::DEFAULT).unwrap());
            assert!(taken.iter().all(|(share, _)| *share <= 1.0), "{taken:#?}");
        }
    }

    for link in ["study=circuit&L=2&T=1&p=0&circuits=100000", "study=entropy&gates=haar&L=24&decoder=none"] {
        let refusal = Experiment::new(link, &[], Memory::DEFAULT).err().unwrap();
        assert!(refusal.message.contains("--memory"), "{refusal}");
        Experiment::new(link, &[], Memory(8e9)).unwrap();
    }
}
