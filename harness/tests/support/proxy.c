/* A d3d9.dll that forwards to the system's. It says on standard error what reached it, and can crash or hang. */
#include <stdio.h>
#include <stdlib.h>
#include <windows.h>

#ifdef NEEDS_ABSENT_DLL
__declspec(dllimport) void absent(void);
__declspec(dllexport) void use_absent(void) { absent(); }
#endif

__declspec(dllexport) void *WINAPI Direct3DCreate9(UINT version) {
    char path[MAX_PATH];
    const char *config = getenv("DXVK_CONFIG_FILE");
    FILE *file = fopen(config ? config : "dxvk.conf", "r");
    char setting[64] = "no config";
    if (file) fgets(setting, sizeof setting, file);
    fprintf(stderr, "%d-bit proxy with %s\n", (int)sizeof(void *) * 8, setting);
    fflush(stderr);
    if (!strcmp(setting, "crash")) *(volatile int *)0 = 0;
    if (!strcmp(setting, "hang")) Sleep(INFINITE);

    GetSystemDirectoryA(path, MAX_PATH);
    HMODULE system = LoadLibraryA(strcat(path, "\\d3d9.dll"));
    void *(WINAPI * create)(UINT) = (void *)GetProcAddress(system, "Direct3DCreate9");
    return create(version);
}
