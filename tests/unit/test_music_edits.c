#include "app/project/music_edits.h"
#include "tests/unit/support.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/** Beats a second apart from 1 s, numbered by the digits of `numbers`. */
static beat_list beats_numbered(const char *numbers) {
    cqt_beat beats[32];
    const size_t count = strlen(numbers);
    for (size_t i = 0; i < count; i++) {
        beats[i] = (cqt_beat){(double)i + 1, (unsigned)(numbers[i] - '0')};
    }
    beat_list list;
    assert_true(beat_list_copy((cqt_beats){beats, count}, &list, NULL));
    return list;
}

/** `expected` has each beat as "TIME:NUMBER ". Frees the list. */
static void assert_beats(beat_list list, const char *expected) {
    char text[512] = "";
    for (size_t i = 0; i < list.count; i++) {
        const size_t used = strlen(text);
        snprintf(text + used, sizeof text - used, "%g:%u ", list.beats[i].seconds,
                 list.beats[i].number);
    }
    free(list.beats);
    assert_string_equal(text, expected);
}

static void test_halving_and_doubling_keep_the_bar_lines(void **state) {
    (void)state;
    beat_list list = beats_numbered("4123412341");
    beats_halve(&list, (beat_range){0, list.count});
    assert_beats(list, "2:1 4:2 6:3 8:4 10:1 ");
    list = beats_numbered("1234561");
    beats_halve(&list, (beat_range){0, list.count});
    assert_beats(list, "1:1 3:2 5:3 7:1 ");
    list = beats_numbered("21212");
    beats_double(&list, beats_between(beats_of(list), 2, 3));
    assert_beats(list, "1:2 2:1 2.5:2 3:1 3.5:2 4:1 5:2 ");
}

static void test_taps_replace_the_beats_that_they_pass(void **state) {
    (void)state;
    beat_list list = beats_numbered("1231231");
    beats_tap(&list, 2.2, NAN, false);
    beats_tap(&list, 4.2, 2.2, false);
    assert_beats(list, "1:1 2.2:2 4.2:3 6:4 7:1 ");
    list = beats_numbered("");
    beats_tap(&list, 3, NAN, false);
    assert_beats(list, "3:1 ");
}

static void test_moving_removing_and_counting(void **state) {
    (void)state;
    beat_list list = beats_numbered("123412");
    beats_move(&list, 1, 9);
    beats_remove(&list, 2);
    assert_beats(list, "1:1 2.95:2 4:3 5:1 6:2 ");
    list = beats_numbered("1234123");
    beats_count_bars(&list, (beat_range){0, list.count}, 1, 3);
    assert_beats(list, "1:3 2:1 3:2 4:3 5:1 6:2 7:3 ");
}

static void assert_numbers(void (*edit)(beat_list *, size_t), const char *before, size_t index,
                           const char *after) {
    beat_list list = beats_numbered(before);
    edit(&list, index);
    char text[33] = "";
    for (size_t i = 0; i < list.count; i++) {
        text[i] = (char)('0' + list.beats[i].number);
    }
    free(list.beats);
    assert_string_equal(text, after);
}

static void test_saying_which_beat_is_one(void **state) {
    (void)state;
    assert_numbers(beats_make_first, "41234123412341", 7, "23412341234123");
    assert_numbers(beats_start_bar, "41234123412341", 7, "41234121234123");
    /* A slip is mended, and the bars before it stay. */
    assert_numbers(beats_make_first, "12341234121234123412", 12, "12341234123412341234");
    /* So do those in another metre. */
    assert_numbers(beats_make_first, "12341234123412341231231231", 2, "34123412341234121231231231");
}

static void test_beats_move_to_the_off_beats_and_are_cleared(void **state) {
    (void)state;
    beat_list list = beats_numbered("12312");
    beats_shift(&list, (beat_range){0, list.count});
    beats_clear(&list, (beat_range){1, 2});
    assert_beats(list, "1.5:1 3.5:2 4.5:1 5.5:2 ");
}

static void test_any_series_of_edits_leaves_beats_in_order(void **state) {
    (void)state;
    uint64_t seed = 7;
    for (int trial = 0; trial < 2000; trial++) {
        beat_list list = beats_numbered("34123412341");
        for (int step = 0; step < 12; step++) {
            beat_list next;
            assert_true(beat_list_copy(beats_of(list), &next, NULL));
            free(list.beats);
            list = next;
            const double at = random_between(&seed, 0, 13);
            const beat_range range =
                beats_between(beats_of(list), at, at + random_between(&seed, 0, 9));
            static void (*const of_one[])(beat_list *, size_t) = {beats_remove, beats_make_first,
                                                                  beats_start_bar};
            static void (*const of_range[])(beat_list *, beat_range) = {beats_halve, beats_double,
                                                                        beats_shift, beats_clear};
            const int kind = list.count ? (int)random_between(&seed, 0, 10) : 0;
            if (kind < 2) {
                beats_tap(&list, at, at - random_between(&seed, -1, 2), kind == 1);
            } else if (kind == 2) {
                beats_move(&list, beats_nearest(beats_of(list), at), random_between(&seed, -1, 13));
            } else if (kind < 6) {
                of_one[kind - 3](&list, beats_nearest(beats_of(list), at));
            } else {
                of_range[kind - 6](&list, range);
            }
            for (size_t i = 1; i < list.count; i++) {
                assert_true(list.beats[i].seconds > list.beats[i - 1].seconds);
                assert_true(list.beats[i].number == 1 ||
                            list.beats[i].number == list.beats[i - 1].number + 1);
            }
        }
        free(list.beats);
    }
}

static void test_corrected_beats_outlast_analysis_and_can_be_undone(void **state) {
    (void)state;
    project *work = project_create(NULL);
    beat_list edited = beats_numbered("121"), found = beats_numbered("3123"), shown;
    project_begin_step(work, "Edit", false);
    assert_true(project_set_beats(work, beats_of(found), beats_of(edited), NULL));
    assert_true(beats_corrected(project_events(work, ROLE_BEATS), beats_of(found), &shown, NULL));
    assert_beats(shown, "1:1 2:2 3:1 ");
    beat_list longer = beats_numbered("12312312");
    assert_true(beats_corrected(project_events(work, ROLE_BEATS), beats_of(longer), &shown, NULL));
    assert_beats(shown, "1:1 2:2 3:1 5:2 6:1 7:2 8:1 ");
    assert_true(project_undo(work, NULL));
    assert_true(beats_corrected(project_events(work, ROLE_BEATS), beats_of(found), &shown, NULL));
    assert_beats(shown, "1:3 2:1 3:2 4:3 ");
    free(longer.beats);
    free(found.beats);
    free(edited.beats);
    project_destroy(work);
}

static void test_a_halved_tempo_carries_on_as_a_take_grows(void **state) {
    (void)state;
    project *work = project_create(NULL);
    beat_list found = beats_numbered("12121"), edited = beats_numbered("12121"), shown;
    beat_list grown = beats_numbered("12121212121");
    beats_halve(&edited, (beat_range){0, edited.count});
    project_begin_step(work, "Halve", false);
    assert_true(project_set_beats(work, beats_of(found), beats_of(edited), NULL));
    assert_true(beats_corrected(project_events(work, ROLE_BEATS), beats_of(grown), &shown, NULL));
    assert_beats(shown, "1:1 3:2 5:1 7:2 9:1 11:2 ");
    free(grown.beats);
    free(found.beats);
    free(edited.beats);
    project_destroy(work);
}

static void test_renamed_chords_lie_over_those_found(void **state) {
    (void)state;
    const cqt_chord c = {CQT_CHORD_MAJOR, 0, 0}, g = {CQT_CHORD_7, 7, 4}, none = {0};
    const cqt_chord_span found[] = {{0, 4, c}, {4, 6, g}, {6, 9, c}};
    const cqt_chord_span renamed[] = {{1, 3, g}, {2, 2.5, none}, {5, 6, c}, {8, 20, none}};
    project *work = project_create(NULL);
    for (size_t i = 0; i < sizeof renamed / sizeof *renamed; i++) {
        project_begin_step(work, "Rename", false);
        assert_true(project_name_chord(work, renamed[i], (cqt_key){0}, NULL));
    }
    chord_list shown;
    assert_true(
        chords_corrected(project_events(work, ROLE_CHORDS), (cqt_chords){found, 3}, &shown, NULL));
    char text[256] = "0";
    for (size_t i = 0; i < shown.count; i++) {
        const size_t used = strlen(text);
        assert_true(shown.spans[i].start_seconds == (i ? shown.spans[i - 1].end_seconds : 0));
        snprintf(text + used, sizeof text - used, " %s %g",
                 cqt_chord_label(shown.spans[i].chord, (cqt_key){0}).text,
                 shown.spans[i].end_seconds);
    }
    assert_string_equal(text, "0 C:maj 1 G:7/3 2 N 2.5 G:7/3 3 C:maj 4 G:7/3 5 C:maj 8 N 9");
    free(shown.spans);
    project_destroy(work);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_halving_and_doubling_keep_the_bar_lines),
        cmocka_unit_test(test_taps_replace_the_beats_that_they_pass),
        cmocka_unit_test(test_moving_removing_and_counting),
        cmocka_unit_test(test_saying_which_beat_is_one),
        cmocka_unit_test(test_beats_move_to_the_off_beats_and_are_cleared),
        cmocka_unit_test(test_a_halved_tempo_carries_on_as_a_take_grows),
        cmocka_unit_test(test_any_series_of_edits_leaves_beats_in_order),
        cmocka_unit_test(test_corrected_beats_outlast_analysis_and_can_be_undone),
        cmocka_unit_test(test_renamed_chords_lie_over_those_found),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
