//! The engine in a browser's worker. scripts/test-wasm runs each module in a Chromium set up for it.

#![cfg(all(target_arch = "wasm32", feature = "gpu"))]

use entlab::{error::Result, limits::Memory, pace::Pace, report::Report, study::Experiment};
use wasm_bindgen_test::{wasm_bindgen_test, wasm_bindgen_test_configure};

wasm_bindgen_test_configure!(run_in_dedicated_worker);

/// Every circuit purifies at the first step.
const EASY: &str = "study=entropy&L=4&T=1&p=1&circuits=1&shots=100&axis=known";

async fn run(settings: &str) -> Result<Report> {
    Experiment::new(settings, &[], Memory::DEFAULT)?.run(&Pace::unattended()).await
}

async fn assert_learns(settings: &str, device: &str) {
    let report = run(&format!("{EASY}&{settings}")).await.unwrap();
    assert_eq!(report.table("entropy")[0]["learned"], 0.0);
    assert_eq!(report.notes, [format!("Networks were trained on the {device}.")]);
}

mod without_webgpu {
    use super::*;

    #[wasm_bindgen_test]
    async fn a_link_gives_the_numbers_that_it_gives_natively() {
        let report = run("study=entropy&L=32&T=10&p=0.1,0.3&circuits=1000&seed=1&shots=500").await.unwrap();
        for (index, expected) in [(0, 0.92), (9, 0.722), (10, 0.76), (19, 0.136)] {
            let row = &report.table("entropy")[index];
            assert_eq!([&row["exact"], &row["learned"]], [expected; 2]);
        }
    }

    #[wasm_bindgen_test]
    async fn both_networks_train_on_the_cpu() {
        assert_learns("decoder=cnn", "CPU").await;
        assert_learns("decoder=mlp", "CPU").await;
    }

    #[wasm_bindgen_test]
    async fn asking_for_a_gpu_is_refused_by_name() {
        let error = run(&format!("{EASY}&decoder=cnn&device=gpu")).await.unwrap_err();
        assert_eq!(error.setting.as_deref(), Some("device"));
    }
}

mod with_webgpu {
    use super::*;
    use entlab::{
        circuit::Seed,
        learn::{
            DeviceChoice,
            branching::{self, Design, Example, Head, KernelSource, Network, Schedule},
            neural::{
                benchmark::Workload,
                training::{Processor, Recipe, Trainer, read},
            },
        },
        pace::{Host, Pending},
        two_qubit::Family,
    };
    use std::cell::RefCell;
    use wasm_bindgen::prelude::*;

    #[wasm_bindgen(inline_js = "
        const counts = {};
        export function calls(type, method) {
          if (!(method in counts)) {
            const { prototype } = globalThis[type];
            const original = prototype[method];
            counts[method] = 0;
            prototype[method] = function (...args) {
              counts[method]++;
              return original.apply(this, args);
            };
          }
          return counts[method];
        }")]
    extern "C" {
        /// How often a method of WebGPU has been called since it was first asked about.
        fn calls(interface: &str, method: &str) -> i32;
    }

    /// The test runner skips the start function, whose constructors register the shader compiler's types.
    async fn adapter() -> Processor {
        static START: std::sync::Once = std::sync::Once::new();
        START.call_once(entlab::wasm::start);
        Processor::open(DeviceChoice::Gpu, 0.0).await.unwrap()
    }

    /// The dispatches and the reads of one training run.
    async fn traffic(work: Workload, steps: usize) -> [i32; 2] {
        let count = || [calls("GPUComputePassEncoder", "dispatchWorkgroups"), calls("GPUBuffer", "mapAsync")];
        let processor = adapter().await;
        // Sends off whatever earlier work is still queued.
        read(processor.tensor(vec![0.0], [1]) + 1.0).await.unwrap();
        let before = count();
        work.time(steps, Trainer { processor: &processor, pace: &Pace::unattended() }).await.unwrap();
        [0, 1].map(|index| count()[index] - before[index])
    }

    #[wasm_bindgen_test]
    async fn auto_passes_over_the_software_adapter() {
        assert!(adapter().await.is_gpu());
        assert!(!Processor::open(DeviceChoice::Auto, 1e15).await.unwrap().is_gpu());
    }

    #[wasm_bindgen_test]
    async fn a_network_learns_on_the_adapter() {
        adapter().await;
        assert_learns("decoder=mlp&device=gpu", "software WebGPU adapter").await;
    }

    /// Keeps the validation losses of each training that ends.
    #[derive(Default)]
    struct Losses(RefCell<Vec<f32>>);

    impl Host for Losses {
        fn publish(&self, event: &serde_json::Value) {
            if event["kind"] == "training" && event["training"] == 0 {
                let curve = event["curve"].as_array().unwrap().iter();
                self.0.borrow_mut().extend(curve.map(|point| point[1].as_f64().unwrap() as f32));
            }
        }

        fn pause(&self) -> Pending<'_, bool> {
            Box::pin(async { true })
        }
    }

    fn distance(one: &[f32], other: &[f32]) -> f32 {
        assert_eq!(one.len(), other.len());
        one.iter().zip(other).map(|(one, other)| (one - other).powi(2)).sum::<f32>().sqrt()
    }

    /// `train` gives the weights after so many steps. The devices must agree to a hundredth of how far those moved.
    async fn assert_trains_as_on_cpu(name: &str, train: impl AsyncFn(usize, Trainer<'_>) -> Vec<f32>) {
        let mut outcomes = Vec::new();
        for (processor, steps) in [(Processor::cpu(), 0), (Processor::cpu(), 4), (adapter().await, 4)] {
            let losses = Losses::default();
            let weights = train(steps, Trainer { processor: &processor, pace: &Pace::new(&losses) }).await;
            outcomes.push((weights, losses.0.take()));
        }
        let [(start, _), (on_cpu, cpu_losses), (on_gpu, gpu_losses)] = &outcomes[..] else { unreachable!() };
        let (moved, apart) = (distance(start, on_cpu), distance(on_cpu, on_gpu));
        let losses_apart = distance(cpu_losses, gpu_losses);
        wasm_bindgen_test::console_log!("{name}: moved {moved}, {apart} apart; losses {losses_apart} apart");
        assert!(apart < 0.01 * moved, "{name}: weights moved {moved}, and are {apart} apart");
        assert!(cpu_losses.len() > 1 && losses_apart < 1e-4, "{name}: {cpu_losses:?} and {gpu_losses:?}");
    }

    #[wasm_bindgen_test]
    async fn the_decoders_train_as_on_the_cpu() {
        for name in ["mlp-ensemble", "cnn-cone"] {
            let train = async |steps, trainer: Trainer<'_>| {
                let recipe = Recipe { weight_decay: 0.5, averaging: 2, ..Recipe::fixed(steps, 1, |_| 0.001) };
                let work = Workload::named(name).unwrap().with_members(2);
                let mut weights = Vec::new();
                for tensor in work.train(&recipe, trainer).await.unwrap().0.weights {
                    weights.extend(read(tensor).await.unwrap());
                }
                weights
            };
            assert_trains_as_on_cpu(name, train).await;
        }
    }

    #[wasm_bindgen_test]
    async fn the_branching_network_trains_as_on_the_cpu() {
        let cases = [(Family::G2, [1, 1], Head::Square), (Family::General, [2, 2], Head::Paper)];
        for (family, kernels, head) in cases {
            let design = Design { family, paths: 2, kernels, source: KernelSource::Learned, head };
            let states = Example::draw_many(family, 50, &mut Seed(2).generator());
            // The head's weights are private, and show in its log-odds.
            let numbers = |network: &Network| -> Vec<f32> {
                network.kernels().iter().flatten().copied().chain(network.logits(&states)).collect()
            };
            let train = async |steps, trainer: Trainer<'_>| {
                let schedule =
                    Schedule { starts: 1, trial_steps: 0, steps, batch: 64, rivals: 0, shot_steps: steps };
                let exact = branching::train(design, schedule, Seed(1), trainer).await.unwrap();
                let for_shots = branching::train_for_shots(&exact, schedule, Seed(1), trainer).await.unwrap();
                [numbers(&exact), numbers(&for_shots[2].1)].concat()
            };
            assert_trains_as_on_cpu(&design.name(), train).await;
        }
    }

    #[wasm_bindgen_test]
    async fn a_step_reads_nothing_and_more_networks_add_no_dispatches() {
        for name in ["mlp-ensemble", "cnn-cone"] {
            let mut per_step = Vec::new();
            for members in [2, 6] {
                let work = Workload::named(name).unwrap().with_members(members);
                let (short, long) = (traffic(work, 1).await, traffic(work, 2).await);
                assert_eq!(long[1], short[1], "{name} reads");
                per_step.push(long[0] - short[0]);
            }
            wasm_bindgen_test::console_log!("{name}: {per_step:?} dispatches in a step");
            assert!(0 < per_step[1] && per_step[1] <= per_step[0], "{name}: {per_step:?}");
        }
    }
}
