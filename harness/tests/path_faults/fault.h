/* A d3d9.dll that forwards to the system's and plants the one fault that PATH_FAULT names.

   Most faults are a condition on a draw and an edit to its state. The edit is set on the real device just before the
   draw and taken back after it, so no other draw sees it. State is read back from the device, not shadowed, which
   keeps it right across Reset and state blocks. That needs a runtime that answers Get calls on a pure device, as Wine
   does. */
#ifndef FAULT_H
#define FAULT_H

#include <d3d9.h>
#include <stdbool.h>
#include <stddef.h>

enum { MAX_LIGHTS = 8, MAX_LIGHT_INDICES = 1024, WORLDS = 4, MAX_TOKENS = 4096 };

typedef struct {
    DWORD index;
    D3DLIGHT9 light;
} Light;

/* What fog and lighting depend on. It has no padding and unused parts are zero, so memcmp compares two of them. */
typedef struct {
    DWORD render[D3DRS_BLENDOPALPHA + 1]; /* only the states that state.c lists */
    D3DMATERIAL9 material;
    D3DMATRIX world[WORLDS], view, projection;
    struct {
        unsigned count;
        Light at[MAX_LIGHTS]; /* by rising index */
    } enabled;
} State;

/* A part of a State: `count` runs of `size` bytes, one Light apart. */
typedef struct {
    size_t offset, size, count;
} Field;

#define FIELD(member) {offsetof(State, member), sizeof(((State *)0)->member), 1}
#define RENDER_STATES(first, last) \
    {offsetof(State, render) + (first) * sizeof(DWORD), ((last) - (first) + 1) * sizeof(DWORD), 1}
#define RENDER_STATE(state) RENDER_STATES(state, state)
#define LIGHT_FIELD(member) {offsetof(State, enabled.at[0].light.member), sizeof(((D3DLIGHT9 *)0)->member), MAX_LIGHTS}

typedef enum {
    PRESENT = 1 << 0,
    CLEAR_DEPTH_ONLY = 1 << 1,
    CLEAR_RECTANGLES = 1 << 2,
    SET_TARGET = 1 << 3,
    STRETCH_RECT = 1 << 4,
    COLOR_FILL = 1 << 5,
    READ_BACK = 1 << 6,
    PROCESS_VERTICES = 1 << 7,
    RESET = 1 << 8,
    EVENT_QUERY = 1 << 9,
} Event;

typedef struct Device Device;

typedef struct {
    Device *device;
    D3DPRIMITIVETYPE type;
    UINT primitives;
    bool indexed;
    UINT start; /* the first index if indexed, else the first vertex */
    INT base_vertex;
    UINT min_vertex, vertices; /* the range that the indices use */
    const void *user_vertices, *user_indices; /* null unless the call ends in UP */
    UINT user_stride;
    D3DFORMAT user_index_format;
    bool shaded, pretransformed;
    State state;
} Draw;

struct Device {
    IDirect3DDevice9ExVtbl methods; /* first, so that the object's lpVtbl leads here */
    IDirect3DDevice9ExVtbl sound;   /* the methods before a fault replaced any */
    const IDirect3DDevice9ExVtbl *real;
    IDirect3DDevice9Ex *object;
    DWORD behaviour;
    bool ex, beside_another, recording, counting_pixels, releasing;
    unsigned events; /* since the last draw */
    unsigned light_index_count;
    DWORD light_indices[MAX_LIGHT_INDICES]; /* every index ever used, sorted */
    Draw previous;                          /* as the application made it; zero before the first draw */
    State uploaded;                         /* the last state that a stale fault noticed */
    void *notes;
};

/* Calls the system's method, past every hook. */
#define REAL(device, method, ...) (device)->real->method((device)->object, ##__VA_ARGS__)

typedef struct {
    IDirect3DStateBlock9Vtbl methods; /* first, as in Device */
    const IDirect3DStateBlock9Vtbl *real;
    Device *device;
    D3DSTATEBLOCKTYPE type; /* 0 if recorded */
    unsigned captures, applications;
} Block;

typedef struct {
    const char *name, *description;

    /* `effect` edits each draw that meets all the conditions given. */
    unsigned after;              /* one of these events came since the last draw */
    D3DRENDERSTATETYPE while_on; /* this state is not 0 */
    bool (*when)(const Draw *);
    void (*effect)(Draw *);

    Field stale; /* keeps its old value for as long as nothing else in the State changes */

    /* Applying a block that `in_block` accepts leaves `skipped` as it was. */
    bool (*in_block)(const Block *);
    Field skipped;

    bool (*edit_shader)(DWORD *code); /* gets a copy of each vertex shader; false refuses it */
    void (*install)(Device *);        /* replaces methods of a new device */
} Fault;

/* Each table ends with a row that has no name. */
extern const Fault known_faults[], draw_faults[], target_faults[], history_faults[], block_faults[], bystander_faults[],
    stale_faults[], light_faults[], shader_faults[], shortcut_faults[], unseen_faults[];
extern const Fault *fault;

/* device.c */
void hook_device(IDirect3DDevice9Ex *object, DWORD behaviour);
Device *device_of(IDirect3DDevice9Ex *object);
/* Zeroed memory that lasts as long as the device, for the planted fault's own use. */
void *notes(Device *device, size_t size);

/* state.c */
void note_light_index(Device *device, DWORD index);
void read_state(const Device *device, State *state);
void change_state(const Device *device, const State *from, const State *to);
void copy_field(State *to, const State *from, Field field);
float as_float(DWORD bits);
DWORD as_bits(float value);

/* inspect.c */
DWORD render_state(const Draw *draw, D3DRENDERSTATETYPE state);
DWORD stage_state(const Draw *draw, DWORD stage, D3DTEXTURESTAGESTATETYPE state);
bool has_texture(const Draw *draw, DWORD stage);
D3DSURFACE_DESC target_of(const Draw *draw);
bool target_is_in(const Draw *draw, REFIID container);
D3DFORMAT index_format(const Draw *draw);
bool find_element(const Draw *draw, D3DDECLUSAGE usage, BYTE usage_index, D3DVERTEXELEMENT9 *element);
/* Of the draw's first vertex. It leaves the components that the vertex lacks, and fails unless they are floats. */
bool read_attribute(const Draw *draw, D3DDECLUSAGE usage, float value[4]);

/* bytecode.c. The first two give null if no shader is bound, else tokens that last until the next call. */
const DWORD *vertex_shader_code(const Draw *draw);
const DWORD *pixel_shader_code(const Draw *draw);
size_t next_instruction(const DWORD *code, size_t at);
size_t token_count(const DWORD *code);
DWORD opcode(DWORD token);
bool has_opcode(const DWORD *code, DWORD wanted);
/* The position of the first instruction after `at` that writes oFog, or 0. */
size_t next_fog_write(const DWORD *code, size_t at);
bool is_register(DWORD token, D3DSHADER_PARAM_REGISTER_TYPE type);

/* matrix.c. Vectors are rows, as in Direct3D. */
D3DMATRIX multiply(const D3DMATRIX *left, const D3DMATRIX *right);
void transform(const float in[4], const D3DMATRIX *matrix, float out[4]);
void transform_normal(const float in[3], const D3DMATRIX *matrix, float out[3]);
float determinant(const D3DMATRIX *matrix);
float dot(const float a[3], const float b[3]);

/* effects.c */
void scale_colour(D3DCOLORVALUE *colour, float factor);
void scale_fog_distance(Draw *draw, float factor);
void no_fog(Draw *draw);
void no_table_fog(Draw *draw);
void no_vertex_fog(Draw *draw);
void no_range_fog(Draw *draw);
void black_fog(Draw *draw);
void fog_red_and_blue_swapped(Draw *draw);
void exp2_as_exp(Draw *draw);
void default_density(Draw *draw);
void default_start(Draw *draw);
void previous_fog_colour(Draw *draw);
void previous_fog_values(Draw *draw);
void previous_material(Draw *draw);
void no_lighting(Draw *draw);
void no_diffuse(Draw *draw);
void no_specular(Draw *draw);
void no_emissive(Draw *draw);
void no_global_ambient(Draw *draw);
void no_light_ambient(Draw *draw);
void no_attenuation(Draw *draw);
void no_light_range(Draw *draw);
void no_normalising(Draw *draw);
void no_vertex_colours(Draw *draw);
void no_local_viewer(Draw *draw);
void spots_as_points(Draw *draw);
void first_light_only(Draw *draw);
void darken(D3DLIGHT9 *light);

#endif
