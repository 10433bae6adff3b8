/* Walks shader tokens. Position 0 holds the version, and the first instruction follows it. */
#include "fault.h"

const DWORD *vertex_shader_code(const Draw *draw) {
    static DWORD code[MAX_TOKENS];
    IDirect3DVertexShader9 *shader = NULL;
    UINT size = 0;
    if (FAILED(REAL(draw->device, GetVertexShader, &shader)) || !shader) return NULL;
    IDirect3DVertexShader9_GetFunction(shader, NULL, &size);
    bool read = size <= sizeof code && SUCCEEDED(IDirect3DVertexShader9_GetFunction(shader, code, &size));
    IDirect3DVertexShader9_Release(shader);
    return read ? code : NULL;
}

const DWORD *pixel_shader_code(const Draw *draw) {
    static DWORD code[MAX_TOKENS];
    IDirect3DPixelShader9 *shader = NULL;
    UINT size = 0;
    if (FAILED(REAL(draw->device, GetPixelShader, &shader)) || !shader) return NULL;
    IDirect3DPixelShader9_GetFunction(shader, NULL, &size);
    bool read = size <= sizeof code && SUCCEEDED(IDirect3DPixelShader9_GetFunction(shader, code, &size));
    IDirect3DPixelShader9_Release(shader);
    return read ? code : NULL;
}

DWORD opcode(DWORD token) { return token & D3DSI_OPCODE_MASK; }

size_t next_instruction(const DWORD *code, size_t at) {
    if (at == 0) return 1;
    if (opcode(code[at]) == D3DSIO_COMMENT) return at + 1 + (code[at] >> D3DSI_COMMENTSIZE_SHIFT & 0x7fff);
    if (D3DSHADER_VERSION_MAJOR(code[0]) >= 2) return at + 1 + (code[at] >> D3DSI_INSTLENGTH_SHIFT & 15);
    /* Version 1 stores no lengths, but every operand other than a literal has its top bit set. */
    if (opcode(code[at]) == D3DSIO_DEF) return at + 6;
    do at++;
    while (code[at] >> 31);
    return at;
}

size_t token_count(const DWORD *code) {
    size_t at = 1;
    while (opcode(code[at]) != D3DSIO_END) at = next_instruction(code, at);
    return at + 1;
}

bool has_opcode(const DWORD *code, DWORD wanted) {
    for (size_t at = 1; opcode(code[at]) != D3DSIO_END; at = next_instruction(code, at))
        if (opcode(code[at]) == wanted) return true;
    return false;
}

bool is_register(DWORD token, D3DSHADER_PARAM_REGISTER_TYPE type) {
    DWORD low = (token & D3DSP_REGTYPE_MASK) >> D3DSP_REGTYPE_SHIFT;
    DWORD high = (token & D3DSP_REGTYPE_MASK2) >> D3DSP_REGTYPE_SHIFT2;
    return (low | high) == (DWORD)type;
}

size_t next_fog_write(const DWORD *code, size_t at) {
    for (at = next_instruction(code, at); opcode(code[at]) != D3DSIO_END; at = next_instruction(code, at)) {
        if (opcode(code[at]) == D3DSIO_COMMENT || next_instruction(code, at) < at + 3) continue;
        if (is_register(code[at + 1], D3DSPR_RASTOUT) && (code[at + 1] & D3DSP_REGNUM_MASK) == D3DSRO_FOG) return at;
    }
    return 0;
}
