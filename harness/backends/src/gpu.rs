//! The `gpu` backend: fog and lighting as vertex and fragment shaders on wgpu, as a translation layer would have them.

mod adapter;
mod evaluate;
mod render;
mod session;
mod shader;
mod states;
mod target;

use std::path::Path;
use std::thread;

use anyhow::anyhow;
use fogcheck_exec::printable;
use fogcheck_oracle::{Capabilities, Feature, Formula, Pixel, Scene};
use fogcheck_protocol::pages;

use crate::{Backend, Device, DriverError};
use evaluate::Evaluator;
use render::Renderer;
use session::Session;
use shader::Formulas;

/// naga recurses as deeply as a shader nests, and its preprocessor as deeply as macros do.
const COMPILER_STACK_BYTES: usize = 256 << 20;

pub struct Gpu {
    device: Device,
    renderer: Renderer,
    evaluator: Evaluator,
    session: Session,
}

impl Gpu {
    /// Opens an adapter, by its number or a part of its name, with the functions of a user's shader file.
    pub fn open(adapter: Option<&str>, shader: Option<&Path>) -> anyhow::Result<Self> {
        thread::scope(|scope| {
            let compiler = thread::Builder::new().stack_size(COMPILER_STACK_BYTES);
            let opening = compiler.spawn_scoped(scope, || Self::open_on_this_thread(adapter, shader))?;
            opening.join().unwrap_or_else(|_| Err(anyhow!("the shader compiler broke down")))
        })
    }

    fn open_on_this_thread(adapter: Option<&str>, shader: Option<&Path>) -> anyhow::Result<Self> {
        let formulas = shader.map_or_else(|| Ok(Formulas::built_in()), Formulas::from_file)?;
        let adapter = adapter::choose(adapter)?;
        let session = Session::open(&adapter)?;
        let renderer = Renderer::new(&session, session.compile(&formulas, include_str!("gpu/pipeline.wgsl")));
        let evaluator = Evaluator::new(session.compile(&formulas, include_str!("gpu/evaluate.wgsl")));
        session.check()?;

        let info = adapter.get_info();
        let shader_note = shader.map(|_| format!(", with your {}", formulas.under_test.join(", ")));
        let driver = format!("{} {} ({:?})", info.driver, info.driver_info, info.backend);
        let evaluated: Vec<String> = formulas.under_test.iter().map(|&name| name.into()).collect();
        let device = Device {
            name: printable(&info.name),
            driver: printable(&(driver + &shader_note.unwrap_or_default())),
            capabilities: capabilities(&adapter),
            under_test: shader.map(|_| evaluated.clone()).unwrap_or_default(),
            formulas: evaluated,
            ..Device::default()
        };
        Ok(Self { device, renderer, evaluator, session })
    }
}

fn capabilities(adapter: &wgpu::Adapter) -> Capabilities {
    let mut capabilities = Capabilities::full();
    // It is there for a user's formulas, which one plain primitive shows as well as any draw.
    capabilities.features.retain(|&feature| feature != Feature::FogInFvf && feature < Feature::Routes);
    capabilities.targets.retain(|&format| target::is_supported(format, adapter));
    capabilities.blendable_targets = capabilities.targets.clone();
    capabilities
}

impl Backend for Gpu {
    fn device(&self) -> &Device {
        &self.device
    }

    fn draw(&self, scenes: &[Scene]) -> Result<Vec<Pixel>, DriverError> {
        let mut pixels = Vec::new();
        for page in pages(scenes) {
            self.renderer.draw(&self.session, page, &mut pixels)?;
        }
        Ok(pixels)
    }

    fn evaluate(&self, formula: &Formula, inputs: &[f32]) -> Result<Vec<f32>, DriverError> {
        self.evaluator.evaluate(&self.session, formula, inputs)
    }

    fn is_parallel(&self) -> bool {
        true
    }
}
