/* Rust's standard library takes random bytes from bcryptprimitives.dll, which Wine 8 lacks. This stands in for it. */

#include <windows.h>

#include <ntsecapi.h>

/* cppcheck-suppress unusedFunction */
__declspec(dllexport) BOOL WINAPI ProcessPrng(BYTE *bytes, SIZE_T count) {
    return RtlGenRandom(bytes, (ULONG)count);
}
