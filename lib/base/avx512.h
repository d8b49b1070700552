/* The AVX-512 intrinsics. Under clang-cl, immintrin.h leaves out those that the flags do not
 * enable. */
#ifndef DPI_BASE_AVX512_H
#define DPI_BASE_AVX512_H

#include "base/cpu.h"

#ifdef DPI_HAVE_AVX
/* clang-format off */
#include <immintrin.h>
#ifdef _MSC_VER
#include <smmintrin.h>
#include <avxintrin.h>
#include <avx2intrin.h>
#include <avx512fintrin.h>
#endif
/* clang-format on */
#endif

#endif
