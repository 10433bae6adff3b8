/* Faults in one shader version, instruction, modifier or kind of constant. */
#include "fault.h"

/* In an instruction, the destination follows the opcode, and the first source follows that. */
enum { DESTINATION = 1, SOURCE = 2 };

/* The edits that keep the shader return true, so that it is not refused. */
static bool drop_negation(DWORD *code) {
    for (size_t at = next_fog_write(code, 0); at; at = next_fog_write(code, at))
        for (size_t i = at + SOURCE; i < next_instruction(code, at); i++) code[i] &= ~D3DSP_SRCMOD_MASK;
    return true;
}

static bool read_x(DWORD *code) {
    for (size_t at = next_fog_write(code, 0); at; at = next_fog_write(code, at))
        if (opcode(code[at]) == D3DSIO_MOV) code[at + SOURCE] &= ~D3DSP_SWIZZLE_MASK;
    return true;
}

static bool replace_opcode(DWORD *code, DWORD right, DWORD wrong) {
    for (size_t at = next_fog_write(code, 0); at; at = next_fog_write(code, at))
        if (opcode(code[at]) == right) code[at] = (code[at] & ~D3DSI_OPCODE_MASK) | wrong;
    return true;
}

static bool dp4_as_dp3(DWORD *code) { return replace_opcode(code, D3DSIO_DP4, D3DSIO_DP3); }
static bool max_as_min(DWORD *code) { return replace_opcode(code, D3DSIO_MAX, D3DSIO_MIN); }
static bool rcp_as_rsq(DWORD *code) { return replace_opcode(code, D3DSIO_RCP, D3DSIO_RSQ); }

static bool keep_first_write(DWORD *code) {
    const DWORD r11_x = 1u << 31 | D3DSP_WRITEMASK_0 | 11; /* the last temporary, which a short shader leaves free */
    size_t at = next_fog_write(code, 0);
    while (at && (at = next_fog_write(code, at))) code[at + DESTINATION] = r11_x;
    return true;
}

/* Whether an instruction that writes oFog has a source that `matches` accepts. */
static bool fog_reads(const Draw *draw, bool (*matches)(const DWORD *code, DWORD source)) {
    const DWORD *code = draw->shaded ? vertex_shader_code(draw) : NULL;
    if (!code) return false;
    for (size_t at = next_fog_write(code, 0); at; at = next_fog_write(code, at))
        for (size_t i = at + SOURCE; i < next_instruction(code, at); i++)
            if (matches(code, code[i])) return true;
    return false;
}

static bool is_relative(const DWORD *code, DWORD source) {
    (void)code;
    return source & D3DSHADER_ADDRESSMODE_MASK;
}

static bool is_high_constant(const DWORD *code, DWORD source) {
    (void)code;
    return is_register(source, D3DSPR_CONST) && (source & D3DSP_REGNUM_MASK) >= 96;
}

static bool is_defined_constant(const DWORD *code, DWORD source) {
    if (!is_register(source, D3DSPR_CONST)) return false;
    for (size_t at = 1; opcode(code[at]) != D3DSIO_END; at = next_instruction(code, at))
        if (opcode(code[at]) == D3DSIO_DEF && !((code[at + DESTINATION] ^ source) & D3DSP_REGNUM_MASK)) return true;
    return false;
}

static bool fog_from_relative(const Draw *draw) { return fog_reads(draw, is_relative); }
static bool fog_from_high_constant(const Draw *draw) { return fog_reads(draw, is_high_constant); }
static bool fog_from_defined_constant(const Draw *draw) { return fog_reads(draw, is_defined_constant); }

static bool vs_2_0(const Draw *draw) {
    const DWORD *code = draw->shaded ? vertex_shader_code(draw) : NULL;
    return code && code[0] == D3DVS_VERSION(2, 0);
}

static bool flow_control(const Draw *draw) {
    const DWORD *code = draw->shaded ? vertex_shader_code(draw) : NULL;
    return code && (has_opcode(code, D3DSIO_IF) || has_opcode(code, D3DSIO_REP) || has_opcode(code, D3DSIO_LOOP));
}

static DWORD pixel_shader_version(const Draw *draw) {
    const DWORD *code = pixel_shader_code(draw);
    return code ? code[0] : 0;
}

static bool ps_1_4(const Draw *draw) { return pixel_shader_version(draw) == D3DPS_VERSION(1, 4); }
static bool ps_2_0(const Draw *draw) { return pixel_shader_version(draw) == D3DPS_VERSION(2, 0); }
static bool any_pixel_shader(const Draw *draw) { return pixel_shader_version(draw); }

const Fault shader_faults[] = {
    {"ofog-negation-dropped", "An instruction that writes oFog ignores its sources' modifiers.",
     .edit_shader = drop_negation},
    {"ofog-swizzle-dropped", "A mov to oFog reads x whatever the swizzle.", .edit_shader = read_x},
    {"ofog-dp4-as-dp3", "A dp4 into oFog leaves out w.", .edit_shader = dp4_as_dp3},
    {"ofog-max-as-min", "A max into oFog takes the minimum.", .edit_shader = max_as_min},
    {"ofog-rcp-as-rsq", "An rcp into oFog takes the square root too.", .edit_shader = rcp_as_rsq},
    {"ofog-first-write-wins", "Of several writes to oFog, the first counts.", .edit_shader = keep_first_write},
    {"ofog-relative-constant-lost", "Fog is lost if oFog is written from a relatively addressed constant.",
     .when = fog_from_relative, .effect = no_vertex_fog},
    {"ofog-high-constant-lost", "Fog is lost if oFog is written from c96 or above.",
     .when = fog_from_high_constant, .effect = no_vertex_fog},
    {"ofog-defined-constant-lost", "Fog is lost if oFog is written from a constant that the shader defines.",
     .when = fog_from_defined_constant, .effect = no_vertex_fog},
    {"vs20-no-table-fog", "A 2.0 vertex shader loses table fog.", .when = vs_2_0, .effect = no_table_fog},
    {"flow-control-no-ofog", "A vertex shader with a branch or a loop loses its fog.",
     .when = flow_control, .effect = no_vertex_fog},
    {"ps14-no-fog", "A 1.4 pixel shader loses fog.", .when = ps_1_4, .effect = no_fog},
    {"ps20-exp2-as-exp", "With a 2.0 pixel shader, EXP2 fog is EXP.", .when = ps_2_0, .effect = exp2_as_exp},
    {"pixel-shader-no-light-ambient", "With a pixel shader, the lights' ambient term is lost.",
     .when = any_pixel_shader, .effect = no_light_ambient},
    {0},
};
