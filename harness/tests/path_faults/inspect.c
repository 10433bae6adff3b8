/* Asks the real device about the path that a draw takes. */
#include "fault.h"
#include <string.h>

DWORD render_state(const Draw *draw, D3DRENDERSTATETYPE state) {
    DWORD value = 0;
    REAL(draw->device, GetRenderState, state, &value);
    return value;
}

DWORD stage_state(const Draw *draw, DWORD stage, D3DTEXTURESTAGESTATETYPE state) {
    DWORD value = 0;
    REAL(draw->device, GetTextureStageState, stage, state, &value);
    return value;
}

bool has_texture(const Draw *draw, DWORD stage) {
    IDirect3DBaseTexture9 *texture = NULL;
    if (FAILED(REAL(draw->device, GetTexture, stage, &texture)) || !texture) return false;
    IDirect3DBaseTexture9_Release(texture);
    return true;
}

D3DSURFACE_DESC target_of(const Draw *draw) {
    D3DSURFACE_DESC description = {0};
    IDirect3DSurface9 *target;
    if (FAILED(REAL(draw->device, GetRenderTarget, 0, &target))) return description;
    IDirect3DSurface9_GetDesc(target, &description);
    IDirect3DSurface9_Release(target);
    return description;
}

bool target_is_in(const Draw *draw, REFIID container) {
    IDirect3DSurface9 *target;
    IUnknown *owner;
    if (FAILED(REAL(draw->device, GetRenderTarget, 0, &target))) return false;
    bool found = SUCCEEDED(IDirect3DSurface9_GetContainer(target, container, (void **)&owner));
    if (found) owner->lpVtbl->Release(owner);
    IDirect3DSurface9_Release(target);
    return found;
}

D3DFORMAT index_format(const Draw *draw) {
    IDirect3DIndexBuffer9 *buffer = NULL;
    D3DINDEXBUFFER_DESC description;
    if (draw->user_indices) return draw->user_index_format;
    if (!draw->indexed || FAILED(REAL(draw->device, GetIndices, &buffer)) || !buffer) return D3DFMT_UNKNOWN;
    IDirect3DIndexBuffer9_GetDesc(buffer, &description);
    IDirect3DIndexBuffer9_Release(buffer);
    return description.Format;
}

/* This serves an FVF too, because the runtime turns it into a declaration. */
bool find_element(const Draw *draw, D3DDECLUSAGE usage, BYTE usage_index, D3DVERTEXELEMENT9 *element) {
    IDirect3DVertexDeclaration9 *declaration = NULL;
    D3DVERTEXELEMENT9 elements[MAXD3DDECLLENGTH + 1];
    UINT count = 0;
    if (FAILED(REAL(draw->device, GetVertexDeclaration, &declaration)) || !declaration) return false;
    IDirect3DVertexDeclaration9_GetDeclaration(declaration, elements, &count);
    IDirect3DVertexDeclaration9_Release(declaration);
    for (UINT i = 0; i + 1 < count; i++) {
        if (elements[i].Usage != usage || elements[i].UsageIndex != usage_index) continue;
        *element = elements[i];
        return true;
    }
    return false;
}

static UINT first_vertex(const Draw *draw) {
    if (!draw->indexed) return draw->start;
    UINT size = index_format(draw) == D3DFMT_INDEX32 ? 4 : 2, index = 0;
    IDirect3DIndexBuffer9 *buffer = NULL;
    void *data;
    if (draw->user_indices) {
        memcpy(&index, draw->user_indices, size);
    } else if (SUCCEEDED(REAL(draw->device, GetIndices, &buffer)) && buffer) {
        if (SUCCEEDED(IDirect3DIndexBuffer9_Lock(buffer, draw->start * size, size, &data, 0))) {
            memcpy(&index, data, size);
            IDirect3DIndexBuffer9_Unlock(buffer);
        }
        IDirect3DIndexBuffer9_Release(buffer);
    }
    return index + draw->base_vertex;
}

bool read_attribute(const Draw *draw, D3DDECLUSAGE usage, float value[4]) {
    D3DVERTEXELEMENT9 element;
    if (!find_element(draw, usage, 0, &element) || element.Type > D3DDECLTYPE_FLOAT4) return false;
    UINT size = (element.Type + 1) * sizeof *value, vertex = first_vertex(draw), offset, stride;
    if (draw->user_vertices) {
        memcpy(value, (const char *)draw->user_vertices + vertex * draw->user_stride + element.Offset, size);
        return true;
    }
    IDirect3DVertexBuffer9 *buffer = NULL;
    void *data;
    if (FAILED(REAL(draw->device, GetStreamSource, element.Stream, &buffer, &offset, &stride)) || !buffer) return false;
    /* Wine keeps the contents of a write-only buffer under a plain lock. */
    offset += vertex * stride + element.Offset;
    bool locked = SUCCEEDED(IDirect3DVertexBuffer9_Lock(buffer, offset, size, &data, 0));
    if (locked) {
        memcpy(value, data, size);
        IDirect3DVertexBuffer9_Unlock(buffer);
    }
    IDirect3DVertexBuffer9_Release(buffer);
    return locked;
}
