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
    use entlab::learn::{
        DeviceChoice,
        neural::{
            benchmark::Workload,
            training::{Processor, Trainer},
        },
    };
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
