/** Saving takes, checked by loading them again. */
#include "app/platform/clock.h"
#include "app/project/loader.h"
#include "app/project/recorder.h"
#include "tests/unit/scratch.h"
#include "tests/unit/support.h"

#include <fcntl.h>
#include <libavutil/intreadwrite.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { RATE = 8000, SAMPLES = 3 * RATE + 17, PATIENCE_SECONDS = 60 };
static const char *const NAMES[] = {"take.wav", "take.flac"};

/** Noise that FLAC's 24 bits hold exactly. */
static take *make_noise(unsigned channels) {
    take *audio = take_create((audio_format){RATE, channels}, 0, NULL);
    float *samples = calloc(SAMPLES * channels, sizeof *samples);
    uint64_t seed = 5;
    for (size_t i = 0; i < SAMPLES * channels; i++) {
        samples[i] = (float)ldexp(floor(random_between(&seed, -0x1p23, 0x1p23)), -23);
    }
    assert_true(take_append(audio, samples, SAMPLES, NULL));
    free(samples);
    return audio;
}

/** Checks that the file is `audio` from `first` on, as far as it goes, and returns how far. */
static int64_t samples_saved(const char *path, take *audio, int64_t first) {
    loader *load = loader_start(path, &(loader_options){0}, NULL);
    assert_true(load && loader_wait(load, NULL));
    const audio_format format = take_format(loader_take(load));
    assert_true(format.sample_rate == RATE && format.channels == take_format(audio).channels);
    const int64_t count = loader_expected_samples(load);
    const size_t bytes = (size_t)count * format.channels * sizeof(float);
    float *saved = malloc(bytes), *original = malloc(bytes);
    assert_true(take_read(loader_take(load), 0, (size_t)count, saved, NULL));
    assert_true(take_read(audio, first, (size_t)count, original, NULL));
    assert_memory_equal(saved, original, bytes);
    free(saved);
    free(original);
    loader_destroy(load);
    return count;
}

static output *open_output(const char *path) {
    return output_open(path, OUTPUT_REPLACE, NULL);
}

static void saves_a_range_sample_for_sample(void **state) {
    (void)state;
    const sample_range ranges[] = {{1234, SAMPLES}, {7, 10}};
    for (unsigned channels = 1; channels <= 3; channels++) {
        take *audio = make_noise(channels);
        for (size_t i = 0; i < 4; i++) {
            const sample_range range = ranges[i / 2];
            recorder *rec = recorder_save(audio, range, open_output(NAMES[i % 2]), NULL);
            assert_true(rec && recorder_finish(rec, NULL));
            assert_int_equal(samples_saved(recorder_path(rec).text, audio, range.first),
                             range.end - range.first);
            recorder_destroy(rec);
        }
        take_destroy(audio);
    }
}

static void follows_a_take_to_its_last_sample(void **state) {
    (void)state;
    for (size_t i = 0; i < 2; i++) {
        take *audio = make_noise(2);
        recorder *rec = recorder_follow(audio, 0, open_output(NAMES[i]), NULL);
        assert_true(take_append_gap(audio, 100, NULL));
        assert_true(rec && recorder_finish(rec, NULL));
        assert_int_equal(samples_saved(NAMES[i], audio, 0), SAMPLES + 100);
        recorder_destroy(rec);
        take_destroy(audio);
    }
}

static void refuses_what_cannot_be_saved(void **state) {
    (void)state;
    take *audio = make_noise(9);
    cqt_error error;
    assert_null(recorder_save(audio, (sample_range){0, 9}, open_output("a.flac"), &error));
    assert_non_null(strstr(error.message, "WAV"));
    assert_null(
        recorder_save(audio, (sample_range){SAMPLES, INT64_MAX}, open_output("a.wav"), NULL));
    assert_false(recorder_check_name("a.mp3", NULL));
    assert_int_equal(scratch_count(), 0);
    take_destroy(audio);
}

static void await_file(const char *path) {
    const double deadline = clock_seconds() + PATIENCE_SECONDS;
    while (access(path, F_OK) != 0 && clock_seconds() < deadline) {
        clock_sleep(0.01);
    }
}

/** What the header says, in samples of one channel. */
static int64_t stated_samples(const char *path) {
    uint8_t header[256];
    const int file = open(path, O_RDONLY);
    assert_int_equal(read(file, header, sizeof header), sizeof header);
    close(file);
    if (output_has_extension(path, "flac")) {
        return AV_RB32(header + 22);
    }
    return AV_RL32((uint8_t *)memmem(header, sizeof header, "data", 4) + 4) / 4;
}

static void a_killed_recording_is_whole_as_far_as_it_goes(void **state) {
    (void)state;
    take *audio = make_noise(1);
    for (size_t i = 0; i < 2; i++) {
        const pid_t child = fork();
        if (child == 0) {
            recorder_follow(audio, 0, open_output(NAMES[i]), NULL);
            await_file(NAMES[i]);
            raise(SIGKILL);
        }
        assert_int_equal(waitpid(child, NULL, 0), child);
        const int64_t saved = samples_saved(NAMES[i], audio, 0);
        assert_in_range(saved, SAMPLES - RATE / 4, SAMPLES);
        assert_int_equal(stated_samples(NAMES[i]), saved);
    }
    assert_int_equal(scratch_count(), 2);
    take_destroy(audio);
}

static void a_live_pipe_shows_early_and_stops_promptly(void **state) {
    (void)state;
    assert_int_equal(mkfifo("pipe.wav", 0600), 0);
    const int held_open = open("pipe.wav", O_RDWR);
    take *audio = make_noise(1);
    recorder *rec = recorder_save(audio, (sample_range){0, 1024}, open_output("pipe.wav"), NULL);
    assert_true(rec && recorder_finish(rec, NULL));

    loader *load = loader_start("pipe.wav", &(loader_options){0}, NULL);
    assert_non_null(load);
    const take_extent extent = take_wait(loader_take(load), 1024, PATIENCE_SECONDS);
    assert_true(extent.growing && extent.kept.end == 1024);
    assert_int_equal(loader_expected_samples(load), 0);
    loader_destroy(load);
    recorder_destroy(rec);
    take_destroy(audio);
    close(held_open);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_killed_recording_is_whole_as_far_as_it_goes),
        scratch_test(saves_a_range_sample_for_sample),
        scratch_test(follows_a_take_to_its_last_sample),
        scratch_test(refuses_what_cannot_be_saved),
        scratch_test(a_live_pipe_shows_early_and_stops_promptly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
