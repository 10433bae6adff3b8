// Direct3D 9's vertex and pixel stages. The structs mirror those of states.rs; the four formulas are linked in.
// Direct3D's rows arrive as columns, so `matrix * vector` here is its `vector * matrix`.

struct Draw {
    world: mat4x4f,
    second_world: mat4x4f,
    view: mat4x4f,
    projection: mat4x4f,
    vertices: array<Vertex, 3>,
    viewport: vec4f,
    global_ambient: vec4f,
    texel: vec4f,
    fog_color: vec4f,
    background: vec4f,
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
}

struct Vertex {
    position: vec4f,
    normal: vec3f,
    weight: f32,
    diffuse: vec4f,
    specular: vec4f,
    ambient: vec4f,
    emissive: vec4f,
    given_factor: f32,
}

struct Light {
    diffuse: vec4f,
    specular: vec4f,
    ambient: vec4f,
    position: vec3f,
    range: f32,
    direction: vec3f,
    falloff: f32,
    terms: vec3f,
    kind: u32,
    cosines: vec2f,
}

const PRETRANSFORMED = 1u << 0;
const UNCLIPPED = 1u << 1;
const VERTEX_SHADER = 1u << 2;
const VERTEX_BLEND = 1u << 3;
const LIT = 1u << 4;
const NORMALIZE_NORMALS = 1u << 5;
const LOCAL_VIEWER = 1u << 6;
const SPECULAR = 1u << 7;
const PROCESS_VERTICES = 1u << 8;
const FLAT = 1u << 9;
const SHOW_SPECULAR_ALPHA = 1u << 10;
const SRGB_WRITE = 1u << 11;
const BLEND_OVER = 1u << 12;
const BLEND_MULTIPLY = 1u << 13;
const ROUND_TO_10_BITS = 1u << 14;
const BLEND_ADD = 1u << 15;

const NO_FOG = 0u;
const EYE_Z = 2u;
const EYE_RANGE = 3u;
const PIXEL_Z = 4u;
const PIXEL_W = 5u;

const SPOT = 2u;
const DIRECTIONAL = 3u;

@group(0) @binding(0) var<storage> draws: array<Draw>;
@group(0) @binding(1) var<storage> lights: array<Light>;

// The draw that this invocation belongs to.
var<private> current: u32;

struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) diffuse: vec4f,
    @location(1) specular: vec4f,
    @location(2) factor: f32,
    // What XYZRHW vertices gave. The position can hold neither a depth outside 0..1 nor an rhw of 0.
    @location(3) @interpolate(linear) given_depth: f32,
    @location(4) @interpolate(flat) has_rhw: f32,
    @location(5) @interpolate(flat) first_diffuse: vec4f,
    @location(6) @interpolate(flat) first_specular: vec4f,
    @location(7) @interpolate(flat) draw: u32,
}

struct Colors {
    diffuse: vec4f,
    specular: vec4f,
}

fn is_on(switches: u32) -> bool {
    return (draws[current].switches & switches) != 0;
}

fn factor_at(distance: f32, per_vertex: bool) -> f32 {
    let draw = &draws[current];
    return fog_factor(draw.fog_mode, per_vertex, distance, draw.fog_start, draw.fog_end, draw.fog_density);
}

// The zero vector stays zero.
fn unit(vector: vec3f) -> vec3f {
    let square = dot(vector, vector);
    return select(vector * inverseSqrt(square), vector, square == 0);
}

// Applies the inverse transpose of the whole 4 x 4 matrix, or its cofactors if it has no inverse.
fn transform_normal(m: mat4x4f, normal: vec3f) -> vec3f {
    let s = cross(m[0].xyz, m[1].xyz);
    let t = cross(m[2].xyz, m[3].xyz);
    let u = m[0].xyz * m[1].w - m[1].xyz * m[0].w;
    let v = m[2].xyz * m[3].w - m[3].xyz * m[2].w;
    let cofactors = mat3x3f(
        cross(m[1].xyz, v) + t * m[1].w,
        cross(v, m[0].xyz) - t * m[0].w,
        cross(m[3].xyz, u) + s * m[3].w,
    );
    let determinant = dot(s, v) + dot(t, u);
    return (cofactors * select(1 / determinant, 1.0, determinant == 0)) * normal;
}

fn lit_colors(vertex: Vertex, eye: vec3f, normal: vec3f) -> Colors {
    let draw = &draws[current];
    let to_viewer = select(vec3f(0, 0, -1), unit(-eye), is_on(LOCAL_VIEWER));
    var ambient = draw.global_ambient;
    var diffuse = vec4f();
    var specular = vec4f();
    for (var i = 0u; i < draw.light_count; i++) {
        let light = lights[draw.first_light + i];
        let against_axis = -unit((draw.view * vec4f(light.direction, 0)).xyz);
        var to_light = against_axis;
        var strength = 1.0;
        if light.kind != DIRECTIONAL {
            let offset = (draw.view * vec4f(light.position, 1)).xyz - eye;
            to_light = unit(offset);
            strength = attenuation(length(offset), light.range, light.terms.x, light.terms.y, light.terms.z);
        }
        if light.kind == SPOT {
            strength *= spot_factor(dot(against_axis, to_light), light.cosines.x, light.cosines.y, light.falloff);
        }
        let facing = dot(normal, to_light);
        let alignment = dot(normal, unit(to_light + to_viewer));
        ambient += light.ambient * strength;
        diffuse += light.diffuse * (max(facing, 0) * strength);
        if is_on(SPECULAR) && facing > 0 && alignment > 0 {
            specular += light.specular * (pow(alignment, draw.power) * strength);
        }
    }
    let sum = vertex.emissive + vertex.ambient * ambient + vertex.diffuse * diffuse;
    return Colors(vec4f(sum.rgb, vertex.diffuse.a), vertex.specular * specular);
}

// Takes an XYZRHW position back to clip space.
fn unproject(position: vec4f) -> vec4f {
    let viewport = draws[current].viewport;
    let across = (position.xy - viewport.xy) / viewport.zw * 2 - 1;
    let w = select(1 / position.w, 1.0, position.w == 0);
    return vec4f(across.x, -across.y, select(position.z, 0.5, is_on(UNCLIPPED)), 1) * w;
}

fn to_bytes(color: vec4f) -> vec4f {
    return round(color * 255) * (1.0 / 255);
}

@vertex
fn vertex_stage(@builtin(instance_index) index: u32, @builtin(vertex_index) corner: u32) -> Varyings {
    current = index;
    let draw = &draws[current];
    let vertex = draw.vertices[corner];
    var position = vertex.position;
    var colors = Colors(vertex.diffuse, vertex.specular);
    var factor = saturate(vertex.given_factor);

    if is_on(PRETRANSFORMED) {
        position = unproject(position);
    } else if !is_on(VERTEX_SHADER) {
        let to_eye = draw.view * draw.world;
        var eye = to_eye * vec4f(position.xyz, 1);
        var normal = transform_normal(to_eye, vertex.normal);
        if is_on(VERTEX_BLEND) {
            let second = draw.view * draw.second_world;
            let rest = 1 - vertex.weight;
            eye = eye * vertex.weight + (second * vec4f(position.xyz, 1)) * rest;
            normal = normal * vertex.weight + transform_normal(second, vertex.normal) * rest;
        }
        position = draw.projection * eye;
        if is_on(LIT) {
            colors = lit_colors(vertex, eye.xyz, select(normal, unit(normal), is_on(NORMALIZE_NORMALS)));
        }
        if draw.fog_source == EYE_Z || draw.fog_source == EYE_RANGE {
            factor = factor_at(select(abs(eye.z), length(eye.xyz), draw.fog_source == EYE_RANGE), true);
        }
    }

    var diffuse = saturate(colors.diffuse);
    var specular = saturate(colors.specular);
    if is_on(PROCESS_VERTICES) {
        diffuse = to_bytes(diffuse);
        specular = to_bytes(specular);
        factor = to_bytes(vec4f(saturate(factor))).a;
    }
    let has_rhw = f32(!is_on(PRETRANSFORMED) || vertex.position.w != 0);
    return Varyings(position, diffuse, specular, factor, vertex.position.z, has_rhw, diffuse, specular, index);
}

fn pixel_factor(in: Varyings) -> f32 {
    let draw = &draws[current];
    if draw.fog_source != PIXEL_Z && draw.fog_source != PIXEL_W {
        return saturate(in.factor);
    }
    let depth = select(in.position.z, in.given_depth, is_on(UNCLIPPED)) + draw.depth_bias;
    return factor_at(select(depth, 1 / (in.position.w * in.has_rhw), draw.fog_source == PIXEL_W), false);
}

fn to_srgb(linear: vec3f) -> vec3f {
    return select(1.055 * pow(linear, vec3f(1 / 2.4)) - 0.055, linear * 12.92, linear <= vec3f(0.0031308));
}

fn pixel_stage(in: Varyings) -> vec4f {
    current = in.draw;
    let draw = &draws[current];
    let specular = select(in.specular, in.first_specular, is_on(FLAT));
    var color = select(in.diffuse, in.first_diffuse, is_on(FLAT)) * draw.texel;
    if is_on(SHOW_SPECULAR_ALPHA) {
        color = specular.aaaa;
    }
    if is_on(SPECULAR) {
        color = vec4f(saturate(color.rgb + specular.rgb), color.a);
    }
    if draw.fog_source != NO_FOG {
        let factor = pixel_factor(in);
        color.r = fog_blend(factor, color.r, draw.fog_color.r);
        color.g = fog_blend(factor, color.g, draw.fog_color.g);
        color.b = fog_blend(factor, color.b, draw.fog_color.b);
    }
    if is_on(SRGB_WRITE) {
        color = vec4f(to_srgb(saturate(color.rgb)), color.a);
    }
    // The scenes of a page don't overlap, so what lies beneath is always the background.
    if is_on(BLEND_OVER) {
        color = mix(draw.background, color, color.a);
    } else if is_on(BLEND_MULTIPLY) {
        color *= draw.background;
    } else if is_on(BLEND_ADD) {
        color += draw.background;
    }
    // Vulkan may store either neighbour of a value, where Direct3D stores the nearest. lavapipe does so in this format.
    if is_on(ROUND_TO_10_BITS) {
        let steps = vec4f(1023, 1023, 1023, 3);
        color = round(color * steps) / steps;
    }
    return color;
}

@fragment
fn one_target(in: Varyings) -> @location(0) vec4f {
    return pixel_stage(in);
}

struct TwoTargets {
    @location(0) first: vec4f,
    @location(1) second: vec4f,
}

@fragment
fn two_targets(in: Varyings) -> TwoTargets {
    let color = pixel_stage(in);
    return TwoTargets(color, color);
}
