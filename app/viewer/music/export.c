/* MIDI of the notes as they are shown. An export waits until a file has been analysed. */
#include "app/viewer/music/music.h"

#include <stdio.h>

static void request(viewer *v, const char *path, bool quantise) {
    struct music_view *music = v->music;
    const cqt_note_list chosen = notes_view_chosen(v);
    cqt_error error;
    music->midi_notes.count = 0;
    if (!cqt_notes_append(&music->midi_notes, chosen.notes, chosen.count, &error)) {
        view_complain(&v->state, &error);
        return;
    }
    const bool part = chosen.count > 0 || view_has_selection(&v->state);
    snprintf(music->midi_path.text, sizeof music->midi_path.text, "%s", path);
    music->midi_box = v->state.selection;
    music->midi_style = (midi_score){.quantise = quantise, .trim = quantise || part};
    if (!v->state.settings.chords && !v->state.settings.beats) {
        view_set(&v->state, SETTING_BEATS, "yes");
    }
    view_say(&v->state, "The MIDI file will be written once the notes and beats are found");
}

void music_export_played(viewer *v, const command_args *args) {
    request(v, args->text, false);
}

void music_export_quantised(viewer *v, const command_args *args) {
    request(v, args->text, true);
}

/** A note played a little before the selection's first beat belongs to it, and not to the last. */
static bool in_box(scene_selection box, cqt_heard_note note, double a4_hz) {
    const double start = note.start_seconds + 0.05, hz = cqt_note_to_hz(note.note, a4_hz);
    return box.end_seconds <= box.start_seconds ||
           (start >= box.start_seconds && start < box.end_seconds &&
            (box.high_hz == 0 || (hz >= box.low_hz && hz <= box.high_hz)));
}

static bool spares_audio(const project *work, const char *path, cqt_error *error) {
    const project_track *track;
    for (size_t i = 0; (track = project_audio(work, i)); i++) {
        if (*track->sound->path.text && !output_spares(path, track->sound->path.text, error)) {
            return false;
        }
    }
    return true;
}

static bool write_file(viewer *v, size_t *count, cqt_error *error) {
    const struct music_view *music = v->music;
    const note_track *all = notes_view_track(v);
    const cqt_note_list notes = music->midi_notes.count ? music->midi_notes : all->notes;
    midi_score score = music->midi_style;
    score.beats = beats_of(music->track.beats);
    score.key = music_key(v);
    midi_track *track =
        spares_audio(v->state.work, music->midi_path.text, error) ? midi_create(error) : NULL;
    for (size_t i = 0; track && i < notes.count; i++) {
        const cqt_heard_note note = notes.notes[i];
        if (music->midi_notes.count || in_box(music->midi_box, note, all->subject.a4_hz)) {
            midi_add_note(
                track, (midi_note){note.start_seconds, note.end_seconds, note.note, note.velocity});
            ++*count;
        }
    }
    output *out = track ? output_open(music->midi_path.text, OUTPUT_REPLACE, error) : NULL;
    const bool done =
        out && midi_write_score(track, &score, out, error) && output_commit(out, error);
    output_close(out);
    midi_destroy(track);
    return done;
}

bool music_export_poll(viewer *v) {
    struct music_view *music = v->music;
    if (!*music->midi_path.text || !music_track_is_ready(&music->track, notes_view_track(v))) {
        return false;
    }
    size_t count = 0;
    cqt_error error;
    if (write_file(v, &count, &error)) {
        view_say(&v->state, "Saved %zu note%s to %s", count, count == 1 ? "" : "s",
                 music->midi_path.text);
    } else {
        viewer_note_failure(v, &error);
    }
    music->midi_path.text[0] = 0;
    return true;
}
