fn attenuation(distance: f32, range: f32, att0: f32, att1: f32, att2: f32) -> f32 {
    return select(1 / (att0 + distance * (att1 + distance * att2)), 0.0, distance > range);
}
