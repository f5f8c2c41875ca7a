#include "app/formats/midi_reader.h"
#include "tests/unit/fuzz.h"
#include "tests/unit/support.h"

#include <string.h>

/* Three tracks at 96 ticks a beat, and a foreign chunk. The tempo halves after two beats. */
static const uint8_t duet[] =
    "MThd\0\0\0\6\0\1\0\3\0\x60"
    "Junk\0\0\0\2.."
    "MTrk\0\0\0\x32"
    "\0\xff\x58\4\3\2\x18\x08"
    "\0\xff\1\3@TX\0\xff\1\4\\Oh \x60\xff\1\4caf\xe9\x60\xff\1\4/end"
    "\0\xff\x51\3\x0f\x42\x40\0\xff\x2f\0"
    "MTrk\0\0\0\x25"
    "\0\xff\3\5Piano\0\x99\x24\x40\0\xb0\x40\x7f\x30\x90\x30\x40\x10\x30\0\x20\xb0\x40\0"
    "\0\x89\x24\0\0\xff\x2f\0\0"
    "MTrk\0\0\0\x28"
    "\0\xff\3\4Alto\0\x91\x3c\x50\x60\x3c\x50\0\x3c\0\0\xf0\2\x7e\xf7\x60\x3c\0\0\x40\x50"
    "\0\xff\6\0\x60\x40\0\0\xff\x2f\0";

static void reads_parts_tempos_words_and_the_pedal(void **state) {
    (void)state;
    cqt_error error = {0};
    song *music = song_parse(duet, sizeof duet - 1, &error);
    assert_string_equal(error.message, "");
    assert_int_equal(music->part_count, 2);
    assert_int_equal(music->note_count, 4);
    const double times[][3] = {{0, 0.5, 0.5}, {0.25, 1 / 3., 0.5}, {0.5, 1, 1}, {1, 2, 2}};
    for (size_t i = 0; i < music->note_count; i++) {
        assert_near(music->notes[i].start_seconds, times[i][0], 1e-9);
        assert_near(music->notes[i].end_seconds, times[i][1], 1e-9);
        assert_near(music->notes[i].damped_seconds, times[i][2], 1e-9);
    }
    assert_int_equal(music->syllable_count, 3);
    assert_string_equal(music->syllables[1].text, "café");
    assert_false(music->syllables[1].starts_line);
    assert_true(music->syllables[2].starts_line);
    assert_int_equal(music->beat_count, 4);
    assert_near(music->beats[3].seconds, 2, 1e-9);
    assert_int_equal(music->beats[3].place, 0);

    const char *const wanted[] = {"", "2", "alto", "ALT", "1", "piano"};
    for (size_t i = 0, part; i < 6; i++) {
        assert_true(song_find_part(music, wanted[i], &part, NULL));
        assert_int_equal(part, i < 4);
    }
    assert_false(song_find_part(music, "3", &(size_t){0}, &error));
    assert_non_null(strstr(error.message, "1 'Piano', 2 'Alto'"));
    song_destroy(music);
}

static void reads_time_in_frames(void **state) {
    (void)state;
    static const uint8_t file[] =
        "MThd\0\0\0\6\0\0\0\1\xe7\4MTrk\0\0\0\7\x32\x90\x3c\x40\x64\x3c\0";
    song *music = song_parse(file, sizeof file - 1, NULL);
    assert_near(music->notes->start_seconds, 0.5, 1e-9);
    assert_near(music->notes->end_seconds, 1.5, 1e-9);
    song_destroy(music);
}

static void damage_is_read_or_refused(void **state) {
    (void)state;
    for (size_t size = 0; size < sizeof duet - 1; size++) {
        assert_null(song_parse(duet, size, NULL));
    }
    uint64_t seed = 1;
    for (int i = 0; i < 2000; i++) {
        uint8_t bytes[sizeof duet - 1];
        memcpy(bytes, duet, sizeof bytes);
        for (int edit = 0; edit <= i % 3; edit++) {
            bytes[random_index(&seed, sizeof bytes)] = (uint8_t)random_index(&seed, 256);
        }
        cqt_error error = {0};
        song *music = song_parse(bytes, sizeof bytes, &error);
        assert_true(music ? music->notes->end_seconds > music->notes->start_seconds
                          : error.message[0] != 0);
        song_destroy(music);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_parts_tempos_words_and_the_pedal),
        cmocka_unit_test(reads_time_in_frames),
        cmocka_unit_test(damage_is_read_or_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
