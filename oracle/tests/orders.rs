//! Intervals are wide enough: they hold the reference, and every order of evaluation that implementations ship.
//!
//! `PROPTEST_CASES` sets the number of cases.

use std::cell::Cell;
use std::f32::consts::PI;
use std::f64::consts::LOG2_E;

use fogcheck_oracle::scene::{Light, LightType, Lighting, Material, Vertex};
use fogcheck_oracle::{
    Attenuation, Blend, Expectation, Fog, FogMode, FogStage, Formula, OlderDevice, Outcome, Profile, Scene, Setting,
    Spot, TargetFormat,
};
use half::f16;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

/// An arithmetic unit, which shares no code with the oracle. Its numbers are held in binary64.
#[derive(Clone, Debug)]
struct Machine {
    is_half: bool,
    fuses: bool,
    flushes: bool,
    /// The error of its approximating instructions before rounding, from -1 to 1 times half of what is allowed.
    skew: f64,
    overflowed: Cell<bool>,
}

impl Machine {
    fn round(&self, exact: f64) -> f64 {
        let (rounded, min_normal) = match self.is_half {
            true => (f16::from_f64(exact).to_f64(), f16::MIN_POSITIVE.to_f64()),
            false => (f64::from(exact as f32), f64::from(f32::MIN_POSITIVE)),
        };
        self.overflowed.set(self.overflowed.get() || !rounded.is_finite());
        if self.flushes && rounded.abs() < min_normal { 0.0 } else { rounded }
    }

    fn load<const N: usize>(&self, values: [f32; N]) -> [f64; N] {
        values.map(|value| self.round(value.into()))
    }

    fn add(&self, a: f64, b: f64) -> f64 {
        self.round(a + b)
    }

    fn mul(&self, a: f64, b: f64) -> f64 {
        self.round(a * b)
    }

    fn mad(&self, a: f64, b: f64, c: f64) -> f64 {
        self.add(if self.fuses { a * b } else { self.mul(a, b) }, c)
    }

    fn dot(&self, a: [f64; 3], b: [f64; 3]) -> f64 {
        self.mad(a[2], b[2], self.mad(a[1], b[1], self.mul(a[0], b[0])))
    }

    fn approximate(&self, exact: f64) -> f64 {
        self.round(exact * (1.0 + self.skew * 2f64.powi(if self.is_half { -10 } else { -22 })))
    }

    fn rcp(&self, x: f64) -> f64 {
        if x == 1.0 { x } else { self.approximate(1.0 / x) }
    }

    fn rsq(&self, x: f64) -> f64 {
        self.rcp(x.sqrt())
    }

    fn exp2(&self, x: f64) -> f64 {
        self.approximate(x.exp2())
    }

    /// The profile that should accept this machine.
    fn profile(&self) -> Profile {
        if self.is_half { Profile::Fp16 } else { Profile::Fp32 }
    }

    /// The result of `order`, unless it overflows binary16.
    fn run<T>(&self, order: impl FnOnce() -> T) -> Option<T> {
        self.overflowed.set(false);
        Some(order()).filter(|_| !(self.is_half && self.overflowed.get()))
    }

    fn evaluate(&self, formula: &Formula, input: f32, order: usize) -> f64 {
        let [x] = self.load([input]);
        match formula {
            Formula::Fog(fog) => saturate(self.fog(fog, x, order)),
            Formula::Attenuation(light) => self.attenuation(light, x, || self.mul(x, x), order),
            Formula::Spot(spot) => self.spot(spot, x, order),
            Formula::Blend(blend) => self.blend(blend, x, order),
        }
    }

    fn fog(&self, fog: &Fog, d: f64, order: usize) -> f64 {
        if fog.mode == FogMode::Linear {
            let [start, end] = self.load([fog.start, fog.end]);
            let r = || self.rcp(self.add(end, -start));
            return match order % 3 {
                _ if fog.start == fog.end => f64::from(fog.stage == FogStage::Table && d < end),
                0 => self.mul(self.add(end, -d), r()),
                1 => self.mad(d, -r(), self.mul(end, r())),
                _ => self.mad(end, r(), self.mul(d, -r())),
            };
        }
        let ([k], minus_l) = (self.load([fog.density]), self.round(-LOG2_E));
        let square = |x| self.mul(x, x);
        match (fog.mode, order % 3) {
            (FogMode::Exp, 0) => self.exp2(self.mul(self.mul(d, k), minus_l)),
            (FogMode::Exp, 1) => self.exp2(self.mul(d, self.mul(k, minus_l))),
            (FogMode::Exp, _) => self.approximate((-self.mul(d, k)).exp()),
            (_, 0) => self.exp2(self.mul(square(self.mul(d, k)), minus_l)),
            (_, 1) => self.exp2(self.mul(square(d), self.mul(square(k), minus_l))),
            (_, _) => self.approximate((-square(self.mul(d, k))).exp()),
        }
    }

    fn attenuation(&self, light: &Attenuation, d: f64, squared: impl Fn() -> f64, order: usize) -> f64 {
        let [range, att0, att1, att2] = self.load([light.range, light.att0, light.att1, light.att2]);
        match order % 3 {
            _ if d > range => 0.0,
            0 => self.rcp(self.mad(self.mad(att2, d, att1), d, att0)),
            1 => self.rcp(self.dot([att0, att1, att2], [1.0, d, squared()])),
            _ => self.rcp(self.dot([att2, att1, att0], [squared(), d, 1.0])),
        }
    }

    fn spot(&self, spot: &Spot, rho: f64, order: usize) -> f64 {
        let [inner, outer, falloff] = self.load([(spot.theta / 2.0).cos(), (spot.phi / 2.0).cos(), spot.falloff]);
        if rho > inner || rho <= outer || falloff == 0.0 {
            return f64::from(rho > inner || rho > outer);
        }
        let width = self.add(inner, -outer);
        let ramp = match order % 3 {
            0 => self.round(self.add(rho, -outer) / width),
            1 => self.mul(self.add(rho, -outer), self.rcp(width)),
            _ => saturate(self.mad(rho, self.rcp(width), self.mul(-outer, self.rcp(width)))),
        };
        self.exp2(self.mul(falloff, self.approximate(ramp.log2())))
    }

    fn blend(&self, blend: &Blend, f: f64, order: usize) -> f64 {
        let [color, fog] = self.load([blend.color, blend.fog_color]);
        match order % 3 {
            0 => self.mad(self.add(color, -fog), f, fog),
            1 => self.mad(f, color, self.mul(self.add(1.0, -f), fog)),
            _ => self.mad(self.add(1.0, -f), fog, self.mul(f, color)),
        }
    }
}

/// As on a GPU, NaN becomes 0.
fn saturate(value: f64) -> f64 {
    if value > 0.0 { value.min(1.0) } else { 0.0 }
}

fn machine() -> impl Strategy<Value = Machine> {
    (any::<[bool; 3]>(), select(&[-1.0, 0.0, 1.0])).prop_map(|([is_half, fuses, flushes], skew)| Machine {
        is_half,
        fuses,
        flushes,
        skew,
        overflowed: Cell::new(false),
    })
}

/// Mostly values that programs use, but any bit pattern too.
fn number() -> impl Strategy<Value = f32> {
    prop_oneof![
        4 => 0.0f32..1.0,
        4 => (-16.0f32..16.0).prop_map(f32::exp2),
        1 => -4.0f32..0.0,
        2 => any::<u32>().prop_map(f32::from_bits),
        2 => select(&[0.0, -0.0, 0.5, 1.0, 2.0, 1e-45, f32::MIN_POSITIVE, 65504.0, f32::MAX, f32::INFINITY, f32::NAN]),
    ]
}

/// A formula and an input. Half of the inputs lie on the formula's ramp, or within a few floats of one of its ends.
fn formula_and_input() -> impl Strategy<Value = (Formula, f32)> {
    let share = prop_oneof![Just(0.0f32), Just(1.0f32), 0.0f32..1.0];
    let aim = proptest::option::of((share, -3..=3));
    (0..10usize, [number(), number(), number(), number(), number()], aim).prop_map(|(kind, [a, b, c, d, x], aim)| {
        let (formula, [from, to]) = match kind {
            0..6 => {
                let (mode, stage) = (FogMode::ALL[kind % 3], FogStage::ALL[kind / 3]);
                let ends = if mode == FogMode::Linear { [a, b] } else { [0.0, 4.0 / c] };
                (Formula::Fog(Fog { mode, stage, start: a, end: b, density: c }), ends)
            }
            6 => (Formula::Attenuation(Attenuation { range: a, att0: b, att1: c, att2: d }), [0.0, a]),
            7 => (Formula::Blend(Blend { color: a, fog_color: b }), [0.0, 1.0]),
            _ => {
                let [theta, phi] = if kind == 8 { [a, b] } else { [(a % PI).min(b % PI), (a % PI).max(b % PI)] };
                (Formula::Spot(Spot { theta, phi, falloff: c }), [theta, phi].map(|angle| (angle / 2.0).cos()))
            }
        };
        let aimed = |(share, steps): (f32, i32)| {
            f32::from_bits((from * (1.0 - share) + to * share).to_bits().wrapping_add_signed(steps))
        };
        (formula, aim.map_or(x, aimed))
    })
}

/// One vertex on a pixel's centre, whose red is the light's attenuation, and whose green is that times N.L.
fn lit_point(position: [f32; 3], normal: [f32; 3], Attenuation { range, att0, att1, att2 }: Attenuation) -> Scene {
    let (ambient, diffuse) = ([1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0]);
    let light =
        Light { kind: LightType::Point, position, ambient, diffuse, range, att0, att1, att2, ..Light::default() };
    let material = Material { ambient: [1.0; 4], diffuse: [1.0; 4], ..Material::default() };
    Scene::of([Vertex { position: [0.0, 0.0, 0.5], normal: Some(normal), ..Vertex::default() }]).with(|it| {
        it.state.target = TargetFormat::A32B32G32R32F;
        it.state.lighting = Lighting { lights: vec![light], material, ..Lighting::default() };
    })
}

fn config(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(9), failure_persistence: None, ..ProptestConfig::default() }
}

#[test]
fn only_the_reciprocal_of_plus_one_is_exact() {
    let machine = Machine { is_half: false, fuses: false, flushes: false, skew: 1.0, overflowed: Cell::new(false) };
    let reversed = Formula::Fog(Fog { start: 1.0, end: 0.0, ..Fog::new(FogMode::Linear) });
    let value = machine.evaluate(&reversed, 0.472_941_3, 0) as f32;
    assert!(reversed.accepted(0.472_941_3, Profile::Fp32).contains(value));
}

#[test]
fn a_blend_whose_terms_overflow_may_be_nan() {
    let blend = Formula::Blend(Blend { color: 500.0, fog_color: 12.0 });
    assert!(blend.accepted(f32::MAX, Profile::Fp32).contains(f32::MAX * 500.0 + (1.0 - f32::MAX) * 12.0));
}

proptest! {
    #![proptest_config(config(30_000))]

    #[test]
    fn every_profile_accepts_the_reference((formula, input) in formula_and_input()) {
        let reference = formula.reference(input);
        for profile in Profile::ALL {
            let accepted = formula.accepted(input, profile);
            prop_assert!(accepted.contains(reference), "{profile:?}: {reference:e} is outside {accepted:?}");
        }
    }

    #[test]
    fn every_shipped_order_is_accepted((formula, input) in formula_and_input(), machine in machine()) {
        let accepted = formula.accepted(input, machine.profile());
        for order in 0..3 {
            if let Some(value) = machine.run(|| machine.evaluate(&formula, input, order)) {
                prop_assert!(accepted.contains(value as f32), "order {order}: {value:e} is outside {accepted:?}");
            }
        }
    }
}

proptest! {
    #![proptest_config(config(3_000))]

    #[test]
    fn older_devices_accept_their_reference((formula, input) in formula_and_input()) {
        for device in OlderDevice::ALL {
            let reference = device.reference(&formula, input);
            for profile in Profile::ALL {
                let accepted = device.accepted(&formula, input, profile);
                prop_assert!(accepted.contains(reference), "{device:?}, {profile:?}: {reference:e}, {accepted:?}");
            }
        }
    }

    #[test]
    fn both_ways_to_a_lights_distance_are_accepted(
        direction in [-1.0f32..1.0, -1.0f32..1.0, -1.0f32..1.0],
        normal in [-1.0f32..1.0, -1.0f32..1.0, -1.0f32..1.0],
        size in (-3.0f32..9.0).prop_map(f32::exp2),
        terms in [1.0f32..3.0, 0.0f32..3.0, 0.0f32..3.0],
        reach in prop_oneof![Just(1.0f32), 0.9f32..3.0],
        machine in machine(),
    ) {
        let position = direction.map(|part| part * size);
        let distance = position[0].hypot(position[1]).hypot(position[2] - 0.5);
        let [att0, att1, att2] = [terms[0], terms[1] / size, terms[2] / size / size];
        let light = Attenuation { range: distance * reach, att0, att1, att2 };
        let scene = lit_point(position, normal, light);
        scene.check()?;
        let expected = Expectation::new(&scene, Setting { profile: machine.profile(), ..Setting::default() });
        for order in 0..6 {
            let color = machine.run(|| {
                let [x, y, z] = machine.load(position);
                let offset = [x, y, machine.add(z, -0.5)];
                let s = machine.dot(offset, offset);
                let d = if order < 3 { machine.round(s.sqrt()) } else { machine.mul(s, machine.rsq(s)) };
                let strength = machine.attenuation(&light, d, || s, order);
                let facing = machine.dot(machine.load(normal), offset.map(|part| machine.mul(part, machine.rsq(s))));
                [strength, machine.mul(strength, facing), 0.0, 1.0].map(|value| saturate(value) as f32)
            });
            if let Some(color) = color {
                let verdict = expected.judge([32, 32], color.map(f32::to_bits));
                // Close to binary16's overflow, some other order overflows, and anything is accepted.
                let may_overflow = machine.is_half && distance > 250.0;
                let is_excused = may_overflow && verdict.outcome == Outcome::Undecided;
                prop_assert!(verdict.outcome == Outcome::Pass || is_excused, "order {order}: {color:?}, {verdict:?}");
            }
        }
    }
}
