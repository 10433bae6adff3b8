/* Faults that depend on what came just before a draw, such as an internal blit that does not restore a state. */
#include "fault.h"

static bool counting_pixels(const Draw *draw) { return draw->device->counting_pixels; }
static bool after_shader(const Draw *draw) { return !draw->shaded && draw->device->previous.shaded; }

static bool after_pretransformed(const Draw *draw) {
    return !draw->pretransformed && draw->device->previous.pretransformed;
}

static bool shader_after_fixed_function(const Draw *draw) {
    const Draw *previous = &draw->device->previous;
    return draw->shaded && previous->device && !previous->shaded;
}

static bool buffer_after_user(const Draw *draw) { return !draw->user_vertices && draw->device->previous.user_vertices; }

static bool triangles_after_lines(const Draw *draw) {
    D3DPRIMITIVETYPE before = draw->device->previous.type;
    return draw->type >= D3DPT_TRIANGLELIST && (before == D3DPT_LINELIST || before == D3DPT_LINESTRIP);
}

static bool after_unfogged(const Draw *draw) {
    const Draw *previous = &draw->device->previous;
    return previous->device && !previous->state.render[D3DRS_FOGENABLE];
}

const Fault history_faults[] = {
    {"present-loses-fog", "The first draw after Present has no fog.", .after = PRESENT, .effect = no_fog},
    {"depth-clear-loses-table-fog", "The first draw after a Clear that leaves the colour has no table fog.",
     .after = CLEAR_DEPTH_ONLY, .effect = no_table_fog},
    {"partial-clear-blackens-fog", "The first draw after a Clear of rectangles has black fog.",
     .after = CLEAR_RECTANGLES, .effect = black_fog},
    {"set-target-loses-light-ambient", "The first draw after SetRenderTarget loses the lights' ambient term.",
     .after = SET_TARGET, .effect = no_light_ambient},
    {"stretch-rect-loses-lighting", "The first draw after StretchRect is not lit.",
     .after = STRETCH_RECT, .effect = no_lighting},
    {"color-fill-loses-fog", "The first draw after ColorFill has no fog.", .after = COLOR_FILL, .effect = no_fog},
    {"read-back-loses-range-fog", "The first draw after GetRenderTargetData has no range fog.",
     .after = READ_BACK, .effect = no_range_fog},
    {"process-vertices-loses-lights", "The first draw after ProcessVertices gets only the first light.",
     .after = PROCESS_VERTICES, .effect = first_light_only},
    {"reset-keeps-old-material", "The first draw after Reset has the material of the last before it.",
     .after = RESET, .effect = previous_material},
    {"event-query-old-fog-colour", "The first draw after an event query keeps the last draw's fog colour.",
     .after = EVENT_QUERY, .effect = previous_fog_colour},
    {"occlusion-query-no-fog", "Draws inside an occlusion query have no fog.",
     .when = counting_pixels, .effect = no_fog},
    {"after-shader-old-fog-values", "Fixed function after a vertex shader keeps that draw's start, end and density.",
     .when = after_shader, .effect = previous_fog_values},
    {"after-pretransformed-unlit", "The first draw after pre-transformed vertices is not lit.",
     .when = after_pretransformed, .effect = no_lighting},
    {"shader-after-fixed-no-ofog", "A vertex shader's first draw after fixed function loses its fog.",
     .when = shader_after_fixed_function, .effect = no_vertex_fog},
    {"buffer-after-up-old-fog-colour", "A draw from a buffer after an UP draw keeps that draw's fog colour.",
     .when = buffer_after_user, .effect = previous_fog_colour},
    {"after-lines-no-vertex-fog", "The first triangles after lines have no vertex fog.",
     .when = triangles_after_lines, .effect = no_vertex_fog},
    {"fog-on-again-old-values", "The first draw after an unfogged one keeps that draw's start, end and density.",
     .when = after_unfogged, .effect = previous_fog_values},
    {0},
};
