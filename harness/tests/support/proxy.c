/* A d3d9.dll that forwards to the system's. It says on standard error what reached it, and misbehaves as the first
   line of its dxvk.conf says. */
#include <d3d9.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef NEEDS_ABSENT_DLL
__declspec(dllimport) void absent(void);
__declspec(dllexport) void use_absent(void) { absent(); }
#endif

static IDirect3D9Vtbl direct3d_methods;
static IDirect3DDevice9Vtbl device_methods;
static const IDirect3D9Vtbl *real_direct3d;
static const IDirect3DDevice9Vtbl *real_device;

static void crash(void) { *(volatile int *)0 = 0; }

static HRESULT WINAPI set_state(IDirect3DDevice9 *device, D3DRENDERSTATETYPE state, DWORD value) {
    if (state == D3DRS_FOGDENSITY && value >> 31) return D3DERR_INVALIDCALL;
    if (state == D3DRS_RANGEFOGENABLE && value) crash();
    if (state == D3DRS_FOGTABLEMODE && value == D3DFOG_EXP2) Sleep(INFINITE);
    return real_device->SetRenderState(device, state, value);
}

static HRESULT WINAPI create_device(IDirect3D9 *direct3d, UINT adapter, D3DDEVTYPE type, HWND window, DWORD flags,
                                    D3DPRESENT_PARAMETERS *parameters, IDirect3DDevice9 **device) {
    HRESULT result = real_direct3d->CreateDevice(direct3d, adapter, type, window, flags, parameters, device);
    if (FAILED(result)) return result;
    real_device = (*device)->lpVtbl;
    device_methods = *real_device;
    device_methods.SetRenderState = set_state;
    (*device)->lpVtbl = &device_methods;
    return result;
}

__declspec(dllexport) IDirect3D9 *WINAPI Direct3DCreate9(UINT version) {
    char path[MAX_PATH];
    const char *config = getenv("DXVK_CONFIG_FILE"), *wine_config = getenv("WINE_D3D_CONFIG");
    FILE *file = fopen(config ? config : "dxvk.conf", "r");
    char setting[64] = "no config";
    if (file) fgets(setting, sizeof setting, file);
    fprintf(stderr, "%d-bit proxy with %s\n", (int)sizeof(void *) * 8, setting);
    fprintf(stderr, "WINE_D3D_CONFIG is %s\n", wine_config ? wine_config : "not set");
    fflush(stderr);
    if (!strcmp(setting, "crash")) crash();
    if (!strcmp(setting, "hang")) Sleep(INFINITE);
    if (!strcmp(setting, "console")) {
        FreeConsole();
        AllocConsole();
        freopen("CONIN$", "r", stdin);
        freopen("CONOUT$", "w", stdout);
        freopen("CONOUT$", "w", stderr);
        puts("a mod's console");
    }

    GetSystemDirectoryA(path, MAX_PATH);
    HMODULE system = LoadLibraryA(strcat(path, "\\d3d9.dll"));
    IDirect3D9 *(WINAPI * create)(UINT) = (void *)GetProcAddress(system, "Direct3DCreate9");
    IDirect3D9 *direct3d = create(version);
    if (direct3d && !strcmp(setting, "moody")) {
        real_direct3d = direct3d->lpVtbl;
        direct3d_methods = *real_direct3d;
        direct3d_methods.CreateDevice = create_device;
        direct3d->lpVtbl = &direct3d_methods;
    }
    return direct3d;
}
