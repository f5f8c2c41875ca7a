/* MIDI of the notes as they are shown. An export waits until a file has been analysed. */
#include "app/project/inputs.h"
#include "app/viewer/music/music.h"
#include "app/viewer/notice.h"

#include <float.h>
#include <math.h>
#include <stdio.h>

#define EARLY_SECONDS 0.07

cqt_note_list music_notes_to_export(const viewer *v) {
    const cqt_note_list chosen = notes_view_chosen(v);
    const bool of_bars = view_has_selection(&v->state) && v->state.selection.high_hz == 0;
    return v->exports.of_whole || (of_bars && chosen.count == 1) ? (cqt_note_list){0} : chosen;
}

static void request(viewer *v, const char *path, bool quantise) {
    struct music_view *music = v->music;
    const cqt_note_list chosen = music_notes_to_export(v);
    cqt_error error;
    music->midi_notes.count = 0;
    if (!cqt_notes_append(&music->midi_notes, chosen.notes, chosen.count, &error)) {
        view_complain(&v->state, &error);
        return;
    }
    const bool part = chosen.count > 0 || exports_use_selection(v);
    snprintf(music->midi_path.text, sizeof music->midi_path.text, "%s", path);
    music->midi_box = exports_use_selection(v) ? v->state.selection : (scene_selection){0};
    music->midi_style =
        (midi_score){.quantise = quantise, .beat_grid = music->beat_grid, .trim = quantise || part};
    if (exports_use_selection(v)) {
        music->midi_style.latest_start_seconds = fmax(music->midi_box.start_seconds, DBL_MIN);
    }
    view_say(&v->state, "The MIDI file will be written once the notes and beats are found");
}

void music_export_played(viewer *v, const command_args *args) {
    request(v, args->text, false);
}

void music_export_quantised(viewer *v, const command_args *args) {
    request(v, args->text, true);
}

static bool in_a_box(const event_list *boxes, double seconds, double hz) {
    const event_span all = event_list_all(boxes);
    for (size_t i = 0; i < all.count; i++) {
        const timed_event box = all.events[i];
        if (seconds >= box.start_seconds && seconds < box.end_seconds &&
            (box.high_hz == 0 || (hz >= box.low_hz && hz <= box.high_hz))) {
            return true;
        }
    }
    return false;
}

static bool is_heard(const hearing *how, double seconds, double hz) {
    return (!hearing_has(how, HEARING_KEEP) || in_a_box(how->lists[HEARING_KEEP], seconds, hz)) &&
           !in_a_box(how->lists[HEARING_REMOVE], seconds, hz);
}

/** Whether the note is wanted. One played a little before a beat belongs to that beat, and one that
 *  starts in the selection ends there too. */
static bool choose_note(const viewer *v, cqt_heard_note *note) {
    const struct music_view *music = v->music;
    const scene_selection box = music->midi_box;
    const double start = note->start_seconds + EARLY_SECONDS;
    const double hz = cqt_note_to_hz(note->note, music->track.subject.a4_hz);
    const bool inside = start >= box.start_seconds && start < box.end_seconds;
    if (inside) {
        note->end_seconds = fmin(note->end_seconds, box.end_seconds);
    }
    return box.end_seconds <= box.start_seconds ||
           (inside && is_heard(&v->heard, start, hz) &&
            (box.high_hz == 0 || (hz >= box.low_hz && hz <= box.high_hz)));
}

static bool write_file(viewer *v, size_t *count, cqt_error *error) {
    const struct music_view *music = v->music;
    const note_track *all = notes_view_track(v);
    const cqt_note_list notes = music->midi_notes.count ? music->midi_notes : all->notes;
    midi_score score = music->midi_style;
    score.beats = beats_of(music->track.beats);
    score.key = music_key(v);
    midi_track *track =
        inputs_are_spared(v->state.work, music->midi_path.text, error) ? midi_create(error) : NULL;
    for (size_t i = 0; track && i < notes.count; i++) {
        cqt_heard_note note = notes.notes[i];
        if (music->midi_notes.count || choose_note(v, &note)) {
            midi_add_note(
                track, (midi_note){note.start_seconds, note.end_seconds, note.note, note.velocity});
            ++*count;
        }
    }
    const bool any =
        track && (*count || cqt_fail(error, CQT_ERROR_ARGUMENT, "there are no notes to export"));
    output *out = any ? output_open(music->midi_path.text, OUTPUT_REPLACE, error) : NULL;
    const bool done =
        out && midi_write_score(track, &score, out, error) && output_commit(out, error);
    output_close(out);
    midi_destroy(track);
    return done;
}

bool music_export_poll(viewer *v) {
    struct music_view *music = v->music;
    if (!*music->midi_path.text) {
        return false;
    }
    if (!music_is_wanted(&v->state.settings)) {
        view_set(&v->state, SETTING_BEATS, "yes"); /* The analysis runs only for what is shown. */
        return true;
    }
    if (!music_track_is_ready(&music->track, notes_view_track(v))) {
        return false;
    }
    size_t count = 0;
    cqt_error error;
    if (write_file(v, &count, &error)) {
        notice_saved(&v->state, music->midi_path.text);
        view_say(&v->state, "Saved %zu note%s to %s", count, count == 1 ? "" : "s",
                 music->midi_path.text);
    } else {
        viewer_note_failure(v, &error);
    }
    music->midi_path.text[0] = 0;
    return true;
}
