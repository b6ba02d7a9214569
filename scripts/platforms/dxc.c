/* Compiles HLSL with dxcompiler.dll, which comes with no program of its own.
 *
 * Each line of the input is a profile, an entry point and a file. It prints what fails, and then how many compiled. */

#include <stdio.h>
#include <stdlib.h>
#include <windows.h>

/* As much of dxcapi.h as is needed. Each table of methods starts with IUnknown's three.
 * The library reads members that this file does not. */
// cppcheck-suppress unusedStructMember
typedef struct { const void *text; SIZE_T size; UINT encoding; } Source;
typedef struct Blob { const struct {
    void *unknown[3]; // cppcheck-suppress unusedStructMember
    const char *(WINAPI *pointer)(struct Blob *);
    SIZE_T(WINAPI *size)(struct Blob *);
} *methods; } Blob;
typedef struct Result { const struct {
    void *unknown[3]; // cppcheck-suppress unusedStructMember
    HRESULT(WINAPI *status)(struct Result *, HRESULT *);
    HRESULT(WINAPI *code)(struct Result *, Blob **);
    HRESULT(WINAPI *errors)(struct Result *, Blob **);
} *methods; } Result;
typedef struct Compiler { const struct {
    void *unknown[3]; // cppcheck-suppress unusedStructMember
    HRESULT(WINAPI *compile)(struct Compiler *, const Source *, const wchar_t **, UINT32, void *, const GUID *, Result **);
} *methods; } Compiler;
typedef HRESULT(WINAPI *Create)(const GUID *, const GUID *, Compiler **);

static const GUID COMPILER_CLASS = {0x73e22d93, 0xe6ce, 0x47f3, {0xb5, 0xbf, 0xf0, 0x66, 0x4f, 0x39, 0xc1, 0xb0}};
static const GUID COMPILER_3 = {0x228b4687, 0x5a6a, 0x4730, {0x90, 0x0c, 0x97, 0x02, 0xb2, 0x20, 0x3f, 0x54}};
static const GUID RESULT = {0x58346cda, 0xdde7, 0x4497, {0x94, 0x61, 0x6f, 0x87, 0xaf, 0x5e, 0x06, 0x59}};

static int compiles(Compiler *compiler, const wchar_t *profile, const wchar_t *entry, const wchar_t *path) {
    static char text[1 << 22];
    /* The options that wgpu passes. */
    const wchar_t *arguments[] = {L"-T", profile, L"-E", entry, L"-HV", L"2018", L"-Ges", L"-no-warnings"};
    Source source = {text, 0, CP_UTF8};
    HRESULT status = E_FAIL;
    Result *result = NULL;
    Blob *blob = NULL;
    FILE *file = _wfopen(path, L"rb");
    if (!file) return 0;
    source.size = fread(text, 1, sizeof text, file);
    fclose(file);
    if (FAILED(compiler->methods->compile(compiler, &source, arguments, 8, NULL, &RESULT, &result))) return 0;
    result->methods->status(result, &status);
    if (FAILED(status) && SUCCEEDED(result->methods->errors(result, &blob))) {
        printf("%.*s\n", (int)blob->methods->size(blob), blob->methods->pointer(blob));
    }
    return SUCCEEDED(status) && SUCCEEDED(result->methods->code(result, &blob)) && blob->methods->size(blob) > 0;
}

int wmain(void) {
    Create create = (Create)(void (*)(void))GetProcAddress(LoadLibraryW(L"dxcompiler.dll"), "DxcCreateInstance");
    Compiler *compiler = NULL;
    wchar_t profile[16], entry[256], path[256];
    int compiled = 0, failed = 0;
    if (!create || FAILED(create(&COMPILER_CLASS, &COMPILER_3, &compiler))) return EXIT_FAILURE;
    while (wscanf(L"%15ls %255ls %255ls", profile, entry, path) == 3) {
        if (compiles(compiler, profile, entry, path)) {
            compiled++;
        } else {
            printf("%ls in %ls failed\n", entry, path);
            failed++;
        }
    }
    printf("%d compiled\n", compiled);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
