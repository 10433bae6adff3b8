//! The commands for the states that every scene has.

use fogcheck_oracle::FogMode;
use fogcheck_oracle::scene::*;

use super::inventory::*;
use crate::api::Known;
use crate::{Command, Constant, Fields, Float, Fvf, Layout, PixelProgram, Texture, Value, VertexProgram};

pub const WORLDS: [Constant; 4] = [
    Constant("D3DTS_WORLD", 256),
    Constant("D3DTS_WORLD1", 257),
    Constant("D3DTS_WORLD2", 258),
    Constant("D3DTS_WORLD3", 259),
];
pub const VIEW: Constant = Constant("D3DTS_VIEW", 2);
pub const PROJECTION: Constant = Constant("D3DTS_PROJECTION", 3);
pub const MODULATE: Constant = Constant("D3DTOP_MODULATE", 4);
pub const ON: Value = Value::Bool(true);
pub const OFF: Value = Value::Bool(false);
pub const LESS: Value = named("D3DCMP_LESS", 2);
pub const EQUAL: Value = named("D3DCMP_EQUAL", 3);
pub const LESSEQUAL: Value = named("D3DCMP_LESSEQUAL", 4);
pub const GREATER: Value = named("D3DCMP_GREATER", 5);
pub const NOTEQUAL: Value = named("D3DCMP_NOTEQUAL", 6);
pub const GREATEREQUAL: Value = named("D3DCMP_GREATEREQUAL", 7);
pub const ODD_MATRIX: Matrix = [[0.0, 2.0, 0.0, 0.0], [0.5, 0.0, 0.0, 0.0], [0.0, 0.0, 3.0, 0.0], [0.3, 0.1, 0.7, 1.0]];

/// Dithering is off by default.
pub static SETUP: [Command; 3] = [
    Command::RenderState(CULLMODE, Value::Constant(Constant("D3DCULL_NONE", 1))),
    Command::RenderState(ZFUNC, Value::Constant(Constant("D3DCMP_ALWAYS", 8))),
    Command::RenderState(SCISSORTESTENABLE, Value::Bool(true)),
];

pub fn states(scene: &Scene, known: Known) -> Vec<Command> {
    // The script binds the targets for a whole page, and follows the route. What is passed over here is an extra.
    let State { target: _, second_target: _, viewport, transforms, fog, lighting, raster, blend } = &scene.state;
    let Transforms { world, second_world, more_worlds: _, tween_factor: _, view, projection, projection_never_set } =
        *transforms;
    let is_set = known != Known::Documented;
    let has_material = known == Known::All || lighting.enable || lighting.material != Material::default();
    let alpha_op = if blend.texture.is_some() { MODULATE } else { Constant("D3DTOP_SELECTARG1", 2) };
    let others = [
        Some(transform(WORLDS[0], world)),
        Some(transform(WORLDS[1], second_world.unwrap_or(IDENTITY))),
        Some(transform(VIEW, view)),
        (is_set && !projection_never_set).then(|| transform(PROJECTION, projection)),
        (is_set && has_material).then(|| material(&lighting.material)),
        Some(Command::StageState(0, ALPHAOP, alpha_op.into())),
        Some(Command::Texture(0, blend.texture.map(Texture::Plane))),
        Some(Command::VertexShader(VertexProgram::of(scene))),
        Some(Command::PixelShader(PixelProgram::of(scene))),
        is_set.then(|| layout(scene)),
        is_set.then_some(Command::Viewport(*viewport, raster.depth_range.map(Float))),
    ];
    let render_states = fog_states(fog).into_iter().chain(lighting_states(lighting)).chain(later_states(scene));
    render_states.map(|(state, value)| Command::RenderState(state, value)).chain(others.into_iter().flatten()).collect()
}

pub fn layout(scene: &Scene) -> Command {
    let layout = Layout::of(scene);
    if scene.route.iter().any(Path::uses_fvf) { Command::Fvf(Fvf::of(&layout)) } else { Command::Declaration(layout) }
}

pub type RenderState = (Constant, Value);

pub fn render(states: impl IntoIterator<Item = RenderState>) -> Vec<Command> {
    states.into_iter().map(|(state, value)| Command::RenderState(state, value)).collect()
}

pub const fn named(name: &'static str, value: u32) -> Value {
    Value::Constant(Constant(name, value))
}

pub fn fog_states(fog: &FogState) -> [RenderState; 8] {
    let FogState { enable, color, table_mode, vertex_mode, start, end, density, range } = *fog;
    let mode = |mode: Option<FogMode>| {
        let name = match mode {
            None => "D3DFOG_NONE",
            Some(FogMode::Exp) => "D3DFOG_EXP",
            Some(FogMode::Exp2) => "D3DFOG_EXP2",
            Some(FogMode::Linear) => "D3DFOG_LINEAR",
        };
        named(name, mode.map_or(0, FogMode::code))
    };
    [
        (FOGENABLE, Value::Bool(enable)),
        (FOGCOLOR, Value::Color(color)),
        (FOGTABLEMODE, mode(table_mode)),
        (FOGVERTEXMODE, mode(vertex_mode)),
        (FOGSTART, Value::float(start)),
        (FOGEND, Value::float(end)),
        (FOGDENSITY, Value::float(density)),
        (RANGEFOGENABLE, Value::Bool(range)),
    ]
}

pub fn lighting_states(lighting: &Lighting) -> [RenderState; 9] {
    #[rustfmt::skip]
    let Lighting { enable, lights: _, material: _, ambient, local_viewer, normalize_normals, color_vertex,
        diffuse_source, specular_source, ambient_source, emissive_source } = *lighting;
    let source = |source| match source {
        ColorSource::Material => named("D3DMCS_MATERIAL", 0),
        ColorSource::Color1 => named("D3DMCS_COLOR1", 1),
        ColorSource::Color2 => named("D3DMCS_COLOR2", 2),
    };
    [
        (LIGHTING, Value::Bool(enable)),
        (AMBIENT, Value::Color(ambient)),
        (COLORVERTEX, Value::Bool(color_vertex)),
        (LOCALVIEWER, Value::Bool(local_viewer)),
        (NORMALIZENORMALS, Value::Bool(normalize_normals)),
        (DIFFUSEMATERIALSOURCE, source(diffuse_source)),
        (SPECULARMATERIALSOURCE, source(specular_source)),
        (AMBIENTMATERIALSOURCE, source(ambient_source)),
        (EMISSIVEMATERIALSOURCE, source(emissive_source)),
    ]
}

fn vertex_blend(scene: &Scene) -> Value {
    let vertex = scene.geometry.vertices.first().copied().unwrap_or_default();
    match vertex.weights().count() {
        _ if scene.state.transforms.tween_factor.is_some() => named("D3DVBF_TWEENING", 255),
        _ if scene.programs.vertex_shader.is_some() => named("D3DVBF_DISABLE", 0),
        0 if vertex.indices.is_some() => named("D3DVBF_0WEIGHTS", 256),
        0 => named("D3DVBF_DISABLE", 0),
        1 => named("D3DVBF_1WEIGHTS", 1),
        2 => named("D3DVBF_2WEIGHTS", 2),
        _ => named("D3DVBF_3WEIGHTS", 3),
    }
}

fn later_states(scene: &Scene) -> [RenderState; 11] {
    let RasterState { flat_shading, z_enable, depth_bias, clipping, point_sprite, fill_mode: _, depth_range: _ } =
        scene.state.raster;
    let BlendState { texture: _, specular_enable, alpha_blend, srgb_write } = scene.state.blend;
    let shade_mode = if flat_shading { named("D3DSHADE_FLAT", 1) } else { named("D3DSHADE_GOURAUD", 2) };
    let (source, destination) = match alpha_blend {
        None => (named("D3DBLEND_ONE", 2), named("D3DBLEND_ZERO", 1)),
        Some(AlphaBlend::Over) => (named("D3DBLEND_SRCALPHA", 5), named("D3DBLEND_INVSRCALPHA", 6)),
        Some(AlphaBlend::Add) => (named("D3DBLEND_ONE", 2), named("D3DBLEND_ONE", 2)),
        Some(AlphaBlend::Multiply) => (named("D3DBLEND_DESTCOLOR", 9), named("D3DBLEND_ZERO", 1)),
    };
    [
        (SPECULARENABLE, Value::Bool(specular_enable)),
        (SHADEMODE, shade_mode),
        (ZENABLE, Value::Bool(z_enable)),
        (DEPTHBIAS, Value::float(depth_bias)),
        (CLIPPING, Value::Bool(clipping)),
        (VERTEXBLEND, vertex_blend(scene)),
        (ALPHABLENDENABLE, Value::Bool(alpha_blend.is_some())),
        (SRCBLEND, source),
        (DESTBLEND, destination),
        (SRGBWRITEENABLE, Value::Bool(srgb_write)),
        (POINTSPRITEENABLE, Value::Bool(point_sprite)),
    ]
}

pub fn transform(which: Constant, matrix: Matrix) -> Command {
    Command::Transform(which, matrix.map(|row| row.map(Float)))
}

fn material(material: &Material) -> Command {
    Command::Material(Fields::of_floats(&[
        ("Diffuse", &material.diffuse),
        ("Ambient", &material.ambient),
        ("Specular", &material.specular),
        ("Emissive", &material.emissive),
        ("Power", &[material.power]),
    ]))
}

pub fn light(index: u32, light: &Light, then_enable: bool) -> Command {
    let kind = match light.kind {
        LightType::Point => Constant("D3DLIGHT_POINT", 1),
        LightType::Spot => Constant("D3DLIGHT_SPOT", 2),
        LightType::Directional => Constant("D3DLIGHT_DIRECTIONAL", 3),
        LightType::Invalid => Constant("(D3DLIGHTTYPE)4", 4),
    };
    let mut fields = Fields::of_floats(&[
        ("Diffuse", &light.diffuse),
        ("Specular", &light.specular),
        ("Ambient", &light.ambient),
        ("Position", &light.position),
        ("Direction", &light.direction),
        ("Range", &[light.range]),
        ("Falloff", &[light.falloff]),
        ("Attenuation0", &[light.att0]),
        ("Attenuation1", &[light.att1]),
        ("Attenuation2", &[light.att2]),
        ("Theta", &[light.theta]),
        ("Phi", &[light.phi]),
    ]);
    fields.0.insert(0, ("Type", vec![kind.into()]));
    Command::Light(index, fields, then_enable)
}
