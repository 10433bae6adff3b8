/* Prints a line for each file: the tokens that D3DXAssembleShader makes of it, or its error. */
#include <d3dx9.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    static char text[1 << 16];

    for (int i = 1; i < argc; i++) {
        ID3DXBuffer *code = NULL, *errors = NULL;
        FILE *file = fopen(argv[i], "rb");
        if (!file)
            return 1;
        UINT length = fread(text, 1, sizeof(text), file);
        fclose(file);

        if (SUCCEEDED(D3DXAssembleShader(text, length, NULL, NULL, 0, &code, &errors))) {
            const DWORD *tokens = code->lpVtbl->GetBufferPointer(code);
            for (DWORD at = 0; at < code->lpVtbl->GetBufferSize(code) / sizeof(DWORD); at++)
                printf("%08lx ", tokens[at]);
        } else if (errors) {
            for (const char *letter = errors->lpVtbl->GetBufferPointer(errors); *letter; letter++)
                putchar(*letter == '\n' ? ' ' : *letter);
        }
        putchar('\n');
    }
    return 0;
}
