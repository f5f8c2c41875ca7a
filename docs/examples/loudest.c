/* Prints the loudest bin of a 440 Hz tone, from a whole buffer and then from a stream.
 *
 *     cc loudest.c $(pkg-config --cflags --libs tonefall) -lm
 */
#include <tonefall.h>

#include <math.h>
#include <stdio.h>

enum { RATE = 44100, BINS = 84, FRAME = 80, PIECE = 441 };

static void print_loudest(const cqt_plan *plan, const float *frame) {
    size_t loudest = 0;
    for (size_t bin = 1; bin < BINS; bin++) {
        loudest = frame[bin] > frame[loudest] ? bin : loudest;
    }
    printf("%.1f Hz at %.3f\n", cqt_plan_bin_hz(plan, (double)loudest), frame[loudest]);
}

int main(void) {
    static float tone[RATE];
    for (int i = 0; i < RATE; i++) {
        tone[i] = 0.5F * (float)sin(6.283185307179586 * 440 * i / RATE);
    }
    const cqt_params params = {.sample_rate = RATE, .bins = BINS, .bins_per_octave = 12};
    cqt_error error;
    cqt_plan *plan = cqt_plan_create(&params, &error);
    cqt_device *device = plan ? cqt_device_open(NULL, &error) : NULL;
    cqt_engine *engine = device ? cqt_engine_create(device, plan, &error) : NULL;
    cqt_stream *stream = engine ? cqt_stream_create(engine, CQT_MAGNITUDE, FRAME, &error) : NULL;

    float whole[BINS], streamed[BINS];
    bool ok = stream && cqt_transform(engine, (cqt_audio){tone, RATE, 0}, FRAME, 1, CQT_MAGNITUDE,
                                      whole, &error);
    for (int i = 0; ok && i < RATE && !cqt_stream_ready(stream); i += PIECE) {
        ok = cqt_stream_push(stream, tone + i, PIECE, &error);
    }
    ok = ok && cqt_stream_pull(stream, 1, streamed, &error);
    if (ok) {
        print_loudest(plan, whole);
        print_loudest(plan, streamed);
    } else {
        fprintf(stderr, "%s\n", error.message);
    }
    cqt_stream_destroy(stream);
    cqt_engine_destroy(engine);
    cqt_device_close(device);
    cqt_plan_destroy(plan);
    return !ok;
}
