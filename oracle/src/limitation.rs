//! The kinds of device that some evidence does not reach.

use crate::{Capabilities, Feature};

/// What is known of a [`Limitation`].
#[derive(Debug)]
pub struct LimitationRow {
    /// The stable name.
    pub name: &'static str,
    /// Whether a device with these capabilities has it.
    pub applies_to: fn(&Capabilities) -> bool,
}

crate::table! {
    /// A way in which a device differs from those that Windows' results were taken on. It dereferences to its
    /// [`LimitationRow`].
    Limitation: LimitationRow { name, applies_to }

    SoftwareVertexProcessing("software-vertex-processing", |device| device.software_vertex_processing),
    OlderDriver("older-driver", |device| device.has_older_driver),
    NoShaderModel3("no-shader-model-3", |device| device.has(Feature::DepthBias) && !device.has(Feature::Ps30)),
}
