//! What every backend can be asked.

use fogcheck_exec::{DriverError, Exec};
use fogcheck_oracle::{Formula, Pixel, Scene};
use fogcheck_protocol::Device;

/// An implementation under test.
pub trait Backend: Send + Sync {
    fn device(&self) -> &Device;

    /// Resets every state and draws `scenes` in order. Returns the samples of all of them, each scene's row by row.
    fn draw(&self, scenes: &[Scene]) -> Result<Vec<Pixel>, DriverError>;

    /// The value of `formula` at each input. Only called for the formulas that the device lists.
    fn evaluate(&self, _formula: &Formula, _inputs: &[f32]) -> Result<Vec<f32>, DriverError> {
        unreachable!("the device lists no formula")
    }

    /// Whether calls can run side by side. If not, the runner makes them one at a time, in a fixed order.
    fn is_parallel(&self) -> bool {
        false
    }
}

/// The `exec` backend: any program that speaks the protocol.
impl Backend for Exec {
    fn device(&self) -> &Device {
        self.device()
    }

    fn draw(&self, scenes: &[Scene]) -> Result<Vec<Pixel>, DriverError> {
        self.draw(scenes)
    }

    fn evaluate(&self, formula: &Formula, inputs: &[f32]) -> Result<Vec<f32>, DriverError> {
        self.evaluate(formula, inputs)
    }
}
