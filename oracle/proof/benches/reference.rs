//! Times the reference formulas beside the same formulas on other libraries' functions.
//!
//! The peers work in binary32, so they round at every step and often miss the correctly rounded value.

use std::hint::black_box;
use std::time::Duration;

use criterion::measurement::WallTime;
use criterion::{BenchmarkGroup, Criterion, Throughput, criterion_group, criterion_main};
use fastrand::Rng;
use fogcheck_oracle::reference::{self, batch::Level};
use fogcheck_oracle::{Attenuation, Fog, FogMode, Spot};

/// Parameter sets in one pass, and inputs for each. A million values include their share of undecided ones.
const SETS: usize = 256;
const INPUTS: usize = 4096;

/// One formula's inputs: each set of parameters `P` with its own values of `X`.
struct Race<'a, P, X> {
    group: BenchmarkGroup<'a, WallTime>,
    sets: Vec<(P, Vec<X>)>,
}

impl<'a, P, X: Copy> Race<'a, P, X> {
    fn new(
        criterion: &'a mut Criterion,
        name: &str,
        parameters: impl Fn(&mut Rng) -> P,
        input: impl Fn(&mut Rng, &P) -> X,
    ) -> Self {
        let rng = &mut Rng::with_seed(1);
        let sets = (0..SETS).map(|_| {
            let parameters = parameters(rng);
            let inputs = (0..INPUTS).map(|_| input(rng, &parameters)).collect();
            (parameters, inputs)
        });
        let mut group = criterion.benchmark_group(name);
        group.throughput(Throughput::Elements((SETS * INPUTS) as u64));
        Self { group, sets: sets.collect() }
    }

    fn slices(&mut self, name: &str, function: impl Fn(&P, &[X], &mut [f32])) -> &mut Self {
        let mut out = vec![0.0; INPUTS];
        self.group.bench_function(name, |bencher| {
            bencher.iter(|| self.sets.iter().for_each(|(set, inputs)| function(set, inputs, black_box(&mut out))));
        });
        self
    }

    /// A plain loop, from which the compiler may hoist whatever depends on the parameters alone.
    fn each(&mut self, name: &str, function: impl Fn(&P, X) -> f32) -> &mut Self {
        self.slices(name, |set, inputs, out| out.iter_mut().zip(inputs).for_each(|(out, &x)| *out = function(set, x)))
    }

    /// One call for each value, as if every value had its own parameters.
    fn single(&mut self, function: impl Fn(&P, X) -> f32) -> &mut Self {
        self.each("single", |set, x| function(black_box(set), x))
    }

    fn batches(&mut self, function: impl Fn(Level, &P, &[X], &mut [f32])) -> &mut Self {
        for (name, level) in Level::available() {
            self.slices(name, |set, inputs, out| function(level, set, inputs, out));
        }
        self
    }
}

fn uniform(rng: &mut Rng, low: f32, high: f32) -> f32 {
    (f64::from(low) + rng.f64() * f64::from(high - low)) as f32
}

fn exponential_fog(criterion: &mut Criterion, mode: FogMode, deepest: f32, exponent: impl Fn(f32) -> f32) {
    let fog = |rng: &mut Rng| Fog { density: uniform(rng, -10.0, 0.0).exp2(), ..Fog::new(mode) };
    Race::new(criterion, mode.name(), fog, |rng, fog| uniform(rng, 0.0, deepest / fog.density))
        .batches(Level::fog_factors)
        .single(reference::fog_factor)
        .each("pxfm", |fog, d| pxfm::f_expf(exponent(d * fog.density)).min(1.0))
        .each("core-math", |fog, d| core_math::expf(exponent(d * fog.density)).min(1.0))
        .each("std", |fog, d| exponent(d * fog.density).exp().min(1.0));
}

fn fog(criterion: &mut Criterion) {
    exponential_fog(criterion, FogMode::Exp, 10.0, |depth| -depth);
    exponential_fog(criterion, FogMode::Exp2, 3.2, |depth| -depth * depth);
    let fog =
        |rng: &mut Rng| Fog { start: rng.f32() * 50.0, end: 50.0 + rng.f32() * 950.0, ..Fog::new(FogMode::Linear) };
    Race::new(criterion, "linear", fog, |rng, fog| uniform(rng, 0.0, 1.1 * fog.end))
        .batches(Level::fog_factors)
        .single(reference::fog_factor)
        .each("std", |fog, d| ((fog.end - d) / (fog.end - fog.start)).clamp(0.0, 1.0));
}

fn peer_spot(pow: impl Fn(f32, f32) -> f32) -> impl Fn(&Spot, &[f32], &mut [f32]) {
    move |spot, rhos, out| {
        let (inner, outer) = ((spot.theta / 2.0).cos(), (spot.phi / 2.0).cos());
        let slope = 1.0 / (inner - outer);
        for (out, &rho) in out.iter_mut().zip(rhos) {
            *out = match rho {
                _ if rho > inner => 1.0,
                _ if rho <= outer => 0.0,
                _ => pow((rho - outer) * slope, spot.falloff),
            };
        }
    }
}

fn spot(criterion: &mut Criterion) {
    // `spill` is how far rho strays past each edge, as a share of the ramp. The peers need no power out there.
    for (name, falloffs, spill) in
        [("spot", 0.25..8.0, 0.0), ("spot-half-on-ramp", 0.25..8.0, 0.5), ("spot-falloff-1", 1.0..1.0, 0.0)]
    {
        let spot = |rng: &mut Rng| {
            let phi = uniform(rng, 0.2, 3.1);
            Spot { theta: uniform(rng, 0.0, 0.9 * phi), phi, falloff: uniform(rng, falloffs.start, falloffs.end) }
        };
        let rho = |rng: &mut Rng, spot: &Spot| {
            let (inner, outer) = ((spot.theta / 2.0).cos(), (spot.phi / 2.0).cos());
            outer + (inner - outer) * uniform(rng, -spill, 1.0 + spill)
        };
        Race::new(criterion, name, spot, rho)
            .batches(Level::spot_factors)
            .single(reference::spot_factor)
            .slices("pxfm", peer_spot(pxfm::f_powf))
            .slices("core-math", peer_spot(core_math::powf))
            .slices("std", peer_spot(f32::powf));
    }
}

fn others(criterion: &mut Criterion) {
    let light = |rng: &mut Rng| Attenuation { range: 100.0, att0: rng.f32(), att1: rng.f32(), att2: rng.f32() };
    Race::new(criterion, "attenuation", light, |rng, _| uniform(rng, 0.0, 110.0))
        .batches(Level::attenuations)
        .single(reference::attenuation)
        .each("std", |l, d| if d > l.range { 0.0 } else { 1.0 / (l.att0 + d * (l.att1 + d * l.att2)) });

    let colors = |rng: &mut Rng| (rng.f32(), (0..INPUTS).map(|_| rng.f32()).collect::<Vec<_>>());
    Race::new(criterion, "blend", colors, |rng, _| rng.f32())
        .batches(|level, (fog_color, colors), factors, out| level.blends(factors, colors, *fog_color, out))
        .single(|(fog_color, colors), f| reference::blend(f, colors[0], *fog_color))
        .each("std", |(fog_color, colors), f| f * colors[0] + (1.0 - f) * fog_color);

    Race::new(criterion, "range", |_| (), |rng, ()| [(); 3].map(|()| uniform(rng, -500.0, 500.0)))
        .batches(|level, (), positions, out| level.range_distances(positions, out))
        .single(|(), position| reference::range_distance(position))
        .each("std", |(), [x, y, z]| (x * x + y * y + z * z).sqrt());

    Race::new(criterion, "power", |rng| uniform(rng, 1.0, 64.0), |rng, _| uniform(rng, 0.3, 1.0))
        .single(|&exponent, base| reference::power(base, exponent))
        .each("pxfm", |&exponent, base| pxfm::f_powf(base, exponent))
        .each("core-math", |&exponent, base| core_math::powf(base, exponent));
}

criterion_group! {
    name = benches;
    config = Criterion::default().sample_size(20).warm_up_time(Duration::from_millis(200)).measurement_time(Duration::from_secs(1));
    targets = fog, spot, others
}
criterion_main!(benches);
