// Your own fog and attenuation in WGSL. Either function may be left out, and fogcheck's then takes its place.
//
//     fogcheck run --backend gpu --shader fog.wgsl
//     fogcheck sweep fog --mode exp2 --density 0.25 --backend gpu --shader fog.wgsl

const D3DFOG_EXP = 1u;
const D3DFOG_EXP2 = 2u;
const LOG2_E = 1.442695041;

// The factor within 0..1: 1 keeps the surface's colour, 0 gives the fog's.
fn fog_factor(mode: u32, per_vertex: bool, distance: f32, start: f32, end: f32, density: f32) -> f32 {
    let x = distance * density;
    var factor = 0.0;
    if mode == D3DFOG_EXP {
        factor = exp2(x * -LOG2_E);
    } else if mode == D3DFOG_EXP2 {
        factor = exp2(x * x * -LOG2_E);
    } else if start != end {
        factor = (end - distance) * (1.0 / (end - start));
    } else if !per_vertex && distance < end {
        // With start = end, table fog is a step, and vertex fog is total.
        factor = 1.0;
    }
    return clamp(factor, 0.0, 1.0);
}

// 0 beyond the range, and not capped at 1.
fn attenuation(distance: f32, range: f32, att0: f32, att1: f32, att2: f32) -> f32 {
    if distance > range {
        return 0.0;
    }
    return 1.0 / (att0 + att1 * distance + att2 * distance * distance);
}
