fn spot_factor(rho: f32, cos_half_theta: f32, cos_half_phi: f32, falloff: f32) -> f32 {
    if rho > cos_half_theta {
        return 1;
    }
    if rho <= cos_half_phi {
        return 0;
    }
    return pow((rho - cos_half_phi) / (cos_half_theta - cos_half_phi), falloff);
}
