/* The hooks on a device, its state blocks and its queries. They note what happens and run the planted fault. */
#include <initguid.h> /* before d3d9.h, so that this file defines the interface IDs and no library is needed */

#include "fault.h"
#include <stdlib.h>
#include <string.h>

static LONG live_devices;

static void *allocate(size_t size) {
    void *memory = calloc(1, size);
    if (!memory) abort(); /* carrying on without the fault would pass for a sound driver */
    return memory;
}

Device *device_of(IDirect3DDevice9Ex *object) { return (Device *)object->lpVtbl; }

void *notes(Device *device, size_t size) {
    if (!device->notes) device->notes = allocate(size);
    return device->notes;
}

/* Draws */

static void go_stale(Draw *draw) {
    State old = draw->state;
    copy_field(&old, &draw->device->uploaded, fault->stale);
    if (!memcmp(&old, &draw->device->uploaded, sizeof old)) draw->state = old;
    draw->device->uploaded = draw->state;
}

static bool conditions_hold(const Draw *draw) {
    if (fault->after && !(draw->device->events & fault->after)) return false;
    if (fault->while_on && !render_state(draw, fault->while_on)) return false;
    return !fault->when || fault->when(draw);
}

static HRESULT submit(const Draw *draw) {
    const Device *device = draw->device;
    if (draw->user_indices)
        return REAL(device, DrawIndexedPrimitiveUP, draw->type, draw->min_vertex, draw->vertices, draw->primitives,
                    draw->user_indices, draw->user_index_format, draw->user_vertices, draw->user_stride);
    if (draw->user_vertices)
        return REAL(device, DrawPrimitiveUP, draw->type, draw->primitives, draw->user_vertices, draw->user_stride);
    if (draw->indexed)
        return REAL(device, DrawIndexedPrimitive, draw->type, draw->base_vertex, draw->min_vertex, draw->vertices,
                    draw->start, draw->primitives);
    return REAL(device, DrawPrimitive, draw->type, draw->start, draw->primitives);
}

static HRESULT run_draw(Draw *draw) {
    Device *device = draw->device;
    /* While a block is being recorded, an edit would land in the block. */
    if (device->recording || (!fault->effect && !fault->stale.size)) return submit(draw);

    D3DVERTEXELEMENT9 position;
    read_state(device, &draw->state);
    draw->pretransformed = find_element(draw, D3DDECLUSAGE_POSITIONT, 0, &position);
    draw->shaded = !draw->pretransformed && vertex_shader_code(draw);

    Draw faulty = *draw;
    if (fault->stale.size) go_stale(&faulty);
    if (fault->effect && conditions_hold(draw)) fault->effect(&faulty);
    change_state(device, &draw->state, &faulty.state);
    HRESULT result = submit(draw);
    change_state(device, &faulty.state, &draw->state);

    device->previous = *draw;
    device->events = 0;
    return result;
}

static HRESULT WINAPI draw_primitive(IDirect3DDevice9Ex *object, D3DPRIMITIVETYPE type, UINT start, UINT primitives) {
    return run_draw(&(Draw){.device = device_of(object), .type = type, .start = start, .primitives = primitives});
}

static HRESULT WINAPI draw_indexed(IDirect3DDevice9Ex *object, D3DPRIMITIVETYPE type, INT base_vertex, UINT min_vertex,
                                   UINT vertices, UINT start, UINT primitives) {
    return run_draw(&(Draw){.device = device_of(object), .type = type, .indexed = true, .base_vertex = base_vertex,
                            .min_vertex = min_vertex, .vertices = vertices, .start = start, .primitives = primitives});
}

static HRESULT WINAPI draw_user(IDirect3DDevice9Ex *object, D3DPRIMITIVETYPE type, UINT primitives, const void *data,
                                UINT stride) {
    return run_draw(&(Draw){.device = device_of(object), .type = type, .primitives = primitives,
                            .user_vertices = data, .user_stride = stride});
}

static HRESULT WINAPI draw_indexed_user(IDirect3DDevice9Ex *object, D3DPRIMITIVETYPE type, UINT min_vertex,
                                        UINT vertices, UINT primitives, const void *indices, D3DFORMAT format,
                                        const void *data, UINT stride) {
    return run_draw(&(Draw){.device = device_of(object), .type = type, .indexed = true, .min_vertex = min_vertex,
                            .vertices = vertices, .primitives = primitives, .user_indices = indices,
                            .user_index_format = format, .user_vertices = data, .user_stride = stride});
}

/* State blocks */

static HRESULT WINAPI apply_block(IDirect3DStateBlock9 *object) {
    Block *block = (Block *)object->lpVtbl;
    bool faulty = fault->in_block && !block->device->recording && fault->in_block(block);
    block->applications++;
    if (!faulty) return block->real->Apply(object);

    State before, after;
    read_state(block->device, &before);
    HRESULT result = block->real->Apply(object);
    read_state(block->device, &after);
    State wrong = after;
    copy_field(&wrong, &before, fault->skipped);
    change_state(block->device, &after, &wrong);
    return result;
}

static HRESULT WINAPI capture_block(IDirect3DStateBlock9 *object) {
    Block *block = (Block *)object->lpVtbl;
    block->captures++;
    return block->real->Capture(object);
}

static ULONG WINAPI release_block(IDirect3DStateBlock9 *object) {
    Block *block = (Block *)object->lpVtbl;
    ULONG left = block->real->Release(object);
    if (!left) free(block);
    return left;
}

static void hook_block(Device *device, IDirect3DStateBlock9 *object, D3DSTATEBLOCKTYPE type) {
    Block *block = allocate(sizeof *block);
    *block = (Block){.methods = *object->lpVtbl, .real = object->lpVtbl, .device = device, .type = type};
    block->methods.Apply = apply_block;
    block->methods.Capture = capture_block;
    block->methods.Release = release_block;
    object->lpVtbl = &block->methods;
}

static HRESULT WINAPI create_block(IDirect3DDevice9Ex *object, D3DSTATEBLOCKTYPE type, IDirect3DStateBlock9 **block) {
    Device *device = device_of(object);
    HRESULT result = REAL(device, CreateStateBlock, type, block);
    if (SUCCEEDED(result)) hook_block(device, *block, type);
    return result;
}

static HRESULT WINAPI begin_block(IDirect3DDevice9Ex *object) {
    Device *device = device_of(object);
    HRESULT result = REAL(device, BeginStateBlock);
    if (SUCCEEDED(result)) device->recording = true;
    return result;
}

static HRESULT WINAPI end_block(IDirect3DDevice9Ex *object, IDirect3DStateBlock9 **block) {
    Device *device = device_of(object);
    HRESULT result = REAL(device, EndStateBlock, block);
    device->recording = false;
    if (SUCCEEDED(result)) hook_block(device, *block, 0);
    return result;
}

/* Queries */

static const IDirect3DQuery9Vtbl *real_query;

static HRESULT WINAPI issue_query(IDirect3DQuery9 *query, DWORD flags) {
    IDirect3DDevice9 *owner;
    if (SUCCEEDED(IDirect3DQuery9_GetDevice(query, &owner))) {
        Device *device = device_of((IDirect3DDevice9Ex *)owner);
        D3DQUERYTYPE type = IDirect3DQuery9_GetType(query);
        if (type == D3DQUERYTYPE_OCCLUSION) device->counting_pixels = flags & D3DISSUE_BEGIN;
        if (type == D3DQUERYTYPE_EVENT) device->events |= EVENT_QUERY;
        IDirect3DDevice9_Release(owner);
    }
    return real_query->Issue(query, flags);
}

static HRESULT WINAPI create_query(IDirect3DDevice9Ex *object, D3DQUERYTYPE type, IDirect3DQuery9 **query) {
    static IDirect3DQuery9Vtbl methods;
    HRESULT result = REAL(device_of(object), CreateQuery, type, query);
    if (FAILED(result) || !query) return result;
    real_query = (*query)->lpVtbl;
    methods = *real_query;
    methods.Issue = issue_query;
    (*query)->lpVtbl = &methods;
    return result;
}

/* Events */

static HRESULT WINAPI present(IDirect3DDevice9Ex *object, const RECT *from, const RECT *to, HWND window,
                              const RGNDATA *dirty) {
    device_of(object)->events |= PRESENT;
    return REAL(device_of(object), Present, from, to, window, dirty);
}

static HRESULT WINAPI present_ex(IDirect3DDevice9Ex *object, const RECT *from, const RECT *to, HWND window,
                                 const RGNDATA *dirty, DWORD flags) {
    device_of(object)->events |= PRESENT;
    return REAL(device_of(object), PresentEx, from, to, window, dirty, flags);
}

static HRESULT WINAPI clear(IDirect3DDevice9Ex *object, DWORD count, const D3DRECT *rectangles, DWORD flags,
                            D3DCOLOR colour, float depth, DWORD stencil) {
    if (!(flags & D3DCLEAR_TARGET)) device_of(object)->events |= CLEAR_DEPTH_ONLY;
    if (count) device_of(object)->events |= CLEAR_RECTANGLES;
    return REAL(device_of(object), Clear, count, rectangles, flags, colour, depth, stencil);
}

static HRESULT WINAPI set_target(IDirect3DDevice9Ex *object, DWORD index, IDirect3DSurface9 *surface) {
    device_of(object)->events |= SET_TARGET;
    return REAL(device_of(object), SetRenderTarget, index, surface);
}

static HRESULT WINAPI stretch_rect(IDirect3DDevice9Ex *object, IDirect3DSurface9 *source, const RECT *from,
                                   IDirect3DSurface9 *destination, const RECT *to, D3DTEXTUREFILTERTYPE filter) {
    device_of(object)->events |= STRETCH_RECT;
    return REAL(device_of(object), StretchRect, source, from, destination, to, filter);
}

static HRESULT WINAPI color_fill(IDirect3DDevice9Ex *object, IDirect3DSurface9 *surface, const RECT *area,
                                 D3DCOLOR colour) {
    device_of(object)->events |= COLOR_FILL;
    return REAL(device_of(object), ColorFill, surface, area, colour);
}

static HRESULT WINAPI read_back(IDirect3DDevice9Ex *object, IDirect3DSurface9 *target, IDirect3DSurface9 *copy) {
    device_of(object)->events |= READ_BACK;
    return REAL(device_of(object), GetRenderTargetData, target, copy);
}

static HRESULT WINAPI process_vertices(IDirect3DDevice9Ex *object, UINT from, UINT to, UINT count,
                                       IDirect3DVertexBuffer9 *buffer, IDirect3DVertexDeclaration9 *declaration,
                                       DWORD flags) {
    device_of(object)->events |= PROCESS_VERTICES;
    return REAL(device_of(object), ProcessVertices, from, to, count, buffer, declaration, flags);
}

static void note_reset(Device *device) {
    device->events |= RESET;
    device->recording = device->counting_pixels = false;
    memset(&device->uploaded, 0, sizeof device->uploaded);
}

static HRESULT WINAPI reset(IDirect3DDevice9Ex *object, D3DPRESENT_PARAMETERS *parameters) {
    note_reset(device_of(object));
    return REAL(device_of(object), Reset, parameters);
}

static HRESULT WINAPI reset_ex(IDirect3DDevice9Ex *object, D3DPRESENT_PARAMETERS *parameters, D3DDISPLAYMODEEX *mode) {
    note_reset(device_of(object));
    return REAL(device_of(object), ResetEx, parameters, mode);
}

/* Lights, shaders and the device's own life */

static HRESULT WINAPI enable_light(IDirect3DDevice9Ex *object, DWORD index, BOOL enable) {
    note_light_index(device_of(object), index);
    return REAL(device_of(object), LightEnable, index, enable);
}

static HRESULT WINAPI create_shader(IDirect3DDevice9Ex *object, const DWORD *code, IDirect3DVertexShader9 **shader) {
    const Device *device = device_of(object);
    if (!fault->edit_shader || !code) return REAL(device, CreateVertexShader, code, shader);
    size_t size = token_count(code) * sizeof *code;
    DWORD *copy = memcpy(allocate(size), code, size);
    *shader = NULL;
    HRESULT result = fault->edit_shader(copy) ? REAL(device, CreateVertexShader, copy, shader) : D3DERR_INVALIDCALL;
    free(copy);
    return result;
}

static ULONG WINAPI release_device(IDirect3DDevice9Ex *object) {
    Device *device = device_of(object);
    /* A dying device's parts release it again, and those calls also return 0. */
    if (device->releasing) return REAL(device, Release);
    device->releasing = true;
    ULONG left = REAL(device, Release);
    device->releasing = false;
    if (left) return left;
    InterlockedDecrement(&live_devices);
    free(device->notes);
    free(device);
    return 0;
}

void hook_device(IDirect3DDevice9Ex *object, DWORD behaviour) {
    Device *device = allocate(sizeof *device);
    device->object = object;
    device->real = object->lpVtbl;
    device->behaviour = behaviour;
    device->beside_another = InterlockedIncrement(&live_devices) > 1;
    void *extended;
    device->ex = SUCCEEDED(REAL(device, QueryInterface, &IID_IDirect3DDevice9Ex, &extended));
    if (device->ex) REAL(device, Release);

    IDirect3DDevice9ExVtbl *methods = &device->methods;
    memcpy(methods, device->real, device->ex ? sizeof(IDirect3DDevice9ExVtbl) : sizeof(IDirect3DDevice9Vtbl));
    methods->DrawPrimitive = draw_primitive;
    methods->DrawIndexedPrimitive = draw_indexed;
    methods->DrawPrimitiveUP = draw_user;
    methods->DrawIndexedPrimitiveUP = draw_indexed_user;
    methods->CreateStateBlock = create_block;
    methods->BeginStateBlock = begin_block;
    methods->EndStateBlock = end_block;
    methods->CreateQuery = create_query;
    methods->Present = present;
    methods->PresentEx = present_ex;
    methods->Clear = clear;
    methods->SetRenderTarget = set_target;
    methods->StretchRect = stretch_rect;
    methods->ColorFill = color_fill;
    methods->GetRenderTargetData = read_back;
    methods->ProcessVertices = process_vertices;
    methods->Reset = reset;
    methods->ResetEx = reset_ex;
    methods->LightEnable = enable_light;
    methods->CreateVertexShader = create_shader;
    methods->Release = release_device;
    device->sound = *methods;
    if (fault->install) fault->install(device);
    object->lpVtbl = methods;
}
