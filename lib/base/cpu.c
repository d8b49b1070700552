#include "base/exact.h"

#include "base/cpu.h"

#ifdef DPI_HAVE_AVX
#include <cpuid.h>

/* Asks the CPU itself: the compilers' own probes need a runtime library that Rust does not link. */
dpi_instruction_set dpi_best_instruction_set(void) {
    enum { YMM_STATE = 0x06, ZMM_STATE = 0xe6 };
    unsigned a = 0;
    unsigned b = 0;
    unsigned c = 0;
    unsigned d = 0;
    __cpuid(1, a, b, c, d);
    if (!(c & bit_OSXSAVE) || !(c & bit_AVX)) {
        return DPI_VECTOR128;
    }
    unsigned saved_by_os = 0;
    __asm__ volatile("xgetbv" : "=a"(saved_by_os), "=d"(d) : "c"(0));
    if ((saved_by_os & YMM_STATE) != YMM_STATE || !__get_cpuid_count(7, 0, &a, &b, &c, &d) ||
        !(b & bit_AVX2)) {
        return DPI_VECTOR128;
    }
    return (b & bit_AVX512F) && (saved_by_os & ZMM_STATE) == ZMM_STATE ? DPI_AVX512 : DPI_AVX2;
}
#else
dpi_instruction_set dpi_best_instruction_set(void) {
#ifdef DPI_VECTOR128_NAME
    return DPI_VECTOR128;
#else
    return DPI_SCALAR;
#endif
}
#endif

const char *dpi_instruction_set_name(dpi_instruction_set set) {
    static const char *const names[] = {
        DPI_BY_INSTRUCTION_SET("scalar", DPI_VECTOR128_NAME, "avx2", "avx512")};
    return names[set];
}
