#include "app/picture/yuv.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

/** BT.709's, scaled to the limited range, in 32768ths. The offset includes a half, for rounding. */
typedef struct {
    int16_t red, green, blue;
    int offset, shift;
} plane_weights;

/* Chroma comes from the sum of four pixels. */
static const plane_weights Y_WEIGHTS = {5983, 20127, 2032, 33 << 14, 15};
static const plane_weights U_WEIGHTS = {-3298, -11094, 14392, 257 << 16, 17};
static const plane_weights V_WEIGHTS = {14392, -13073, -1319, 257 << 16, 17};

typedef struct {
    const uint8_t *bgra[2];
    uint8_t *y[2], *u, *v;
    size_t width;
} row_pair;

static uint8_t weigh(int red, int green, int blue, plane_weights by) {
    return (uint8_t)((by.red * red + by.green * green + by.blue * blue + by.offset) >> by.shift);
}

static void convert_from(row_pair rows, size_t first) {
    for (size_t left = first; left < rows.width; left += 2) {
        int red = 0, green = 0, blue = 0;
        for (size_t i = 0; i < 4; i++) {
            const size_t x = left + i % 2;
            const uint8_t *pixel = rows.bgra[i / 2] + 4 * x;
            red += pixel[2];
            green += pixel[1];
            blue += pixel[0];
            rows.y[i / 2][x] = weigh(pixel[2], pixel[1], pixel[0], Y_WEIGHTS);
        }
        rows.u[left / 2] = weigh(red, green, blue, U_WEIGHTS);
        rows.v[left / 2] = weigh(red, green, blue, V_WEIGHTS);
    }
}

#ifdef __x86_64__
#define AVX2 __attribute__((target("avx2")))

/** Eight pixels, with 16 bits to a channel. */
typedef struct {
    __m256i blue_red, green_alpha;
} pixel_vector;

AVX2 static inline pixel_vector load_pixels(const uint8_t *bgra) {
    const __m256i bytes = _mm256_loadu_si256((const void *)bgra);
    return (pixel_vector){_mm256_and_si256(bytes, _mm256_set1_epi16(0xff)),
                          _mm256_srli_epi16(bytes, 8)};
}

AVX2 static inline __m256i weigh_pixels(pixel_vector pixels, plane_weights by) {
    const __m256i blue_red = _mm256_set1_epi32(by.red * 0x10000 + (uint16_t)by.blue);
    const __m256i sum = _mm256_add_epi32(
        _mm256_madd_epi16(pixels.blue_red, blue_red),
        _mm256_madd_epi16(pixels.green_alpha, _mm256_set1_epi32((uint16_t)by.green)));
    return _mm256_srai_epi32(_mm256_add_epi32(sum, _mm256_set1_epi32(by.offset)), by.shift);
}

/** The sum of each square of four, in two rows of sixteen. */
AVX2 static inline __m256i add_squares(__m256i a, __m256i b, __m256i c, __m256i d) {
    return _mm256_permute4x64_epi64(
        _mm256_hadd_epi32(_mm256_add_epi32(a, c), _mm256_add_epi32(b, d)), 0xd8);
}

/** The 32 numbers as bytes, in order. */
AVX2 static inline __m256i narrow(__m256i a, __m256i b, __m256i c, __m256i d) {
    return _mm256_permutevar8x32_epi32(
        _mm256_packus_epi16(_mm256_packus_epi32(a, b), _mm256_packus_epi32(c, d)),
        _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7));
}

/** Returns how many columns it converted. */
AVX2 static size_t convert_avx2(row_pair rows) {
    size_t x = 0;
    for (; x + 16 <= rows.width; x += 16) {
        const uint8_t *upper = rows.bgra[0] + 4 * x, *lower = rows.bgra[1] + 4 * x;
        const pixel_vector a = load_pixels(upper), b = load_pixels(upper + 32);
        const pixel_vector c = load_pixels(lower), d = load_pixels(lower + 32);
        _mm256_storeu2_m128i((void *)(rows.y[1] + x), (void *)(rows.y[0] + x),
                             narrow(weigh_pixels(a, Y_WEIGHTS), weigh_pixels(b, Y_WEIGHTS),
                                    weigh_pixels(c, Y_WEIGHTS), weigh_pixels(d, Y_WEIGHTS)));
        const pixel_vector sums = {
            add_squares(a.blue_red, b.blue_red, c.blue_red, d.blue_red),
            add_squares(a.green_alpha, b.green_alpha, c.green_alpha, d.green_alpha)};
        const __m256i u = weigh_pixels(sums, U_WEIGHTS), v = weigh_pixels(sums, V_WEIGHTS);
        const __m128i both = _mm256_castsi256_si128(narrow(u, v, u, v));
        _mm_storel_epi64((void *)(rows.u + x / 2), both);
        _mm_storel_epi64((void *)(rows.v + x / 2), _mm_srli_si128(both, 8));
    }
    return x;
}
#endif

static uint8_t *row_of(const AVFrame *frame, int plane, int row) {
    return frame->data[plane] + (ptrdiff_t)row * frame->linesize[plane];
}

void yuv_from_bgra(const AVFrame *bgra, AVFrame *yuv) {
    for (int row = 0; row < bgra->height; row += 2) {
        const row_pair rows = {{row_of(bgra, 0, row), row_of(bgra, 0, row + 1)},
                               {row_of(yuv, 0, row), row_of(yuv, 0, row + 1)},
                               row_of(yuv, 1, row / 2),
                               row_of(yuv, 2, row / 2),
                               (size_t)bgra->width};
#ifdef __x86_64__
        convert_from(rows, __builtin_cpu_supports("avx2") ? convert_avx2(rows) : 0);
#else
        convert_from(rows, 0);
#endif
    }
}
