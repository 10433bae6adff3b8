//! The one table of how much error each profile allows.
//!
//! Microsoft bounds neither fixed-function fog nor lighting, so to apply any bound to them is this project's policy.
//! Each figure is marked with its origin: the Direct3D 11.3 specification (D3D11), Direct3D 9's shader reference
//! (D3D9), or policy alone.

/// How much error an implementation may have.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Profile {
    /// The reference bits and nothing else. For single formulas, not for rasterised scenes.
    Exact,
    /// Today's GPUs and software rasterisers.
    #[default]
    Fp32,
    /// Partial precision and mobile `mediump`.
    Fp16,
    /// Hardware of the period: 24-bit floats, 8-bit colours and an 8-bit fog factor.
    Legacy,
}

impl Profile {
    /// Every profile.
    pub const ALL: [Self; 4] = [Self::Exact, Self::Fp32, Self::Fp16, Self::Legacy];

    /// The name on the command line and in reports.
    pub fn name(self) -> &'static str {
        match self {
            Self::Exact => "exact",
            Self::Fp32 => "fp32",
            Self::Fp16 => "fp16",
            Self::Legacy => "legacy",
        }
    }

    pub(crate) fn bounds(self) -> Option<&'static Bounds> {
        match self {
            Self::Exact => None,
            Self::Fp32 => Some(&FP32),
            Self::Fp16 => Some(&FP16),
            Self::Legacy => Some(&LEGACY),
        }
    }
}

impl std::str::FromStr for Profile {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let known = Self::ALL.into_iter().find(|profile| profile.name().eq_ignore_ascii_case(name));
        known.ok_or_else(|| format!("{name:?} is not a profile: choose exact, fp32, fp16 or legacy"))
    }
}

/// An arithmetic unit. Add, subtract and multiply give either neighbour of the exact result, or skip the rounding
/// when fused; subnormals may flush to zero.
#[derive(Debug)]
pub(crate) struct Unit {
    pub fraction_bits: u32,
    pub min_normal: f64,
    pub max: f64,
    /// The relative error of rcp, rsq and base-2 exp, and the error of log: absolute below 1, else relative.
    pub approximation: f64,
    /// Whether rcp and rsq of 1 are exactly 1.
    pub exact_at_one: bool,
    /// The relative error of pow, beyond that of its exp and log.
    pub power: f64,
}

#[derive(Debug)]
pub(crate) struct Bounds {
    /// Computes positions and normals.
    pub transform: &'static Unit,
    /// Computes lighting and vertex fog.
    pub vertex: &'static Unit,
    /// Computes table fog and all that follows interpolation.
    pub pixel: &'static Unit,
    /// How far a triangle's vertex may move, in pixels.
    pub snap: f64,
    /// The relative error of an interpolated value.
    pub interpolation: f64,
    /// The absolute error of an interpolated device depth.
    pub depth: f64,
    /// The absolute error of an interpolated colour.
    pub color: f64,
    /// The absolute error of the fixed-function and 1.x pixel stages, which later shader models don't have.
    pub combiner: f64,
    /// The absolute error of a fog factor, beyond that of its formula.
    pub factor: f64,
    /// The spacing of a fog look-up table, relative to the distance. Its entries may be blended.
    pub table_spacing: f64,
    /// The absolute error of a specular power.
    pub lit: f64,
    /// The error of a conversion to an integer format, in its steps.
    pub conversion: f64,
}

const fn bits(count: u32) -> f64 {
    1.0 / (1u64 << count) as f64
}

/// One step of an 8-bit channel.
pub(crate) const BYTE: f64 = 1.0 / 255.0;
/// The error of frame-buffer blending, which may run at the target's precision, in its steps (policy).
pub(crate) const FRAME_BLEND_STEPS: f64 = 2.0;
/// How far along a line its values may be taken, in pixels (policy: Direct3D 9 does not define it).
pub(crate) const LINE_SLIDE: f64 = 1.0;
/// How many fraction bits a colour keeps on its way to an integer target. AMD's GPUs hand it over as binary16, rounded
/// towards zero (Mesa: `ac_choose_spi_color_formats`), and the nearest code to that is stored.
pub(crate) const EXPORT_FRACTION_BITS: u32 = 10;
/// How far from the target's corner every rasteriser takes a vertex as it is, in pixels (policy).
pub(crate) const GUARD_BAND: f64 = 4096.0;
/// How far clipping may move a primitive that leaves the guard band, relative to its reach (policy: one reciprocal).
pub(crate) const CLIPPING_ERROR: f64 = bits(21);

const BINARY32: Unit = Unit {
    fraction_bits: 23, // D3D11
    min_normal: f32::MIN_POSITIVE as f64,
    max: f32::MAX as f64,
    approximation: bits(21), // D3D11, D3D9
    exact_at_one: true,      // D3D9
    power: 0.0,              // policy: GPUs of today build pow from exp and log
};

const BINARY16: Unit = Unit {
    fraction_bits: 10, // D3D9: `_pp`
    min_normal: bits(14),
    max: 65504.0,
    approximation: bits(9), // policy: two units in the last place
    exact_at_one: false,    // policy
    power: 0.0,             // policy
};

const PERIOD_VERTEX: Unit = Unit {
    exact_at_one: false, // policy
    power: bits(15),     // D3D9
    ..BINARY32
};

const FLOAT24: Unit = Unit {
    fraction_bits: 16, // D3D9: ps_2_x
    min_normal: bits(62),
    max: (1u64 << 63) as f64,
    approximation: bits(15), // policy: two units in the last place
    ..PERIOD_VERTEX
};

pub(crate) const FP32: Bounds = Bounds {
    transform: &BINARY32,
    vertex: &BINARY32,
    pixel: &BINARY32,
    snap: bits(6), // policy: D3D11's 1/256, and the 1/128 by which layers shift to get Direct3D 9's fill rule
    interpolation: bits(21), // policy: one reciprocal
    depth: bits(22), // policy: a 24-bit buffer, and a detour through OpenGL's range of -1..1
    color: 0.0,
    combiner: 0.0,
    factor: 0.0,
    table_spacing: 0.0,
    lit: 0.0,
    conversion: 0.6, // D3D11
};

const FP16: Bounds = Bounds { vertex: &BINARY16, pixel: &BINARY16, ..FP32 };

const LEGACY: Bounds = Bounds {
    transform: &PERIOD_VERTEX,
    vertex: &PERIOD_VERTEX,
    pixel: &FLOAT24,
    snap: bits(4),           // policy: four sub-pixel bits
    interpolation: bits(15), // policy: one reciprocal
    depth: bits(16),         // policy: a 16-bit buffer
    color: BYTE,             // D3D9: colour inputs
    combiner: BYTE,          // D3D9: ps_1_x
    factor: BYTE,            // D3D9: the specular alpha byte, rounded either way
    table_spacing: bits(8),  // policy
    lit: BYTE,               // D3D9: `lit`
    conversion: 1.0,         // policy: Direct3D 9 does not forbid cutting off
};
