/* The exports: they choose the fault, load the system's DLL and hook the making of devices. */
#include "fault.h"
#include <stdlib.h>
#include <string.h>

const Fault *fault;

typedef struct {
    IDirect3D9ExVtbl methods; /* first, so that the object's lpVtbl leads here */
    const IDirect3D9ExVtbl *real;
} Direct3D;

static bool choose_fault(void) {
    static const Fault none;
    static const Fault *const tables[] = {known_faults,  draw_faults,      target_faults, history_faults,
                                          block_faults,  bystander_faults, stale_faults,  light_faults,
                                          shader_faults, shortcut_faults, unseen_faults};
    const char *name = getenv("PATH_FAULT");
    if (!name || !*name) {
        fault = &none;
        return true;
    }
    for (size_t i = 0; i < ARRAYSIZE(tables); i++) {
        for (const Fault *row = tables[i]; row->name; row++) {
            if (strcmp(row->name, name)) continue;
            fault = row;
            return true;
        }
    }
    return false;
}

static void *system_function(const char *name) {
    char path[MAX_PATH + sizeof "\\d3d9.dll"] = "";
    GetSystemDirectoryA(path, MAX_PATH);
    HMODULE module = LoadLibraryA(strcat(path, "\\d3d9.dll"));
    return module ? (void *)GetProcAddress(module, name) : NULL;
}

static HRESULT WINAPI create_device(IDirect3D9Ex *object, UINT adapter, D3DDEVTYPE type, HWND window, DWORD behaviour,
                                    D3DPRESENT_PARAMETERS *parameters, IDirect3DDevice9 **device) {
    const Direct3D *hooked = (const Direct3D *)object->lpVtbl;
    HRESULT result = hooked->real->CreateDevice(object, adapter, type, window, behaviour, parameters, device);
    if (SUCCEEDED(result)) hook_device((IDirect3DDevice9Ex *)*device, behaviour);
    return result;
}

static HRESULT WINAPI create_device_ex(IDirect3D9Ex *object, UINT adapter, D3DDEVTYPE type, HWND window,
                                       DWORD behaviour, D3DPRESENT_PARAMETERS *parameters, D3DDISPLAYMODEEX *mode,
                                       IDirect3DDevice9Ex **device) {
    const Direct3D *hooked = (const Direct3D *)object->lpVtbl;
    HRESULT result = hooked->real->CreateDeviceEx(object, adapter, type, window, behaviour, parameters, mode, device);
    if (SUCCEEDED(result)) hook_device(*device, behaviour);
    return result;
}

static void hook_direct3d(IDirect3D9Ex *object, bool ex) {
    static Direct3D plain, extended;
    Direct3D *hooked = ex ? &extended : &plain;
    hooked->real = object->lpVtbl;
    memcpy(&hooked->methods, hooked->real, ex ? sizeof(IDirect3D9ExVtbl) : sizeof(IDirect3D9Vtbl));
    hooked->methods.CreateDevice = create_device;
    hooked->methods.CreateDeviceEx = create_device_ex;
    object->lpVtbl = &hooked->methods;
}

__declspec(dllexport) IDirect3D9 *WINAPI Direct3DCreate9(UINT version) {
    IDirect3D9 *(WINAPI * create)(UINT) = system_function("Direct3DCreate9");
    if (!create || !choose_fault()) return NULL;
    IDirect3D9 *object = create(version);
    if (object) hook_direct3d((IDirect3D9Ex *)object, false);
    return object;
}

__declspec(dllexport) HRESULT WINAPI Direct3DCreate9Ex(UINT version, IDirect3D9Ex **object) {
    HRESULT(WINAPI * create)(UINT, IDirect3D9Ex **) = system_function("Direct3DCreate9Ex");
    *object = NULL;
    if (!create || !choose_fault()) return D3DERR_NOTAVAILABLE;
    HRESULT result = create(version, object);
    if (SUCCEEDED(result)) hook_direct3d(*object, true);
    return result;
}
