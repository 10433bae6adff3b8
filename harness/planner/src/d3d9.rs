//! The commands that set and draw a scene in Direct3D 9.

mod calls;

use fogcheck_oracle::FogMode;
use fogcheck_oracle::scene::*;

use crate::api::Known;
use crate::{Api, Command, Constant, Fields, Float, Fvf, Layout, PixelProgram, Primitive, Value, VertexProgram};

pub static D3D9: Api = Api { setup: &SETUP, states, light, draw, record: calls::record };

/// Dithering is off by default.
static SETUP: [Command; 3] = [
    Command::RenderState(Constant("D3DRS_CULLMODE", 22), Value::Constant(Constant("D3DCULL_NONE", 1))),
    Command::RenderState(Constant("D3DRS_ZFUNC", 23), Value::Constant(Constant("D3DCMP_ALWAYS", 8))),
    Command::RenderState(Constant("D3DRS_SCISSORTESTENABLE", 174), Value::Bool(true)),
];

fn states(scene: &Scene, known: Known) -> Vec<Option<Command>> {
    // The script binds the targets for a whole page, and follows the route.
    let State { target: _, second_target: _, viewport, transforms, fog, lighting, raster, blend } = &scene.state;
    let Transforms { world, second_world, view, projection, projection_never_set } = *transforms;
    let is_set = known != Known::Documented;
    let alpha_op = match blend.texture {
        Some(_) => Constant("D3DTOP_MODULATE", 4),
        None => Constant("D3DTOP_SELECTARG1", 2),
    };
    let depth = scene.programs.o_depth.or((known == Known::All).then_some(0.0));
    let others = [
        Some(transform(Constant("D3DTS_WORLD", 256), world)),
        Some(transform(Constant("D3DTS_WORLD1", 257), second_world.unwrap_or(IDENTITY))),
        Some(transform(Constant("D3DTS_VIEW", 2), view)),
        (is_set && !projection_never_set).then(|| transform(Constant("D3DTS_PROJECTION", 3), projection)),
        (is_set && (lighting.enable || lighting.material != Material::default())).then(|| material(&lighting.material)),
        Some(Command::AlphaOp(alpha_op)),
        Some(Command::Texture(blend.texture)),
        Some(Command::VertexShader(VertexProgram::of(scene))),
        Some(Command::PixelShader(PixelProgram::of(scene))),
        depth.map(|depth| Command::DepthConstant(Float(depth))),
        is_set.then(|| Command::Declaration(Layout::of(scene))),
        is_set.then_some(Command::Viewport(*viewport)),
    ];
    let render_states =
        fog_states(fog).into_iter().chain(lighting_states(lighting)).chain(later_states(raster, blend, transforms));
    render_states.map(|(name, id, value)| Some(Command::RenderState(Constant(name, id), value))).chain(others).collect()
}

fn draw(scene: &Scene) -> Vec<Command> {
    if !scene.programs.process_vertices {
        return vec![Command::Draw(Primitive::of(scene))];
    }
    vec![
        Command::ProcessAndDraw(Primitive::of(scene), Fvf::of_processed(scene)),
        Command::Declaration(Layout::of(scene)),
    ]
}

type RenderState = (&'static str, u32, Value);

fn named(name: &'static str, value: u32) -> Value {
    Value::Constant(Constant(name, value))
}

fn fog_states(fog: &FogState) -> [RenderState; 8] {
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
        ("D3DRS_FOGENABLE", 28, Value::Bool(enable)),
        ("D3DRS_FOGCOLOR", 34, Value::Color(color)),
        ("D3DRS_FOGTABLEMODE", 35, mode(table_mode)),
        ("D3DRS_FOGVERTEXMODE", 140, mode(vertex_mode)),
        ("D3DRS_FOGSTART", 36, Value::float(start)),
        ("D3DRS_FOGEND", 37, Value::float(end)),
        ("D3DRS_FOGDENSITY", 38, Value::float(density)),
        ("D3DRS_RANGEFOGENABLE", 48, Value::Bool(range)),
    ]
}

fn lighting_states(lighting: &Lighting) -> [RenderState; 9] {
    #[rustfmt::skip]
    let Lighting { enable, lights: _, material: _, ambient, local_viewer, normalize_normals, color_vertex,
        diffuse_source, specular_source, ambient_source, emissive_source } = *lighting;
    let source = |source| match source {
        ColorSource::Material => named("D3DMCS_MATERIAL", 0),
        ColorSource::Color1 => named("D3DMCS_COLOR1", 1),
        ColorSource::Color2 => named("D3DMCS_COLOR2", 2),
    };
    [
        ("D3DRS_LIGHTING", 137, Value::Bool(enable)),
        ("D3DRS_AMBIENT", 139, Value::Color(ambient)),
        ("D3DRS_COLORVERTEX", 141, Value::Bool(color_vertex)),
        ("D3DRS_LOCALVIEWER", 142, Value::Bool(local_viewer)),
        ("D3DRS_NORMALIZENORMALS", 143, Value::Bool(normalize_normals)),
        ("D3DRS_DIFFUSEMATERIALSOURCE", 145, source(diffuse_source)),
        ("D3DRS_SPECULARMATERIALSOURCE", 146, source(specular_source)),
        ("D3DRS_AMBIENTMATERIALSOURCE", 147, source(ambient_source)),
        ("D3DRS_EMISSIVEMATERIALSOURCE", 148, source(emissive_source)),
    ]
}

fn later_states(raster: &RasterState, blend: &BlendState, transforms: &Transforms) -> [RenderState; 11] {
    let RasterState { flat_shading, z_enable, depth_bias, clipping, point_sprite } = *raster;
    let BlendState { texture: _, specular_enable, alpha_blend, srgb_write } = *blend;
    let shade_mode = if flat_shading { named("D3DSHADE_FLAT", 1) } else { named("D3DSHADE_GOURAUD", 2) };
    let weights =
        if transforms.second_world.is_some() { named("D3DVBF_1WEIGHTS", 1) } else { named("D3DVBF_DISABLE", 0) };
    let (source, destination) = match alpha_blend {
        None => (named("D3DBLEND_ONE", 2), named("D3DBLEND_ZERO", 1)),
        Some(AlphaBlend::Over) => (named("D3DBLEND_SRCALPHA", 5), named("D3DBLEND_INVSRCALPHA", 6)),
        Some(AlphaBlend::Add) => (named("D3DBLEND_ONE", 2), named("D3DBLEND_ONE", 2)),
        Some(AlphaBlend::Multiply) => (named("D3DBLEND_DESTCOLOR", 9), named("D3DBLEND_ZERO", 1)),
    };
    [
        ("D3DRS_SPECULARENABLE", 29, Value::Bool(specular_enable)),
        ("D3DRS_SHADEMODE", 9, shade_mode),
        ("D3DRS_ZENABLE", 7, Value::Bool(z_enable)),
        ("D3DRS_DEPTHBIAS", 195, Value::float(depth_bias)),
        ("D3DRS_CLIPPING", 136, Value::Bool(clipping)),
        ("D3DRS_VERTEXBLEND", 151, weights),
        ("D3DRS_ALPHABLENDENABLE", 27, Value::Bool(alpha_blend.is_some())),
        ("D3DRS_SRCBLEND", 19, source),
        ("D3DRS_DESTBLEND", 20, destination),
        ("D3DRS_SRGBWRITEENABLE", 194, Value::Bool(srgb_write)),
        ("D3DRS_POINTSPRITEENABLE", 156, Value::Bool(point_sprite)),
    ]
}

fn transform(which: Constant, matrix: Matrix) -> Command {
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

fn light(index: u32, light: &Light, then_enable: bool) -> Command {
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
