#include "app/formats/lenient_text.h"
#include "app/formats/scala.h"
#include "tests/unit/fuzz.h"
#include "tests/unit/support.h"

#include <glib.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static double cents_between(double high_hz, double low_hz) {
    return 1200 * log2(high_hz / low_hz);
}

static void built_in_ones_have_their_published_steps(void **state) {
    (void)state;
    static const double steps[][11] = {
        {100, 200, 300, 400, 500, 600, 700, 800, 900, 1000, 1100},
        {111.7, 203.9, 315.6, 386.3, 498.0, 590.2, 702.0, 813.7, 884.4, 1017.6, 1088.3},
        {90.2, 203.9, 294.1, 407.8, 498.0, 611.7, 702.0, 792.2, 905.9, 996.1, 1109.8},
        {76.0, 193.2, 310.3, 386.3, 503.4, 579.5, 696.6, 772.6, 889.7, 1006.8, 1082.9},
        {90.2, 192.2, 294.1, 390.2, 498.0, 588.3, 696.1, 792.2, 888.3, 996.1, 1092.2},
        {90.2, 193.2, 294.1, 386.3, 498.0, 590.2, 696.6, 792.2, 889.7, 996.1, 1088.3},
        {94.1, 196.1, 298.0, 392.2, 502.0, 592.2, 698.0, 796.1, 894.1, 1000.0, 1090.2},
        {90.2, 196.1, 294.1, 392.2, 498.0, 588.3, 698.0, 792.2, 894.1, 996.1, 1090.2}};
    for (size_t i = 0; cqt_temperament_names()[i]; i++) {
        for (int tonic = 60; tonic < 72; tonic++) {
            cqt_temperament *scale = temperament_open(cqt_temperament_names()[i], tonic, NULL);
            assert_near(cqt_temperament_hz(scale, 69, 415), 415, 1e-9);
            for (int degree = 1; degree < 12; degree++) {
                const double hz = cqt_temperament_hz(scale, tonic + degree - 24, 415);
                assert_near(cents_between(hz, cqt_temperament_hz(scale, tonic - 24, 415)),
                            steps[i][degree - 1], 0.06);
                assert_int_equal(cqt_temperament_note(scale, hz, 415).number, tonic + degree - 24);
            }
            cqt_temperament_destroy(scale);
        }
    }
}

static void a_pure_third_on_d_is_in_tune(void **state) {
    (void)state;
    cqt_temperament *just = temperament_open("Just", 2, NULL);
    assert_int_equal(cqt_temperament_note(just, 366.67, 0).number, 66);
    assert_near(cqt_temperament_note(just, 366.67, 0).cents, 0, 0.02);
    assert_near(cqt_temperament_note(NULL, 366.67, 0).cents, -15.62, 0.01);
    assert_near(cqt_temperament_nearest(just, 0, 0).hz, 0, 0);
    cqt_temperament_destroy(just);
}

static void other_scales_keep_the_tonic_of_the_fourth_octave(void **state) {
    (void)state;
    cqt_temperament *scale = scala_parse("\n3\n7/3\n5/3 sixth\n3\n", 2, NULL);
    const double tonic_hz = cqt_note_to_hz(62, 0);
    assert_false(cqt_temperament_has_twelve(scale));
    assert_near(cqt_temperament_step(scale, 0, 0).hz, tonic_hz, 1e-9);
    assert_near(cqt_temperament_step(scale, -2, 0).hz, tonic_hz * 5 / 9, 1e-9);
    const cqt_note note = cqt_temperament_note(scale, tonic_hz * 7 * exp2(-0.1), 0);
    assert_int_equal(note.number, 96);
    assert_near(note.cents, -120, 1e-6);
    cqt_temperament_destroy(scale);
}

static void assert_fifth(const char *bytes, size_t size) {
    char *copy = g_memdup2(bytes, size), *text = text_decode(copy, size);
    g_free(copy);
    cqt_error error = {0};
    cqt_temperament *scale = scala_parse(text, 0, &error);
    assert_string_equal(error.message, "");
    assert_int_equal(cqt_temperament_size(scale), 2);
    assert_near(cqt_temperament_step(scale, 1, 0).hz / cqt_note_to_hz(60, 0), 1.5, 1e-6);
    cqt_temperament_destroy(scale);
    g_free(text);
}

static void scala_files_read_however_they_were_saved(void **state) {
    (void)state;
    static const char *const files[] = {"! a\nFifth\n 2\n!\n 3/2\n 2/1\n",
                                        "\xef\xbb\xbf! a\r\n\r\n2\r\n701.955\r\n2",
                                        "Caf\xe9 \x81\r2 notes\r3 / 2 G\r1200.\r",
                                        "\n! a\nFifth\n\n2\n\n\t-498.045 cents\n4/2\nx\n",
                                        "12\n2\n\xc2\xa0+701.955!\n2/1\n",
                                        "x\n2\n6442450941/4294967294\n1200.000\n"};
    for (size_t i = 0; i < sizeof files / sizeof *files; i++) {
        assert_fifth(files[i], strlen(files[i]));
    }
    gsize size;
    char *wide = g_convert(files[0], -1, "UTF-16", "UTF-8", NULL, &size, NULL);
    assert_fifth(wide, size);
    g_free(wide);
}

static void a_bad_scala_file_names_its_line(void **state) {
    (void)state;
    static const char *const files[] = {"!\nx\n2\nG\n2/1",       "!\nx\n2\n-3/2\n2/1",
                                        "!\nx\n2\n3/0\n2/1",     "!\nx\n2\n697//441\n2/1",
                                        "!\nx\n2\n701,955\n2/1", "!\nx\n2\n3/2\n",
                                        "!\n!\nx\nmany\n",       "!\nx\n1\n1/1\n"};
    for (size_t i = 0; i < sizeof files / sizeof *files; i++) {
        cqt_error error;
        assert_null(scala_parse(files[i], 0, &error));
        assert_non_null(strstr(error.message, "line 4"));
    }
}

static void near_misses_are_read_or_refused(void **state) {
    (void)state;
    static const char *const samples[] = {"!\nx\n3\n5/4\n700.0\n2/1\n", "\n0\n", NULL};
    uint64_t seed = 1;
    for (int i = 0; i < 3000; i++) {
        char bytes[64];
        fuzz_text(&seed, samples, bytes, sizeof bytes);
        char *text = text_decode(bytes, strlen(bytes));
        cqt_error error;
        cqt_temperament *scale = scala_parse(text, 0, &error);
        assert_true(scale ? cqt_temperament_nearest(scale, 300, 0).hz > 0
                          : strstr(error.message, "line ") != NULL);
        cqt_temperament_destroy(scale);
        g_free(text);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(built_in_ones_have_their_published_steps),
        cmocka_unit_test(a_pure_third_on_d_is_in_tune),
        cmocka_unit_test(other_scales_keep_the_tonic_of_the_fourth_octave),
        cmocka_unit_test(scala_files_read_however_they_were_saved),
        cmocka_unit_test(a_bad_scala_file_names_its_line),
        cmocka_unit_test(near_misses_are_read_or_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
