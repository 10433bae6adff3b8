/* Faults that implementations have shipped. A proxy cannot give normals their own matrix or choose between Z and W, so
   those faults are imitated by scaling a light or the fog to give the wrong value at the draw's first vertex. */
#include "fault.h"
#include <math.h>
#include <string.h>

static HRESULT WINAPI enable_dark_light(IDirect3DDevice9Ex *object, DWORD index, BOOL enable) {
    const Device *device = device_of(object);
    D3DLIGHT9 light;
    bool unset = !device->recording && FAILED(REAL(device, GetLight, index, &light));
    HRESULT result = device->sound.LightEnable(object, index, enable);
    if (unset && SUCCEEDED(REAL(device, GetLight, index, &light))) {
        darken(&light);
        REAL(device, SetLight, index, &light);
    }
    return result;
}

static void dark_default_light(Device *device) { device->methods.LightEnable = enable_dark_light; }

/* Normals */

static D3DMATRIX world_view(const Draw *draw, int world) {
    return multiply(&draw->state.world[world], &draw->state.view);
}

static bool lit(const Draw *draw) {
    return draw->state.render[D3DRS_LIGHTING] && !draw->shaded && !draw->pretransformed;
}

/* N.L for a position and a normal in eye space. */
static float incidence(const State *state, const D3DLIGHT9 *light, const float position[3], const float normal[3]) {
    float towards[4];
    if (light->Type == D3DLIGHT_DIRECTIONAL) {
        transform((float[]){-light->Direction.x, -light->Direction.y, -light->Direction.z, 0}, &state->view, towards);
    } else {
        transform((float[]){light->Position.x, light->Position.y, light->Position.z, 1}, &state->view, towards);
        for (int i = 0; i < 3; i++) towards[i] -= position[i];
    }
    float cosine = dot(normal, towards) / sqrtf(dot(towards, towards));
    if (state->render[D3DRS_NORMALIZENORMALS]) cosine /= sqrtf(dot(normal, normal));
    return fminf(fmaxf(cosine, 0), 1);
}

static void relight(Draw *draw, const float right_normal[3], const float wrong_normal[3]) {
    float position[4] = {0, 0, 0, 1}, eye[4];
    D3DMATRIX matrix = world_view(draw, 0);
    if (!read_attribute(draw, D3DDECLUSAGE_POSITION, position)) return;
    transform(position, &matrix, eye);
    for (unsigned i = 0; i < draw->state.enabled.count; i++) {
        D3DLIGHT9 *light = &draw->state.enabled.at[i].light;
        float right = incidence(&draw->state, light, eye, right_normal);
        if (right > 0) scale_colour(&light->Diffuse, incidence(&draw->state, light, eye, wrong_normal) / right);
    }
}

static bool mirrored(const Draw *draw) {
    D3DMATRIX matrix = world_view(draw, 0);
    return lit(draw) && determinant(&matrix) < 0;
}

static void untransformed_normals(Draw *draw) {
    float normal[4] = {0}, right[3];
    D3DMATRIX matrix = world_view(draw, 0);
    if (!read_attribute(draw, D3DDECLUSAGE_NORMAL, normal)) return;
    transform_normal(normal, &matrix, right);
    relight(draw, right, normal);
}

static void unblended_normals(Draw *draw) {
    DWORD last = draw->state.render[D3DRS_VERTEXBLEND];
    float normal[4] = {0}, weights[4] = {0}, turned[WORLDS][3], right[3] = {0}, rest = 1;
    if (last >= WORLDS || !read_attribute(draw, D3DDECLUSAGE_NORMAL, normal)) return;
    if (!read_attribute(draw, D3DDECLUSAGE_BLENDWEIGHT, weights)) return;
    for (DWORD world = 0; world <= last; world++) {
        D3DMATRIX matrix = world_view(draw, world);
        float weight = world < last ? weights[world] : rest;
        transform_normal(normal, &matrix, turned[world]);
        for (int i = 0; i < 3; i++) right[i] += weight * turned[world][i];
        rest -= weight;
    }
    relight(draw, right, turned[0]);
}

static bool singular(const Draw *draw) {
    D3DMATRIX matrix = world_view(draw, 0);
    return lit(draw) && determinant(&matrix) == 0;
}

/* A NaN spoils the whole sum, not only the terms that use the normal. */
static void black_surface(Draw *draw) {
    for (unsigned i = 0; i < draw->state.enabled.count; i++) darken(&draw->state.enabled.at[i].light);
    no_global_ambient(draw);
    no_emissive(draw);
}

/* Reset */

static HRESULT WINAPI reset_keeping_fog(IDirect3DDevice9Ex *object, D3DPRESENT_PARAMETERS *parameters) {
    const Device *device = device_of(object);
    State before;
    read_state(device, &before);
    HRESULT result = device->sound.Reset(object, parameters);
    if (FAILED(result)) return result;
    REAL(device, SetRenderState, D3DRS_FOGCOLOR, before.render[D3DRS_FOGCOLOR]);
    for (int state = D3DRS_FOGSTART; state <= D3DRS_FOGDENSITY; state++)
        REAL(device, SetRenderState, state, before.render[state]);
    return result;
}

static void fog_outlives_reset(Device *device) { device->methods.Reset = reset_keeping_fog; }

/* MultiplyTransform */

static HRESULT WINAPI multiply_reversed(IDirect3DDevice9Ex *object, D3DTRANSFORMSTATETYPE type, const D3DMATRIX *by) {
    const Device *device = device_of(object);
    D3DMATRIX current;
    if (device->recording || FAILED(REAL(device, GetTransform, type, &current)))
        return REAL(device, MultiplyTransform, type, by);
    D3DMATRIX product = multiply(&current, by);
    return REAL(device, SetTransform, type, &product);
}

static void reverse_multiply(Device *device) { device->methods.MultiplyTransform = multiply_reversed; }

typedef struct {
    bool multiplied, was_affine;
    D3DMATRIX product; /* a block or Reset that replaces it ends the fault */
} Projection;

static bool affine(const D3DMATRIX *m) { return m->_14 == 0 && m->_24 == 0 && m->_34 == 0 && m->_44 == 1; }

static HRESULT WINAPI multiply_unnoticed(IDirect3DDevice9Ex *object, D3DTRANSFORMSTATETYPE type, const D3DMATRIX *by) {
    Device *device = device_of(object);
    if (type != D3DTS_PROJECTION) return REAL(device, MultiplyTransform, type, by);
    Projection *projection = notes(device, sizeof *projection);
    D3DMATRIX before;
    REAL(device, GetTransform, type, &before);
    if (!projection->multiplied || memcmp(&before, &projection->product, sizeof before))
        projection->was_affine = affine(&before);
    projection->multiplied = true;
    HRESULT result = REAL(device, MultiplyTransform, type, by);
    REAL(device, GetTransform, type, &projection->product);
    return result;
}

static HRESULT WINAPI set_noticed(IDirect3DDevice9Ex *object, D3DTRANSFORMSTATETYPE type, const D3DMATRIX *matrix) {
    Device *device = device_of(object);
    Projection *projection = notes(device, sizeof *projection);
    if (type == D3DTS_PROJECTION && !device->recording) projection->multiplied = false;
    return REAL(device, SetTransform, type, matrix);
}

static void watch_projection(Device *device) {
    device->methods.MultiplyTransform = multiply_unnoticed;
    device->methods.SetTransform = set_noticed;
}

static bool depth_choice_stale(const Draw *draw) {
    const Projection *projection = notes(draw->device, sizeof *projection);
    return projection->multiplied && projection->was_affine != affine(&draw->state.projection) &&
           !memcmp(&projection->product, &draw->state.projection, sizeof(D3DMATRIX));
}

static void other_depth(Draw *draw) {
    float position[4] = {0, 0, 0, 1}, z, w;
    if (!read_attribute(draw, draw->pretransformed ? D3DDECLUSAGE_POSITIONT : D3DDECLUSAGE_POSITION, position)) return;
    if (draw->pretransformed) {
        z = position[2];
        w = 1 / position[3];
    } else {
        float clip[4];
        D3DMATRIX to_eye = world_view(draw, 0), to_clip = multiply(&to_eye, &draw->state.projection);
        transform(position, &to_clip, clip);
        z = clip[2] / clip[3];
        w = clip[3];
    }
    if (z > 0 && w > 0) scale_fog_distance(draw, affine(&draw->state.projection) ? w / z : z / w);
}

/* Shaders and booleans */

static bool fog_written_only_by_mov(DWORD *code) {
    for (size_t at = next_fog_write(code, 0); at; at = next_fog_write(code, at))
        if (opcode(code[at]) != D3DSIO_MOV) return false;
    return true;
}

static void only_one_is_true(Draw *draw) {
    static const D3DRENDERSTATETYPE booleans[] = {D3DRS_FOGENABLE,      D3DRS_RANGEFOGENABLE, D3DRS_LIGHTING,
                                                  D3DRS_SPECULARENABLE, D3DRS_LOCALVIEWER,    D3DRS_NORMALIZENORMALS,
                                                  D3DRS_COLORVERTEX};
    for (size_t i = 0; i < ARRAYSIZE(booleans); i++)
        draw->state.render[booleans[i]] = draw->state.render[booleans[i]] == 1;
}

const Fault known_faults[] = {
    {"default-light-dark", "A light that is enabled without being set gives no light.", .install = dark_default_light},
    {"mirror-taken-for-singular", "Normals are left untransformed when world times view mirrors.",
     .when = mirrored, .effect = untransformed_normals},
    {"blending-skips-normals", "Under vertex blending, normals take the first world matrix alone.",
     .while_on = D3DRS_VERTEXBLEND, .when = lit, .effect = unblended_normals},
    {"singular-matrix-black", "A lit surface is black when world times view has no inverse.",
     .when = singular, .effect = black_surface},
    {"fog-survives-reset", "The fog's colour, start, end and density survive Reset.", .install = fog_outlives_reset},
    {"multiply-reversed", "MultiplyTransform has its operands the wrong way round.", .install = reverse_multiply},
    {"multiply-leaves-depth-stale", "MultiplyTransform on the projection leaves table fog's choice of Z or W stale.",
     .install = watch_projection, .while_on = D3DRS_FOGTABLEMODE, .when = depth_choice_stale, .effect = other_depth},
    {"ofog-needs-mov", "A vertex shader that writes oFog with anything but mov is refused.",
     .edit_shader = fog_written_only_by_mov},
    {"only-one-is-true", "A boolean fog or lighting state is off unless it is exactly 1.", .effect = only_one_is_true},
    {0},
};
