//! The device that trains: the CPU, or a GPU through WebGPU.

use crate::{
    error::{Error, Result},
    learn::DeviceChoice,
};
use burn::tensor::{Device, Tensor, TensorData};
use std::sync::OnceLock;
use web_time::Instant;

/// About how many tensor operations make one training step.
const OPERATIONS_PER_STEP: f64 = 150.0;

#[derive(Clone, Debug)]
pub struct Processor {
    /// Without autodiff, which the training loop adds to the weights alone.
    pub device: Device,
    kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(not(feature = "gpu"), expect(dead_code))]
enum Kind {
    Cpu,
    Gpu,
    /// WebGPU emulated on the CPU, which is far slower than the CPU itself.
    SoftwareGpu,
}

impl Processor {
    pub fn cpu() -> Self {
        Self { device: Device::flex(), kind: Kind::Cpu }
    }

    /// `auto` picks the device that is faster for steps of so many multiplications, in the forward pass of
    /// the whole ensemble.
    pub async fn open(choice: DeviceChoice, multiplications: f64) -> Result<Self> {
        static GPU: OnceLock<Option<Processor>> = OnceLock::new();
        static SPEEDS: OnceLock<Option<[Speed; 2]>> = OnceLock::new();
        if choice == DeviceChoice::Cpu {
            return Ok(Self::cpu());
        }
        match (choice, once(&GPU, Self::find_gpu()).await) {
            (DeviceChoice::Gpu, Some(gpu)) => Ok(gpu.clone()),
            (DeviceChoice::Gpu, None) => {
                let message =
                    "device is gpu, but no WebGPU adapter was found here. Set device to auto or cpu.";
                Err(Error::in_setting("device", message))
            }
            (_, Some(gpu)) if gpu.kind == Kind::Gpu => {
                let measure =
                    async { Some([Speed::of(&Self::cpu()).await.ok()?, Speed::of(gpu).await.ok()?]) };
                let seconds =
                    once(&SPEEDS, measure).await.map(|all| all.map(|one| one.step(multiplications)));
                Ok(if seconds.is_some_and(|[on_cpu, on_gpu]| on_gpu < on_cpu) {
                    gpu.clone()
                } else {
                    Self::cpu()
                })
            }
            _ => Ok(Self::cpu()),
        }
    }

    #[cfg(not(feature = "gpu"))]
    async fn find_gpu() -> Option<Self> {
        None
    }

    #[cfg(feature = "gpu")]
    async fn find_gpu() -> Option<Self> {
        use burn::tensor::wgpu::wgpu::DeviceType;
        let (device, setup) = Device::wgpu_options().init_with_setup_async().await.ok()?;
        #[cfg(target_arch = "wasm32")]
        fail_on_errors(setup.device.as_webgpu()?);
        let is_software = setup.adapter.get_info().device_type == DeviceType::Cpu;
        Some(Self { device, kind: if is_software { Kind::SoftwareGpu } else { Kind::Gpu } })
    }

    pub fn is_gpu(&self) -> bool {
        self.kind != Kind::Cpu
    }

    pub fn name(&self) -> &'static str {
        match self.kind {
            Kind::Cpu => "CPU",
            Kind::Gpu => "GPU (WebGPU)",
            Kind::SoftwareGpu => "software WebGPU adapter",
        }
    }

    /// The sentence for a report.
    pub fn note(&self) -> String {
        format!("Networks were trained on the {}.", self.name())
    }

    /// `values` are in row-major order.
    pub fn tensor<const RANK: usize>(&self, values: Vec<f32>, shape: [usize; RANK]) -> Tensor<RANK> {
        Tensor::from_data(TensorData::new(values, shape), &self.device)
    }
}

/// A shader that failed leaves zeros that look like a result. wgpu listens through `onuncapturederror`, which
/// Safari 26 lacks. The page takes the throw for a crash, and trains on the CPU instead.
#[cfg(all(feature = "gpu", target_arch = "wasm32"))]
fn fail_on_errors(device: &web_sys::EventTarget) {
    use wasm_bindgen::{prelude::*, throw_str};
    let fail = Closure::<dyn Fn()>::new(|| throw_str("the GPU reported an error")).into_js_value();
    device.add_event_listener_with_callback("uncapturederror", fail.unchecked_ref()).unwrap_throw();
}

/// A tensor's values, in row-major order. This waits for the GPU, so call it rarely.
pub async fn read<const RANK: usize>(tensor: Tensor<RANK>) -> Result<Vec<f32>> {
    let data = tensor
        .into_data_async()
        .await
        .map_err(|error| Error::failed(format!("The GPU was lost: {error}")))?;
    let values =
        data.try_into_vec::<f32>().ok().filter(|values| values.iter().all(|value| value.is_finite()));
    values.ok_or_else(|| Error::failed("Training gave a value that is not a number."))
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
