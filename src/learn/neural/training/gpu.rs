//! Finds a GPU through WebGPU, and decides whether to train on it.

use super::{
    Processor, known_steps,
    processor::{Kind, read},
};
use crate::{error::Result, learn::DeviceChoice};
use burn::tensor::{
    Device,
    wgpu::wgpu::{DeviceType, Limits},
};
use std::sync::OnceLock;
use web_time::Instant;

/// About how many tensor operations make one training step.
const OPERATIONS_PER_STEP: f64 = 150.0;

struct Adapter {
    gpu: Processor,
    can_multiply: bool,
}

/// The GPU, or the CPU with the reason why the GPU is unfit. Nothing if there is none, or `auto` passes it over.
pub(super) async fn choose(choice: DeviceChoice, multiplications: f64) -> Option<Processor> {
    static ADAPTER: OnceLock<Option<Adapter>> = OnceLock::new();
    static AGREES: OnceLock<bool> = OnceLock::new();
    let Adapter { gpu, can_multiply } = once(&ADAPTER, find()).await.as_ref()?;
    let is_auto = choice == DeviceChoice::Auto;
    let cpu_because = |obstacle| Some(Processor { obstacle: Some(obstacle), ..Processor::cpu() });
    if is_auto && gpu.kind == Kind::SoftwareGpu {
        None
    } else if !can_multiply {
        cpu_because("this GPU's workgroups are too small for burn's matrix product")
    } else if is_auto && !is_faster(gpu, multiplications).await {
        None
    } else if *once(&AGREES, known_steps::agree_with_cpu(gpu)).await {
        Some(gpu.clone())
    } else {
        cpu_because("this GPU got a known training step wrong")
    }
}

async fn find() -> Option<Adapter> {
    let (device, setup) = Device::wgpu_options().init_with_setup_async().await.ok()?;
    #[cfg(target_arch = "wasm32")]
    fail_on_errors(setup.device.as_webgpu()?);
    let info = setup.adapter.get_info();
    let kind = if info.device_type == DeviceType::Cpu { Kind::SoftwareGpu } else { Kind::Gpu };
    let can_multiply = fits_matrix_product(info.subgroup_min_size, &setup.device.limits());
    Some(Adapter { gpu: Processor { device, kind, obstacle: None }, can_multiply })
}

/// burn's product always takes a workgroup of eight subgroups, has no setting for that, and panics where it does not
/// fit. It keeps a 4×4 tile for each invocation, and for each row and column of the near square that they form.
fn fits_matrix_product(subgroup: u32, limits: &Limits) -> bool {
    const TILE_BYTES: u32 = 64;
    // A browser that does not tell gives 0, which burn takes for 8.
    let invocations = 8 * if subgroup == 0 { 8 } else { subgroup };
    let rows = 1 << (invocations.ilog2() / 2);
    invocations <= limits.max_compute_invocations_per_workgroup
        && TILE_BYTES * (invocations + rows + invocations / rows) <= limits.max_compute_workgroup_storage_size
}

/// A shader that failed leaves zeros that look like a result. wgpu listens through `onuncapturederror`, which
/// Safari 26 lacks. The page takes the throw for a crash, and trains on the CPU instead.
#[cfg(target_arch = "wasm32")]
fn fail_on_errors(device: &web_sys::EventTarget) {
    use wasm_bindgen::{prelude::*, throw_str};
    let fail = Closure::<dyn Fn()>::new(|| throw_str("the GPU reported an error")).into_js_value();
    device.add_event_listener_with_callback("uncapturederror", fail.unchecked_ref()).unwrap_throw();
}

async fn is_faster(gpu: &Processor, multiplications: f64) -> bool {
    static SPEEDS: OnceLock<Option<[Speed; 2]>> = OnceLock::new();
    let measure = async { Some([Speed::of(&Processor::cpu()).await.ok()?, Speed::of(gpu).await.ok()?]) };
    let speeds = once(&SPEEDS, measure).await;
    speeds.is_some_and(|[on_cpu, on_gpu]| on_gpu.step(multiplications) < on_cpu.step(multiplications))
}

/// burn lets a GPU be opened only once. Threads must wait for each other; a worker has only one.
async fn once<T>(cell: &'static OnceLock<T>, make: impl Future<Output = T>) -> &'static T {
    #[cfg(not(target_arch = "wasm32"))]
    return cell.get_or_init(|| pollster::block_on(make));
    #[cfg(target_arch = "wasm32")]
    match cell.get() {
        Some(value) => value,
        None => {
            let value = make.await;
            cell.get_or_init(|| value)
        }
    }
}

/// Seconds for one operation however small, and for each multiplication in a large one.
#[derive(Clone, Copy)]
struct Speed {
    operation: f64,
    multiplication: f64,
}

impl Speed {
    async fn of(processor: &Processor) -> Result<Self> {
        let side = if processor.is_gpu() { 512 } else { 128 };
        let operation = Self::product_seconds(processor, 8, 100).await?;
        Ok(Self {
            operation,
            multiplication: Self::product_seconds(processor, side, 8).await? / side.pow(3) as f64,
        })
    }

    async fn product_seconds(processor: &Processor, side: usize, repeats: usize) -> Result<f64> {
        let matrix = processor.tensor(vec![1.0 / side as f32; side * side], [1, side, side]);
        let multiply =
            |times| read((0..times).fold(matrix.clone(), |product, _| product.matmul(matrix.clone())).sum());
        // The first use compiles the shaders.
        multiply(1).await?;
        let start = Instant::now();
        multiply(repeats).await?;
        Ok(start.elapsed().as_secs_f64() / repeats as f64)
    }

    /// The backward pass takes twice the multiplications of the forward one.
    fn step(self, multiplications: f64) -> f64 {
        OPERATIONS_PER_STEP * self.operation + 3.0 * multiplications * self.multiplication
    }
}
