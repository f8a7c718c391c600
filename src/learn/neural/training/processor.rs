//! The device that trains: the CPU, or a GPU through WebGPU.

use crate::{
    error::{Error, Result},
    learn::DeviceChoice,
};
use burn::tensor::{Device, Tensor, TensorData};

#[derive(Clone, Debug)]
pub struct Processor {
    /// Without autodiff, which the training loop adds to the weights alone.
    pub device: Device,
    pub(super) kind: Kind,
    /// Why the CPU stands in for a GPU.
    pub(super) obstacle: Option<&'static str>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(not(feature = "gpu"), expect(dead_code))]
pub(super) enum Kind {
    Cpu,
    Gpu,
    /// WebGPU emulated on the CPU, which is far slower than the CPU itself.
    SoftwareGpu,
}

impl Processor {
    pub fn cpu() -> Self {
        Self { device: Device::flex(), kind: Kind::Cpu, obstacle: None }
    }

    /// `auto` picks the device that is faster for steps of so many multiplications, in the forward pass of
    /// the whole ensemble.
    #[cfg_attr(not(feature = "gpu"), expect(unused_variables))]
    pub async fn open(choice: DeviceChoice, multiplications: f64) -> Result<Self> {
        #[cfg(feature = "gpu")]
        if choice != DeviceChoice::Cpu
            && let Some(processor) = super::gpu::choose(choice, multiplications).await
        {
            return Ok(processor);
        }
        if choice != DeviceChoice::Gpu {
            return Ok(Self::cpu());
        }
        // The page fetches its GPU code wherever there is an adapter.
        let cause = match cfg!(any(feature = "gpu", target_arch = "wasm32")) {
            true => "no WebGPU adapter was found here",
            false => "this entlab was built without WebGPU",
        };
        Err(Error::in_setting("device", format!("device is gpu, but {cause}. Set device to auto or cpu.")))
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
        let reason = self.obstacle.map(|obstacle| format!(", because {obstacle}")).unwrap_or_default();
        format!("Networks were trained on the {}{reason}.", self.name())
    }

    /// `values` are in row-major order.
    pub fn tensor<const RANK: usize>(&self, values: Vec<f32>, shape: [usize; RANK]) -> Tensor<RANK> {
        Tensor::from_data(TensorData::new(values, shape), &self.device)
    }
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
