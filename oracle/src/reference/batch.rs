//! The reference formulas over slices, on the widest SIMD that the CPU has.
//!
//! The results have the same bits as those of the single-value functions. Every function panics if its slices differ
//! in length.

use fearless_simd::{Simd, dispatch};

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

/// Fills `$out` from the slices on the left: a vectorised pass of `$fast`, then `$exact` where that left a NaN.
///
/// It is a macro because `$fast` has to be compiled anew inside each instruction set's function.
macro_rules! fill {
    ($level:expr, $out:ident, $($item:ident in $items:ident),+ => $fast:expr, $exact:expr) => {{
        $(assert_eq!($items.len(), $out.len(), "the slices differ in length");)+
        for (block, out) in $out.chunks_mut(BLOCK).enumerate() {
            $(let $items = &$items[block * BLOCK..][..out.len()];)+
            let undecided = dispatch!($level.0, _ => estimate_all(out, #[inline(always)] move |index| {
                $(let $item = $items[index];)+
                $fast
            }));
            if undecided {
                for (index, value) in out.iter_mut().enumerate().filter(|(_, value)| value.is_nan()) {
                    $(let $item = $items[index];)+
                    *value = $exact;
                }
            }
        }
    }};
}

/// Enough values to hide the cost of dispatch, and few enough to search quickly for an undecided one.
const BLOCK: usize = 1024;

/// Returns whether any value is undecided.
#[inline(always)]
fn estimate_all(out: &mut [f32], estimate: impl Fn(usize) -> f32) -> bool {
    let mut undecided = false;
    for (index, value) in out.iter_mut().enumerate() {
        *value = estimate(index);
        undecided |= value.is_nan();
    }
    undecided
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
        let exact = |d| super::fog_factor(&fog, d);
        match fog.mode {
            FogMode::Linear if fog.start == fog.end => {
                fill!(self, out, d in distances => fast::step_fog(&fog, d), exact(d));
            }
            FogMode::Linear => fill!(self, out, d in distances => fast::linear_fog(&fog, d), exact(d)),
            FogMode::Exp => fill!(self, out, d in distances => fast::exp_fog(&fog, d), exact(d)),
            FogMode::Exp2 => fill!(self, out, d in distances => fast::exp2_fog(&fog, d), exact(d)),
        }
    }

    /// [`attenuations`] at this level.
    pub fn attenuations(self, &light: &Attenuation, distances: &[f32], out: &mut [f32]) {
        fill!(self, out, d in distances => fast::attenuation(&light, d), super::attenuation(&light, d));
    }

    /// [`spot_factors`] at this level.
    pub fn spot_factors(self, spot: &Spot, rhos: &[f32], out: &mut [f32]) {
        let cone = fast::Cone::new(spot);
        if spot.falloff == 1.0 {
            fill!(self, out, rho in rhos => cone.linear_factor(rho), super::spot_factor(spot, rho));
        } else {
            fill!(self, out, rho in rhos => cone.factor(rho), super::spot_factor(spot, rho));
        }
    }

    /// [`blends`] at this level.
    pub fn blends(self, factors: &[f32], colors: &[f32], fog_color: f32, out: &mut [f32]) {
        fill!(self, out, f in factors, c in colors => fast::blend(f, c, fog_color), super::blend(f, c, fog_color));
    }

    /// [`range_distances`] at this level.
    pub fn range_distances(self, positions: &[[f32; 3]], out: &mut [f32]) {
        fill!(self, out, p in positions => fast::range_distance(p), super::range_distance(p));
    }
}
