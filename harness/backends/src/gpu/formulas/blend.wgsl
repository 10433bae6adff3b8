fn fog_blend(factor: f32, color: f32, fog_color: f32) -> f32 {
    return mix(fog_color, color, factor);
}
