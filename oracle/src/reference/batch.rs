//! The reference formulas over slices, on the widest SIMD that the CPU has.
//!
//! The results have the same bits as those of the single-value functions. Every function panics if its slices differ
//! in length.

use fearless_simd::{Simd, dispatch};

use super::elementary::Math;
use super::fast;
use crate::{Attenuation, Fog, FogMode, Spot};

/// [`fog_factor`](super::fog_factor) for each distance.
///
/// ```
/// use fogcheck_oracle::{Fog, FogMode, reference::batch};
///
/// let mut factors = [0.0; 3];
/// batch::fog_factors(&Fog::new(FogMode::Linear), &[0.0, 0.25, 2.0], &mut factors);
/// assert_eq!(factors, [1.0, 0.75, 0.0]);
/// ```
pub fn fog_factors(fog: &Fog, distances: &[f32], out: &mut [f32]) {
    Level::best().fog_factors(fog, distances, out);
}

/// [`attenuation`](super::attenuation) for each distance.
///
/// ```
/// use fogcheck_oracle::{Attenuation, reference::batch};
///
/// let light = Attenuation { range: 4.0, att0: 0.0, att1: 1.0, att2: 0.0 };
/// let mut values = [0.0; 3];
/// batch::attenuations(&light, &[0.5, 4.0, 5.0], &mut values);
/// assert_eq!(values, [2.0, 0.25, 0.0]);
/// ```
pub fn attenuations(light: &Attenuation, distances: &[f32], out: &mut [f32]) {
    Level::best().attenuations(light, distances, out);
}

/// [`spot_factor`](super::spot_factor) for each rho.
///
/// ```
/// use fogcheck_oracle::{Spot, reference::batch};
///
/// let mut factors = [0.5; 2];
/// batch::spot_factors(&Spot { theta: 0.5, phi: 1.0, falloff: 1.0 }, &[0.8, 1.0], &mut factors);
/// assert_eq!(factors, [0.0, 1.0]);
/// ```
pub fn spot_factors(spot: &Spot, rhos: &[f32], out: &mut [f32]) {
    Level::best().spot_factors(spot, rhos, out);
}

/// [`blend`](super::blend) for each factor and its colour, in one channel.
///
/// ```
/// use fogcheck_oracle::reference::batch;
///
/// let mut reds = [0.0; 2];
/// batch::blends(&[1.0, 0.5], &[0.3, 1.0], 0.5, &mut reds);
/// assert_eq!(reds, [0.3, 0.75]);
/// ```
pub fn blends(factors: &[f32], colors: &[f32], fog_color: f32, out: &mut [f32]) {
    Level::best().blends(factors, colors, fog_color, out);
}

/// [`range_distance`](super::range_distance) for each position.
///
/// ```
/// use fogcheck_oracle::reference::batch;
///
/// let mut distances = [0.0; 2];
/// batch::range_distances(&[[3.0, 0.0, 4.0], [2.0, 3.0, -6.0]], &mut distances);
/// assert_eq!(distances, [5.0, 7.0]);
/// ```
pub fn range_distances(positions: &[[f32; 3]], out: &mut [f32]) {
    Level::best().range_distances(positions, out);
}

/// An instruction set that this CPU has, for tests and benchmarks that want a particular one.
///
/// ```
/// use fogcheck_oracle::reference::batch::Level;
///
/// for (name, level) in Level::available() {
///     let mut distances = [0.0];
///     level.range_distances(&[[3.0, 0.0, 4.0]], &mut distances);
///     assert_eq!(distances, [5.0], "on {name}");
/// }
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Level(fearless_simd::Level);

/// Enough values to hide the cost of dispatch, and few enough to search quickly for an undecided one.
const BLOCK: usize = 1024;

/// Runs a job with a closure that is always inlined, since it must be compiled anew for each instruction set.
macro_rules! run {
    ($job:ident, $level:ident, |$math:pat_param, $input:pat_param| $fast:expr) => {
        $job.run(
            $level,
            #[inline(always)]
            move |$math, $input| $fast,
        )
    };
}

impl Level {
    fn best() -> Self {
        Self(fearless_simd::Level::new())
    }

    /// Every level that this CPU can run, with its name, the widest first.
    pub fn available() -> Vec<(&'static str, Self)> {
        let best = Self::best().0;
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        let levels = [
            ("avx512", best.as_avx512().map(Simd::level)),
            ("avx2", best.as_avx2().map(Simd::level)),
            ("sse4.2", best.as_sse4_2().map(Simd::level)),
            ("sse2", best.as_sse2().map(Simd::level)),
        ];
        #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
        let levels = [("native", Some(dispatch!(best, simd => simd.level())))];
        levels.into_iter().filter_map(|(name, level)| Some((name, Self(level?)))).collect()
    }

    /// [`fog_factors`] at this level.
    pub fn fog_factors(self, &fog: &Fog, distances: &[f32], out: &mut [f32]) {
        let job = Job { inputs: distances.iter(), out, exact: |&d| super::fog_factor(&fog, d) };
        match fog.mode {
            FogMode::Linear if fog.start == fog.end => run!(job, self, |_, &d| fast::step_fog(&fog, d)),
            FogMode::Linear => run!(job, self, |_, &d| fast::linear_fog(&fog, d)),
            FogMode::Exp => run!(job, self, |math, &d| fast::exp_fog(math, &fog, d)),
            FogMode::Exp2 => run!(job, self, |math, &d| fast::exp2_fog(math, &fog, d)),
        }
    }

    /// [`attenuations`] at this level.
    pub fn attenuations(self, &light: &Attenuation, distances: &[f32], out: &mut [f32]) {
        let job = Job { inputs: distances.iter(), out, exact: |&d| super::attenuation(&light, d) };
        run!(job, self, |_, &d| fast::attenuation(&light, d));
    }

    /// [`spot_factors`] at this level.
    pub fn spot_factors(self, spot: &Spot, rhos: &[f32], out: &mut [f32]) {
        let job = Job { inputs: rhos.iter(), out, exact: |&rho| super::spot_factor(spot, rho) };
        let cone = fast::Cone::new(spot);
        if spot.falloff == 1.0 {
            run!(job, self, |_, &rho| cone.linear_factor(rho));
        } else {
            run!(job, self, |math, &rho| cone.factor(math, rho));
        }
    }

    /// [`blends`] at this level.
    pub fn blends(self, factors: &[f32], colors: &[f32], fog_color: f32, out: &mut [f32]) {
        assert_eq!(factors.len(), colors.len(), "the slices differ in length");
        let job = Job { inputs: factors.iter().zip(colors), out, exact: |(&f, &c)| super::blend(f, c, fog_color) };
        run!(job, self, |_, (&f, &c)| fast::blend(f, c, fog_color));
    }

    /// [`range_distances`] at this level.
    pub fn range_distances(self, positions: &[[f32; 3]], out: &mut [f32]) {
        let job = Job { inputs: positions.iter(), out, exact: |&position| super::range_distance(position) };
        run!(job, self, |_, &position| fast::range_distance(position));
    }
}

/// Results to compute, with the function that gives any one of them.
struct Job<'a, Inputs: Iterator, Exact: Fn(Inputs::Item) -> f32> {
    inputs: Inputs,
    out: &'a mut [f32],
    exact: Exact,
}

impl<Inputs: ExactSizeIterator + Clone, Exact: Fn(Inputs::Item) -> f32> Job<'_, Inputs, Exact> {
    /// Makes a vectorised pass of `fast` over each block, then calls `exact` where that left a NaN.
    fn run(mut self, level: Level, fast: impl Fn(Math, Inputs::Item) -> f32 + Copy) {
        assert_eq!(self.inputs.len(), self.out.len(), "the slices differ in length");
        for block in self.out.chunks_mut(BLOCK) {
            if dispatch!(level.0, simd => fast_pass(simd, self.inputs.clone(), block, fast)) {
                for (value, input) in block.iter_mut().zip(self.inputs.clone()).filter(|(value, _)| value.is_nan()) {
                    *value = (self.exact)(input);
                }
            }
            self.inputs.nth(block.len() - 1);
        }
    }
}

/// Returns whether any value is undecided. The compiler vectorises this loop for `simd`'s instruction set.
#[inline(always)]
fn fast_pass<T>(
    simd: impl Simd,
    inputs: impl Iterator<Item = T>,
    out: &mut [f32],
    fast: impl Fn(Math, T) -> f32,
) -> bool {
    let math = if has_fused_multiply_add(simd.level()) { Math::Fused } else { Math::Plain };
    let mut undecided = false;
    for (value, input) in out.iter_mut().zip(inputs) {
        *value = fast(math, input);
        undecided |= value.is_nan();
    }
    undecided
}

#[inline(always)]
fn has_fused_multiply_add(level: fearless_simd::Level) -> bool {
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    return level.as_avx2().is_some();
    #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
    return cfg!(target_arch = "aarch64") && !level.is_fallback();
}
