/** The widest vectors of the instruction set being compiled for, in the compiler's own terms. */
#pragma once

#include <math.h>
#include <string.h>

#if defined __AVX512F__
#define VECTOR_NAME "AVX-512"
#define LANES 16
#define EACH_QUAD(places) places(0), places(4), places(8), places(12)
#define BACKWARDS 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0
#elif defined __AVX2__
#define VECTOR_NAME "AVX2"
#define LANES 8
#define EACH_QUAD(places) places(0), places(4)
#define BACKWARDS 7, 6, 5, 4, 3, 2, 1, 0
#else
#define VECTOR_NAME "128-bit vectors"
#define LANES 4
#define EACH_QUAD(places) places(0)
#define BACKWARDS 3, 2, 1, 0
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
#define NO_UNROLL _Pragma("GCC unroll 1")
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

/** Keeps GCC from loading a value again for each use, as x86 lets it. */
static ALWAYS_INLINE vector in_register(vector value) {
#ifdef __x86_64__
    __asm__("" : "+v"(value));
#endif
    return value;
}

static inline vector reverse(vector value) {
    return __builtin_shufflevector(value, value, BACKWARDS);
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

static inline vector square_root(vector value) {
    vector roots;
    INDEPENDENT for (int i = 0; i < LANES; i++) {
        roots[i] = sqrtf(value[i]);
    }
    return roots;
}

/** A quad is four neighbouring lanes. Shuffles within one are the cheapest. */
typedef float quad __attribute__((vector_size(4 * sizeof(float))));

static inline quad load_quad(const float *from) {
    quad value;
    memcpy(&value, from, sizeof value);
    return value;
}

/** Quad q of the result comes from rows[4 q] + offset. */
static ALWAYS_INLINE vector load_quads(const float *const *rows, int offset) {
#define TWO_QUADS(row)                                                                             \
    __builtin_shufflevector(load_quad(rows[row] + offset), load_quad(rows[(row) + 4] + offset), 0, \
                            1, 2, 3, 4, 5, 6, 7)
#if LANES == 16
    return __builtin_shufflevector(TWO_QUADS(0), TWO_QUADS(8), 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11,
                                   12, 13, 14, 15);
#elif LANES == 8
    return TWO_QUADS(0);
#else
    return load_quad(rows[0] + offset);
#endif
}

/** Quad q goes to rows[4 q] + offset. */
static ALWAYS_INLINE void store_quads(float *const *rows, size_t offset, vector value) {
    UNROLL for (size_t i = 0; i < LANES / 4; i++) {
        memcpy(rows[4 * i] + offset, (const char *)&value + i * sizeof(quad), sizeof(quad));
    }
}

/** The samples at even and at odd places of two vectors' worth. */
static ALWAYS_INLINE void load_apart(const float *from, vector *even, vector *odd) {
#if LANES == 8
    /* AVX2 is slow to shuffle across its halves, so the loads do that. */
    const float *const rows[LANES] = {[0] = from, [4] = from + 8};
    const vector first = load_quads(rows, 0), second = load_quads(rows, 4);
#define EVEN_PLACES(q) q, (q) + 2, (q) + 8, (q) + 10
#define ODD_PLACES(q) EVEN_PLACES((q) + 1)
#else
    const vector first = load(from), second = load(from + LANES);
#define EVEN_PLACES(q) 2 * (q), 2 * (q) + 2, 2 * (q) + 4, 2 * (q) + 6
#define ODD_PLACES(q) 2 * (q) + 1, 2 * (q) + 3, 2 * (q) + 5, 2 * (q) + 7
#endif
    *even = __builtin_shufflevector(first, second, EACH_QUAD(EVEN_PLACES));
    *odd = __builtin_shufflevector(first, second, EACH_QUAD(ODD_PLACES));
}

/** Transposes each square of four lanes by four vectors. */
static ALWAYS_INLINE void transpose_quads(const vector in[4], vector out[4]) {
#define LOW_SINGLES(q) q, (q) + LANES, (q) + 1, (q) + LANES + 1
#define HIGH_SINGLES(q) LOW_SINGLES((q) + 2)
#define LOW_PAIRS(q) q, (q) + 1, (q) + LANES, (q) + LANES + 1
#define HIGH_PAIRS(q) LOW_PAIRS((q) + 2)
    const vector a = __builtin_shufflevector(in[0], in[1], EACH_QUAD(LOW_SINGLES));
    const vector b = __builtin_shufflevector(in[2], in[3], EACH_QUAD(LOW_SINGLES));
    const vector c = __builtin_shufflevector(in[0], in[1], EACH_QUAD(HIGH_SINGLES));
    const vector d = __builtin_shufflevector(in[2], in[3], EACH_QUAD(HIGH_SINGLES));
    out[0] = __builtin_shufflevector(a, b, EACH_QUAD(LOW_PAIRS));
    out[1] = __builtin_shufflevector(a, b, EACH_QUAD(HIGH_PAIRS));
    out[2] = __builtin_shufflevector(c, d, EACH_QUAD(LOW_PAIRS));
    out[3] = __builtin_shufflevector(c, d, EACH_QUAD(HIGH_PAIRS));
}

/** Lane l of out[i] is lanes[l][offset + i]. */
static ALWAYS_INLINE void load_transposed(const float *const lanes[LANES], int offset,
                                          vector out[4]) {
    vector four[4];
    UNROLL for (int i = 0; i < 4; i++) {
        four[i] = load_quads(lanes + i, offset);
    }
    transpose_quads(four, out);
}

/** The reverse. */
static ALWAYS_INLINE void store_transposed(float *const lanes[LANES], size_t offset,
                                           const vector in[4]) {
    vector four[4];
    transpose_quads(in, four);
    UNROLL for (int i = 0; i < 4; i++) {
        store_quads(lanes + i, offset, four[i]);
    }
}

enum { LINE_FLOATS = 16 };

/** Unless it is inlined, GCC drops this for having no effect. */
static ALWAYS_INLINE void prefetch_floats(const float *from, size_t count) {
    for (size_t i = 0; i < count; i += LINE_FLOATS) {
        __builtin_prefetch(from + i);
    }
    __builtin_prefetch(from + count - 1);
}

/** Copies `count` floats, quickly when that is the constant `usual`. */
static ALWAYS_INLINE void copy_up_to(float *to, const float *from, int count, int usual) {
    if (count == usual) {
        memcpy(to, from, (size_t)usual * sizeof(float));
    } else {
        memcpy(to, from, (size_t)count * sizeof(float));
    }
}
