/* Faults in one draw call, primitive type, vertex layout or kind of buffer. */
#include "fault.h"

static bool indexed_user(const Draw *draw) { return draw->user_indices; }
static bool indexed_buffers(const Draw *draw) { return draw->indexed && !draw->user_indices; }
static bool wide_indices(const Draw *draw) { return index_format(draw) == D3DFMT_INDEX32; }
static bool positive_base(const Draw *draw) { return draw->base_vertex > 0; }
static bool negative_base(const Draw *draw) { return draw->base_vertex < 0; }
static bool start_vertex(const Draw *draw) { return !draw->indexed && draw->start; }
static bool start_index(const Draw *draw) { return draw->indexed && draw->start; }
static bool min_vertex(const Draw *draw) { return draw->min_vertex; }
static bool fan(const Draw *draw) { return draw->type == D3DPT_TRIANGLEFAN; }
static bool long_strip(const Draw *draw) { return draw->type == D3DPT_TRIANGLESTRIP && draw->primitives > 2; }
static bool line_strip(const Draw *draw) { return draw->type == D3DPT_LINESTRIP; }
static bool points(const Draw *draw) { return draw->type == D3DPT_POINTLIST; }
static bool many_primitives(const Draw *draw) { return draw->primitives > 1024; }
static bool two_weights(const Draw *draw) { return draw->state.render[D3DRS_VERTEXBLEND] == D3DVBF_2WEIGHTS; }
static bool three_weights(const Draw *draw) { return draw->state.render[D3DRS_VERTEXBLEND] == D3DVBF_3WEIGHTS; }

static DWORD fvf_of(const Draw *draw) {
    DWORD fvf = 0;
    REAL(draw->device, GetFVF, &fvf);
    return fvf;
}

static bool declared(const Draw *draw) { return !fvf_of(draw); }
static bool declared_pretransformed(const Draw *draw) { return draw->pretransformed && declared(draw); }
static bool fvf_with_shader(const Draw *draw) { return draw->shaded && fvf_of(draw); }
static bool two_coordinate_sets(const Draw *draw) { return (fvf_of(draw) & D3DFVF_TEXCOUNT_MASK) >= D3DFVF_TEX2; }

static bool normal_in_later_stream(const Draw *draw) {
    D3DVERTEXELEMENT9 normal;
    return find_element(draw, D3DDECLUSAGE_NORMAL, 0, &normal) && normal.Stream;
}

static bool fog_alpha_in_later_stream(const Draw *draw) {
    D3DVERTEXELEMENT9 specular;
    bool from_alpha = draw->pretransformed || (!draw->shaded && !draw->state.render[D3DRS_FOGVERTEXMODE]);
    return from_alpha && find_element(draw, D3DDECLUSAGE_COLOR, 1, &specular) && specular.Stream;
}

typedef struct {
    UINT offset, stride;
    D3DVERTEXBUFFER_DESC buffer;
} Stream;

static Stream first_stream(const Draw *draw) {
    Stream stream = {.stride = draw->user_stride};
    IDirect3DVertexBuffer9 *buffer = NULL;
    if (!draw->user_vertices) REAL(draw->device, GetStreamSource, 0, &buffer, &stream.offset, &stream.stride);
    if (!buffer) return stream;
    IDirect3DVertexBuffer9_GetDesc(buffer, &stream.buffer);
    IDirect3DVertexBuffer9_Release(buffer);
    return stream;
}

static bool stream_offset(const Draw *draw) { return first_stream(draw).offset; }
static bool wide_stride(const Draw *draw) { return first_stream(draw).stride > 64; }
static bool dynamic_buffer(const Draw *draw) { return first_stream(draw).buffer.Usage & D3DUSAGE_DYNAMIC; }
static bool system_buffer(const Draw *draw) { return first_stream(draw).buffer.Pool == D3DPOOL_SYSTEMMEM; }
static bool managed_buffer(const Draw *draw) { return first_stream(draw).buffer.Pool == D3DPOOL_MANAGED; }

static bool instanced(const Draw *draw) {
    UINT frequency = 0;
    REAL(draw->device, GetStreamSourceFreq, 0, &frequency);
    return draw->indexed && frequency & D3DSTREAMSOURCE_INDEXEDDATA;
}

static void third_world_as_first(Draw *draw) { draw->state.world[2] = draw->state.world[0]; }
static void fourth_world_as_third(Draw *draw) { draw->state.world[3] = draw->state.world[2]; }

const Fault draw_faults[] = {
    {"indexed-up-no-fog", "DrawIndexedPrimitiveUP draws without fog.", .when = indexed_user, .effect = no_fog},
    {"indexed-old-material", "DrawIndexedPrimitive lights with the material of the draw before.",
     .when = indexed_buffers, .effect = previous_material},
    {"index32-exp2-as-exp", "With 32-bit indices, EXP2 fog is EXP.", .when = wide_indices, .effect = exp2_as_exp},
    {"base-vertex-no-vertex-fog", "A positive base vertex loses vertex fog.",
     .when = positive_base, .effect = no_vertex_fog},
    {"negative-base-no-diffuse", "A negative base vertex loses the diffuse term.",
     .when = negative_base, .effect = no_diffuse},
    {"start-vertex-no-range-fog", "A start vertex above 0 loses range fog.",
     .when = start_vertex, .effect = no_range_fog},
    {"start-index-black-fog", "A start index above 0 makes the fog black.", .when = start_index, .effect = black_fog},
    {"min-vertex-no-specular", "A minimum vertex index above 0 loses the specular term.",
     .when = min_vertex, .effect = no_specular},
    {"fan-fog-colour-swapped", "Triangle fans have the fog's red and blue swapped.",
     .when = fan, .effect = fog_red_and_blue_swapped},
    {"long-strip-first-light-only", "Strips of more than two triangles get only the first light.",
     .when = long_strip, .effect = first_light_only},
    {"line-strip-no-table-fog", "Line strips lose table fog.", .when = line_strip, .effect = no_table_fog},
    {"points-no-attenuation", "Lights do not fade on points.", .when = points, .effect = no_attenuation},
    {"many-primitives-no-fog", "Draws of more than 1024 primitives lose fog.",
     .when = many_primitives, .effect = no_fog},
    {"two-weights-third-world-lost", "With two blend weights, the first world matrix stands in for the third.",
     .when = two_weights, .effect = third_world_as_first},
    {"three-weights-fourth-world-lost", "With three blend weights, the third world matrix stands in for the fourth.",
     .when = three_weights, .effect = fourth_world_as_third},
    {"declaration-no-vertex-colours", "With a declaration in place of an FVF, lighting ignores vertex colours.",
     .when = declared, .effect = no_vertex_colours},
    {"declared-positiont-no-fog", "Pre-transformed vertices lose fog if a declaration describes them.",
     .when = declared_pretransformed, .effect = no_fog},
    {"fvf-shader-no-ofog", "A vertex shader fed by an FVF loses its fog.",
     .when = fvf_with_shader, .effect = no_vertex_fog},
    {"two-texcoords-no-vertex-fog", "An FVF with two or more sets of texture coordinates loses vertex fog.",
     .when = two_coordinate_sets, .effect = no_vertex_fog},
    {"later-stream-normal-lost", "A normal outside stream 0 gives no diffuse term.",
     .when = normal_in_later_stream, .effect = no_diffuse},
    {"later-stream-fog-alpha-lost", "A specular alpha outside stream 0 gives no fog.",
     .when = fog_alpha_in_later_stream, .effect = no_vertex_fog},
    {"stream-offset-start-zero", "With an offset on stream 0, linear fog starts at 0.",
     .when = stream_offset, .effect = default_start},
    {"wide-stride-unlit", "Vertices more than 64 bytes apart are not lit.", .when = wide_stride, .effect = no_lighting},
    {"dynamic-buffer-old-fog-values", "A draw from a dynamic buffer keeps the last draw's start, end and density.",
     .when = dynamic_buffer, .effect = previous_fog_values},
    {"system-buffer-spots-as-points", "Spots have no cone on vertices in system memory.",
     .when = system_buffer, .effect = spots_as_points},
    {"managed-buffer-no-emissive", "Vertices in a managed buffer lose the emissive term.",
     .when = managed_buffer, .effect = no_emissive},
    {"instancing-no-fog", "Instanced draws lose fog.", .when = instanced, .effect = no_fog},
    {0},
};
