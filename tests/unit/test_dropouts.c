/* Telling lost input from late input. */
#include "app/sound/capture/dropouts.h"
#include "tests/unit/support.h"

#include <math.h>

enum { RATE = 48000 };

typedef struct {
    dropout_meter book;
    input_block block;
    double recorded_seconds; /* When the device finished the last block. */
    double drift;
    uint64_t seed;
} stream;

static stream start_stream(double drift) {
    return (stream){.block = {.facts.format = {RATE, 2}, .count = BLOCK_SAMPLES},
                    .recorded_seconds = 1000,
                    .drift = drift,
                    .seed = 5};
}

/** Delivers audio with a busy machine's jitter, and returns the seconds found missing. */
static double deliver(stream *in, double seconds) {
    double lost = 0;
    for (long i = 0; i < lround(seconds * RATE / BLOCK_SAMPLES); i++) {
        in->recorded_seconds += (1 + in->drift) * BLOCK_SAMPLES / RATE;
        const double delay = random_unit(&in->seed) < 0.1 ? random_between(&in->seed, 0, 0.08) : 0;
        in->block.facts.called_seconds =
            fmax(in->block.facts.called_seconds + 1e-4, in->recorded_seconds + delay);
        lost += dropouts_measure(&in->book, &in->block);
        in->block.facts.overflowed = false;
        in->block.dropped_before = 0;
    }
    return lost;
}

static void jitter_and_drift_are_no_loss(void **state) {
    (void)state;
    for (int sign = -1; sign <= 1; sign++) {
        stream in = start_stream(sign * 1e-3);
        assert_near(deliver(&in, 600), 0, 0);
    }
}

static void a_backlog_is_no_loss(void **state) {
    (void)state;
    stream in = start_stream(0);
    deliver(&in, 2);
    in.block.facts.called_seconds += 5;
    assert_near(deliver(&in, 10), 0, 0);
}

static void steady_lateness_that_is_made_up_is_no_loss(void **state) {
    (void)state;
    stream in = start_stream(0);
    deliver(&in, 2);
    in.recorded_seconds += 0.4;
    assert_near(deliver(&in, 1), 0, 0);
    in.recorded_seconds -= 0.4;
    assert_near(deliver(&in, 10), 0, 0);
}

static void a_loss_with_no_flag_is_found_once(void **state) {
    (void)state;
    stream in = start_stream(0);
    deliver(&in, 2);
    in.recorded_seconds += 0.3;
    assert_near(deliver(&in, 2.5), 0.3, 0.02);
    assert_near(deliver(&in, 10), 0, 0);
}

static void an_overflow_is_placed_at_once(void **state) {
    (void)state;
    stream in = start_stream(0);
    deliver(&in, 2);
    in.recorded_seconds += 0.2;
    in.block.facts.overflowed = true;
    assert_near(deliver(&in, 0.01), 0.2, 0.02);
    assert_near(deliver(&in, 10), 0, 0);
}

static void samples_dropped_by_the_ring_count_exactly(void **state) {
    (void)state;
    stream in = start_stream(0);
    deliver(&in, 2);
    in.recorded_seconds += 0.5;
    in.block.dropped_before = RATE / 2;
    assert_near(deliver(&in, 10), 0.5, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(jitter_and_drift_are_no_loss),
        cmocka_unit_test(a_backlog_is_no_loss),
        cmocka_unit_test(steady_lateness_that_is_made_up_is_no_loss),
        cmocka_unit_test(a_loss_with_no_flag_is_found_once),
        cmocka_unit_test(an_overflow_is_placed_at_once),
        cmocka_unit_test(samples_dropped_by_the_ring_count_exactly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
