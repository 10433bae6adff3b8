//! One formula at many inputs, in a compute shader.

use std::sync::OnceLock;

use bytemuck::{Pod, Zeroable};
use fogcheck_oracle::{Attenuation, Blend, Fog, FogStage, Formula, Spot};

use super::session::Session;
use super::states::cone_cosines;
use crate::DriverError;

const GROUP_SIZE: usize = 128;

/// Every adapter can start this many groups at once.
const MAX_GROUPS: usize = 65535;

/// Its counterpart is in `evaluate.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Parameters {
    numbers: [f32; 4],
    fog_mode: u32,
    per_vertex: u32,
    padding: [u32; 2],
}

pub struct Evaluator {
    module: wgpu::ShaderModule,
    /// One for each formula, built when it is first asked for.
    pipelines: [OnceLock<wgpu::ComputePipeline>; 4],
}

impl Evaluator {
    pub fn new(module: wgpu::ShaderModule) -> Self {
        Self { module, pipelines: Default::default() }
    }

    pub fn evaluate(&self, session: &Session, formula: &Formula, inputs: &[f32]) -> Result<Vec<f32>, DriverError> {
        let (number, parameters) = describe(formula);
        let pipeline = self.pipelines[number].get_or_init(|| self.create_pipeline(&session.device, number));
        let parameters = session.upload(&[parameters]);
        let mut values = Vec::with_capacity(inputs.len());
        for inputs in inputs.chunks(GROUP_SIZE * MAX_GROUPS) {
            let in_place = session.upload(inputs);
            let bytes = session.run(in_place.size(), |encoder, result| {
                let mut pass = encoder.begin_compute_pass(&Default::default());
                pass.set_pipeline(pipeline);
                let group = session.bind(&pipeline.get_bind_group_layout(0), [&parameters, &in_place]);
                pass.set_bind_group(0, &group, &[]);
                pass.dispatch_workgroups(inputs.len().div_ceil(GROUP_SIZE) as u32, 1, 1);
                drop(pass);
                encoder.copy_buffer_to_buffer(&in_place, 0, result, 0, None);
            })?;
            values.extend_from_slice(bytemuck::cast_slice(&bytes));
        }
        Ok(values)
    }

    fn create_pipeline(&self, device: &wgpu::Device, number: usize) -> wgpu::ComputePipeline {
        let constants = &[("FORMULA", number as f64), ("GROUP_SIZE", GROUP_SIZE as f64)];
        device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout: None,
            module: &self.module,
            entry_point: Some("evaluate"),
            compilation_options: wgpu::PipelineCompilationOptions { constants, ..Default::default() },
            cache: None,
        })
    }
}

/// The formula's number in the shader, and its parameters.
fn describe(formula: &Formula) -> (usize, Parameters) {
    let of = |numbers| Parameters { numbers, ..Parameters::zeroed() };
    match *formula {
        Formula::Fog(Fog { mode, stage, start, end, density }) => {
            let (fog_mode, per_vertex) = (mode.code(), u32::from(stage == FogStage::Vertex));
            (0, Parameters { fog_mode, per_vertex, ..of([start, end, density, 0.0]) })
        }
        Formula::Attenuation(Attenuation { range, att0, att1, att2 }) => (1, of([range, att0, att1, att2])),
        Formula::Spot(Spot { theta, phi, falloff }) => {
            let [inner, outer] = cone_cosines(theta, phi);
            (2, of([inner, outer, falloff, 0.0]))
        }
        Formula::Blend(Blend { color, fog_color }) => (3, of([color, fog_color, 0.0, 0.0])),
    }
}
