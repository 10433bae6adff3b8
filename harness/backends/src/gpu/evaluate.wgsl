// Replaces each input by one formula's value at it. The formulas are linked in.

struct Parameters {
    numbers: vec4f,
    fog_mode: u32,
    per_vertex: u32,
}

// 0 fog, 1 attenuation, 2 spot, 3 blend.
override FORMULA: u32;
override GROUP_SIZE: u32;

@group(0) @binding(0) var<storage> parameters: Parameters;
@group(0) @binding(1) var<storage, read_write> values: array<f32>;

fn value_at(input: f32) -> f32 {
    let p = parameters.numbers;
    switch FORMULA {
        case 0: { return fog_factor(parameters.fog_mode, parameters.per_vertex != 0, input, p.x, p.y, p.z); }
        case 1: { return attenuation(input, p.x, p.y, p.z, p.w); }
        case 2: { return spot_factor(input, p.x, p.y, p.z); }
        default: { return fog_blend(input, p.x, p.y); }
    }
}

@compute @workgroup_size(GROUP_SIZE)
fn evaluate(@builtin(global_invocation_id) id: vec3u) {
    if id.x < arrayLength(&values) {
        values[id.x] = value_at(values[id.x]);
    }
}
