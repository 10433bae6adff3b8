//! The one table of every bound and leeway, each with its reason.
//!
//! Microsoft bounds neither fixed-function fog nor lighting, so to apply any bound to them is this project's policy.
//! Each figure is marked with its origin: the Direct3D 11.3 specification (D3D11), Direct3D 9's shader reference
//! (D3D9), or policy alone.
//!
//! The profiles' bounds decide which samples pass, and stay private. The public leeways let no sample pass or fail:
//! they tell which result a driver's resembles.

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
/// A rasteriser may evaluate its planes from a far corner of the target. The rounding of that detour stays within
/// the interpolation error of the plane's change over this many pixels (policy).
pub(crate) const PLANE_REACH: f64 = 256.0;
/// How far a sample stays inside a triangle, and how near to a line or a point, in pixels (policy: snapping moves an
/// edge far less).
pub(crate) const CLEARANCE: f64 = 0.25;
/// How far a sample stays from the ends of a line, in pixels (policy: rasterisers differ on the last pixel).
pub(crate) const LINE_END_CLEARANCE: f64 = 1.5;
/// How far beside a line or a point a rasteriser may still draw, in pixels (policy: a pixel's width).
pub(crate) const LINE_REACH: f64 = 1.0;
/// How far a sample stays inside a triangle on a multisampled target, in pixels (policy: all its samples are covered).
pub(crate) const MULTISAMPLE_CLEARANCE: f64 = 1.0;
/// How far a rotation's rows may be from unit length and right angles (policy: its rounding to binary32).
pub(crate) const RIGID_ERROR: f32 = 2e-6;
/// How far an eye w may be from 1 without being a projection (policy: blended weights add up to 1 only nearly).
pub(crate) const EYE_W_ERROR: f64 = 1e-4;
/// A driver may cap a specular power just below this (D3D9: `lit`).
pub(crate) const LARGEST_POWER: f32 = 128.0;
/// Stands for a normal of any length: it saturates every light that can be seen, and overflows none (policy).
pub(crate) const LONGEST_NORMAL: f32 = 1e20;

// Direct3D 9 does bound these instructions of a shader, so every profile allows them as much.

/// The error of `expp`, relative, and of `logp`: absolute below 1, else relative (D3D9).
pub(crate) const PARTIAL_ERROR: f64 = bits(10);
/// The relative error of `pow`, beyond that of its exp and log (D3D9).
pub(crate) const POW_ERROR: f64 = bits(15);
/// The error of `lit`'s two terms: absolute below 1, else relative (D3D9).
pub(crate) const LIT_ERROR: f64 = BYTE;
/// The absolute error of `lit`'s exponent, which has 8 fraction bits (D3D9).
pub(crate) const LIT_EXPONENT_ERROR: f64 = bits(8);
/// The absolute error of `sincos` (D3D9: the driver's reference).
pub(crate) const SINCOS_ERROR: f64 = 0.002;
/// The largest angle of `sincos` (D3D9: pi; policy: the rounding of an angle that was reduced to that in binary16).
pub(crate) const LARGEST_ANGLE: f64 = 3.15;
/// How far the constants of `sincos` may be from those that it needs, relative (policy: six printed digits).
pub(crate) const SINCOS_CONSTANT_ERROR: f32 = 1e-5;
/// The absolute error of a constant and of a result in ps_1_x, which may have 8 fraction bits (D3D9).
pub(crate) const FIXED_POINT_ERROR: f64 = BYTE;
/// The least `PixelShader1xMaxValue` of ps_1_1 to ps_1_3. A device may clamp to that, or to any more (D3D9).
pub(crate) const PS_1_1_RANGE: f32 = 1.0;
/// The same for ps_1_4 (D3D9).
pub(crate) const PS_1_4_RANGE: f32 = 8.0;
/// Computes the instructions that are marked `_pp` (D3D9).
pub(crate) const PARTIAL_PRECISION: &Unit = &BINARY16;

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

pub(crate) const FP16: Bounds = Bounds { vertex: &BINARY16, pixel: &BINARY16, ..FP32 };

pub(crate) const LEGACY: Bounds = Bounds {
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

/// Every profile but `exact` allows the last step of linear fog this many ULP, and that of any other formula
/// [`LEAST_ULPS`]. This follows from the bounds above, and spares a sweep nearly all of its intervals.
pub const LEAST_LINEAR_ULPS: u32 = 1;
/// See [`LEAST_LINEAR_ULPS`].
pub const LEAST_ULPS: u32 = 3;

/// A failure is the same one while its error and its count of samples change by at most one part in this many. A driver
/// that swaps a quickly built shader for an optimised one changes the last bits, and with them a sample now and then.
pub const RERUN_ONE_IN: u32 = 500;
/// What those last bits may add to a failure's error, however small that is.
pub const RERUN_NOISE: f64 = 1e-6;

/// How near to a variant's reference a pixel shows that variant. Calibration's scenes set the two far further apart.
pub const VARIANT_RESEMBLANCE: f32 = 0.02;
/// How near to a candidate's reference a pixel shows that candidate: three 8-bit steps, for hardware of the period.
pub const CANDIDATE_RESEMBLANCE: f32 = 0.012;
/// How near to a whole 8-bit step a factor went through a byte, in steps. A slightly wrong float must not pass for one.
pub const BYTE_RESEMBLANCE: f32 = 0.01;

/// How far a driver with a fault may have moved a triangle from where its imitation has it, in pixels.
pub const IMITATION_SHIFT: f32 = FP32.snap as f32;
/// The same along a line.
pub const IMITATION_SLIDE: f32 = LINE_SLIDE as f32;
/// How far two implementations of one fault may differ by rounding, beyond half of the right result's interval.
pub const IMITATION_NOISE: f32 = 4e-6;
/// How far they may differ as a share of the fault's own size, since a wrong result has no interval of its own.
pub const IMITATION_SHARE: f32 = 0.004;
/// How far from the nearest code they may store a value, in steps: what D3D11's 0.6 allows beyond a half.
pub const IMITATION_CONVERSION: f32 = 0.1;
/// A formula's interval that is wider than this spans a branch, and is no measure of rounding.
pub const WIDEST_ROUNDING: f32 = 0.01;
