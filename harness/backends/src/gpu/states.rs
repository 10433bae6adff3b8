//! Scenes as the shaders read them. Each struct here has its counterpart in `pipeline.wgsl`, field for field.

use bytemuck::{Pod, Zeroable};
use fogcheck_oracle::scene::{
    self, AlphaBlend, Argb, BACKGROUND, BlendState, ColorSource, FogState, LightType, Lighting, Matrix, PixelShader,
    Programs, RasterState, State, Transforms, VertexType,
};
use fogcheck_oracle::{FogMode, Scene, TargetFormat};

use super::target;

type Vec4 = [f32; 4];

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Draw {
    world: Matrix,
    second_world: Matrix,
    view: Matrix,
    projection: Matrix,
    vertices: [Vertex; 3],
    viewport: Vec4,
    global_ambient: Vec4,
    texel: Vec4,
    fog_color: Vec4,
    background: Vec4,
    switches: u32,
    fog_source: u32,
    fog_mode: u32,
    fog_start: f32,
    fog_end: f32,
    fog_density: f32,
    depth_bias: f32,
    power: f32,
    first_light: u32,
    light_count: u32,
    padding: [u32; 2],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Vertex {
    position: Vec4,
    normal: [f32; 3],
    weight: f32,
    /// With lighting on, these four are the material's colours at this vertex.
    diffuse: Vec4,
    specular: Vec4,
    ambient: Vec4,
    emissive: Vec4,
    given_factor: f32,
    padding: [u32; 3],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Light {
    diffuse: Vec4,
    specular: Vec4,
    ambient: Vec4,
    position: [f32; 3],
    range: f32,
    direction: [f32; 3],
    falloff: f32,
    terms: [f32; 3],
    kind: u32,
    cosines: [f32; 2],
    padding: [u32; 2],
}

/// Where the factor comes from. The shader has the same numbers.
#[derive(Clone, Copy)]
enum FogSource {
    NoFog,
    /// It arrives with the vertex.
    Given,
    EyeZ,
    EyeRange,
    PixelZ,
    PixelW,
}

/// One `Draw` for each scene, and the lights of them all.
pub fn pack(scenes: &[Scene]) -> (Vec<Draw>, Vec<Light>) {
    // A buffer can't be empty.
    let mut lights = vec![Light::zeroed()];
    let draws = scenes.iter().map(|scene| draw(scene, &mut lights)).collect();
    (draws, lights)
}

pub fn color(color: Argb) -> Vec4 {
    color.rgba().map(|byte| f32::from(byte) / 255.0)
}

/// The cosines of half the inner and half the outer angle. A shader's own cosine is too coarse for them.
pub fn cone_cosines(theta: f32, phi: f32) -> [f32; 2] {
    [theta, phi].map(|angle| (f64::from(angle) / 2.0).cos() as f32)
}

fn draw(scene: &Scene, lights: &mut Vec<Light>) -> Draw {
    let State { target: _, second_target: _, viewport, transforms, fog, lighting, raster, blend } = &scene.state;
    // The backend does not declare the features that these need.
    let Transforms { world, second_world, more_worlds: _, tween_factor: _, view, projection, projection_never_set: _ } =
        *transforms;
    let FogState { enable: _, color: fog_color, table_mode, vertex_mode, start, end, density, range: _ } = *fog;
    let (first_light, vertices) = (lights.len(), &scene.geometry.vertices);
    lights.extend(lighting.lights.iter().filter_map(light));
    Draw {
        world,
        second_world: second_world.unwrap_or_default(),
        view,
        projection,
        vertices: std::array::from_fn(|i| vertices.get(i).map_or(Vertex::zeroed(), |input| vertex(scene, input))),
        viewport: [viewport.x, viewport.y, viewport.width, viewport.height].map(|pixels| pixels as f32),
        global_ambient: color(lighting.ambient),
        texel: blend.texture.map_or([1.0; 4], color),
        fog_color: color(fog_color),
        background: color(BACKGROUND),
        switches: switches(scene),
        fog_source: fog_source(scene) as u32,
        fog_mode: table_mode.or(vertex_mode).map_or(0, FogMode::code),
        fog_start: start,
        fog_end: end,
        fog_density: density,
        depth_bias: raster.depth_bias,
        power: lighting.material.power,
        first_light: first_light as u32,
        light_count: (lights.len() - first_light) as u32,
        padding: [0; _],
    }
}

fn runs_vertex_shader(scene: &Scene) -> bool {
    scene.programs.vertex_shader.is_some() && scene.geometry.vertex_type != VertexType::XyzRhw
}

fn fog_source(scene: &Scene) -> FogSource {
    let fog = &scene.state.fog;
    if !fog.enable || scene.programs.pixel_shader == Some(PixelShader::Ps30) {
        FogSource::NoFog
    } else if fog.table_mode.is_some() {
        let is_affine = scene.state.transforms.projection.map(|row| row[3]) == [0.0, 0.0, 0.0, 1.0];
        if is_affine { FogSource::PixelZ } else { FogSource::PixelW }
    } else if fog.vertex_mode.is_some() && scene.is_fixed_function() {
        if fog.range { FogSource::EyeRange } else { FogSource::EyeZ }
    } else {
        FogSource::Given
    }
}

/// One bit each, from the lowest, in the order of the shader's constants.
fn switches(scene: &Scene) -> u32 {
    let RasterState { flat_shading, z_enable, depth_bias: _, clipping, point_sprite: _, fill_mode: _, depth_range: _ } =
        scene.state.raster;
    let BlendState { texture: _, specular_enable, alpha_blend, srgb_write } = scene.state.blend;
    let Programs {
        vertex_program: _,
        pixel_program: _,
        vertex_shader: _,
        process_vertices,
        software_processing: _,
        pixel_shader: _,
        show_specular_alpha,
        o_depth: _,
    } = scene.programs;
    let is_pretransformed = scene.geometry.vertex_type == VertexType::XyzRhw;
    let shader_blend = alpha_blend.filter(|_| target::is_blended_by_shader(scene.state.target));
    let switches = [
        is_pretransformed,
        is_pretransformed && !clipping && !z_enable,
        runs_vertex_shader(scene),
        scene.state.transforms.second_world.is_some(),
        scene.is_lit(),
        scene.state.lighting.normalize_normals,
        scene.state.lighting.local_viewer,
        specular_enable,
        process_vertices,
        flat_shading,
        show_specular_alpha,
        srgb_write,
        shader_blend == Some(AlphaBlend::Over),
        shader_blend == Some(AlphaBlend::Multiply),
        scene.state.target == TargetFormat::A2R10G10B10 && alpha_blend.is_none(),
        shader_blend == Some(AlphaBlend::Add),
    ];
    (0..).zip(switches).map(|(bit, is_on)| u32::from(is_on) << bit).sum()
}

fn vertex(scene: &Scene, input: &scene::Vertex) -> Vertex {
    #[rustfmt::skip]
    let scene::Vertex { position: [x, y, z], w, normal, diffuse, specular, weight, second_weight: _, third_weight: _,
        indices: _, second_position: _, second_normal: _, texcoord: _, fog_element: _, o_fog, o_d1 } = *input;
    let (specular, o_fog) = if runs_vertex_shader(scene) {
        (o_d1.unwrap_or_default(), o_fog)
    } else {
        (specular.map_or([0.0; 4], color), None)
    };
    let unlit = Vertex {
        position: [x, y, z, w],
        normal: normal.unwrap_or_default(),
        weight: weight.unwrap_or_default(),
        diffuse: diffuse.map_or([1.0; 4], color),
        specular,
        given_factor: o_fog.unwrap_or(specular[3]),
        ..Vertex::zeroed()
    };
    if !scene.is_lit() {
        return unlit;
    }
    #[rustfmt::skip]
    let Lighting { enable: _, lights: _, material, ambient: _, local_viewer: _, normalize_normals: _, color_vertex,
        diffuse_source, specular_source, ambient_source, emissive_source } = scene.state.lighting;
    let from = |source, of_material| match source {
        ColorSource::Color1 if color_vertex => input.diffuse.map_or(of_material, color),
        ColorSource::Color2 if color_vertex => input.specular.map_or(of_material, color),
        _ => of_material,
    };
    Vertex {
        diffuse: from(diffuse_source, material.diffuse),
        specular: from(specular_source, material.specular),
        ambient: from(ambient_source, material.ambient),
        emissive: from(emissive_source, material.emissive),
        ..unlit
    }
}

fn light(light: &scene::Light) -> Option<Light> {
    let kind = match light.kind {
        LightType::Point => 1,
        LightType::Spot => 2,
        LightType::Directional => 3,
        LightType::Invalid => return None,
    };
    let scene::Light { diffuse, specular, ambient, position, range, direction, falloff, .. } = *light;
    let (terms, cosines) = ([light.att0, light.att1, light.att2], cone_cosines(light.theta, light.phi));
    let padding = [0; _];
    Some(Light { diffuse, specular, ambient, position, range, direction, falloff, terms, kind, cosines, padding })
}
