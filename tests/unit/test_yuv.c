/* The planes of a video, against BT.709 in floating point. */
#include "support.h"

#include "app/picture/yuv.h"

#include <libavutil/lfg.h>

/** Two whole vectors, and columns left over. */
enum { WIDTH = 38, HEIGHT = 64 };

static AVFrame *create_frame(enum AVPixelFormat format) {
    AVFrame *frame = av_frame_alloc();
    frame->format = format;
    frame->width = WIDTH;
    frame->height = HEIGHT;
    assert_int_equal(av_frame_get_buffer(frame, 0), 0);
    return frame;
}

static uint8_t *byte_at(const AVFrame *frame, int plane, int x, int y) {
    return frame->data[plane] + (ptrdiff_t)y * frame->linesize[plane] + x;
}

static void check_square(const AVFrame *bgra, const AVFrame *yuv, int column, int row) {
    double u = 128, v = 128;
    for (int i = 0; i < 4; i++) {
        const int x = 2 * column + i % 2, y = 2 * row + i / 2;
        const uint8_t *pixel = byte_at(bgra, 0, 4 * x, y);
        const double luma = 0.2126 * pixel[2] + 0.7152 * pixel[1] + 0.0722 * pixel[0];
        assert_float_equal(*byte_at(yuv, 0, x, y), (16 + 219 * luma / 255), 0.52);
        u += 224 * (pixel[0] - luma) / 1.8556 / 255 / 4;
        v += 224 * (pixel[2] - luma) / 1.5748 / 255 / 4;
    }
    assert_float_equal(*byte_at(yuv, 1, column, row), u, 0.52);
    assert_float_equal(*byte_at(yuv, 2, column, row), v, 0.52);
}

static void every_value_is_the_nearest(void **state) {
    (void)state;
    AVFrame *bgra = create_frame(AV_PIX_FMT_BGRA), *yuv = create_frame(AV_PIX_FMT_YUV420P);
    AVLFG chance;
    av_lfg_init(&chance, 1);
    /* The first rows are the corners of the colour cube. */
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < 4 * WIDTH; x++) {
            *byte_at(bgra, 0, x, y) =
                (uint8_t)(y < 16 ? (y / 2 >> x % 4 & 1 ? 255U : 0U) : av_lfg_get(&chance));
        }
    }
    yuv_from_bgra(bgra, yuv);
    for (int i = 0; i < WIDTH * HEIGHT / 4; i++) {
        check_square(bgra, yuv, i % (WIDTH / 2), i / (WIDTH / 2));
    }
    av_frame_free(&bgra);
    av_frame_free(&yuv);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_value_is_the_nearest)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
