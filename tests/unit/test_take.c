#include "app/project/take.h"
#include "tests/unit/scratch.h"
#include "tests/unit/support.h"

#include <math.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

enum { RATE = 1000, PIECE = 777, READERS = 3 };
static const audio_format STEREO = {RATE, 2}, MONO = {RATE, 1};

/** Sample n is (n + 1, -3 (n + 1)), so that any value tells where it came from. */
static bool append_ramp(take *audio, int64_t count) {
    const int64_t first = take_measure(audio).kept.end;
    for (int64_t done = 0; done < count; done += PIECE) {
        float samples[PIECE][2];
        for (int i = 0; i < PIECE; i++) {
            samples[i][0] = (float)(first + done + i + 1);
            samples[i][1] = -3 * samples[i][0];
        }
        const size_t step = (size_t)(count - done < PIECE ? count - done : PIECE);
        if (!take_append(audio, (const float *)samples, step, NULL)) {
            return false;
        }
    }
    return true;
}

static float sample_at(take *audio, int64_t position, channel_choice channel) {
    take_channel view = {audio, channel};
    const cqt_source source = take_source(&view);
    float value = NAN;
    assert_true(source.read(source.context, position, 1, &value, NULL));
    return value;
}

static float left_at(take *audio, int64_t position) {
    return sample_at(audio, position, (channel_choice){.kind = CHANNEL_LEFT});
}

static void reads_anywhere_with_silence_outside(void **state) {
    (void)state;
    take *audio = take_create(STEREO, 0, NULL);
    assert_true(append_ramp(audio, 100));
    float samples[2 * 120];
    assert_true(take_read(audio, -10, 120, samples, NULL));
    for (int i = 0; i < 120; i++) {
        assert_near(samples[2 * i], i >= 10 && i < 110 ? i - 9 : 0, 0);
    }
    assert_near(left_at(audio, -500), 0, 0);
    assert_near(left_at(audio, 500), 0, 0);
    take_destroy(audio);
}

static void gives_each_choice_of_channel(void **state) {
    (void)state;
    take *audio = take_create(STEREO, 0, NULL);
    assert_true(append_ramp(audio, 10));
    const channel_choice choices[] = {{CHANNEL_MIX, 0},      {CHANNEL_RIGHT, 0},
                                      {CHANNEL_SIDE, 0},     {CHANNEL_NUMBERED, 1},
                                      {CHANNEL_NUMBERED, 2}, {CHANNEL_NUMBERED, 3}};
    const float expected[] = {-5, -15, 10, 5, -15, 0};
    for (size_t i = 0; i < sizeof choices / sizeof *choices; i++) {
        assert_near(sample_at(audio, 4, choices[i]), expected[i], 0);
    }
    take_destroy(audio);
}

static void keeps_only_the_newest(void **state) {
    (void)state;
    take *audio = take_create(STEREO, 10, NULL);
    assert_true(append_ramp(audio, 100 * RATE));
    const take_extent extent = take_measure(audio);
    assert_int_equal(extent.kept.first, 90 * RATE);
    assert_int_equal(extent.kept.end, 100 * RATE);
    for (int64_t at = extent.kept.first; at < extent.kept.end; at += 37) {
        assert_near(left_at(audio, at), (double)at + 1, 0);
    }
    assert_near(left_at(audio, 50 * RATE), 0, 0);
    take_destroy(audio);
}

static void marks_gaps_and_keeps_time(void **state) {
    (void)state;
    take *audio = take_create(STEREO, 0, NULL);
    assert_true(append_ramp(audio, 100) && take_append_gap(audio, 20000, NULL) &&
                append_ramp(audio, 100) && take_append_gap(audio, 5, NULL));
    sample_range gaps[3];
    assert_int_equal(take_gaps(audio, (sample_range){0, INT64_MAX}, gaps, 3), 2);
    assert_memory_equal(gaps, ((sample_range[]){{100, 20100}, {20200, 20205}}), 2 * sizeof *gaps);
    assert_int_equal(take_gaps(audio, (sample_range){20100, 20200}, gaps, 3), 0);
    assert_int_equal(take_measure(audio).gap_samples, 20005);
    assert_near(left_at(audio, 20099), 0, 0);
    assert_near(left_at(audio, 20100), 20101, 0);
    take_destroy(audio);
}

static void overwrites_and_says_where(void **state) {
    (void)state;
    uint64_t seen = 0;
    take *audio = take_create(MONO, 0, NULL);
    const float values[] = {1, 2, 3, 4};
    assert_true(take_overwrite(audio, 5000, values, 4, NULL));
    assert_int_equal(take_rewritten(audio, &seen).end, 0);
    assert_true(take_overwrite(audio, 10, values, 4, NULL));
    assert_true(take_overwrite(audio, 5002, values, 4, NULL));
    const sample_range changed = take_rewritten(audio, &seen);
    assert_true(changed.first == 10 && changed.end == 5004);
    assert_int_equal(take_rewritten(audio, &seen).end, 0);
    assert_int_equal(take_measure(audio).kept.end, 5006);
    assert_near(left_at(audio, 100), 0, 0);
    assert_near(left_at(audio, 5003), 2, 0);
    take_destroy(audio);
}

/** Returns NULL if it ever reads a value that is neither right nor gone. */
static void *read_while_growing(void *context) {
    take *audio = context;
    bool right = true;
    for (take_extent extent = {.growing = true}; extent.growing;) {
        extent = take_wait(audio, extent.kept.end + 1, 10);
        float samples[2 * 8 * RATE];
        const int64_t first = extent.kept.end - 8 * RATE;
        right &= take_read(audio, first, 8 * RATE, samples, NULL);
        for (int i = 0; i < 8 * RATE; i++) {
            right &= samples[2 * i] == 0 || samples[2 * i] == (float)(first + i + 1);
        }
    }
    take_destroy(audio);
    return right ? context : NULL;
}

static void readers_never_see_lapped_audio(void **state) {
    (void)state;
    take *audio = take_create(STEREO, 1, NULL);
    pthread_t readers[READERS];
    for (int i = 0; i < READERS; i++) {
        assert_int_equal(pthread_create(&readers[i], NULL, read_while_growing, take_retain(audio)),
                         0);
    }
    assert_true(append_ramp(audio, 1000 * RATE));
    take_finish(audio);
    take_destroy(audio);
    for (int i = 0; i < READERS; i++) {
        void *right;
        pthread_join(readers[i], &right);
        assert_non_null(right);
    }
}

static void a_full_disk_is_named_and_spoils_nothing(void **state) {
    setenv("TMPDIR", *state, 1);
    take *audio = take_create(STEREO, 0, NULL);
    assert_true(append_ramp(audio, 100));
    assert_int_equal(scratch_count(), 0);

    struct rlimit before;
    getrlimit(RLIMIT_FSIZE, &before);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){4096, before.rlim_max});
    cqt_error error;
    const bool appended = take_append_gap(audio, 1000, &error);
    setrlimit(RLIMIT_FSIZE, &before);

    assert_false(appended);
    assert_non_null(strstr(error.message, *state));
    assert_int_equal(take_measure(audio).kept.end, 100);
    assert_near(left_at(audio, 99), 100, 0);
    take_destroy(audio);
    unsetenv("TMPDIR");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_anywhere_with_silence_outside),
        cmocka_unit_test(gives_each_choice_of_channel),
        cmocka_unit_test(keeps_only_the_newest),
        cmocka_unit_test(marks_gaps_and_keeps_time),
        cmocka_unit_test(overwrites_and_says_where),
        cmocka_unit_test(readers_never_see_lapped_audio),
        scratch_test(a_full_disk_is_named_and_spoils_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
