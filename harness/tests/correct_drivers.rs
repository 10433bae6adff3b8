//! The whole suite on stand-ins for correct drivers that differ from the software backend. None may fail a case.

use fogcheck::check::check;
use fogcheck_backends::software::{Driver, Fault, Faults, Software};
use fogcheck_backends::{Backend, Device, DriverError};
use fogcheck_cases::suite;
use fogcheck_oracle::scene::{AlphaBlend, Light, LightType};
use fogcheck_oracle::{Capabilities, Encoding, Feature, Pixel, Profile, Quirk, Quirks, Scene, TargetFormat};
use fogcheck_reports::{Run, Setup, Status};
use fogcheck_runner::Runner;

type DrawScene = fn(&Scene) -> Result<Vec<Pixel>, DriverError>;

struct StandIn {
    device: Device,
    draw: DrawScene,
}

impl Backend for StandIn {
    fn device(&self) -> &Device {
        &self.device
    }

    fn draw(&self, scenes: &[Scene]) -> Result<Vec<Pixel>, DriverError> {
        Ok(scenes.iter().map(self.draw).collect::<Result<Vec<_>, _>>()?.concat())
    }

    fn is_parallel(&self) -> bool {
        true
    }
}

fn run(capabilities: Capabilities, draw: DrawScene) -> Run {
    let backend = StandIn { device: Device { capabilities, ..Device::default() }, draw };
    let suite = suite();
    check(&Runner::start(&backend, Profile::Fp32).unwrap(), Setup::default(), &Vec::from_iter(&suite), || ()).unwrap()
}

/// Asserts that nothing fails, and that this is not for want of cases.
#[track_caller]
fn assert_correct(run: &Run, least_passes: usize) {
    let failing: Vec<_> = run.rows.iter().filter(|row| row.status.is_failure()).map(|row| &row.case).collect();
    assert!(failing.is_empty(), "{failing:?}");
    assert!(run.count(Status::Pass) >= least_passes, "only {} cases pass", run.count(Status::Pass));
}

fn draw_with(faults: &[Fault], quirks: &[Quirk], scene: &Scene) -> Result<Vec<Pixel>, DriverError> {
    Software::new(faults.iter().copied().collect(), quirks.iter().copied().collect()).draw(std::slice::from_ref(scene))
}

fn is_float(target: TargetFormat) -> bool {
    !matches!(target.channels()[0], Encoding::Unorm(_))
}

fn cut_to_binary16(value: f32) -> f32 {
    let nearest = half::f16::from_f32(value);
    let is_too_large = nearest.to_f32().abs() > value.abs();
    half::f16::from_bits(nearest.to_bits() - u16::from(is_too_large)).to_f32()
}

/// The shader hands its colour to the blender as binary16, rounded towards zero.
fn export_as_amd(scene: &Scene) -> Result<Vec<Pixel>, DriverError> {
    if scene.state.target == TargetFormat::A32B32G32R32F {
        return draw_with(&[], &[], scene);
    }
    let (driver, unblended) =
        (Driver::new(Faults::EMPTY, Quirks::EMPTY, true), [scene.clone().with(|it| it.state.blend.alpha_blend = None)]);
    let (draw, behind) = (driver.prepare(&unblended, 0), scene.state.target.decode(scene.state.target.background()));
    let pixel = |at: [u32; 2]| {
        let color = draw.color(at.map(|part| part as f32)).map(cut_to_binary16);
        draw.store(std::array::from_fn(|i| match scene.state.blend.alpha_blend {
            None => color[i],
            Some(AlphaBlend::Over) => color[i] * color[3] + behind[i] * (1.0 - color[3]),
            Some(AlphaBlend::Add) => color[i] + behind[i],
            Some(AlphaBlend::Multiply) => color[i] * behind[i],
        }))
    };
    Ok(scene.sample_area().pixels().map(pixel).collect())
}

#[test]
fn amds_export() {
    assert_correct(&run(Capabilities::full(), export_as_amd), 1000);
}

#[test]
fn no_fog_on_float_targets() {
    let mut capabilities = Capabilities::full();
    capabilities.blendable_targets.retain(|&target| !is_float(target));
    let draw: DrawScene = |scene| {
        let mut scene = scene.clone();
        scene.state.fog.enable &= !is_float(scene.state.target);
        draw_with(&[], &[], &scene)
    };
    assert_correct(&run(capabilities, draw), 700);
}

/// Colours and factors leave the CPU as bytes, and each point that is unsettled there goes the other way.
fn process_in_software(scene: &Scene) -> Result<Vec<Pixel>, DriverError> {
    let mut scene = scene.clone().with(|it| {
        it.programs.process_vertices = scene.is_fixed_function();
        it.state.raster.depth_bias = 0.0;
    });
    scene.state.fog.range = false;
    for o_d1 in scene.geometry.vertices.iter_mut().filter_map(|vertex| vertex.o_d1.as_mut()) {
        *o_d1 = o_d1.map(|value| (value.clamp(0.0, 1.0) * 255.0).round() / 255.0);
    }
    draw_with(&[Fault::ProcessedEqualStep, Fault::SingularUnlit, Fault::InputWUsed], &[Quirk::ByteShaderFactor], &scene)
}

#[test]
fn software_vertex_processing() {
    let on_cpu = Capabilities { software_vertex_processing: true, ..Capabilities::full() };
    assert_correct(&run(on_cpu, process_in_software), 1000);
    assert!(run(Capabilities::full(), process_in_software).count(Status::Fail) > 200, "hardware may not do the same");
}

fn is_documented(light: &Light) -> bool {
    let terms = [light.att0, light.att1, light.att2];
    let fades =
        (0.0..=f32::MAX.sqrt()).contains(&light.range) && terms.iter().all(|&term| term >= 0.0) && terms != [0.0; 3];
    let has_cone =
        (0.0..=light.phi).contains(&light.theta) && light.phi <= std::f32::consts::PI && light.falloff >= 0.0;
    match light.kind {
        LightType::Point => fades,
        LightType::Spot => fades && has_cone && light.direction != [0.0; 3],
        LightType::Directional => light.direction != [0.0; 3],
        LightType::Invalid => false,
    }
}

#[test]
fn a_strict_runtime() {
    let draw: DrawScene = |scene| {
        let fog = &scene.state.fog;
        let is_valid = scene.state.lighting.lights.iter().all(is_documented)
            && [fog.start, fog.end, fog.density].iter().all(|value| value.is_finite())
            && fog.density >= 0.0
            && scene.geometry.vertices[0].fog_element.is_none();
        if is_valid { draw_with(&[], &[], scene) } else { Err(DriverError::Refused("D3DERR_INVALIDCALL".into())) }
    };
    let run = run(Capabilities::full(), draw);
    assert_correct(&run, 1000);
    let refused = run.row("open.invalid-light.type").unwrap();
    assert_eq!((refused.status, &*refused.detail), (Status::Info, "seen: a refusal: D3DERR_INVALIDCALL"));
}

#[test]
fn a_refusal_of_what_is_documented_is_a_crash() {
    let refuses_range: DrawScene =
        |scene| if scene.state.fog.range { Err(DriverError::Refused("no".into())) } else { draw_with(&[], &[], scene) };
    assert!(run(Capabilities::full(), refuses_range).count(Status::Crash) > 10);
}

/// Like a Radeon R200 on a Direct3D 8 driver, and with the other answer to each question that no test reaches.
#[test]
fn a_card_from_before_shader_model_2() {
    let mut capabilities = Capabilities { has_older_driver: true, ..Capabilities::full() };
    for feature in [Feature::Vs20, Feature::Vs30, Feature::Ps20, Feature::Ps30] {
        capabilities.features.remove(&feature);
    }
    let draw: DrawScene = |scene| {
        let on_gpu = if scene.programs.process_vertices { Fault::ProcessedEqualStep } else { Fault::VertexSignedZ };
        let faults = [on_gpu, Fault::InputWUsed, Fault::DepthBiasIgnored, Fault::NoOFogUnfogged, Fault::DiffuseCapped];
        draw_with(&faults, &[Quirk::ClampedBounds, Quirk::LoweredBounds], scene)
    };
    assert_correct(&run(capabilities, draw), 900);
}
