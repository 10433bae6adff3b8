//! A plain binary32 rasteriser, written as a driver would write it, in which each catalogued fault can be switched on.
//!
//! It shares no formula with the oracle, or their agreement would prove nothing.

mod assembly;
mod driver;
mod fault;
mod fogging;
mod formulas;
mod lighting;
mod math;
mod paths;
mod pixel;
mod primitive;
mod shader;
mod state;
mod vertex;

use anyhow::Context;
pub use driver::Driver;
pub use fault::{Fault, Faults};
use fogcheck_oracle::{Capabilities, Formula, FormulaKind, Member, Pixel, Quirks, Scene};
pub use pixel::Draw;

use crate::{Backend, Device, DriverError};

pub struct Software {
    device: Device,
    faults: Faults,
    quirks: Quirks,
}

impl Software {
    /// A device that lacks only the capabilities that would rule out its `quirks`.
    pub fn new(faults: Faults, quirks: Quirks) -> Self {
        let mut capabilities = Capabilities::full();
        capabilities.features.retain(|&feature| quirks.iter().all(|quirk| quirk.ruled_out_by != Some(feature)));
        let with_faults: String = faults.iter().map(|fault| format!(", with {}", fault.name)).collect();
        let device = Device {
            name: "fogcheck's software rasteriser".into(),
            driver: format!("{}{with_faults}", env!("CARGO_PKG_VERSION")),
            capabilities,
            formulas: FormulaKind::ALL.map(|kind| kind.name().to_owned()).into(),
            ..Device::default()
        };
        Self { device, faults, quirks }
    }

    pub fn with_faults(names: &[String]) -> anyhow::Result<Self> {
        let find = |name: &String| {
            let fault = Fault::ALL.iter().copied().find(|fault| fault.name == name);
            fault.with_context(|| format!("no fault is called {name:?}; `fogcheck list --faults` shows them all"))
        };
        Ok(Self::new(names.iter().map(find).collect::<anyhow::Result<_>>()?, Quirks::EMPTY))
    }

    fn driver(&self) -> Driver {
        Driver::new(self.faults, self.quirks, true)
    }
}

impl Backend for Software {
    fn device(&self) -> &Device {
        &self.device
    }

    fn draw(&self, scenes: &[Scene]) -> Result<Vec<Pixel>, DriverError> {
        let driver = self.driver();
        let mut pixels = Vec::new();
        for (index, scene) in scenes.iter().enumerate() {
            let draw = driver.prepare(scenes, index);
            pixels.extend(scene.sample_area().pixels().map(|at| draw.pixel(at)));
        }
        Ok(pixels)
    }

    fn evaluate(&self, formula: &Formula, inputs: &[f32]) -> Result<Vec<f32>, DriverError> {
        let driver = self.driver();
        Ok(inputs.iter().map(|&input| driver.evaluate(formula, input)).collect())
    }

    fn is_parallel(&self) -> bool {
        true
    }
}
