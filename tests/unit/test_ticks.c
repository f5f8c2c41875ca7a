#include "support.h"

#include "render/ticks.h"

#include <math.h>

static void time_steps_are_round_on_a_clock(void **state) {
    (void)state;
    static const double CASES[][2] = {{0.0013, 0.002}, {0.3, 0.5}, {1, 1},
                                      {7, 10},         {11, 15},   {31, 60},
                                      {200, 300},      {700, 900}, {4000, 7200}};
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++) {
        assert_near(ticks_time_step(CASES[i][0]).major, CASES[i][1], 1e-12);
    }
}

static void steps_are_never_too_close_nor_needlessly_far(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (int i = 0; i < 2000; i++) {
        double least = pow(10, random_between(&seed, -6, 6));
        assert_in_range(100 * ticks_decimal_step(least).major / least, 100, 250);
        assert_in_range(100 * ticks_time_step(least).major / least, 100, 250);
    }
}

static void frequencies_follow_the_usual_series(void **state) {
    (void)state;
    static const double EXPECTED[] = {50, 100, 200, 500, 1000, 2000, 5000, 10000, 20000};
    double hz = 27.5;
    for (size_t i = 0; i < sizeof EXPECTED / sizeof *EXPECTED; i++) {
        hz = ticks_next_hz(hz, 1.6);
        assert_near(hz, EXPECTED[i], 1e-9);
    }
    assert_near(ticks_next_hz(440, 1.01), 445, 1e-9);
}

static void frequencies_leave_no_gap_where_their_step_grows(void **state) {
    (void)state;
    static const double EXPECTED[] = {26, 28, 30, 35, 40, 45};
    for (size_t i = 1; i < sizeof EXPECTED / sizeof *EXPECTED; i++) {
        assert_near(ticks_next_hz(EXPECTED[i - 1], 1.06), EXPECTED[i], 1e-9);
    }
}

static void frequencies_keep_their_distance(void **state) {
    (void)state;
    uint64_t seed = 2;
    for (int i = 0; i < 2000; i++) {
        double ratio = 1 + pow(10, random_between(&seed, -5, 2));
        double first = ticks_next_hz(pow(10, random_between(&seed, -1, 5)), ratio);
        double apart = ticks_next_hz(first, ratio) / first;
        assert_true(apart >= ratio - 1e-8);
        assert_true(log(apart) < 6 * log(ratio));
    }
}

static void times_are_written_to_their_step(void **state) {
    (void)state;
    assert_string_equal(label_time(2.5, 0.5, false).text, "2.5 s");
    assert_string_equal(label_time(0.1 + 0.2, 0.1, false).text, "0.3 s");
    assert_string_equal(label_time(90, 30, true).text, "1:30");
    assert_string_equal(label_time(59.96, 0.1, true).text, "1:00.0");
    assert_string_equal(label_time(3602.05, 0.05, true).text, "1:00:02.05");
    assert_string_equal(label_time(-5, 1, true).text, "−0:05");
}

static void numbers_have_true_signs_and_no_negative_zero(void **state) {
    (void)state;
    assert_string_equal(label_number(-6.02, 1, false, " dB").text, "−6.0 dB");
    assert_string_equal(label_number(-0.2, 0, true, "").text, "0");
    assert_string_equal(label_number(3, 0, true, "¢").text, "+3¢");
    assert_string_equal(label_round_hz(1500).text, "1.5 kHz");
    assert_string_equal(label_round_hz(1005).text, "1005 Hz");
    assert_string_equal(label_hz(55.021).text, "55.02 Hz");
    assert_string_equal(label_hz(3520.2).text, "3520 Hz");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(time_steps_are_round_on_a_clock),
        cmocka_unit_test(steps_are_never_too_close_nor_needlessly_far),
        cmocka_unit_test(frequencies_follow_the_usual_series),
        cmocka_unit_test(frequencies_leave_no_gap_where_their_step_grows),
        cmocka_unit_test(frequencies_keep_their_distance),
        cmocka_unit_test(times_are_written_to_their_step),
        cmocka_unit_test(numbers_have_true_signs_and_no_negative_zero),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
