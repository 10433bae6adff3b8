/* Faults on one kind of render target, viewport or device. */
#include "fault.h"

static bool back_buffer(const Draw *draw) { return target_is_in(draw, &IID_IDirect3DSwapChain9); }
static bool texture(const Draw *draw) { return target_is_in(draw, &IID_IDirect3DTexture9); }
static bool cube_face(const Draw *draw) { return target_is_in(draw, &IID_IDirect3DCubeTexture9); }
static bool multisampled(const Draw *draw) { return target_of(draw).MultiSampleType != D3DMULTISAMPLE_NONE; }
static bool r5g6b5(const Draw *draw) { return target_of(draw).Format == D3DFMT_R5G6B5; }
static bool half_float(const Draw *draw) { return target_of(draw).Format == D3DFMT_A16B16G16R16F; }

static bool large(const Draw *draw) {
    D3DSURFACE_DESC target = target_of(draw);
    return target.Width > 1024 || target.Height > 1024;
}

static bool second_target(const Draw *draw) {
    IDirect3DSurface9 *surface = NULL;
    if (FAILED(REAL(draw->device, GetRenderTarget, 1, &surface)) || !surface) return false;
    IDirect3DSurface9_Release(surface);
    return true;
}

static bool depth16(const Draw *draw) {
    IDirect3DSurface9 *surface = NULL;
    D3DSURFACE_DESC description;
    if (FAILED(REAL(draw->device, GetDepthStencilSurface, &surface)) || !surface) return false;
    IDirect3DSurface9_GetDesc(surface, &description);
    IDirect3DSurface9_Release(surface);
    return description.Format == D3DFMT_D16;
}

static D3DVIEWPORT9 viewport_of(const Draw *draw) {
    D3DVIEWPORT9 viewport = {0};
    REAL(draw->device, GetViewport, &viewport);
    return viewport;
}

/* Vertex fog only: what the depth range does to Z fog is unsettled. */
static void vertex_fog_in_depth_range(Draw *draw) {
    D3DVIEWPORT9 viewport = viewport_of(draw);
    if (!draw->state.render[D3DRS_FOGTABLEMODE] && viewport.MaxZ > viewport.MinZ)
        scale_fog_distance(draw, viewport.MaxZ - viewport.MinZ);
}

static bool narrow_depth_range(const Draw *draw) { return viewport_of(draw).MinZ > 0 || viewport_of(draw).MaxZ < 1; }
static bool moved_viewport(const Draw *draw) { return viewport_of(draw).X && viewport_of(draw).Y; }

static bool ex(const Draw *draw) { return draw->device->ex; }
static bool pure(const Draw *draw) { return draw->device->behaviour & D3DCREATE_PUREDEVICE; }
static bool multithreaded(const Draw *draw) { return draw->device->behaviour & D3DCREATE_MULTITHREADED; }
static bool software(const Draw *draw) { return draw->device->behaviour & D3DCREATE_SOFTWARE_VERTEXPROCESSING; }
static bool mixed(const Draw *draw) { return draw->device->behaviour & D3DCREATE_MIXED_VERTEXPROCESSING; }
static bool mixed_software(const Draw *draw) { return mixed(draw) && REAL(draw->device, GetSoftwareVertexProcessing); }
static bool mixed_hardware(const Draw *draw) { return mixed(draw) && !mixed_software(draw); }
static bool second_device(const Draw *draw) { return draw->device->beside_another; }

const Fault target_faults[] = {
    {"back-buffer-fog-colour-swapped", "On a back buffer the fog's red and blue are swapped.",
     .when = back_buffer, .effect = fog_red_and_blue_swapped},
    {"texture-target-no-table-fog", "Drawing into a texture loses table fog.", .when = texture, .effect = no_table_fog},
    {"cube-face-no-specular", "Drawing into a cube face loses the specular term.",
     .when = cube_face, .effect = no_specular},
    {"multisample-no-table-fog", "A multisampled target loses table fog.",
     .when = multisampled, .effect = no_table_fog},
    {"r5g6b5-black-fog", "On an R5G6B5 target the fog is black.", .when = r5g6b5, .effect = black_fog},
    {"half-float-no-vertex-fog", "A half-float target loses vertex fog.", .when = half_float, .effect = no_vertex_fog},
    {"large-target-exp2-as-exp", "On a target more than 1024 pixels wide or high, EXP2 fog is EXP.",
     .when = large, .effect = exp2_as_exp},
    {"second-target-no-fog", "Binding a second render target loses fog on the first.",
     .when = second_target, .effect = no_fog},
    {"depth16-no-table-fog", "A 16-bit depth buffer loses table fog.", .when = depth16, .effect = no_table_fog},
    {"depth-range-scales-vertex-fog", "The viewport's depth range scales the distance of vertex fog.",
     .when = narrow_depth_range, .effect = vertex_fog_in_depth_range},
    {"moved-viewport-no-local-viewer", "A viewport away from the top and left edges loses the local viewer.",
     .when = moved_viewport, .effect = no_local_viewer},
    {"ex-device-no-range-fog", "An Ex device has no range fog.", .when = ex, .effect = no_range_fog},
    {"pure-device-no-global-ambient", "A pure device loses the global ambient colour.",
     .when = pure, .effect = no_global_ambient},
    {"multithreaded-old-fog-colour", "On a multithreaded device the fog colour is one draw late.",
     .when = multithreaded, .effect = previous_fog_colour},
    {"software-device-no-light-range", "On a software device, lights have no range.",
     .when = software, .effect = no_light_range},
    {"mixed-software-default-density", "A mixed device in software mode takes the density as 1.",
     .when = mixed_software, .effect = default_density},
    {"mixed-hardware-no-normalising", "A mixed device in hardware mode does not normalise normals.",
     .when = mixed_hardware, .effect = no_normalising},
    {"second-device-black-fog", "A device made while another lives has black fog.",
     .when = second_device, .effect = black_fog},
    {0},
};
