//! The calls that scenes turn into.

use fogcheck_oracle::scene::{
    AlphaBlend, Argb, ColorSource, FillMode, Geometry, Light, LightType, Path, PixelShader, Rect, Route, Vertex,
    VertexShader, VertexType,
};
use fogcheck_oracle::shader::Shader;
use fogcheck_oracle::{FogMode, Scene, TargetFormat};
use fogcheck_planner::{Command, D3D9, Script, Storage};
use fogcheck_protocol::pages;

fn point() -> Scene {
    Scene::of([Vertex::default()])
}

fn changed(mut scene: Scene, change: impl FnOnce(&mut Scene)) -> Scene {
    change(&mut scene);
    scene
}

fn calls_of(script: &mut Script, scene: &Scene) -> Vec<Command> {
    script.page(&pages(std::slice::from_ref(scene)).next().unwrap())
}

/// The calls that set the states of `scene` after `earlier`, but for the viewport.
fn calls_between(earlier: &Scene, scene: &Scene) -> Vec<Command> {
    let mut script = Script::for_new_device(&D3D9);
    calls_of(&mut script, earlier);
    let calls = calls_of(&mut script, scene).into_iter();
    calls.filter(|call| !matches!(call, Command::Viewport(..) | Command::Clear | Command::Draw(_))).collect()
}

fn name(call: &Command) -> String {
    match call {
        Command::RenderState(state, value) => format!("{} {:#x}", state.0, value.bits()),
        Command::Light(index, ..) => format!("Light({index})"),
        other => format!("{other:?}"),
    }
}

fn names_between(earlier: &Scene, scene: &Scene) -> Vec<String> {
    calls_between(earlier, scene).iter().map(name).collect()
}

const CHANGES: &[fn(&mut Scene)] = &[
    |scene| scene.state.target = TargetFormat::R5G6B5,
    |scene| scene.state.viewport.x = 8,
    |scene| scene.geometry.vertex_type = VertexType::Xyzw,
    |scene| scene.geometry.vertex_type = VertexType::XyzRhw,
    |scene| scene.geometry = Geometry::of([Vertex::default(); 2]),
    |scene| scene.geometry.vertices[0].position[2] = 0.5,
    |scene| scene.geometry.vertices[0].normal = Some([0.0; 3]),
    |scene| scene.geometry.vertices[0].diffuse = Some(Argb(0)),
    |scene| scene.geometry.vertices[0].specular = Some(Argb(0)),
    |scene| scene.geometry.vertices[0].weight = Some(0.0),
    |scene| scene.geometry.vertices[0].fog_element = Some(0.0),
    |scene| scene.geometry.vertices[0].o_fog = Some(0.0),
    |scene| scene.geometry.vertices[0].o_d1 = Some([0.0; 4]),
    |scene| scene.state.transforms.world[3][2] = 1.0,
    |scene| scene.state.transforms.second_world = Some([[0.0; 4]; 4]),
    |scene| scene.state.transforms.view[3][2] = 1.0,
    |scene| scene.state.transforms.projection[3][2] = 1.0,
    |scene| scene.state.transforms.projection_never_set = true,
    |scene| scene.state.fog.enable = true,
    |scene| scene.state.fog.color = Argb(1),
    |scene| scene.state.fog.table_mode = Some(FogMode::Exp),
    |scene| scene.state.fog.vertex_mode = Some(FogMode::Exp),
    |scene| scene.state.fog.start = -0.0,
    |scene| scene.state.fog.end = 2.0,
    |scene| scene.state.fog.density = 2.0,
    |scene| scene.state.fog.range = true,
    |scene| scene.state.lighting.enable = false,
    |scene| scene.state.lighting.lights = vec![Light::default()],
    |scene| scene.state.lighting.material.power = 1.0,
    |scene| scene.state.lighting.ambient = Argb(1),
    |scene| scene.state.lighting.local_viewer = false,
    |scene| scene.state.lighting.normalize_normals = true,
    |scene| scene.state.lighting.color_vertex = false,
    |scene| scene.state.lighting.diffuse_source = ColorSource::Material,
    |scene| scene.state.lighting.specular_source = ColorSource::Material,
    |scene| scene.state.lighting.ambient_source = ColorSource::Color1,
    |scene| scene.state.lighting.emissive_source = ColorSource::Color1,
    |scene| scene.state.blend.specular_enable = true,
    |scene| scene.state.raster.flat_shading = true,
    |scene| scene.state.raster.z_enable = false,
    |scene| scene.state.raster.depth_bias = 0.5,
    |scene| scene.state.raster.clipping = false,
    |scene| scene.programs.vertex_shader = Some(VertexShader::Vs11),
    |scene| scene.programs.pixel_shader = None,
    |scene| scene.programs.show_specular_alpha = true,
    |scene| scene.programs.o_depth = Some(0.25),
    |scene| scene.programs.o_depth = Some(0.5),
    |scene| scene.state.blend.texture = Some(Argb(1)),
    |scene| scene.state.blend.alpha_blend = Some(AlphaBlend::Over),
    |scene| scene.state.blend.alpha_blend = Some(AlphaBlend::Multiply),
    |scene| scene.state.blend.srgb_write = true,
    |scene| scene.state.raster.point_sprite = true,
    |scene| scene.state.second_target = true,
    |scene| scene.programs.process_vertices = true,
    |scene| scene.geometry.indices = vec![0],
    |scene| scene.geometry.vertices[0].texcoord = Some([0.0; 4]),
    |scene| scene.geometry.vertices[0].indices = Some([0; 4]),
    |scene| scene.geometry.vertices[0].second_position = Some([0.0; 3]),
    |scene| scene.geometry.vertices[0].second_normal = Some([0.0; 3]),
    |scene| scene.state.transforms.more_worlds = vec![[[0.0; 4]; 4]],
    |scene| scene.state.transforms.tween_factor = Some(0.5),
    |scene| scene.state.raster.fill_mode = FillMode::Point,
    |scene| scene.state.raster.depth_range = [0.0, 0.5],
    |scene| scene.programs.software_processing = true,
    |scene| scene.programs.bind(Shader::parse("vs_1_1 \n mov oPos, c0").unwrap().into()),
    |scene| scene.programs.bind(Shader::parse("ps_2_0 \n mov oC0, c0").unwrap().into()),
    |scene| scene.route = Route::EMPTY.with(Path::RecordedBlock),
    |scene| scene.route = Route::EMPTY.with(Path::CapturedBlock),
];

#[test]
fn each_field_gives_calls_of_its_own() {
    let base = point().with(|it| it.programs.pixel_shader = Some(PixelShader::Ps20));
    let mut seen = vec![calls_of(&mut Script::for_new_device(&D3D9), &base)];
    for (index, change) in CHANGES.iter().enumerate() {
        let calls = calls_of(&mut Script::for_new_device(&D3D9), &changed(base.clone(), change));
        assert!(!seen.contains(&calls), "change {index}");
        seen.push(calls);
    }
}

#[test]
fn only_the_changed_state_is_set() {
    let odd = changed(point(), |scene| scene.state.fog.density = f32::NAN);
    assert_eq!(names_between(&odd, &odd), [""; 0]);
    assert_eq!(
        names_between(&odd, &changed(odd.clone(), |scene| scene.state.fog.end = 2.0)),
        ["D3DRS_FOGEND 0x40000000"]
    );
}

#[test]
fn state_blocks_carry_the_change() {
    let fogged =
        |path| changed(point().with(|it| it.route = it.route.with(path)), |scene| scene.state.fog.enable = true);
    assert_eq!(
        names_between(&point(), &fogged(Path::RecordedBlock)),
        ["BeginStateBlock", "D3DRS_FOGENABLE 0x1", "EndStateBlock", "Apply", "ReleaseStateBlock"]
    );
    assert_eq!(
        names_between(&point(), &fogged(Path::CapturedBlock)),
        ["D3DRS_FOGENABLE 0x1", "CreateStateBlock(All)", "D3DRS_FOGENABLE 0x0", "Apply", "ReleaseStateBlock"]
    );
}

fn lit(ranges: &[f32]) -> Scene {
    let lights = ranges.iter().map(|&range| Light { range, ..Light::default() }).collect();
    changed(point(), |scene| scene.state.lighting.lights = lights)
}

#[test]
fn only_the_changed_lights_are_set() {
    assert_eq!(names_between(&lit(&[1.0, 2.0, 3.0]), &lit(&[1.0, 4.0])), ["EnableLight(2, Bool(false))", "Light(1)"]);
}

#[test]
fn a_light_is_enabled_unless_it_is_sure_to_stay_on() {
    let point_light = |range| Light { kind: LightType::Point, range, att0: 1.0, ..Light::default() };
    let scene = |range| point().with(|scene| scene.state.lighting.lights = vec![point_light(range)]);
    let enables = |earlier: &Scene, scene: &Scene| {
        calls_between(earlier, scene).iter().any(|call| matches!(call, Command::Light(_, _, true)))
    };
    let recorded = scene(2.0).with(|scene| scene.route = Route::EMPTY.with(Path::RecordedBlock));
    assert!(!enables(&scene(1.0), &scene(2.0)));
    assert!(enables(&point(), &scene(1.0)) && enables(&scene(1.0), &recorded));
    assert!(enables(&scene(1.0), &scene(-1.0)) && enables(&scene(-1.0), &scene(1.0)));
}

#[test]
fn a_reset_makes_the_same_calls_after_any_scene() {
    let reset_after = |scenes: &[Scene]| {
        let mut script = Script::for_new_device(&D3D9);
        for scene in scenes {
            calls_of(&mut script, scene);
        }
        let mut calls = script.reset(&pages(&[point()]).next().unwrap());
        calls.retain(|call| !matches!(call, Command::Target(_) | Command::Light(..)));
        calls
    };
    let scenes: Vec<_> = CHANGES.iter().map(|change| changed(point(), change)).collect();
    let expected = [vec![Command::EnableLight(0, false.into())], reset_after(&[])].concat();
    assert_eq!(reset_after(&scenes), expected);
}

#[test]
fn the_projection_is_set_unless_it_must_never_be() {
    let is_projection = |call: &Command| matches!(call, Command::Transform(which, _) if which.0 == "D3DTS_PROJECTION");
    let never = point().with(|it| {
        it.state.transforms.projection_never_set = true;
        it.route = Route::EMPTY.with(Path::CapturedBlock);
    });
    let calls = calls_of(&mut Script::for_new_device(&D3D9), &never);
    assert!(!calls.iter().any(|call| is_projection(call) || matches!(call, Command::CreateStateBlock(_))));
    assert!(calls_between(&never, &point()).iter().any(is_projection));
}

fn listings(scene: &Scene) -> Vec<(String, Vec<u32>)> {
    let shaders = calls_of(&mut Script::for_new_device(&D3D9), scene).into_iter().filter_map(|call| match call {
        Command::VertexShader(program) => program.map(|program| program.assemble()),
        Command::PixelShader(program) => program.map(|program| program.assemble()),
        _ => None,
    });
    shaders.flatten().map(|instruction| (instruction.text, instruction.tokens)).collect()
}

#[test]
fn shaders_have_the_documented_tokens() {
    let scene = Scene::of([Vertex { diffuse: Some(Argb(0)), o_fog: Some(0.0), ..Vertex::default() }]).with(|it| {
        it.programs.vertex_shader = Some(VertexShader::Vs11);
        it.programs.pixel_shader = Some(PixelShader::Ps20);
        it.programs.show_specular_alpha = true;
        it.programs.o_depth = Some(0.0);
    });
    let expected: [(&str, &[u32]); 14] = [
        ("vs_1_1", &[0xfffe_0101]),
        ("dcl_position0 v0", &[0x1f, 0x8000_0000, 0x900f_0000]),
        ("dcl_color0 v1", &[0x1f, 0x8000_000a, 0x900f_0001]),
        ("dcl_texcoord0 v2", &[0x1f, 0x8000_0005, 0x900f_0002]),
        ("mov oPos, v0", &[0x01, 0xc00f_0000, 0x90e4_0000]),
        ("mov oD0, v1", &[0x01, 0xd00f_0000, 0x90e4_0001]),
        ("mov oFog, v2.x", &[0x01, 0xc00f_0001, 0x9000_0002]),
        ("end", &[0xffff]),
        ("ps_2_0", &[0xffff_0200]),
        ("dcl v1", &[0x0200_001f, 0x8000_0000, 0x900f_0001]),
        ("mov r0, v1.w", &[0x0200_0001, 0x800f_0000, 0x90ff_0001]),
        ("mov oC0, r0", &[0x0200_0001, 0x800f_0800, 0x80e4_0000]),
        ("mov oDepth, c1.x", &[0x0200_0001, 0x900f_0800, 0xa000_0001]),
        ("end", &[0xffff]),
    ];
    assert_eq!(listings(&scene), expected.map(|(text, tokens)| (text.to_owned(), tokens.to_vec())));
}

#[test]
fn stored_pixels_are_read_as_red_green_blue_and_alpha() {
    let read = |format, stored: &[u8]| {
        // The pixel lies at (1, 1), in rows that are padded.
        let (surface, mut pixels) = ([&vec![0xee; 40 + stored.len()], stored].concat(), Vec::new());
        Storage::of(format).read(&surface, 40, Rect { x: 1, y: 1, width: 1, height: 1 }, &mut pixels);
        pixels[0]
    };
    assert_eq!(read(TargetFormat::A8R8G8B8, &[3, 2, 1, 4]), [1, 2, 3, 4]);
    assert_eq!(read(TargetFormat::X8R8G8B8, &[3, 2, 1, 4]), [1, 2, 3, 0]);
    assert_eq!(read(TargetFormat::R5G6B5, &0x8c33_u16.to_le_bytes()), [17, 33, 19, 0]);
    assert_eq!(read(TargetFormat::A2R10G10B10, &0xa018_0a03_u32.to_le_bytes()), [513, 514, 515, 2]);
    assert_eq!(read(TargetFormat::A16B16G16R16F, &[1, 0, 2, 0, 3, 0, 4, 128]), [1, 2, 3, 0x8004]);
    let floats = [1, 2, 3, u32::MAX];
    assert_eq!(read(TargetFormat::A32B32G32R32F, floats.map(u32::to_le_bytes).as_flattened()), floats);
}
