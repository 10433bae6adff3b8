//! Intervals are tight. Where a fog factor or a diffuse light's result lies in 0.1..0.9 on a triangle of constant
//! depth, `fp32` accepts at most two codes of an 8-bit target, and a float target exposes an error of 0.01% in a term.
//!
//! No interval can expose a term that barely counts, such as a start of 0. So each term has a *share* of the result,
//! and each test states the share from which it is exposed. `--nocapture` prints the measured limits, and
//! `PROPTEST_CASES` sets the number of cases.

use std::cell::Cell;
use std::f32::consts::TAU;

use fogcheck_oracle::scene::{FogState, Light, LightType, Lighting, Material, Rect, Vertex};
use fogcheck_oracle::{Expectation, FogMode, Outcome, Range, Scene, Setting, TargetFormat};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{RngSeed, TestRunner, contextualize_config};

const ERROR: f32 = 1e-4;

/// A parameter of a scene, and its share of the result.
type Term = (fn(&mut Scene) -> &mut f32, f32);

fn config() -> ProptestConfig {
    ProptestConfig { cases: 1000, rng_seed: RngSeed::Fixed(9), failure_persistence: None, ..ProptestConfig::default() }
}

/// Checks random scenes, in each of which every term with a share of `least_share` or more must be exposed.
fn check(name: &str, least_share: f32, scenes: impl Strategy<Value = (Scene, Vec<Term>)>) {
    let (widest, least_margin, exposed) = (Cell::new(0.0f32), Cell::new(f32::INFINITY), Cell::new(0));
    let result = TestRunner::new(contextualize_config(config())).run(&scenes, |(scene, terms)| {
        scene.check()?;
        let at = scene.sample_area().pixels().next().unwrap();
        prop_assert!(accepted_codes(&scene, at) <= 2.0);

        let (expected, accepted) = (Expectation::new(&scene, Setting::default()), red_range(&scene, at));
        let right = f32::from_bits(expected.sample(at).reference[0]);
        prop_assert!((0.099..0.901).contains(&right), "the scene was made to give 0.1..0.9, not {right}");
        widest.set(widest.get().max(accepted.high - accepted.low));
        for (parameter, _) in terms.into_iter().filter(|&(_, share)| share >= least_share) {
            for error in [-ERROR, ERROR] {
                let mut faulty = scene.clone();
                *parameter(&mut faulty) *= 1.0 + error;
                let pixel = Expectation::new(&faulty, Setting::default()).sample(at).reference;
                let wrong = f32::from_bits(pixel[0]);
                let allowed = if wrong > right { accepted.high } else { accepted.low };
                least_margin.set(least_margin.get().min((wrong - right) / (allowed - right)));
                prop_assert_eq!(expected.judge(at, pixel).outcome, Outcome::Fail, "{} is in {:?}", wrong, accepted);
                exposed.set(exposed.get() + 1);
            }
        }
        Ok(())
    });
    result.unwrap_or_else(|failure| panic!("{failure}"));
    let (widest, margin, exposed) = (widest.get(), least_margin.get(), exposed.get());
    assert!(exposed > 0, "no term had a share of {least_share}");
    println!("{name}: widest interval {widest:.1e}; {exposed} errors, each at least {margin:.2} times what is allowed");
}

/// All that any candidate accepts in the red channel.
fn red_range(scene: &Scene, at: [u32; 2]) -> Range {
    Expectation::new(scene, Setting::default()).samples(at).map(|way| way.accepted[0]).reduce(Range::hull).unwrap()
}

/// How many codes of red an 8-bit target accepts.
fn accepted_codes(scene: &Scene, at: [u32; 2]) -> f32 {
    let Range { low, high } = red_range(&scene.clone().with(|it| it.state.target = TargetFormat::A8R8G8B8), at);
    ((high - low) * 255.0).round() + 1.0
}

/// An equilateral triangle around the z axis, at `depth` and with its corners at `radius` from the axis.
fn corners(depth: f32, radius: f32, turn: f32) -> Vec<Vertex> {
    let corner = |third: f32| {
        let (y, x) = ((turn + third / 3.0) * TAU).sin_cos();
        Vertex { position: [x * radius, y * radius, depth], normal: Some([0.0, 0.0, -1.0]), ..Vertex::default() }
    };
    [0.0, 1.0, 2.0].map(corner).to_vec()
}

/// An unlit white triangle at a depth of 0.1 to 10,000 under a perspective projection, and a pixel in it.
fn in_perspective() -> impl Strategy<Value = Scene> {
    let planes = (0.001f32..0.9, 1.1f32..100.0);
    (-1.0f32..4.0, planes, 0.5f32..3.0, 0.0f32..1.0, [26..38u32, 26..38u32]).prop_map(
        |(magnitude, (near, far), zoom, turn, [x, y])| {
            let (depth, q) = (10f32.powf(magnitude), far / (far - near));
            Scene::of(corners(depth, 0.9 * depth / zoom, turn)).with(|it| {
                it.state.target = TargetFormat::A32B32G32R32F;
                it.samples = Some(Rect { x, y, width: 1, height: 1 });
                it.state.transforms.projection =
                    [[zoom, 0., 0., 0.], [0., zoom, 0., 0.], [0., 0., q, 1.], [0., 0., -q * near * depth, 0.]];
                it.state.lighting = Lighting::off();
            })
        },
    )
}

/// The same at a device depth of 0.1 to 0.99, without a projection.
fn in_device_space() -> impl Strategy<Value = Scene> {
    (in_perspective(), 0.1f32..0.99, 0.0f32..1.0).prop_map(|(scene, depth, turn)| {
        scene.with(|it| {
            it.geometry.vertices = corners(depth, 0.9, turn);
            it.state.transforms.projection = Scene::default().state.transforms.projection;
        })
    })
}

/// Adds black fog, switched on by `select_mode`, whose factor lies in 0.1..0.9.
fn fogged(
    scenes: impl Strategy<Value = Scene>,
    select_mode: fn(&mut FogState, FogMode),
) -> impl Strategy<Value = (Scene, Vec<Term>)> {
    (scenes, select(&FogMode::ALL), 0.1f32..0.9, 0.0f32..0.99).prop_map(move |(mut scene, mode, f, start_over_d)| {
        let fog = &mut scene.state.fog;
        fog.enable = true;
        select_mode(fog, mode);
        let [x, y, z] = scene.geometry.vertices[0].position;
        let d = if fog.range { x.hypot(y).hypot(z) } else { z };
        fog.start = start_over_d * d;
        fog.end = (d - f * fog.start) / (1.0 - f);
        fog.density = if mode == FogMode::Exp { -f.ln() / d } else { (-f.ln()).sqrt() / d };
        // The share of start is f * start / end. End and density are exposed everywhere.
        let terms: Vec<Term> = match mode {
            FogMode::Linear => {
                vec![(|it| &mut it.state.fog.start, f * fog.start / fog.end), (|it| &mut it.state.fog.end, 1.0)]
            }
            FogMode::Exp | FogMode::Exp2 => vec![(|it| &mut it.state.fog.density, 1.0)],
        };
        (scene, terms)
    })
}

/// Adds a white light on the triangle's axis, whose result lies in 0.1..0.9. `cones` gives a spot light's falloff and
/// where on its ramp the vertices lie, from 0 at the outer cone to 1 at the inner.
fn lit(cones: impl Strategy<Value = Option<(f32, f32)>>) -> impl Strategy<Value = (Scene, Vec<Term>)> {
    let weights = [0.0f32..1.0, 0.0f32..1.0, 0.001f32..1.0];
    (in_perspective(), cones, 0.5f32..1.5, weights, 0.1f32..0.9).prop_map(
        |(mut scene, cone, height, weights, result)| {
            let [x, y, z] = scene.geometry.vertices[0].position;
            // The light stands `height` radii in front of the triangle, so N.L and rho are the same cosine.
            let (d, cosine) = (x.hypot(y) * height.hypot(1.0), height / height.hypot(1.0));
            let position = [0.0, 0.0, z - x.hypot(y) * height];
            let mut light = Light { kind: LightType::Point, position, range: 2.0 * d, ..Light::default() };
            let mut denominator = cosine / result;
            if let Some((falloff, along)) = cone {
                let outer = cosine - RAMP_WIDTH * along;
                [light.theta, light.phi] = [outer + RAMP_WIDTH, outer].map(|cosine| 2.0 * cosine.acos());
                (light.kind, light.falloff) = (LightType::Spot, falloff);
                denominator *= along.min(1.0).powf(falloff);
            }
            // A term's share is its part of the denominator.
            let shares = weights.map(|weight| weight / weights.iter().sum::<f32>());
            [light.att0, light.att1, light.att2] = [0, 1, 2].map(|i| shares[i] * denominator / d.powi(i as i32));
            let material = Material { diffuse: [1.0; 4], ..Material::default() };
            scene.state.lighting = Lighting { lights: vec![light], material, ..Lighting::default() };
            let terms: Vec<Term> = vec![
                (|it| &mut it.state.lighting.lights[0].att0, shares[0]),
                (|it| &mut it.state.lighting.lights[0].att1, shares[1]),
                (|it| &mut it.state.lighting.lights[0].att2, shares[2]),
            ];
            (scene, terms)
        },
    )
}

/// cos(theta/2) - cos(phi/2). A narrower ramp magnifies the error of rho, and widens the interval in proportion.
const RAMP_WIDTH: f32 = 0.3;

#[test]
fn table_z_fog_is_tight() {
    check("table Z fog", 0.07, fogged(in_device_space(), |fog, mode| fog.table_mode = Some(mode)));
}

#[test]
fn table_w_fog_is_tight() {
    check("table W fog", 0.05, fogged(in_perspective(), |fog, mode| fog.table_mode = Some(mode)));
}

#[test]
fn vertex_fog_is_tight() {
    check("vertex fog", 0.05, fogged(in_perspective(), |fog, mode| fog.vertex_mode = Some(mode)));
}

#[test]
fn range_fog_is_tight() {
    check("range fog", 0.05, fogged(in_perspective(), |fog, mode| (fog.vertex_mode, fog.range) = (Some(mode), true)));
}

#[test]
fn a_point_light_is_tight() {
    check("point light", 0.07, lit(Just(None)));
}

#[test]
fn a_spot_lights_inner_cone_is_tight() {
    check("spot light, inner cone", 0.07, lit((0.5f32..2.0, 1.01f32..1.4).prop_map(Some)));
}

#[test]
fn a_spot_lights_ramp_is_tight() {
    check("spot light, ramp", 0.4, lit((0.5f32..2.0, 0.5f32..0.99).prop_map(Some)));
}

proptest! {
    #![proptest_config(config())]

    /// The colour now has a slope, along which a rasteriser may move the vertices. That can hide an error of 0.01%.
    #[test]
    fn a_light_off_the_axis_still_gets_two_codes(
        (mut scene, _) in lit(proptest::option::of((0.5f32..2.0, 0.5f32..1.4))),
        aside in [-0.25f32..0.25, -0.25f32..0.25],
    ) {
        let [x, y, _] = scene.geometry.vertices[0].position;
        scene.state.lighting.lights[0].position[..2].copy_from_slice(&aside.map(|radii| radii * x.hypot(y)));
        prop_assert!(accepted_codes(&scene, [32, 32]) <= 2.0);
    }
}
