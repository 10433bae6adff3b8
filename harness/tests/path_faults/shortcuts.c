/* Faults in a driver's shortcuts: filters of repeated calls, caches, shared storage, and pairs of features. */
#include "fault.h"
#include <math.h>
#include <string.h>

enum { SLOTS = 16 }; /* the light indices that the faults below keep notes on */

/* Only one fault is planted at a time, so they share one set of notes. */
typedef struct {
    bool seen, active;
    DWORD value;
    D3DCOLORVALUE colour;
    struct {
        unsigned enables;
        D3DLIGHT9 light;
        D3DMATRIX view;
    } slots[SLOTS];
    State older;
} Notes;

static Notes *notes_of(Device *device) { return notes(device, sizeof(Notes)); }

static HRESULT WINAPI reset_and_forget(IDirect3DDevice9Ex *object, D3DPRESENT_PARAMETERS *parameters) {
    memset(notes_of(device_of(object)), 0, sizeof(Notes));
    return device_of(object)->sound.Reset(object, parameters);
}

/* Render states */

static HRESULT WINAPI set_unless_repeated(IDirect3DDevice9Ex *object, D3DRENDERSTATETYPE state, DWORD value) {
    Device *device = device_of(object);
    Notes *last = notes_of(device);
    if (state == D3DRS_FOGEND && !device->recording) {
        if (last->seen && last->value == value) return D3D_OK;
        last->seen = true;
        last->value = value;
    }
    return REAL(device, SetRenderState, state, value);
}

static void filter_repeats(Device *device) {
    device->methods.SetRenderState = set_unless_repeated;
    device->methods.Reset = reset_and_forget;
}

static HRESULT WINAPI set_and_note_recorded(IDirect3DDevice9Ex *object, D3DRENDERSTATETYPE state, DWORD value) {
    Device *device = device_of(object);
    if (state == D3DRS_FOGCOLOR && device->recording) {
        notes_of(device)->seen = true;
        notes_of(device)->value = value;
    }
    return REAL(device, SetRenderState, state, value);
}

static HRESULT WINAPI end_block_and_leak(IDirect3DDevice9Ex *object, IDirect3DStateBlock9 **block) {
    Device *device = device_of(object);
    Notes *recorded = notes_of(device);
    HRESULT result = device->sound.EndStateBlock(object, block);
    if (recorded->seen) REAL(device, SetRenderState, D3DRS_FOGCOLOR, recorded->value);
    recorded->seen = false;
    return result;
}

static void leak_recording(Device *device) {
    device->methods.SetRenderState = set_and_note_recorded;
    device->methods.EndStateBlock = end_block_and_leak;
}

static HRESULT WINAPI set_and_note_mode(IDirect3DDevice9Ex *object, D3DRENDERSTATETYPE state, DWORD value) {
    Device *device = device_of(object);
    if ((state == D3DRS_FOGTABLEMODE || state == D3DRS_FOGVERTEXMODE) && !device->recording)
        notes_of(device)->active = state == D3DRS_FOGTABLEMODE && value == D3DFOG_NONE;
    return REAL(device, SetRenderState, state, value);
}

static void watch_modes(Device *device) { device->methods.SetRenderState = set_and_note_mode; }

static bool table_mode_just_cleared(const Draw *draw) {
    const DWORD *before = draw->device->previous.state.render, *now = draw->state.render;
    return notes_of(draw->device)->active && before[D3DRS_FOGTABLEMODE] && !now[D3DRS_FOGTABLEMODE] &&
           now[D3DRS_FOGVERTEXMODE];
}

static void table_formula_per_vertex(Draw *draw) {
    draw->state.render[D3DRS_FOGVERTEXMODE] = draw->device->previous.state.render[D3DRS_FOGTABLEMODE];
}

static HRESULT WINAPI set_unless_close(IDirect3DDevice9Ex *object, D3DRENDERSTATETYPE state, DWORD value) {
    const Device *device = device_of(object);
    DWORD old;
    if (state == D3DRS_FOGDENSITY && !device->recording && SUCCEEDED(REAL(device, GetRenderState, state, &old)) &&
        fabsf(as_float(old) - as_float(value)) < 0.001f)
        return D3D_OK;
    return REAL(device, SetRenderState, state, value);
}

static void filter_small_steps(Device *device) { device->methods.SetRenderState = set_unless_close; }

static void density_of_other_device(Draw *draw) {
    static const Device *last;
    static DWORD density;
    DWORD own = draw->state.render[D3DRS_FOGDENSITY];
    const Draw *previous = &draw->device->previous;
    if (last != draw->device && previous->device && previous->state.render[D3DRS_FOGDENSITY] == own)
        draw->state.render[D3DRS_FOGDENSITY] = density;
    last = draw->device;
    density = own;
}

/* A cache of two shaders, keyed on the modes, with the colour compiled in. */
static void colour_of_cached_shader(Draw *draw) {
    State *older = &notes_of(draw->device)->older;
    const State *previous = &draw->device->previous.state;
    DWORD *now = draw->state.render, mode = now[D3DRS_FOGTABLEMODE];
    if (mode && older->render[D3DRS_FOGENABLE] && previous->render[D3DRS_FOGENABLE] &&
        older->render[D3DRS_FOGTABLEMODE] == mode && previous->render[D3DRS_FOGTABLEMODE] != mode)
        now[D3DRS_FOGCOLOR] = older->render[D3DRS_FOGCOLOR];
    *older = *previous;
}

static HRESULT WINAPI begin_scene(IDirect3DDevice9Ex *object) {
    notes_of(device_of(object))->active = true;
    return REAL(device_of(object), BeginScene);
}

static HRESULT WINAPI end_scene(IDirect3DDevice9Ex *object) {
    notes_of(device_of(object))->active = false;
    return REAL(device_of(object), EndScene);
}

static HRESULT WINAPI set_material_in_scene(IDirect3DDevice9Ex *object, const D3DMATERIAL9 *material) {
    Device *device = device_of(object);
    if (notes_of(device)->active || device->recording) return REAL(device, SetMaterial, material);
    D3DMATERIAL9 old, wrong = *material;
    REAL(device, GetMaterial, &old);
    wrong.Emissive = old.Emissive;
    return REAL(device, SetMaterial, &wrong);
}

static void watch_scenes(Device *device) {
    device->methods.BeginScene = begin_scene;
    device->methods.EndScene = end_scene;
    device->methods.SetMaterial = set_material_in_scene;
}

/* Shader constants that share storage with fixed function */

static HRESULT WINAPI set_pixel_constants(IDirect3DDevice9Ex *object, UINT first, const float *values, UINT count) {
    Device *device = device_of(object);
    if (first <= 7 && first + count > 7 && !device->recording) {
        const float *c7 = &values[(7 - first) * 4];
        notes_of(device)->active = true;
        notes_of(device)->colour = (D3DCOLORVALUE){c7[0], c7[1], c7[2], c7[3]};
    }
    return REAL(device, SetPixelShaderConstantF, first, values, count);
}

static HRESULT WINAPI set_and_restore_colour(IDirect3DDevice9Ex *object, D3DRENDERSTATETYPE state, DWORD value) {
    if (state == D3DRS_FOGCOLOR) notes_of(device_of(object))->active = false;
    return REAL(device_of(object), SetRenderState, state, value);
}

static void alias_pixel_constant(Device *device) {
    device->methods.SetPixelShaderConstantF = set_pixel_constants;
    device->methods.SetRenderState = set_and_restore_colour;
    device->methods.Reset = reset_and_forget;
}

static bool overwritten(const Draw *draw) { return notes_of(draw->device)->active; }

static void constant_as_fog_colour(Draw *draw) {
    D3DCOLORVALUE c = notes_of(draw->device)->colour;
    draw->state.render[D3DRS_FOGCOLOR] = D3DCOLOR_XRGB((int)(c.r * 255), (int)(c.g * 255), (int)(c.b * 255));
}

static HRESULT WINAPI set_vertex_constants(IDirect3DDevice9Ex *object, UINT first, const float *values, UINT count) {
    Device *device = device_of(object);
    if (!first && count && !device->recording) notes_of(device)->active = true;
    return REAL(device, SetVertexShaderConstantF, first, values, count);
}

static HRESULT WINAPI set_and_restore_material(IDirect3DDevice9Ex *object, const D3DMATERIAL9 *material) {
    notes_of(device_of(object))->active = false;
    return REAL(device_of(object), SetMaterial, material);
}

static void alias_vertex_constant(Device *device) {
    device->methods.SetVertexShaderConstantF = set_vertex_constants;
    device->methods.SetMaterial = set_and_restore_material;
    device->methods.Reset = reset_and_forget;
}

static void no_material_ambient(Draw *draw) { scale_colour(&draw->state.material.Ambient, 0); }

/* A light's life */

static bool is_on(const Device *device, DWORD index) {
    BOOL on = FALSE;
    return SUCCEEDED(REAL(device, GetLightEnable, index, &on)) && on;
}

static HRESULT WINAPI enable_counted(IDirect3DDevice9Ex *object, DWORD index, BOOL enable) {
    Device *device = device_of(object);
    if (index < SLOTS && !device->recording) {
        unsigned *enables = &notes_of(device)->slots[index].enables;
        if (!is_on(device, index)) *enables = 0;
        if (enable && *enables < 2) ++*enables;
        if (!enable && *enables && --*enables) return D3D_OK;
    }
    return device->sound.LightEnable(object, index, enable);
}

static void count_enables(Device *device) { device->methods.LightEnable = enable_counted; }

static HRESULT WINAPI enable_by_low_bit(IDirect3DDevice9Ex *object, DWORD index, BOOL enable) {
    return device_of(object)->sound.LightEnable(object, index, enable & 1);
}

static void test_low_bit(Device *device) { device->methods.LightEnable = enable_by_low_bit; }

static HRESULT WINAPI set_light_unless_off(IDirect3DDevice9Ex *object, DWORD index, const D3DLIGHT9 *light) {
    const Device *device = device_of(object);
    D3DLIGHT9 old, wrong = *light;
    if (!device->recording && SUCCEEDED(REAL(device, GetLight, index, &old)) && !is_on(device, index))
        wrong.Ambient = old.Ambient;
    return REAL(device, SetLight, index, &wrong);
}

static void skip_disabled_lights(Device *device) { device->methods.SetLight = set_light_unless_off; }

static HRESULT WINAPI set_light_and_note_view(IDirect3DDevice9Ex *object, DWORD index, const D3DLIGHT9 *light) {
    Device *device = device_of(object);
    Notes *lights = notes_of(device);
    if (index < SLOTS && !device->recording) {
        lights->slots[index].light = *light;
        REAL(device, GetTransform, D3DTS_VIEW, &lights->slots[index].view);
    }
    return REAL(device, SetLight, index, light);
}

static void watch_light_views(Device *device) { device->methods.SetLight = set_light_and_note_view; }

static void aim_spots_by_old_view(Draw *draw) {
    const Notes *lights = notes_of(draw->device);
    const D3DMATRIX *view = &draw->state.view;
    for (unsigned i = 0; i < draw->state.enabled.count; i++) {
        DWORD index = draw->state.enabled.at[i].index;
        D3DLIGHT9 *light = &draw->state.enabled.at[i].light;
        if (index >= SLOTS || light->Type != D3DLIGHT_SPOT) continue;
        const D3DMATRIX *old = &lights->slots[index].view;
        if (memcmp(light, &lights->slots[index].light, sizeof *light) || !memcmp(old, view, sizeof *old)) continue;
        float eye[4];
        transform((float[]){light->Direction.x, light->Direction.y, light->Direction.z, 0}, old, eye);
        /* The transpose undoes the present view's rotation. */
        light->Direction = (D3DVECTOR){dot(eye, view->m[0]), dot(eye, view->m[1]), dot(eye, view->m[2])};
    }
}

static void share_first_cone(Draw *draw) {
    const D3DLIGHT9 *first = NULL;
    for (unsigned i = 0; i < draw->state.enabled.count; i++) {
        D3DLIGHT9 *light = &draw->state.enabled.at[i].light;
        if (light->Type != D3DLIGHT_SPOT) continue;
        if (!first) first = light;
        light->Theta = first->Theta;
        light->Phi = first->Phi;
    }
}

static void merge_equal_lights(Draw *draw) {
    Light *lights = draw->state.enabled.at;
    for (unsigned i = 1; i < draw->state.enabled.count; i++)
        for (unsigned j = 0; j < i; j++)
            if (!memcmp(&lights[i].light, &lights[j].light, sizeof(D3DLIGHT9))) darken(&lights[i].light);
}

static void cull_lights_without_diffuse(Draw *draw) {
    if (draw->state.enabled.count < 2) return;
    for (unsigned i = 0; i < draw->state.enabled.count; i++) {
        D3DLIGHT9 *light = &draw->state.enabled.at[i].light;
        if (light->Diffuse.r == 0 && light->Diffuse.g == 0 && light->Diffuse.b == 0) darken(light);
    }
}

static void attenuate_directional_lights(Draw *draw) {
    for (unsigned i = 0; i < draw->state.enabled.count; i++) {
        D3DLIGHT9 *light = &draw->state.enabled.at[i].light;
        if (light->Type == D3DLIGHT_DIRECTIONAL && light->Attenuation0 > 0)
            scale_colour(&light->Diffuse, 1 / light->Attenuation0);
    }
}

/* Pairs of features */

static bool additive(const Draw *draw) {
    return render_state(draw, D3DRS_ALPHABLENDENABLE) && render_state(draw, D3DRS_DESTBLEND) == D3DBLEND_ONE;
}

static bool second_pass(const Draw *draw) {
    return render_state(draw, D3DRS_ZENABLE) && render_state(draw, D3DRS_ZFUNC) == D3DCMP_EQUAL;
}

static bool alpha_masked(const Draw *draw) { return (render_state(draw, D3DRS_COLORWRITEENABLE) & 15) == 7; }
static bool generated_coordinates(const Draw *draw) { return stage_state(draw, 0, D3DTSS_TEXCOORDINDEX) >> 16; }

static bool position_not_first(const Draw *draw) {
    D3DVERTEXELEMENT9 position;
    return find_element(draw, D3DDECLUSAGE_POSITION, 0, &position) && position.Offset;
}

static bool float_colour(const Draw *draw) {
    D3DVERTEXELEMENT9 colour;
    return find_element(draw, D3DDECLUSAGE_COLOR, 0, &colour) && colour.Type <= D3DDECLTYPE_FLOAT4;
}

static bool weights_unused(const Draw *draw) {
    D3DVERTEXELEMENT9 weights;
    return !draw->state.render[D3DRS_VERTEXBLEND] && find_element(draw, D3DDECLUSAGE_BLENDWEIGHT, 0, &weights);
}

const Fault shortcut_faults[] = {
    {"repeat-filter-misses-blocks", "Repeating the last FOGEND is dropped, even if a block changed it since.",
     .install = filter_repeats},
    {"recording-leaks-fog-colour", "A fog colour set while recording a block also reaches the device.",
     .install = leak_recording},
    {"table-formula-lingers", "Clearing the table mode last leaves its formula in vertex fog for one draw.",
     .install = watch_modes, .when = table_mode_just_cleared, .effect = table_formula_per_vertex},
    {"small-density-step-dropped", "A change of density by less than 0.001 is dropped.", .install = filter_small_steps},
    {"density-shared-by-devices", "A device that resumes with an unchanged density takes the last drawing device's.",
     .effect = density_of_other_device},
    {"cached-shader-keeps-colour", "Going back to the table mode of two draws ago brings back that draw's fog colour.",
     .effect = colour_of_cached_shader},
    {"emissive-lost-outside-scene", "SetMaterial outside a scene leaves the emissive colour as it was.",
     .install = watch_scenes},
    {"pixel-constant-is-fog-colour", "Pixel shader constant c7 overwrites the fog colour until that is set again.",
     .install = alias_pixel_constant, .when = overwritten, .effect = constant_as_fog_colour},
    {"vertex-constant-wipes-ambient", "Vertex shader constant c0 wipes the material's ambient until that is set again.",
     .install = alias_vertex_constant, .when = overwritten, .effect = no_material_ambient},
    {"light-enables-counted", "A light that was enabled twice must be disabled twice.", .install = count_enables},
    {"light-enable-low-bit", "LightEnable takes an even value for false.", .install = test_low_bit},
    {"disabled-light-keeps-ambient", "SetLight on a disabled light leaves its ambient colour as it was.",
     .install = skip_disabled_lights},
    {"spot-aimed-by-old-view", "A spot's direction takes the view that was in force at SetLight.",
     .install = watch_light_views, .effect = aim_spots_by_old_view},
    {"spots-share-cone", "Every spot has the angles of the first.", .effect = share_first_cone},
    {"equal-lights-merged", "Identical lights count once.", .effect = merge_equal_lights},
    {"light-without-diffuse-culled", "Among several lights, one with no diffuse colour is left out.",
     .effect = cull_lights_without_diffuse},
    {"directional-light-attenuated", "A directional light's diffuse term is divided by its unused Attenuation0.",
     .effect = attenuate_directional_lights},
    {"additive-blend-black-fog", "Additive blending makes the fog black.", .when = additive, .effect = black_fog},
    {"equal-depth-pass-no-ambient", "A pass with the depth test EQUAL loses the global ambient colour.",
     .when = second_pass, .effect = no_global_ambient},
    {"alpha-masked-fog-colour-swapped", "Masking alpha writes swaps the fog's red and blue.",
     .when = alpha_masked, .effect = fog_red_and_blue_swapped},
    {"texgen-no-normalising", "Generated texture coordinates stop normals from being normalised.",
     .when = generated_coordinates, .effect = no_normalising},
    {"position-not-first-no-range-fog", "Range fog is lost unless the position opens the vertex.",
     .when = position_not_first, .effect = no_range_fog},
    {"float-colour-not-a-source", "Lighting ignores a vertex colour that is stored as floats.",
     .when = float_colour, .effect = no_vertex_colours},
    {"unused-weights-hide-normal", "Blend weights in a vertex that is not blended lose the diffuse term.",
     .when = weights_unused, .effect = no_diffuse},
    {0},
};
