#include "app/project/note_editor.h"

#include <math.h>

static const double SHORTEST_SECONDS = 0.04;

enum { HIGHEST_NOTE = CQT_LOWEST_HEARD_NOTE + CQT_HEARD_NOTES - 1 };

void note_editor_free(note_editor *editor) {
    cqt_notes_free(&editor->chosen);
    cqt_notes_free(&editor->grabbed);
}

/** The note of this pitch and start in a list that is in order, or NULL. */
static cqt_heard_note *find_note(cqt_note_list list, const cqt_heard_note *note) {
    size_t low = 0;
    for (size_t high = list.count; low < high;) {
        const size_t middle = (low + high) / 2;
        if (list.notes[middle].start_seconds < note->start_seconds) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    for (; low < list.count && list.notes[low].start_seconds == note->start_seconds; low++) {
        if (list.notes[low].note == note->note) {
            return &list.notes[low];
        }
    }
    return NULL;
}

void note_editor_refresh(note_editor *editor, cqt_note_list notes) {
    size_t kept = 0;
    for (size_t i = 0; i < editor->chosen.count; i++) {
        const cqt_heard_note *now = find_note(notes, &editor->chosen.notes[i]);
        if (now) {
            editor->chosen.notes[kept++] = *now;
        }
    }
    editor->chosen.count = kept;
}

bool note_editor_has(const note_editor *editor, const cqt_heard_note *note) {
    return find_note(editor->chosen, note) != NULL;
}

bool note_editor_toggle(note_editor *editor, const cqt_heard_note *note, cqt_error *error) {
    cqt_note_list *chosen = &editor->chosen;
    cqt_heard_note *own = find_note(*chosen, note);
    if (own) {
        *own = chosen->notes[--chosen->count];
    } else if (!cqt_notes_append(chosen, note, 1, error)) {
        return false;
    }
    cqt_notes_select(chosen, 0);
    return true;
}

bool note_editor_choose(note_editor *editor, cqt_note_list notes, scene_selection box, double a4_hz,
                        cqt_error *error) {
    editor->chosen.count = 0;
    for (const cqt_heard_note *note = notes.notes; note && note < notes.notes + notes.count;
         note++) {
        const double hz = cqt_note_to_hz(note->note, a4_hz);
        const bool touched =
            note->end_seconds > box.start_seconds && hz >= box.low_hz && hz <= box.high_hz;
        const bool inside = note->start_seconds < box.end_seconds &&
                            (box.high_hz > 0 ? touched : note->start_seconds >= box.start_seconds);
        if (inside && !cqt_notes_append(&editor->chosen, note, 1, error)) {
            return false;
        }
    }
    return true;
}

/** Puts `made` in the place of the chosen notes, unless it could not all be made, and frees it. */
static bool replace_chosen(note_editor *editor, project *work, cqt_note_list made, bool complete,
                           cqt_error *error) {
    cqt_notes_select(&made, 0);
    if (!complete || !note_edits_replace(work, editor->chosen, made, error)) {
        cqt_notes_free(&made);
        return false;
    }
    cqt_notes_free(&editor->chosen);
    editor->chosen = made;
    return true;
}

bool note_editor_add(note_editor *editor, project *work, cqt_heard_note note, cqt_error *error) {
    if (note.note < CQT_LOWEST_HEARD_NOTE || note.note > HIGHEST_NOTE) {
        return cqt_fail(error, CQT_ERROR_RANGE, "a note must lie from A0 to C8");
    }
    note.start_seconds = fmax(note.start_seconds, 0);
    note.end_seconds = fmax(note.end_seconds, note.start_seconds + SHORTEST_SECONDS);
    cqt_note_list made = {0};
    const bool complete = cqt_notes_append(&made, &note, 1, error);
    editor->chosen.count = 0;
    return replace_chosen(editor, work, made, complete, error);
}

bool note_editor_delete(note_editor *editor, project *work, cqt_error *error) {
    return replace_chosen(editor, work, (cqt_note_list){0}, true, error);
}

bool note_editor_split(note_editor *editor, project *work, double seconds, size_t *count,
                       cqt_error *error) {
    cqt_note_list made = {0};
    bool complete = true;
    for (size_t i = 0; complete && i < editor->chosen.count; i++) {
        cqt_heard_note halves[] = {editor->chosen.notes[i], editor->chosen.notes[i]};
        const bool cut = seconds >= halves[0].start_seconds + SHORTEST_SECONDS &&
                         seconds <= halves[0].end_seconds - SHORTEST_SECONDS;
        if (cut) {
            halves[0].end_seconds = halves[1].start_seconds = seconds;
        }
        complete = cqt_notes_append(&made, halves, cut ? 2 : 1, error);
    }
    *count = complete ? made.count - editor->chosen.count : 0;
    if (complete && !*count) {
        cqt_notes_free(&made);
        return true;
    }
    return replace_chosen(editor, work, made, complete, error);
}

bool note_editor_join(note_editor *editor, project *work, size_t *count, cqt_error *error) {
    cqt_note_list made = {0};
    bool complete = true;
    for (size_t i = 0; complete && i < editor->chosen.count; i++) {
        const cqt_heard_note *note = &editor->chosen.notes[i];
        size_t place = 0;
        while (place < made.count && made.notes[place].note != note->note) {
            place++;
        }
        if (place < made.count) {
            made.notes[place].end_seconds = fmax(made.notes[place].end_seconds, note->end_seconds);
        } else {
            complete = cqt_notes_append(&made, note, 1, error);
        }
    }
    *count = complete ? editor->chosen.count - made.count : 0;
    if (complete && !*count) {
        cqt_notes_free(&made);
        return true;
    }
    return replace_chosen(editor, work, made, complete, error);
}

bool note_editor_grab(note_editor *editor, cqt_error *error) {
    editor->grabbed.count = 0;
    return cqt_notes_append(&editor->grabbed, editor->chosen.notes, editor->chosen.count, error);
}

/** The notes keep their intervals and their rhythm when one of them meets a limit. */
static note_shift limited(note_shift shift, cqt_note_list notes) {
    for (size_t i = 0; i < notes.count; i++) {
        const cqt_heard_note *note = &notes.notes[i];
        const double early = fmin(0, note->start_seconds + shift.start_seconds);
        shift.end_seconds -= shift.end_seconds == shift.start_seconds ? early : 0;
        shift.start_seconds -= early;
        shift.semitones = (int)fmin(fmax(shift.semitones, CQT_LOWEST_HEARD_NOTE - note->note),
                                    HIGHEST_NOTE - note->note);
    }
    return shift;
}

bool note_editor_shift(note_editor *editor, project *work, note_shift shift, cqt_error *error) {
    shift = limited(shift, editor->grabbed);
    cqt_note_list made = {0};
    bool complete = true;
    for (size_t i = 0; complete && i < editor->grabbed.count; i++) {
        cqt_heard_note note = editor->grabbed.notes[i];
        const double shortest = fmin(SHORTEST_SECONDS, note.end_seconds - note.start_seconds);
        note.note += shift.semitones;
        note.start_seconds = fmax(0, note.start_seconds + shift.start_seconds);
        note.end_seconds += shift.end_seconds;
        if (shift.end_seconds == 0) {
            note.start_seconds = fmin(note.start_seconds, note.end_seconds - shortest);
        }
        note.end_seconds = fmax(note.end_seconds, note.start_seconds + shortest);
        complete = cqt_notes_append(&made, &note, 1, error);
    }
    return replace_chosen(editor, work, made, complete, error);
}
