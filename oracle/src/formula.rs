//! The parameters of the single formulas.

crate::named! {
    /// A `D3DFOGMODE` other than `D3DFOG_NONE`.
    pub enum FogMode {
        /// f = (end - d) / (end - start)
        Linear = "linear",
        /// f = e^-(d * density)
        Exp = "exp",
        /// f = e^-((d * density)^2)
        Exp2 = "exp2",
    }
}

impl FogMode {
    /// The mode's value as a `D3DFOGMODE`.
    pub fn code(self) -> u32 {
        match self {
            Self::Exp => 1,
            Self::Exp2 => 2,
            Self::Linear => 3,
        }
    }

    /// The mode with this `D3DFOGMODE`.
    pub fn from_code(code: u32) -> Option<Self> {
        Self::ALL.into_iter().find(|mode| mode.code() == code)
    }
}

crate::named! {
    /// Where a fog formula runs. The stages' references differ only when start equals end; what they accept differs more.
    pub enum FogStage {
        /// For each pixel: `D3DRS_FOGTABLEMODE`.
        Table = "table",
        /// For each vertex: `D3DRS_FOGVERTEXMODE`.
        Vertex = "vertex",
    }
}

/// A fog formula: the factor as a function of distance.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fog {
    /// Which formula.
    pub mode: FogMode,
    /// Where it runs.
    pub stage: FogStage,
    /// `D3DRS_FOGSTART`, used by linear fog.
    pub start: f32,
    /// `D3DRS_FOGEND`, used by linear fog.
    pub end: f32,
    /// `D3DRS_FOGDENSITY`, used by the exponential modes.
    pub density: f32,
}

impl Fog {
    /// Table fog in `mode`, with Direct3D's default start, end and density.
    pub fn new(mode: FogMode) -> Self {
        Self { mode, stage: FogStage::Table, start: 0.0, end: 1.0, density: 1.0 }
    }
}

/// A light's attenuation as a function of distance.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Attenuation {
    /// The distance beyond which the light has no effect.
    pub range: f32,
    /// The constant term of the denominator.
    pub att0: f32,
    /// The term in d.
    pub att1: f32,
    /// The term in d squared.
    pub att2: f32,
}

/// A spot light's cone: its factor as a function of rho, the cosine of the angle off its axis.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spot {
    /// The full angle of the inner cone, in radians.
    pub theta: f32,
    /// The full angle of the outer cone, in radians.
    pub phi: f32,
    /// The exponent of the ramp between the cones.
    pub falloff: f32,
}

/// One channel's fog blend, as a function of the fog factor.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Blend {
    /// The surface's colour.
    pub color: f32,
    /// The fog's colour.
    pub fog_color: f32,
}

/// Any single formula with its parameters, as a function of one input.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Formula {
    /// The fog factor at a distance.
    Fog(Fog),
    /// A light's attenuation at a distance.
    Attenuation(Attenuation),
    /// The spot factor at rho.
    Spot(Spot),
    /// The blended colour at a fog factor.
    Blend(Blend),
}

impl Formula {
    /// Which formula this is.
    pub fn kind(&self) -> FormulaKind {
        match self {
            Self::Fog(_) => FormulaKind::Fog,
            Self::Attenuation(_) => FormulaKind::Attenuation,
            Self::Spot(_) => FormulaKind::Spot,
            Self::Blend(_) => FormulaKind::Blend,
        }
    }
}

crate::named! {
    /// A [`Formula`] without its parameters.
    #[expect(missing_docs, reason = "the names say it")]
    pub enum FormulaKind {
        Fog = "fog",
        Attenuation = "attenuation",
        Spot = "spot",
        Blend = "blend",
    }
}

impl FormulaKind {
    /// The kind with this name.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.name() == name)
    }

    /// The names of the formula's input and parameters, in the order of a table's columns.
    pub fn columns(self) -> &'static [&'static str] {
        match self {
            Self::Fog => &["mode", "distance", "start", "end", "density", "stage"],
            Self::Attenuation => &["distance", "range", "att0", "att1", "att2"],
            Self::Spot => &["rho", "theta", "phi", "falloff"],
            Self::Blend => &["factor", "color", "fog_color"],
        }
    }

    /// The columns that every row needs. Of fog's others, a row needs those that its mode uses.
    pub fn required_columns(self) -> &'static [&'static str] {
        if self == Self::Fog { &self.columns()[..2] } else { self.columns() }
    }
}
