/*
@COMMENT@
 *
 * Written by fogcheck. Build it with either of:
 *     x86_64-w64-mingw32-gcc repro.c -o repro.exe -ld3d9      (i686-w64-mingw32-gcc for a 32-bit DLL)
 *     cl repro.c d3d9.lib user32.lib
 * To test a d3d9.dll, put it beside the program. Under Wine, also set WINEDLLOVERRIDES=d3d9=n,b.
 * Exit status: 0 the pixel is right, 1 it is wrong, 2 a call failed.
 */
#include <d3d9.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(call) check(call, #call)
#define RELEASE(object) ((object) ? (object)->lpVtbl->Release(object) : 0)
#define bits_of(value) (((union { float f; DWORD u; }){.f = value}).u)
#define float_of(bits) (((union { float f; DWORD u; }){.u = bits}).f)

enum { PIXEL_X = @X@, PIXEL_Y = @Y@ };

static IDirect3DDevice9 *device;
static D3DLOCKED_RECT locked;
static volatile float actual[4];
static D3DPRESENT_PARAMETERS parameters = {
    .BackBufferWidth = @BACK_BUFFER@, .BackBufferHeight = @BACK_BUFFER@, .SwapEffect = D3DSWAPEFFECT_DISCARD, .Windowed = TRUE,
    .EnableAutoDepthStencil = TRUE, .AutoDepthStencilFormat = D3DFMT_D24S8,
    .PresentationInterval = D3DPRESENT_INTERVAL_IMMEDIATE,
};
/* Only some programs use these. */
HRESULT result;
D3DLOCKED_BOX box;
DWORD scratch[512];

static void check(HRESULT result, const char *call)
{
    if (FAILED(result)) {
        printf("%s failed with 0x%08lx\n", call, (unsigned long)result);
        exit(2);
    }
}

@HALF_OF@static void read_pixel(void)
{
    DWORD words[4] = {0};
    memcpy(words, (char *)locked.pBits + PIXEL_Y * locked.Pitch + PIXEL_X * @BYTES@, @BYTES@);
@DECODE@
}

static void draw(void)
@DRAW@

int main(void)
{
    const float expected[4] = @EXPECTED@;
    /* Each row is one way to be right: the least and the greatest red, green, blue and alpha. */
    const float accepted[][4][2] = {
@ACCEPTED@
    };
    HWND window = CreateWindowA("static", "repro", WS_OVERLAPPED, 0, 0, 64, 64, NULL, NULL, NULL, NULL);
    DWORD flags = @FLAGS@;
    int is_right = 0;

    @CREATE@
    draw();

    for (size_t row = 0; row < sizeof accepted / sizeof *accepted; row++) {
        int channels = 0;
        for (int i = 0; i < 4; i++) {
            float low = accepted[row][i][0], high = accepted[row][i][1];
            int allows_nan = isnan(low) || (low == -INFINITY && high == INFINITY);
            channels += isnan(actual[i]) ? allows_nan : low <= actual[i] && actual[i] <= high;
        }
        is_right |= channels == 4;
    }
    printf("expected RGBA %.9g %.9g %.9g %.9g\n", expected[0], expected[1], expected[2], expected[3]);
    printf("actual   RGBA %.9g %.9g %.9g %.9g\n", actual[0], actual[1], actual[2], actual[3]);
    printf("pixel (%d, %d) is %s\n", PIXEL_X, PIXEL_Y, is_right ? "right" : "WRONG");
    return !is_right;
}
