/* The wrong things that a fault can do to a draw, shared by the tables. */
#include "fault.h"

void scale_colour(D3DCOLORVALUE *colour, float factor) {
    colour->r *= factor;
    colour->g *= factor;
    colour->b *= factor;
}

/* Fog */

void scale_fog_distance(Draw *draw, float factor) {
    DWORD *render = draw->state.render;
    render[D3DRS_FOGSTART] = as_bits(as_float(render[D3DRS_FOGSTART]) / factor);
    render[D3DRS_FOGEND] = as_bits(as_float(render[D3DRS_FOGEND]) / factor);
    render[D3DRS_FOGDENSITY] = as_bits(as_float(render[D3DRS_FOGDENSITY]) * factor);
}

void no_fog(Draw *draw) { draw->state.render[D3DRS_FOGENABLE] = FALSE; }
void no_range_fog(Draw *draw) { draw->state.render[D3DRS_RANGEFOGENABLE] = FALSE; }
void black_fog(Draw *draw) { draw->state.render[D3DRS_FOGCOLOR] = 0; }
void default_density(Draw *draw) { draw->state.render[D3DRS_FOGDENSITY] = as_bits(1); }
void default_start(Draw *draw) { draw->state.render[D3DRS_FOGSTART] = as_bits(0); }

void no_table_fog(Draw *draw) {
    if (draw->state.render[D3DRS_FOGTABLEMODE]) no_fog(draw);
}

void no_vertex_fog(Draw *draw) {
    if (!draw->state.render[D3DRS_FOGTABLEMODE]) no_fog(draw);
}

void fog_red_and_blue_swapped(Draw *draw) {
    DWORD colour = draw->state.render[D3DRS_FOGCOLOR];
    draw->state.render[D3DRS_FOGCOLOR] = (colour & 0xff00ff00) | (colour >> 16 & 0xff) | (colour & 0xff) << 16;
}

void exp2_as_exp(Draw *draw) {
    DWORD *render = draw->state.render;
    if (render[D3DRS_FOGTABLEMODE] == D3DFOG_EXP2) render[D3DRS_FOGTABLEMODE] = D3DFOG_EXP;
    if (render[D3DRS_FOGVERTEXMODE] == D3DFOG_EXP2) render[D3DRS_FOGVERTEXMODE] = D3DFOG_EXP;
}

/* Values left over from the draw before */

static void keep_previous(Draw *draw, Field field) {
    const Draw *previous = &draw->device->previous;
    if (previous->device) copy_field(&draw->state, &previous->state, field);
}

void previous_fog_colour(Draw *draw) { keep_previous(draw, (Field)RENDER_STATE(D3DRS_FOGCOLOR)); }
void previous_fog_values(Draw *draw) { keep_previous(draw, (Field)RENDER_STATES(D3DRS_FOGSTART, D3DRS_FOGDENSITY)); }
void previous_material(Draw *draw) { keep_previous(draw, (Field)FIELD(material)); }

/* Lighting */

void no_lighting(Draw *draw) { draw->state.render[D3DRS_LIGHTING] = FALSE; }
void no_global_ambient(Draw *draw) { draw->state.render[D3DRS_AMBIENT] = 0; }
void no_normalising(Draw *draw) { draw->state.render[D3DRS_NORMALIZENORMALS] = FALSE; }
void no_vertex_colours(Draw *draw) { draw->state.render[D3DRS_COLORVERTEX] = FALSE; }
void no_local_viewer(Draw *draw) { draw->state.render[D3DRS_LOCALVIEWER] = FALSE; }

void no_emissive(Draw *draw) {
    draw->state.render[D3DRS_EMISSIVEMATERIALSOURCE] = D3DMCS_MATERIAL;
    scale_colour(&draw->state.material.Emissive, 0);
}

void darken(D3DLIGHT9 *light) {
    scale_colour(&light->Diffuse, 0);
    scale_colour(&light->Specular, 0);
    scale_colour(&light->Ambient, 0);
}

void no_diffuse(Draw *draw) {
    for (unsigned i = 0; i < draw->state.enabled.count; i++) scale_colour(&draw->state.enabled.at[i].light.Diffuse, 0);
}

void no_specular(Draw *draw) {
    for (unsigned i = 0; i < draw->state.enabled.count; i++) scale_colour(&draw->state.enabled.at[i].light.Specular, 0);
}

void no_light_ambient(Draw *draw) {
    for (unsigned i = 0; i < draw->state.enabled.count; i++) scale_colour(&draw->state.enabled.at[i].light.Ambient, 0);
}

void no_attenuation(Draw *draw) {
    for (unsigned i = 0; i < draw->state.enabled.count; i++) {
        D3DLIGHT9 *light = &draw->state.enabled.at[i].light;
        light->Attenuation0 = 1;
        light->Attenuation1 = light->Attenuation2 = 0;
    }
}

void no_light_range(Draw *draw) {
    for (unsigned i = 0; i < draw->state.enabled.count; i++) draw->state.enabled.at[i].light.Range = 1e18f;
}

void spots_as_points(Draw *draw) {
    for (unsigned i = 0; i < draw->state.enabled.count; i++) {
        D3DLIGHT9 *light = &draw->state.enabled.at[i].light;
        if (light->Type == D3DLIGHT_SPOT) light->Type = D3DLIGHT_POINT;
    }
}

void first_light_only(Draw *draw) {
    for (unsigned i = 1; i < draw->state.enabled.count; i++) darken(&draw->state.enabled.at[i].light);
}
