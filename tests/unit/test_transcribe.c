/** The note network against PyTorch, and the notes that it finds however the audio arrives. */
#include "compute/transcribe/candidates.h"
#include "tests/unit/tones.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { RATE = 16000, PIECE_NOTES = 10 };

static const int PIECE[PIECE_NOTES] = {48, 60, 64, 67, 61, 84, 43, 79, 72, 55};

static void pluck(recording audio, double note, double start_seconds, double gain) {
    for (int harmonic = 1; harmonic <= 6; harmonic++) {
        const double hz = harmonic * cqt_note_to_hz(note, 0);
        for (size_t i = (size_t)(start_seconds * audio.sample_rate);
             hz < audio.sample_rate / 2 && i < audio.count; i++) {
            const double time = fmax(0, (double)i / audio.sample_rate - start_seconds);
            audio.samples[i] +=
                (float)(gain / harmonic * exp(-3 * time) * sin(2 * M_PI * hz * time));
        }
    }
}

static recording piece(double rate, double step_seconds, double cents, double gain) {
    const recording audio = make_recording(rate, (PIECE_NOTES + 1) * step_seconds);
    for (int i = 0; i < PIECE_NOTES; i++) {
        pluck(audio, PIECE[i] + cents / 100, i * step_seconds, gain);
    }
    return audio;
}

static cqt_note_list find_notes(recording audio, double a4_hz) {
    const cqt_source source = recording_source(&audio);
    const cqt_transcriber_options options = {audio.sample_rate, .a4_hz = a4_hz};
    cqt_note_list found = {0};
    cqt_error error;
    assert_works(cqt_find_notes(&source, &options, &found, &error), error);
    free(audio.samples);
    return found;
}

static cqt_transcriber *start(unsigned threads) {
    cqt_error error;
    cqt_transcriber *transcriber =
        cqt_transcriber_create(&(cqt_transcriber_options){RATE, .threads = threads}, &error);
    assert_works(transcriber, error);
    return transcriber;
}

/** The magnitudes of reference_audio in compute/training/export_weights.py. */
static void transform_reference(size_t frames, float *out) {
    const recording audio = make_recording(RATE, 3);
    const int notes[] = {36, 60, 64, 67, 61, 96, 24, 79, 105, 48};
    for (int i = 0; i < 10; i++) {
        pluck(audio, notes[i], 0.25 * i, 0.1);
    }
    const cqt_params params = {RATE,
                               cqt_note_to_hz(CQT_LOWEST_HEARD_NOTE - 1.0 / 3, 0),
                               .bins = NETWORK_BINS,
                               .bins_per_octave = 36,
                               .hop_samples = RATE / NETWORK_FRAME_RATE,
                               .gamma_hz = NETWORK_GAMMA_HZ};
    cqt_plan *plan = cqt_plan_create(&params, NULL);
    cqt_device *device = cqt_device_open(&(cqt_device_options){.backend = CQT_BACKEND_CPU}, NULL);
    cqt_engine *engine = cqt_engine_create(device, plan, NULL);
    assert_true(cqt_transform(engine, (cqt_audio){audio.samples, audio.count, 0}, 0, frames,
                              CQT_MAGNITUDE, out, NULL));
    cqt_engine_destroy(engine);
    cqt_device_close(device);
    cqt_plan_destroy(plan);
    free(audio.samples);
}

static void every_instruction_set_matches_pytorch(void **state) {
    (void)state;
    enum { FRAMES = 150, SAVED_EVERY = 3 };
    static float magnitudes[FRAMES][NETWORK_BINS];
    static network_output saved[FRAMES / SAVED_EVERY];
    transform_reference(FRAMES, (float *)magnitudes);
    FILE *file = fopen(TONEFALL_SOURCE_DIR "/tests/unit/note_network.f32", "rb");
    assert_non_null(file);
    assert_int_equal(fread(saved, sizeof saved, 1, file), 1);
    fclose(file);

    const cpu_routines *sets[4];
    cpu_supported_routines(sets);
    for (const cpu_routines **set = sets; *set; set++) {
        note_network *network = network_create(*set, NULL);
        level_history level = {0};
        for (int frame = 0; frame < FRAMES; frame++) {
            network_input input;
            network_output output;
            network_make_input(magnitudes[frame], level_follow(&level, magnitudes[frame]), &input);
            network_step(network, &input, &output);
            for (int note = 0; frame % SAVED_EVERY == 0 && note < CQT_HEARD_NOTES; note++) {
                const network_output *expected = &saved[frame / SAVED_EVERY];
                assert_near(output.onset[note], expected->onset[note], 1e-3);
                assert_near(output.sounding[note], expected->sounding[note], 1e-3);
            }
        }
        network_destroy(network);
    }
}

static void notes_are_found_at_any_rate_level_and_tuning(void **state) {
    (void)state;
    const struct {
        double rate, gain, cents, a4_hz;
    } cases[] = {{8000, 0.1, 0, 0},   {11025, 1e-4, 0, 0}, {96000, 30, 0, 0},
                 {RATE, 0.1, -35, 0}, {RATE, 0.1, 35, 0},  {RATE, 0.1, -101, 415}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        cqt_note_list found =
            find_notes(piece(cases[i].rate, 0.3, cases[i].cents, cases[i].gain), cases[i].a4_hz);
        assert_in_range(found.count, PIECE_NOTES, PIECE_NOTES + 1);
        int right = 0;
        for (const cqt_heard_note *note = found.notes; note < found.notes + found.count; note++) {
            const long n = lround(note->start_seconds / 0.3);
            right += n < PIECE_NOTES && note->note == PIECE[n] &&
                     fabs(note->start_seconds - 0.3 * (double)n) < 0.02;
        }
        assert_int_equal(right, PIECE_NOTES);
        cqt_notes_free(&found);
    }
}

static void silence_noise_and_nonsense_have_no_notes(void **state) {
    (void)state;
    const recording noise = make_recording(RATE, 4), broken = make_recording(RATE, 1);
    add_hiss(noise, 0);
    broken.samples[100] = NAN;
    broken.samples[200] = INFINITY;
    const recording all[] = {make_recording(RATE, 1), make_recording(RATE, 1e-4),
                             make_recording(CQT_MIN_SAMPLE_RATE, 1), noise, broken};
    for (size_t i = 0; i < sizeof all / sizeof *all; i++) {
        assert_int_equal(find_notes(all[i], 0).count, 0);
    }
    cqt_error error;
    assert_null(cqt_transcriber_create(&(cqt_transcriber_options){.sample_rate = NAN}, &error));
    assert_int_equal(error.code, CQT_ERROR_ARGUMENT);
}

static void assert_same(cqt_note_list *actual, const cqt_note_list *expected) {
    cqt_notes_select(actual, 0);
    assert_int_equal(actual->count, expected->count);
    for (size_t i = 0; i < actual->count; i++) {
        assert_int_equal(actual->notes[i].note, expected->notes[i].note);
        assert_int_equal(actual->notes[i].velocity, expected->notes[i].velocity);
        assert_near(actual->notes[i].start_seconds, expected->notes[i].start_seconds, 0);
        assert_near(actual->notes[i].end_seconds, expected->notes[i].end_seconds, 0);
        assert_near(actual->notes[i].confidence, expected->notes[i].confidence, 0);
    }
    cqt_notes_free(actual);
}

static void assert_newest_note_shows(const cqt_transcriber *live, const cqt_note_list *ended,
                                     double seconds) {
    const int due = (int)floor((seconds - 0.4) / 0.9);
    cqt_note_list shown = {0};
    assert_true(cqt_notes_append(&shown, ended->notes, ended->count, NULL));
    assert_true(cqt_transcriber_pending(live, &shown, NULL));
    cqt_notes_select(&shown, CQT_DEFAULT_CONFIDENCE);
    bool found = due < 0 || due >= PIECE_NOTES;
    for (size_t i = 0; !found && i < shown.count; i++) {
        found = shown.notes[i].note == PIECE[due] &&
                fabs(shown.notes[i].start_seconds - 0.9 * due) < 0.02;
    }
    assert_true(found);
    cqt_notes_free(&shown);
}

static void threads_stretches_and_live_audio_give_the_same_candidates(void **state) {
    (void)state;
    recording audio = piece(RATE, 0.9, 0, 0.1);
    add_hiss(audio, 30);
    cqt_source source = recording_source(&audio);
    const int64_t samples = source.samples;
    cqt_transcriber *one = start(1), *three = start(3);
    cqt_note_list whole = {0}, other = {0};
    assert_true(cqt_transcribe(one, &source, 0, samples, &whole, NULL));
    cqt_notes_select(&whole, 0);
    assert_true(whole.count >= PIECE_NOTES);

    const int64_t cut = llround(7.2 * RATE);
    assert_true(cqt_transcribe(three, &source, cut, INT64_MAX, &other, NULL));
    assert_true(cqt_transcribe(three, &source, 0, cut, &other, NULL));
    assert_same(&other, &whole);

    cqt_transcriber_seek(one, 0);
    uint64_t seed = 1;
    source.growing = true;
    for (source.samples = 0; source.samples < samples;
         source.samples += llround(random_between(&seed, 1, 900))) {
        assert_true(cqt_transcriber_advance(one, &source, INT64_MAX, &other, NULL));
        assert_true(source.samples - cqt_transcriber_position(one) < RATE * 4 / 5);
        assert_newest_note_shows(one, &other, (double)source.samples / RATE);
    }
    source = recording_source(&audio);
    assert_true(cqt_transcriber_advance(one, &source, INT64_MAX, &other, NULL));
    assert_int_equal(cqt_transcriber_position(one), INT64_MAX);
    assert_same(&other, &whole);

    cqt_notes_free(&whole);
    cqt_transcriber_destroy(one);
    cqt_transcriber_destroy(three);
    free(audio.samples);
}

static void a_candidate_left_out_lengthens_the_note_that_it_interrupted(void **state) {
    (void)state;
    const cqt_heard_note candidates[] = {
        {1, 2, 60, 80, 0.3F}, {0, 1, 60, 80, 0.9F}, {2.5, 3, 60, 80, 0.3F}, {1, 4, 62, 80, 0.2F}};
    cqt_note_list list = {0};
    assert_true(cqt_notes_append(&list, candidates, 4, NULL));
    cqt_notes_select(&list, 0.25F);
    assert_int_equal(list.count, 3);
    assert_near(list.notes[0].end_seconds, 1, 0);
    cqt_notes_select(&list, 0.5F);
    assert_int_equal(list.count, 1);
    assert_near(list.notes[0].end_seconds, 2, 0);
    cqt_notes_free(&list);
}

/** The first candidate of C4, given its probabilities for 60 frames. Its level never changes. */
static cqt_heard_note decide_on(const float onsets[60], const float sounding[60]) {
    enum { C4 = 60 - CQT_LOWEST_HEARD_NOTE };
    const float magnitudes[NETWORK_BINS] = {[NETWORK_BINS_PER_NOTE * C4 + 1] = 0.1F};
    candidate_finder finder = {.frame_seconds = 1};
    cqt_note_list found = {0};
    for (int frame = 0; frame < 60; frame++) {
        const network_output output = {{[C4] = onsets[frame]}, {[C4] = sounding[frame]}};
        assert_true(candidates_push(&finder, &output, magnitudes, &found, NULL));
    }
    assert_true(candidates_pending(&finder, 60, &found, NULL));
    assert_int_equal(found.count, 1);
    const cqt_heard_note note = found.notes[0];
    cqt_notes_free(&found);
    return note;
}

static void slow_onsets_level_repeats_and_faint_notes(void **state) {
    (void)state;
    const float sharp[60] = {[9] = 0.5F, 1, 0.5F}, slow[60] = {[7] = 0.3F, 0.4F, 0.5F, 0.6F, 0.5F};
    float fresh[60], held[60], faint[60];
    for (int frame = 0; frame < 60; frame++) {
        fresh[frame] = frame >= 10 ? 1 : 0;
        held[frame] = 1;
        faint[frame] = fresh[frame] * (frame == 20 || frame == 21 ? 0.1F : 0.7F);
    }
    assert_near(decide_on(sharp, fresh).start_seconds, 10, 0);
    assert_near(decide_on(slow, fresh).start_seconds, 8.5, 1e-6);
    assert_near(decide_on(sharp, fresh).confidence, 1, 1e-6);
    assert_near(decide_on(sharp, held).confidence, 0.7, 1e-6);
    assert_true(decide_on(sharp, faint).end_seconds > 58);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_instruction_set_matches_pytorch),
        cmocka_unit_test(notes_are_found_at_any_rate_level_and_tuning),
        cmocka_unit_test(silence_noise_and_nonsense_have_no_notes),
        cmocka_unit_test(threads_stretches_and_live_audio_give_the_same_candidates),
        cmocka_unit_test(slow_onsets_level_repeats_and_faint_notes),
        cmocka_unit_test(a_candidate_left_out_lengthens_the_note_that_it_interrupted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
