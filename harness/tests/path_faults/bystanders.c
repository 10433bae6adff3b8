/* Faults set off by a state that should not matter to fog or lighting, as when it picks another shader variant. */
#include "fault.h"

static bool culling_clockwise(const Draw *draw) { return render_state(draw, D3DRS_CULLMODE) == D3DCULL_CW; }
static bool wireframe(const Draw *draw) { return render_state(draw, D3DRS_FILLMODE) == D3DFILL_WIREFRAME; }
static bool flat(const Draw *draw) { return render_state(draw, D3DRS_SHADEMODE) == D3DSHADE_FLAT; }
static bool unclipped(const Draw *draw) { return !render_state(draw, D3DRS_CLIPPING); }
static bool textured(const Draw *draw) { return has_texture(draw, 0); }
static bool second_stage(const Draw *draw) { return stage_state(draw, 1, D3DTSS_COLOROP) != D3DTOP_DISABLE; }
static bool texture_matrix(const Draw *draw) { return stage_state(draw, 0, D3DTSS_TEXTURETRANSFORMFLAGS); }

static bool depth_read_only(const Draw *draw) {
    return render_state(draw, D3DRS_ZENABLE) && !render_state(draw, D3DRS_ZWRITEENABLE);
}

static bool large_points(const Draw *draw) {
    return draw->type == D3DPT_POINTLIST && as_float(render_state(draw, D3DRS_POINTSIZE)) > 1;
}

const Fault bystander_faults[] = {
    {"alpha-test-no-fog", "The alpha test turns fog off.", .while_on = D3DRS_ALPHATESTENABLE, .effect = no_fog},
    {"stencil-black-fog", "The stencil test makes the fog black.",
     .while_on = D3DRS_STENCILENABLE, .effect = black_fog},
    {"clip-plane-no-vertex-fog", "A user clip plane loses vertex fog.",
     .while_on = D3DRS_CLIPPLANEENABLE, .effect = no_vertex_fog},
    {"scissor-default-density", "The scissor test makes the density 1.",
     .while_on = D3DRS_SCISSORTESTENABLE, .effect = default_density},
    {"dither-exp2-as-exp", "Dithering turns EXP2 fog into EXP.", .while_on = D3DRS_DITHERENABLE, .effect = exp2_as_exp},
    {"alpha-blend-no-specular", "Alpha blending loses the specular term.",
     .while_on = D3DRS_ALPHABLENDENABLE, .effect = no_specular},
    {"clockwise-culling-no-diffuse", "Culling clockwise faces loses the diffuse term, as if normals were flipped.",
     .when = culling_clockwise, .effect = no_diffuse},
    {"wireframe-no-fog", "Wireframe triangles have no fog.", .when = wireframe, .effect = no_fog},
    {"flat-shading-spots-as-points", "With flat shading, spots have no cone.", .when = flat, .effect = spots_as_points},
    {"unclipped-no-range-fog", "Turning clipping off loses range fog.", .when = unclipped, .effect = no_range_fog},
    {"texture-no-emissive", "A texture on stage 0 loses the emissive term.", .when = textured, .effect = no_emissive},
    {"second-stage-no-table-fog", "A second texture stage loses table fog.",
     .when = second_stage, .effect = no_table_fog},
    {"texture-matrix-start-zero", "With a texture transform, linear fog starts at 0.",
     .when = texture_matrix, .effect = default_start},
    {"read-only-depth-no-table-fog", "Testing depth without writing it loses table fog.",
     .when = depth_read_only, .effect = no_table_fog},
    {"large-points-no-fog", "Points larger than a pixel have no fog.", .when = large_points, .effect = no_fog},
    {0},
};
