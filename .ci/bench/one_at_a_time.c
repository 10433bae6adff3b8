/*
 * The peer in the benchmark: for each pixel that it checks, it draws one fogged triangle and reads back a 640 x 480
 * target. It prints the pixels it checks a second, once the device is warm. With a count of 0 it only makes a device.
 */
#include <d3d9.h>
#include <stdio.h>
#include <stdlib.h>

#define CHECK(call) if (FAILED(call)) return puts(#call " failed"), 2

enum { WARM_UP = 20 };

int main(int argc, char **argv)
{
    int count = argc > 1 ? atoi(argv[1]) : 0;
    HWND window = CreateWindowA("static", "peer", WS_OVERLAPPED, 0, 0, 640, 480, NULL, NULL, NULL, NULL);
    D3DPRESENT_PARAMETERS parameters = {
        .BackBufferWidth = 640, .BackBufferHeight = 480, .BackBufferFormat = D3DFMT_A8R8G8B8,
        .SwapEffect = D3DSWAPEFFECT_DISCARD, .Windowed = TRUE,
    };
    float triangle[3][3] = {{-1, -1, 0.5f}, {0, 1, 0.5f}, {1, -1, 0.5f}};
    IDirect3DDevice9 *device;
    IDirect3DSurface9 *target, *copy;
    D3DLOCKED_RECT locked;
    DWORD start = 0;

    CHECK(IDirect3D9_CreateDevice(Direct3DCreate9(D3D_SDK_VERSION), 0, D3DDEVTYPE_HAL, window,
                                  D3DCREATE_HARDWARE_VERTEXPROCESSING, &parameters, &device));
    if (!count)
        return 0;
    CHECK(IDirect3DDevice9_GetRenderTarget(device, 0, &target));
    CHECK(IDirect3DDevice9_CreateOffscreenPlainSurface(device, 640, 480, D3DFMT_A8R8G8B8, D3DPOOL_SYSTEMMEM, &copy, NULL));
    CHECK(IDirect3DDevice9_SetFVF(device, D3DFVF_XYZ));
    CHECK(IDirect3DDevice9_SetRenderState(device, D3DRS_LIGHTING, FALSE));
    CHECK(IDirect3DDevice9_SetRenderState(device, D3DRS_FOGENABLE, TRUE));
    CHECK(IDirect3DDevice9_SetRenderState(device, D3DRS_FOGTABLEMODE, D3DFOG_EXP));
    for (int i = -WARM_UP; i < count; i++) {
        union { float value; DWORD bits; } density = {1 + (float)(i + WARM_UP) / count};
        if (i == 0)
            start = GetTickCount();
        CHECK(IDirect3DDevice9_SetRenderState(device, D3DRS_FOGDENSITY, density.bits));
        CHECK(IDirect3DDevice9_Clear(device, 0, NULL, D3DCLEAR_TARGET, 0xffff00ff, 1, 0));
        CHECK(IDirect3DDevice9_BeginScene(device));
        CHECK(IDirect3DDevice9_DrawPrimitiveUP(device, D3DPT_TRIANGLELIST, 1, triangle, sizeof *triangle));
        CHECK(IDirect3DDevice9_EndScene(device));
        CHECK(IDirect3DDevice9_GetRenderTargetData(device, target, copy));
        CHECK(IDirect3DSurface9_LockRect(copy, &locked, NULL, D3DLOCK_READONLY));
        BYTE *pixel = (BYTE *)locked.pBits + 240 * locked.Pitch + 320 * 4;
        if (pixel[0] != pixel[1] || pixel[0] == 0 || pixel[0] == 255)
            return puts("the pixel is not a fogged grey"), 1;
        CHECK(IDirect3DSurface9_UnlockRect(copy));
    }
    printf("%.0f", count * 1000.0 / (GetTickCount() - start));
    return 0;
}
