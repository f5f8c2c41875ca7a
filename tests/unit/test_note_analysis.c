/** Notes found in the background, corrected by hand, and lighting the keys. */
#include "app/analysis/key_lights.h"
#include "app/analysis/note_track.h"
#include "app/project/note_editor.h"
#include "tests/unit/tones.h"

#include <math.h>
#include <stdlib.h>
#include <unistd.h>

enum { RATE = 8000 };

static take *take_of(recording audio, size_t count) {
    take *made = take_create((audio_format){.sample_rate = RATE, .channels = 1}, 0, NULL);
    assert_true(take_append(made, audio.samples, count, NULL));
    return made;
}

/** Notes of 1 s, every 1.5 s. One lies across the end of the first piece, at 16 s. */
static recording scale(double seconds) {
    const recording audio = make_recording(RATE, seconds);
    for (int i = 0; 1.5 * i + 2 < seconds; i++) {
        add_tone(audio, (tone){cqt_note_to_hz(48 + 2 * i, 0), 1.5 * i + 0.5, 1.5 * i + 1.5,
                               .highest_harmonic = 5});
    }
    return audio;
}

static void update(note_track *track, const note_request *request) {
    cqt_error error;
    assert_works(note_track_update(track, request, &error), error);
    usleep(2000);
}

static void assert_notes_of_the_file(const note_track *track, recording audio) {
    const cqt_source source = recording_source(&audio);
    cqt_note_list whole = {0};
    assert_true(
        cqt_find_notes(&source, &(cqt_transcriber_options){.sample_rate = RATE}, &whole, NULL));
    assert_true(whole.count >= 11);
    assert_int_equal(track->notes.count, whole.count);
    for (size_t i = 0; i < whole.count; i++) {
        assert_int_equal(track->notes.notes[i].note, whole.notes[i].note);
        assert_near(track->notes.notes[i].start_seconds, whole.notes[i].start_seconds, 0);
        assert_near(track->notes.notes[i].end_seconds, whole.notes[i].end_seconds, 0);
    }
    cqt_notes_free(&whole);
}

static void a_file_fills_in_from_the_view(void **state) {
    (void)state;
    const recording audio = scale(23);
    take *file = take_of(audio, audio.count);
    take_finish(file);
    note_track track = {0};
    note_request request = {
        {.source = {.audio = file}}, .confidence = CQT_DEFAULT_CONFIDENCE, .time = {22.5, 23}};
    do {
        update(&track, &request);
    } while (!note_track_covers(&track, request.time));
    assert_true(track.notes.count > 0 && track.notes.notes[0].start_seconds > 16);
    assert_false(note_track_is_complete(&track));
    request.everything = true;
    while (!note_track_is_complete(&track)) {
        update(&track, &request);
    }
    assert_notes_of_the_file(&track, audio);

    scene_notes shown;
    note_track_show(&track, (scene_interval){1, 1}, &shown);
    assert_true(shown.light_keys);
    note_track_free(&track);
    take_destroy(file);
    free(audio.samples);
}

static void a_live_take_joined_late_gives_the_notes_of_the_file(void **state) {
    (void)state;
    const recording audio = scale(19);
    size_t count = (size_t)10 * RATE;
    take *live = take_of(audio, count);
    note_track track = {0};
    const note_request request = {
        {{.audio = live}, .live = true}, .confidence = CQT_DEFAULT_CONFIDENCE, .everything = true};
    do {
        update(&track, &request);
    } while (!note_track_covers(&track, (scene_interval){0, 10}));
    for (; count < audio.count; count += RATE / 10) {
        assert_true(take_append(live, audio.samples + count, RATE / 10, NULL));
        update(&track, &request);
    }
    take_finish(live);
    while (!note_track_is_complete(&track)) {
        update(&track, &request);
    }
    assert_notes_of_the_file(&track, audio);
    note_track_free(&track);
    take_destroy(live);
    free(audio.samples);
}

static void a_live_edge_rests_while_unwanted_and_then_rejoins(void **state) {
    (void)state;
    const recording audio = scale(26);
    const size_t count = (size_t)2 * RATE;
    take *live = take_of(audio, count);
    note_track track = {0};
    note_request request = {
        {{.audio = live}, .live = true}, .confidence = CQT_DEFAULT_CONFIDENCE, .time = {1, 1}};
    do {
        update(&track, &request);
    } while (note_finder_edge_seconds(track.finder) <= 1);
    assert_true(take_append(live, audio.samples + count, audio.count - count, NULL));
    for (int i = 0; i < 100; i++) {
        update(&track, &request);
    }
    assert_true(note_finder_edge_seconds(track.finder) < 2);
    request.time = (scene_interval){26, 30};
    while (note_finder_edge_seconds(track.finder) < 25.5) {
        update(&track, &request);
    }
    take_finish(live);
    request.everything = true;
    while (!note_track_is_complete(&track)) {
        update(&track, &request);
    }
    assert_notes_of_the_file(&track, audio);
    note_track_free(&track);
    take_destroy(live);
    free(audio.samples);
}

static void notes_go_with_the_audio_that_a_live_take_drops(void **state) {
    (void)state;
    const recording audio = scale(3);
    take *live = take_create((audio_format){.sample_rate = RATE, .channels = 1}, 10, NULL);
    assert_true(take_append(live, audio.samples, audio.count, NULL));
    note_track track = {0};
    const note_request request = {
        {{.audio = live}, .live = true}, .confidence = CQT_DEFAULT_CONFIDENCE, .time = {0, 2.5}};
    do {
        update(&track, &request);
    } while (!note_track_covers(&track, request.time) ||
             note_finder_edge_seconds(track.finder) <= 2.5);
    assert_int_equal(track.notes.count, 1);
    assert_true(take_append_gap(live, (int64_t)200 * RATE, NULL));
    update(&track, &request);
    assert_int_equal(track.notes.count, 0);
    note_track_free(&track);
    take_destroy(live);
    free(audio.samples);
}

static const cqt_heard_note FOUND[] = {
    {0, 1, 60, 80, 0.9F}, {1, 2, 60, 80, 0.9F}, {1, 3, 64, 70, 0.7F}};

/** The corrected notes, from an analysis whose times are `later_seconds` off. */
static cqt_note_list corrected(const project *work, double later_seconds) {
    static cqt_heard_note kept[8];
    cqt_note_list list = {0};
    for (size_t i = 0; i < 3; i++) {
        cqt_heard_note note = FOUND[i];
        note.start_seconds += later_seconds;
        note.end_seconds += later_seconds;
        assert_true(cqt_notes_append(&list, &note, 1, NULL));
    }
    assert_true(note_edits_apply(work, &list, NULL));
    const size_t count = list.count;
    for (size_t i = 0; i < count; i++) {
        kept[i] = list.notes[i];
    }
    cqt_notes_free(&list);
    return (cqt_note_list){kept, count, 8};
}

static void corrections_outlast_a_new_analysis_and_can_be_undone(void **state) {
    (void)state;
    project *work = project_create(NULL);
    note_editor editor = {0};
    size_t count;
    project_begin_step(work, "Delete", false);
    assert_true(note_editor_toggle(&editor, FOUND, NULL) &&
                note_editor_delete(&editor, work, NULL));
    assert_int_equal(corrected(work, -0.025).count, 2);
    assert_int_equal(corrected(work, 0.025).count, 2);
    assert_true(project_undo(work, NULL));

    project_begin_step(work, "Join", false);
    assert_true(note_editor_choose(&editor, corrected(work, 0), (scene_selection){0, 9, 250, 270},
                                   0, NULL));
    assert_true(note_editor_join(&editor, work, &count, NULL));
    assert_int_equal(count, 1);
    assert_int_equal(corrected(work, 0.01).count, 2);
    assert_near(corrected(work, 0.01).notes[0].end_seconds, 2, 0);

    project_begin_step(work, "Move", false);
    assert_true(note_editor_grab(&editor, NULL));
    assert_true(note_editor_shift(&editor, work, (note_shift){1, 1, 4}, NULL));
    assert_true(note_editor_shift(&editor, work, (note_shift){-5, -5, 99}, NULL));
    assert_int_equal(corrected(work, 0).count, 2);
    assert_int_equal(corrected(work, 0).notes[0].note, 108);
    assert_near(corrected(work, 0).notes[0].end_seconds, 2, 0);

    project_begin_step(work, "Split", false);
    assert_true(note_editor_split(&editor, work, 0.5, &count, NULL));
    assert_int_equal(corrected(work, 0).count, 3);
    assert_true(note_editor_delete(&editor, work, NULL));
    assert_true(note_editor_add(&editor, work, (cqt_heard_note){2, 4, 64, 90, 1}, NULL));
    assert_int_equal(corrected(work, -0.01).count, 2);
    assert_near(corrected(work, 0).notes[0].end_seconds, 2, 0);

    while (project_undo_label(work)) {
        assert_true(project_undo(work, NULL));
    }
    assert_int_equal(corrected(work, 0).count, 3);
    note_editor_refresh(&editor, corrected(work, 0));
    assert_int_equal(editor.chosen.count, 0);
    note_editor_free(&editor);
    project_destroy(work);
}

static void keys_follow_the_notes_and_else_a_pure_tone(void **state) {
    (void)state;
    sounding_notes spectrum = {0};
    spectrum.levels[66] = spectrum.levels[67] = spectrum.levels[78] = spectrum.peaks[78] = 0.2F;
    render_scene scene = {.floor_db = -90,
                          .spectrum.time_seconds = 0.5,
                          .notes = {.light_keys = true, .edge_seconds = INFINITY}};
    notes_light(&spectrum, (cqt_pitch){0}, &scene);
    assert_true(scene.key_lights[78] > 0.9F);
    scene.notes.notes =
        (const cqt_heard_note[]){{0, 1, 66, 80, 1}, {0, 1, 67, 80, 1}, {0.7, 1, 78, 80, 1}};
    scene.notes.count = 3;
    notes_light(&spectrum, (cqt_pitch){0}, &scene);
    assert_true(scene.key_lights[66] > 0.9F && scene.key_lights[67] > 0.9F &&
                scene.chroma.levels[7] > 0.9F);
    assert_near(scene.key_lights[78], 0, 0);
    scene.notes.edge_seconds = 0.2;
    spectrum.levels[67] = 0;
    spectrum.levels[71] = spectrum.peaks[71] = 0.2F;
    notes_light(&spectrum, (cqt_pitch){0}, &scene);
    assert_true(scene.key_lights[66] > 0.9F && scene.key_lights[71] > 0.9F);
    assert_near(scene.key_lights[67], 0, 0);
    assert_near(scene.key_lights[78], 0, 0);
}

static void the_quick_reading_keeps_notes_a_semitone_apart(void **state) {
    (void)state;
    const cqt_params params = {.fmin_hz = 440, .bins = 48, .bins_per_octave = 48};
    const float magnitudes[48] = {[15] = 0.1F, 0.2F, 0.17F, 0.15F, 0.17F, 0.2F, 0.1F};
    const sounding_notes spectrum = notes_find(magnitudes, &params, 440);
    render_scene scene = {.floor_db = -90};
    notes_light(&spectrum, (cqt_pitch){0}, &scene);
    for (int note = 0; note < SCENE_NOTES; note++) {
        assert_near(scene.key_lights[note], note == 73 || note == 74, 0.01);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_fills_in_from_the_view),
        cmocka_unit_test(a_live_take_joined_late_gives_the_notes_of_the_file),
        cmocka_unit_test(a_live_edge_rests_while_unwanted_and_then_rejoins),
        cmocka_unit_test(notes_go_with_the_audio_that_a_live_take_drops),
        cmocka_unit_test(corrections_outlast_a_new_analysis_and_can_be_undone),
        cmocka_unit_test(keys_follow_the_notes_and_else_a_pure_tone),
        cmocka_unit_test(the_quick_reading_keeps_notes_a_semitone_apart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
