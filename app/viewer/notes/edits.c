/** The commands that select and correct notes. */
#include "app/viewer/navigate.h"
#include "app/viewer/notes/notes_internal.h"
#include "render/ticks.h"

#include <math.h>

static const double NUDGE_SECONDS = 0.02, NEW_NOTE_SECONDS = 0.25;

enum { NEW_NOTE = 60, NEW_VELOCITY = 64 };

static void conclude(viewer *v, bool done, const cqt_error *error) {
    if (!done) {
        view_complain(&v->state, error);
    }
    notes_refresh(v);
    v->stale = true;
}

void notes_announce(viewer *v) {
    const cqt_note_list chosen = v->notes->editor.chosen;
    if (chosen.count == 1) {
        const cqt_heard_note *note = chosen.notes;
        view_say(&v->state, "%s at %s, for %.2f s",
                 cqt_note_name(note->note, &v->display.scene.naming, CQT_UTF8).text,
                 label_time(note->start_seconds, 0.01, true).text,
                 note->end_seconds - note->start_seconds);
    } else {
        view_say(&v->state, "%zu notes are selected", chosen.count);
    }
    if (chosen.count == 1 && !v->state.facts.playing) {
        player_strike(v->sources.speaker, cqt_note_to_hz(chosen.notes[0].note, notes_a4_hz(v)));
    }
}

/** At the moment and pitch of `event`; without one, at the playhead. It takes its length and
 *  loudness, and if need be its pitch, from the note before it. */
void notes_add(viewer *v, const command_args *args) {
    const double start = args->event ? args->event->start_seconds : view_focus_seconds(&v->state);
    const cqt_note_list all = v->notes->track.notes;
    cqt_heard_note like = {0, NEW_NOTE_SECONDS, NEW_NOTE, NEW_VELOCITY, 1};
    for (size_t i = 0; i < all.count && all.notes[i].start_seconds <= start; i++) {
        like = all.notes[i];
    }
    const double length = fmin(fmax(like.end_seconds - like.start_seconds, NEW_NOTE_SECONDS), 1);
    const int pitch =
        args->event ? cqt_nearest_note(args->event->low_hz, notes_a4_hz(v)).number : like.note;
    cqt_error error;
    const cqt_heard_note note = {start, start + length, pitch, like.velocity, 1};
    const bool done = note_editor_add(&v->notes->editor, v->state.work, note, &error);
    conclude(v, done, &error);
    if (done) {
        notes_announce(v);
    }
}

void notes_delete(viewer *v, const command_args *args) {
    (void)args;
    const size_t count = v->notes->editor.chosen.count;
    view_say(&v->state, "Deleted %zu note%s. Ctrl+Z undoes that", count, count == 1 ? "" : "s");
    cqt_error error;
    conclude(v, note_editor_delete(&v->notes->editor, v->state.work, &error), &error);
}

/** At the moment of `event`; without one, at the playhead, or else a lone note in its middle. */
void notes_split(viewer *v, const command_args *args) {
    note_editor *editor = &v->notes->editor;
    double seconds = args->event ? args->event->start_seconds : view_focus_seconds(&v->state);
    const cqt_heard_note *lone = editor->chosen.count == 1 ? editor->chosen.notes : NULL;
    if (lone && (seconds <= lone->start_seconds || seconds >= lone->end_seconds)) {
        seconds = (lone->start_seconds + lone->end_seconds) / 2;
    }
    size_t count;
    cqt_error error;
    const bool done = note_editor_split(editor, v->state.work, seconds, &count, &error);
    if (!count) {
        view_say(&v->state, "No selected note can be split there");
    }
    conclude(v, done, &error);
}

/** A lone note is joined with the next of its pitch. */
void notes_join(viewer *v, const command_args *args) {
    (void)args;
    note_editor *editor = &v->notes->editor;
    const cqt_note_list all = v->notes->track.notes;
    cqt_error error;
    bool done = true;
    for (size_t i = 0; done && editor->chosen.count == 1 && i < all.count; i++) {
        const cqt_heard_note *lone = editor->chosen.notes, *next = &all.notes[i];
        if (next->note == lone->note && next->start_seconds > lone->start_seconds &&
            next->start_seconds < lone->end_seconds + 1) {
            done = note_editor_toggle(editor, next, &error);
        }
    }
    size_t count = 0;
    done = done && note_editor_join(editor, v->state.work, &count, &error);
    if (!count) {
        view_say(&v->state, "Select notes of one pitch to join them");
    }
    conclude(v, done, &error);
}

static void shift(viewer *v, note_shift by) {
    note_editor *editor = &v->notes->editor;
    cqt_error error;
    conclude(
        v, note_editor_grab(editor, &error) && note_editor_shift(editor, v->state.work, by, &error),
        &error);
}

static int step_of(const command_args *args) {
    return args->step ? args->step : 1;
}

void notes_raise(viewer *v, const command_args *args) {
    shift(v, (note_shift){.semitones = step_of(args)});
    notes_announce(v);
}

void notes_lower(viewer *v, const command_args *args) {
    notes_raise(v, &(command_args){.step = -step_of(args)});
}

void notes_delay(viewer *v, const command_args *args) {
    shift(v, (note_shift){step_of(args) * NUDGE_SECONDS, step_of(args) * NUDGE_SECONDS, 0});
}

void notes_advance(viewer *v, const command_args *args) {
    notes_delay(v, &(command_args){.step = -step_of(args)});
}

void notes_lengthen(viewer *v, const command_args *args) {
    shift(v, (note_shift){.end_seconds = step_of(args) * NUDGE_SECONDS});
}

void notes_shorten(viewer *v, const command_args *args) {
    notes_lengthen(v, &(command_args){.step = -step_of(args)});
}

void notes_choose_all(viewer *v, const command_args *args) {
    (void)args;
    const scene_selection box = view_has_selection(&v->state)
                                    ? v->state.selection
                                    : (scene_selection){.end_seconds = INFINITY};
    cqt_error error;
    conclude(
        v,
        note_editor_choose(&v->notes->editor, v->notes->track.notes, box, notes_a4_hz(v), &error),
        &error);
    notes_announce(v);
}

/** From the chosen note, or with none from the playhead. */
void notes_choose_next(viewer *v, const command_args *args) {
    note_editor *editor = &v->notes->editor;
    const cqt_note_list all = v->notes->track.notes;
    const bool has_chosen = editor->chosen.count > 0;
    size_t place = 0;
    while (place < all.count &&
           (has_chosen ? !note_editor_has(editor, &all.notes[place])
                       : all.notes[place].start_seconds < view_focus_seconds(&v->state))) {
        place++;
    }
    place = step_of(args) < 0 ? place - 1 : place + has_chosen;
    if (place >= all.count) {
        view_say(&v->state, "There is no %s note", step_of(args) > 0 ? "later" : "earlier");
        return;
    }
    navigate_reveal(&v->state, all.notes[place].start_seconds);
    editor->chosen.count = 0;
    cqt_error error;
    conclude(v, note_editor_toggle(editor, &all.notes[place], &error), &error);
    notes_announce(v);
}

void notes_reset(viewer *v, const command_args *args) {
    (void)args;
    view_say(&v->state, "Discarded the corrections. Ctrl+Z brings them back");
    cqt_error error;
    conclude(v, note_edits_clear(v->state.work, &error), &error);
}
