#include "app/picture/yuv.h"

#include <libavutil/intreadwrite.h>

/* BT.709's weights, scaled to the limited range, in 65536ths. */
enum {
    Y_RED = 11966,
    Y_GREEN = 40254,
    Y_BLUE = 4064,
    U_RED = -6596,
    U_GREEN = -22188,
    U_BLUE = 28784,
    V_RED = 28784,
    V_GREEN = -26145,
    V_BLUE = -2639,
};

/* Each includes a half, for rounding. Chroma comes from the sum of four pixels. */
enum {
    Y_SHIFT = 16,
    Y_OFFSET = 33 << (Y_SHIFT - 1),
    UV_SHIFT = 18,
    UV_OFFSET = 257 << (UV_SHIFT - 1)
};

#define INLINED static inline __attribute__((always_inline))

INLINED uint32_t pixel_at(const uint8_t *row, size_t x) {
    return AV_RL32(row + 4 * x);
}

INLINED void convert_luma(const uint8_t *restrict row, size_t width, uint8_t *restrict y) {
    for (size_t x = 0; x < width; x++) {
        const uint32_t pixel = pixel_at(row, x);
        y[x] = (uint8_t)((Y_RED * (pixel & 0xff) + Y_GREEN * (pixel >> 8 & 0xff) +
                          Y_BLUE * (pixel >> 16 & 0xff) + Y_OFFSET) >>
                         Y_SHIFT);
    }
}

INLINED void convert_chroma(const uint8_t *restrict upper, const uint8_t *restrict lower,
                            size_t count, uint8_t *restrict u, uint8_t *restrict v) {
    enum { RED_AND_BLUE = 0xff00ff, GREEN = 0xff00 };
    for (size_t x = 0; x < count; x++) {
        const uint32_t a = pixel_at(upper, 2 * x), b = pixel_at(upper, 2 * x + 1);
        const uint32_t c = pixel_at(lower, 2 * x), d = pixel_at(lower, 2 * x + 1);
        const uint32_t both =
            (a & RED_AND_BLUE) + (b & RED_AND_BLUE) + (c & RED_AND_BLUE) + (d & RED_AND_BLUE);
        const int32_t red = (int32_t)(both & 0xffff), blue = (int32_t)(both >> 16);
        const int32_t green =
            (int32_t)(((a & GREEN) + (b & GREEN) + (c & GREEN) + (d & GREEN)) >> 8);
        u[x] = (uint8_t)((U_RED * red + U_GREEN * green + U_BLUE * blue + UV_OFFSET) >> UV_SHIFT);
        v[x] = (uint8_t)((V_RED * red + V_GREEN * green + V_BLUE * blue + UV_OFFSET) >> UV_SHIFT);
    }
}

INLINED uint8_t *row_of(const AVFrame *frame, int plane, int row) {
    return frame->data[plane] + (ptrdiff_t)row * frame->linesize[plane];
}

INLINED void convert(const AVFrame *rgba, AVFrame *yuv) {
    const size_t width = (size_t)rgba->width;
    for (int row = 0; row < rgba->height; row += 2) {
        const uint8_t *upper = row_of(rgba, 0, row), *lower = row_of(rgba, 0, row + 1);
        convert_luma(upper, width, row_of(yuv, 0, row));
        convert_luma(lower, width, row_of(yuv, 0, row + 1));
        convert_chroma(upper, lower, width / 2, row_of(yuv, 1, row / 2), row_of(yuv, 2, row / 2));
    }
}

#ifdef __x86_64__
__attribute__((target("avx2"))) static void convert_avx2(const AVFrame *rgba, AVFrame *yuv) {
    convert(rgba, yuv);
}
#endif

void yuv_from_rgba(const AVFrame *rgba, AVFrame *yuv) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2")) {
        convert_avx2(rgba, yuv);
        return;
    }
#endif
    convert(rgba, yuv);
}
