#version 330 core
// Your own fog and attenuation in GLSL. Either function may be left out, and fogcheck's then takes its place.
//
//     fogcheck run --backend gpu --shader fog.glsl
//     fogcheck sweep attenuation --range 100 --att0 1 --att1 0.1 --att2 0.01 --backend gpu --shader fog.glsl

#define D3DFOG_EXP 1u
#define D3DFOG_EXP2 2u

// The factor within 0..1: 1 keeps the surface's colour, 0 gives the fog's.
float fog_factor(uint mode, bool per_vertex, float distance, float start, float end, float density) {
    float x = distance * density;
    if (mode == D3DFOG_EXP)
        return min(exp(-x), 1.0);
    if (mode == D3DFOG_EXP2)
        return exp(-(x * x));
    // With start = end, table fog is a step, and vertex fog is total.
    if (start == end)
        return !per_vertex && distance < end ? 1.0 : 0.0;
    return clamp((end - distance) / (end - start), 0.0, 1.0);
}

// 0 beyond the range, and not capped at 1.
float attenuation(float distance, float range, float att0, float att1, float att2) {
    return distance > range ? 0.0 : 1.0 / (att0 + distance * (att1 + distance * att2));
}
