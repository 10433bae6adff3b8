/* Faults that were written with no knowledge of the suite. Their first score is in docs/coverage.md. */
#include "fault.h"
#include <math.h>
#include <stdlib.h>

/* Only one fault is planted at a time, so those that remember something share one flag. */
static bool *flag_of(Device *device) { return notes(device, sizeof(bool)); }

static bool fixed_function(const Draw *draw) { return !draw->shaded && !draw->pretransformed; }

/* Vertices and primitives */

static bool has_element(const Draw *draw, D3DDECLUSAGE usage, BYTE usage_index) {
    D3DVERTEXELEMENT9 element;
    return find_element(draw, usage, usage_index, &element);
}

static bool no_normal(const Draw *draw) { return fixed_function(draw) && !has_element(draw, D3DDECLUSAGE_NORMAL, 0); }
static bool line_list(const Draw *draw) { return draw->type == D3DPT_LINELIST; }

static bool second_colour_alone(const Draw *draw) {
    return has_element(draw, D3DDECLUSAGE_COLOR, 1) && !has_element(draw, D3DDECLUSAGE_COLOR, 0);
}

static bool fog_alpha_with_point_size(const Draw *draw) {
    bool from_alpha = draw->pretransformed || (!draw->shaded && !draw->state.render[D3DRS_FOGVERTEXMODE]);
    return from_alpha && has_element(draw, D3DDECLUSAGE_PSIZE, 0);
}

static HRESULT WINAPI process_without_fog(IDirect3DDevice9Ex *object, UINT from, UINT to, UINT count,
                                          IDirect3DVertexBuffer9 *buffer, IDirect3DVertexDeclaration9 *declaration,
                                          DWORD flags) {
    const Device *device = device_of(object);
    if (device->recording) return device->sound.ProcessVertices(object, from, to, count, buffer, declaration, flags);
    DWORD mode = D3DFOG_NONE;
    REAL(device, GetRenderState, D3DRS_FOGVERTEXMODE, &mode);
    REAL(device, SetRenderState, D3DRS_FOGVERTEXMODE, D3DFOG_NONE);
    HRESULT result = device->sound.ProcessVertices(object, from, to, count, buffer, declaration, flags);
    REAL(device, SetRenderState, D3DRS_FOGVERTEXMODE, mode);
    return result;
}

static void skip_processed_fog(Device *device) { device->methods.ProcessVertices = process_without_fog; }

/* State blocks */

static HRESULT WINAPI record_unless_current(IDirect3DDevice9Ex *object, D3DRENDERSTATETYPE state, DWORD value) {
    const Device *device = device_of(object);
    bool fog_switch = state == D3DRS_FOGENABLE || state == D3DRS_FOGTABLEMODE || state == D3DRS_FOGVERTEXMODE;
    DWORD current;
    if (device->recording && fog_switch && SUCCEEDED(REAL(device, GetRenderState, state, &current)) && current == value)
        return D3D_OK;
    return REAL(device, SetRenderState, state, value);
}

static void filter_while_recording(Device *device) { device->methods.SetRenderState = record_unless_current; }

static HRESULT WINAPI record_only_enables(IDirect3DDevice9Ex *object, DWORD index, BOOL enable) {
    const Device *device = device_of(object);
    if (device->recording && !enable) return D3D_OK;
    return device->sound.LightEnable(object, index, enable);
}

static void drop_recorded_disables(Device *device) { device->methods.LightEnable = record_only_enables; }

typedef struct {
    Block block; /* first, so that the block's own Release frees the whole */
    D3DMATERIAL9 material;
} MaterialBlock;

static HRESULT WINAPI capture_with_material(IDirect3DStateBlock9 *object) {
    MaterialBlock *wide = (MaterialBlock *)object->lpVtbl;
    HRESULT result = wide->block.real->Capture(object);
    if (SUCCEEDED(result)) REAL(wide->block.device, GetMaterial, &wide->material);
    return result;
}

static HRESULT WINAPI apply_with_material(IDirect3DStateBlock9 *object) {
    const MaterialBlock *wide = (const MaterialBlock *)object->lpVtbl;
    HRESULT result = wide->block.real->Apply(object);
    if (SUCCEEDED(result)) REAL(wide->block.device, SetMaterial, &wide->material);
    return result;
}

static HRESULT WINAPI create_with_material(IDirect3DDevice9Ex *object, D3DSTATEBLOCKTYPE type,
                                           IDirect3DStateBlock9 **block) {
    const Device *device = device_of(object);
    HRESULT result = device->sound.CreateStateBlock(object, type, block);
    if (FAILED(result) || type != D3DSBT_PIXELSTATE) return result;
    MaterialBlock *wide = realloc((void *)(*block)->lpVtbl, sizeof *wide);
    if (!wide) abort(); /* carrying on without the fault would pass for a sound driver */
    REAL(device, GetMaterial, &wide->material);
    wide->block.methods.Capture = capture_with_material;
    wide->block.methods.Apply = apply_with_material;
    (*block)->lpVtbl = &wide->block.methods;
    return result;
}

static void widen_pixel_blocks(Device *device) { device->methods.CreateStateBlock = create_with_material; }

/* The device's life, and reading state back */

static HRESULT WINAPI reset_keeping_lights(IDirect3DDevice9Ex *object, D3DPRESENT_PARAMETERS *parameters) {
    const Device *device = device_of(object);
    State before, after;
    read_state(device, &before);
    HRESULT result = device->sound.Reset(object, parameters);
    if (FAILED(result)) return result;
    read_state(device, &after);
    State wrong = after;
    wrong.enabled = before.enabled;
    change_state(device, &after, &wrong);
    return result;
}

static void lights_outlive_reset(Device *device) { device->methods.Reset = reset_keeping_lights; }

/* Unlike Reset on a plain device, ResetEx must keep all state. */
static HRESULT WINAPI reset_ex_losing_fog(IDirect3DDevice9Ex *object, D3DPRESENT_PARAMETERS *parameters,
                                          D3DDISPLAYMODEEX *mode) {
    const Device *device = device_of(object);
    HRESULT result = device->sound.ResetEx(object, parameters, mode);
    if (FAILED(result)) return result;
    REAL(device, SetRenderState, D3DRS_FOGSTART, as_bits(0));
    REAL(device, SetRenderState, D3DRS_FOGEND, as_bits(1));
    REAL(device, SetRenderState, D3DRS_FOGDENSITY, as_bits(1));
    return result;
}

static void reset_ex_like_reset(Device *device) { device->methods.ResetEx = reset_ex_losing_fog; }

static HRESULT WINAPI reset_to_wrong_source(IDirect3DDevice9Ex *object, D3DPRESENT_PARAMETERS *parameters) {
    const Device *device = device_of(object);
    HRESULT result = device->sound.Reset(object, parameters);
    if (SUCCEEDED(result) && !device->ex) REAL(device, SetRenderState, D3DRS_SPECULARMATERIALSOURCE, D3DMCS_MATERIAL);
    return result;
}

static void wrong_default_source(Device *device) {
    REAL(device, SetRenderState, D3DRS_SPECULARMATERIALSOURCE, D3DMCS_MATERIAL);
    device->methods.Reset = reset_to_wrong_source;
}

/* This reaches the pixels when a program reads a light, edits it and sets it again. */
static HRESULT WINAPI get_light_in_eye_space(IDirect3DDevice9Ex *object, DWORD index, D3DLIGHT9 *light) {
    const Device *device = device_of(object);
    D3DMATRIX view;
    float eye[4];
    HRESULT result = REAL(device, GetLight, index, light);
    if (FAILED(result) || FAILED(REAL(device, GetTransform, D3DTS_VIEW, &view))) return result;
    transform((float[]){light->Position.x, light->Position.y, light->Position.z, 1}, &view, eye);
    light->Position = (D3DVECTOR){eye[0], eye[1], eye[2]};
    return result;
}

static void expose_eye_space(Device *device) { device->methods.GetLight = get_light_in_eye_space; }

/* Targets and bystanders */

static bool no_depth_surface(const Draw *draw) {
    IDirect3DSurface9 *surface = NULL;
    if (FAILED(REAL(draw->device, GetDepthStencilSurface, &surface)) || !surface) return true;
    IDirect3DSurface9_Release(surface);
    return false;
}

static bool depth_biased(const Draw *draw) {
    return as_float(render_state(draw, D3DRS_DEPTHBIAS)) != 0 ||
           as_float(render_state(draw, D3DRS_SLOPESCALEDEPTHBIAS)) != 0;
}

static bool samples_cube(const Draw *draw) {
    for (DWORD stage = 0; stage < 8 && stage_state(draw, stage, D3DTSS_COLOROP) != D3DTOP_DISABLE; stage++) {
        IDirect3DBaseTexture9 *texture = NULL;
        if (FAILED(REAL(draw->device, GetTexture, stage, &texture)) || !texture) continue;
        D3DRESOURCETYPE type = IDirect3DBaseTexture9_GetType(texture);
        IDirect3DBaseTexture9_Release(texture);
        if (type == D3DRTYPE_CUBETEXTURE) return true;
    }
    return false;
}

/* What came before */

static HRESULT WINAPI update_texture(IDirect3DDevice9Ex *object, IDirect3DBaseTexture9 *source,
                                     IDirect3DBaseTexture9 *destination) {
    *flag_of(device_of(object)) = true;
    return REAL(device_of(object), UpdateTexture, source, destination);
}

static HRESULT WINAPI update_surface(IDirect3DDevice9Ex *object, IDirect3DSurface9 *source, const RECT *from,
                                     IDirect3DSurface9 *destination, const POINT *to) {
    *flag_of(device_of(object)) = true;
    return REAL(device_of(object), UpdateSurface, source, from, destination, to);
}

static void watch_uploads(Device *device) {
    device->methods.UpdateTexture = update_texture;
    device->methods.UpdateSurface = update_surface;
}

static void unlit_after_upload(Draw *draw) {
    bool *uploaded = flag_of(draw->device);
    if (*uploaded) no_lighting(draw);
    *uploaded = false;
}

/* A 3.0 pixel shader does its own fog, so the driver turns the blend off for it, and is late to turn it on again. */
static void no_fog_after_ps_3_0(Draw *draw) {
    const DWORD *code = pixel_shader_code(draw);
    bool *before = flag_of(draw->device), now = code && code[0] == D3DPS_VERSION(3, 0);
    if (*before && !now) no_fog(draw);
    *before = now;
}

/* Matrices */

static bool orthographic_vertex_fog(const Draw *draw) {
    const DWORD *render = draw->state.render;
    const D3DMATRIX *m = &draw->state.projection;
    return fixed_function(draw) && !render[D3DRS_FOGTABLEMODE] && !render[D3DRS_RANGEFOGENABLE] &&
           !render[D3DRS_VERTEXBLEND] && m->_14 == 0 && m->_24 == 0 && m->_34 == 0 && m->_44 == 1;
}

/* A proxy cannot choose the distance, so the fog is scaled to give the wrong value at the first vertex. */
static void fog_at_distance_one(Draw *draw) {
    float position[4] = {0, 0, 0, 1}, eye[4];
    D3DMATRIX to_eye = multiply(&draw->state.world[0], &draw->state.view);
    if (!read_attribute(draw, D3DDECLUSAGE_POSITION, position)) return;
    transform(position, &to_eye, eye);
    if (eye[2] != 0) scale_fog_distance(draw, 1 / fabsf(eye[2]));
}

static bool uniformly_scaled(const Draw *draw) {
    const D3DMATRIX *world = &draw->state.world[0];
    float square = dot(world->m[0], world->m[0]), slack = square / 1000;
    for (int row = 0; row < 3; row++) {
        if (fabsf(dot(world->m[row], world->m[row]) - square) > slack) return false;
        if (fabsf(dot(world->m[row], world->m[(row + 1) % 3])) > slack) return false;
    }
    return square > 0 && fabsf(square - 1) > slack;
}

static void always_normalise(Draw *draw) { draw->state.render[D3DRS_NORMALIZENORMALS] = TRUE; }

/* Lights */

static void drop_negative(D3DCOLORVALUE *colour) {
    *colour = (D3DCOLORVALUE){fmaxf(colour->r, 0), fmaxf(colour->g, 0), fmaxf(colour->b, 0), colour->a};
}

static void unsigned_light_colours(Draw *draw) {
    for (unsigned i = 0; i < draw->state.enabled.count; i++) {
        D3DLIGHT9 *light = &draw->state.enabled.at[i].light;
        drop_negative(&light->Diffuse);
        drop_negative(&light->Specular);
        drop_negative(&light->Ambient);
    }
}

/* The generated shader has one loop a type, but the colours are uploaded by rising index. */
static void colours_in_unsorted_order(Draw *draw) {
    const State right = draw->state;
    unsigned slot = 0;
    for (D3DLIGHTTYPE type = D3DLIGHT_POINT; type <= D3DLIGHT_DIRECTIONAL; type++) {
        for (unsigned i = 0; i < right.enabled.count; i++) {
            D3DLIGHT9 *light = &draw->state.enabled.at[i].light;
            if (light->Type == type) light->Diffuse = right.enabled.at[slot++].light.Diffuse;
        }
    }
}

static void cull_lights_by_origin(Draw *draw) {
    const float *origin = draw->state.world[0].m[3];
    for (unsigned i = 0; i < draw->state.enabled.count; i++) {
        D3DLIGHT9 *light = &draw->state.enabled.at[i].light;
        if (light->Type == D3DLIGHT_DIRECTIONAL) continue;
        const float gap[] = {light->Position.x - origin[0], light->Position.y - origin[1],
                             light->Position.z - origin[2]};
        if (sqrtf(dot(gap, gap)) > light->Range) darken(light);
    }
}

/* Shaders */

/* A compiler puts its table of constants in a comment, and the search for a write to oFog stops there. */
static bool commented_shader(const Draw *draw) {
    const DWORD *code = draw->shaded ? vertex_shader_code(draw) : NULL;
    return code && has_opcode(code, D3DSIO_COMMENT);
}

static bool bypassed_shader(const Draw *draw) { return draw->pretransformed && vertex_shader_code(draw); }

const Fault unseen_faults[] = {
    {"no-normal-unlit", "Vertices without a normal are not lit, so they lose the ambient and emissive terms.",
     .when = no_normal, .effect = no_lighting},
    {"lone-second-colour-not-a-source", "Lighting ignores the specular colour of a vertex that has no diffuse colour.",
     .when = second_colour_alone, .effect = no_vertex_colours},
    {"point-size-hides-fog-alpha", "The specular alpha gives no fog in a vertex that also has a point size.",
     .when = fog_alpha_with_point_size, .effect = no_vertex_fog},
    {"line-list-no-specular", "Line lists lose the specular term.", .when = line_list, .effect = no_specular},
    {"process-vertices-no-fog-factor", "ProcessVertices does not write the fog factor to the specular alpha.",
     .install = skip_processed_fog},
    {"recording-filters-fog-switches", "A block does not record a FOGENABLE or fog mode that the device already has.",
     .install = filter_while_recording},
    {"recording-drops-light-disable", "A block does not record that a light is disabled.",
     .install = drop_recorded_disables},
    {"pixel-block-holds-material", "A block of pixel state also saves and restores the material.",
     .install = widen_pixel_blocks},
    {"lights-survive-reset", "Enabled lights survive Reset.", .install = lights_outlive_reset},
    {"reset-ex-loses-fog-values", "ResetEx puts start, end and density back to their defaults.",
     .install = reset_ex_like_reset},
    {"default-specular-source-material", "SPECULARMATERIALSOURCE starts as MATERIAL in place of COLOR2.",
     .install = wrong_default_source},
    {"get-light-in-eye-space", "GetLight gives the light's position in eye space.", .install = expose_eye_space},
    {"no-depth-surface-no-table-fog", "Without a depth buffer, table fog is lost.",
     .when = no_depth_surface, .effect = no_table_fog},
    {"depth-bias-no-fog", "A depth bias turns fog off.", .when = depth_biased, .effect = no_fog},
    {"cube-texture-no-local-viewer", "A cube texture on an active stage loses the local viewer.",
     .when = samples_cube, .effect = no_local_viewer},
    {"upload-loses-lighting", "The first draw after UpdateTexture or UpdateSurface is not lit.",
     .install = watch_uploads, .effect = unlit_after_upload},
    {"after-ps30-no-fog", "The first draw after leaving a 3.0 pixel shader has no fog.", .effect = no_fog_after_ps_3_0},
    {"orthographic-vertex-fog-from-w", "Under an orthographic projection, vertex fog takes W, which is 1, as distance.",
     .when = orthographic_vertex_fog, .effect = fog_at_distance_one},
    {"uniform-scale-normalises", "A world matrix that scales uniformly normalises normals without being asked.",
     .when = uniformly_scaled, .effect = always_normalise},
    {"negative-light-clamped", "A light's negative colour components count as 0.", .effect = unsigned_light_colours},
    {"sorted-lights-swap-colours", "Lights are sorted by type, but their diffuse colours stay in order of index.",
     .effect = colours_in_unsorted_order},
    {"light-culled-by-origin", "A light is left out if the object's origin is beyond its range.",
     .effect = cull_lights_by_origin},
    {"shader-comment-hides-ofog", "A vertex shader that holds a comment loses its fog.",
     .when = commented_shader, .effect = no_vertex_fog},
    {"bypassed-shader-hides-fog-alpha", "Pre-transformed vertices lose vertex fog while a vertex shader stays bound.",
     .when = bypassed_shader, .effect = no_vertex_fog},
    {0},
};
