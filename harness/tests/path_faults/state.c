/* Reads a State from the real device, and takes the device from one State to another. */
#include "fault.h"
#include <string.h>

static const D3DRENDERSTATETYPE render_states[] = {
    D3DRS_FOGENABLE, D3DRS_FOGCOLOR, D3DRS_FOGTABLEMODE, D3DRS_FOGVERTEXMODE, D3DRS_FOGSTART, D3DRS_FOGEND,
    D3DRS_FOGDENSITY, D3DRS_RANGEFOGENABLE, D3DRS_LIGHTING, D3DRS_AMBIENT, D3DRS_SPECULARENABLE, D3DRS_LOCALVIEWER,
    D3DRS_NORMALIZENORMALS, D3DRS_COLORVERTEX, D3DRS_DIFFUSEMATERIALSOURCE, D3DRS_SPECULARMATERIALSOURCE,
    D3DRS_AMBIENTMATERIALSOURCE, D3DRS_EMISSIVEMATERIALSOURCE, D3DRS_VERTEXBLEND,
};

float as_float(DWORD bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

DWORD as_bits(float value) {
    DWORD bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* Direct3D cannot list its lights, so the indices are collected as they go by. */
void note_light_index(Device *device, DWORD index) {
    DWORD *indices = device->light_indices;
    unsigned count = device->light_index_count, at = 0;
    while (at < count && indices[at] < index) at++;
    if ((at < count && indices[at] == index) || count == MAX_LIGHT_INDICES) return;
    memmove(&indices[at + 1], &indices[at], (count - at) * sizeof *indices);
    indices[at] = index;
    device->light_index_count++;
}

void read_state(const Device *device, State *state) {
    memset(state, 0, sizeof *state);
    for (size_t i = 0; i < ARRAYSIZE(render_states); i++)
        REAL(device, GetRenderState, render_states[i], &state->render[render_states[i]]);
    REAL(device, GetMaterial, &state->material);
    for (int i = 0; i < WORLDS; i++) REAL(device, GetTransform, D3DTS_WORLDMATRIX(i), &state->world[i]);
    REAL(device, GetTransform, D3DTS_VIEW, &state->view);
    REAL(device, GetTransform, D3DTS_PROJECTION, &state->projection);
    for (unsigned i = 0; i < device->light_index_count && state->enabled.count < MAX_LIGHTS; i++) {
        BOOL on = FALSE;
        if (FAILED(REAL(device, GetLightEnable, device->light_indices[i], &on)) || !on) continue;
        Light *slot = &state->enabled.at[state->enabled.count++];
        slot->index = device->light_indices[i];
        REAL(device, GetLight, slot->index, &slot->light);
    }
}

static const D3DLIGHT9 *enabled_light(const State *state, DWORD index) {
    for (unsigned i = 0; i < state->enabled.count; i++)
        if (state->enabled.at[i].index == index) return &state->enabled.at[i].light;
    return NULL;
}

static void change_lights(const Device *device, const State *from, const State *to) {
    /* Disabling comes first, so that no more than MAX_LIGHTS are ever on. */
    for (unsigned i = 0; i < from->enabled.count; i++) {
        DWORD index = from->enabled.at[i].index;
        if (!enabled_light(to, index)) REAL(device, LightEnable, index, FALSE);
    }
    for (unsigned i = 0; i < to->enabled.count; i++) {
        const Light *slot = &to->enabled.at[i];
        const D3DLIGHT9 *old = enabled_light(from, slot->index);
        if (!old || memcmp(old, &slot->light, sizeof *old)) REAL(device, SetLight, slot->index, &slot->light);
        if (!old) REAL(device, LightEnable, slot->index, TRUE);
    }
}

static void change_matrix(const Device *device, D3DTRANSFORMSTATETYPE type, const D3DMATRIX *from,
                          const D3DMATRIX *to) {
    if (memcmp(from, to, sizeof *to)) REAL(device, SetTransform, type, to);
}

void change_state(const Device *device, const State *from, const State *to) {
    for (size_t i = 0; i < ARRAYSIZE(render_states); i++) {
        D3DRENDERSTATETYPE state = render_states[i];
        if (from->render[state] != to->render[state]) REAL(device, SetRenderState, state, to->render[state]);
    }
    if (memcmp(&from->material, &to->material, sizeof to->material)) REAL(device, SetMaterial, &to->material);
    for (int i = 0; i < WORLDS; i++) change_matrix(device, D3DTS_WORLDMATRIX(i), &from->world[i], &to->world[i]);
    change_matrix(device, D3DTS_VIEW, &from->view, &to->view);
    change_matrix(device, D3DTS_PROJECTION, &from->projection, &to->projection);
    change_lights(device, from, to);
}

void copy_field(State *to, const State *from, Field field) {
    for (size_t i = 0; i < field.count; i++) {
        size_t offset = field.offset + i * sizeof(Light);
        memcpy((char *)to + offset, (const char *)from + offset, field.size);
    }
}
