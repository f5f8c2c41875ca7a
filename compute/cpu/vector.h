/** The widest vectors of the instruction set being compiled for, in the compiler's own terms. */
#pragma once

#include <string.h>

#if defined __AVX512F__
#define VECTOR_NAME "AVX-512"
#define LANES 16
#define BACKWARDS 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0
#define EVEN_PLACES 0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30
#elif defined __AVX2__
#define VECTOR_NAME "AVX2"
#define LANES 8
#define BACKWARDS 7, 6, 5, 4, 3, 2, 1, 0
#define EVEN_PLACES 0, 2, 4, 6, 8, 10, 12, 14
#else
#define VECTOR_NAME "128-bit vectors"
#define LANES 4
#define BACKWARDS 3, 2, 1, 0
#define EVEN_PLACES 0, 2, 4, 6
#endif

#ifdef __aarch64__
#define SUM_REGISTERS 24
#else
#define SUM_REGISTERS 12
#endif

#define ALWAYS_INLINE inline __attribute__((always_inline))
/** Inlined, a loop that needs every register loses some to its caller. */
#define NEVER_INLINE __attribute__((noinline))
#define UNROLL _Pragma("GCC unroll 24")
#define UNROLL_A_LITTLE _Pragma("GCC unroll 4")
/** No pass of the loop reads what another writes. */
#define INDEPENDENT _Pragma("omp simd")

typedef float vector __attribute__((vector_size(LANES * sizeof(float))));

static inline vector load(const float *from) {
    vector value;
    memcpy(&value, from, sizeof value);
    return value;
}

static inline void store(float *to, vector value) {
    memcpy(to, &value, sizeof value);
}

/** Negative values become zero. */
static inline vector positive(vector value) {
    typedef int mask __attribute__((vector_size(sizeof(vector))));
    return (vector)((mask)value & (value > 0));
}

static inline vector reverse(vector value) {
    return __builtin_shufflevector(value, value, BACKWARDS);
}

static inline vector load_every_other(const float *from) {
    return __builtin_shufflevector(load(from), load(from + LANES), EVEN_PLACES);
}

/** load(from + step), for a constant `step` that is a multiple of 8, made from loads at whole
 *  vectors from `from`, which the compiler can share among steps. */
static ALWAYS_INLINE vector load_stepped(const float *from, int step) {
#if LANES == 16
    if (step % LANES) {
        return __builtin_shufflevector(load(from + step - 8), load(from + step + 8), 8, 9, 10, 11,
                                       12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23);
    }
#endif
    return load(from + step);
}

/** Copies `count` floats, quickly when that is the constant `usual`. */
static ALWAYS_INLINE void copy_up_to(float *to, const float *from, int count, int usual) {
    if (count == usual) {
        memcpy(to, from, (size_t)usual * sizeof(float));
    } else {
        memcpy(to, from, (size_t)count * sizeof(float));
    }
}
