#include "tests/unit/support.h"

#include "app/viewer/pacing.h"

/** The frame rate after three seconds of frames that each take `work_seconds` and start a little
 *  late. */
static double settled_rate(double refresh_hz, double work_seconds) {
    frame_pacing pacing = {0};
    pacing_start(&pacing, refresh_hz);
    double now_seconds = 100;
    while (now_seconds < 103) {
        const double begun_seconds =
            now_seconds < pacing.next_seconds ? pacing.next_seconds + 0.001 : now_seconds;
        now_seconds = begun_seconds + work_seconds;
        pacing_note_frame(&pacing, begun_seconds, now_seconds, now_seconds);
    }
    return pacing.frames_per_second;
}

static void frames_keep_to_the_monitor_and_slow_down_with_the_work(void **unused) {
    (void)unused;
    assert_near(settled_rate(60, 0.001), 60, 0.1);
    assert_near(settled_rate(144, 0.001), 72, 0.1);
    assert_near(settled_rate(60, 0.025), 33, 0.1);
    assert_near(settled_rate(60, 0.05), 20, 0.1);
}

static void the_percentile_leaves_out_one_in_a_hundred(void **unused) {
    (void)unused;
    frame_pacing pacing = {0};
    assert_near(pacing_latency_ms_p99(&pacing), 0, 0);
    for (int i = 0; i < 1000; i++) {
        pacing_note_latency(&pacing, i < 990 ? 0.0201 : 60);
    }
    assert_near(pacing_latency_ms_p99(&pacing), 20.1, 0.25);
    pacing_note_latency(&pacing, 60);
    assert_true(pacing_latency_ms_p99(&pacing) > 2000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(frames_keep_to_the_monitor_and_slow_down_with_the_work),
        cmocka_unit_test(the_percentile_leaves_out_one_in_a_hundred),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
