// `mode` is a D3DFOGMODE.
fn fog_factor(mode: u32, per_vertex: bool, distance: f32, start: f32, end: f32, density: f32) -> f32 {
    let thickness = distance * density;
    if mode == 1 {
        return saturate(exp(-thickness));
    }
    if mode == 2 {
        return saturate(exp(-(thickness * thickness)));
    }
    if start == end {
        return f32(!per_vertex && distance < end);
    }
    return saturate((end - distance) / (end - start));
}
