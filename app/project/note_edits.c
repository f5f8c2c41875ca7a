#include "app/project/note_edits.h"

#include <math.h>

/** Another analysis may start the same note this much earlier. */
static const double SAME_START_SECONDS = 0.03;

enum { MOST_VELOCITY = 127, MOST_NOTE = 127 };

static timed_event event_of(const cqt_heard_note *note, double a4_hz) {
    const double hz = cqt_note_to_hz(note->note, a4_hz);
    return (timed_event){note->start_seconds,
                         note->end_seconds,
                         hz,
                         hz,
                         (float)note->velocity / MOST_VELOCITY,
                         note->confidence,
                         ""};
}

static cqt_heard_note note_of(const timed_event *event) {
    return (cqt_heard_note){
        event->start_seconds, event->end_seconds, cqt_nearest_note(event->low_hz, 0).number,
        (int)fmin(fmax(roundf(MOST_VELOCITY * event->strength), 1), MOST_VELOCITY), 1};
}

event_list *note_events(cqt_note_list notes, double a4_hz, cqt_error *error) {
    event_list *list = event_list_create(error);
    for (size_t i = 0; list && i < notes.count; i++) {
        if (!event_list_add(list, event_of(&notes.notes[i], a4_hz), error)) {
            event_list_destroy(list);
            return NULL;
        }
    }
    if (list) {
        event_list_sort(list);
    }
    return list;
}

/** Whether the note gives way to one of these edits. With `shortens`, it may end earlier. */
static bool is_overruled(cqt_heard_note *note, const event_list *edits, bool shortens) {
    const event_span near =
        event_list_near(edits, note->start_seconds, note->end_seconds + SAME_START_SECONDS);
    for (size_t i = 0; i < near.count; i++) {
        const cqt_heard_note edit = note_of(&near.events[i]);
        if (edit.note != note->note) {
            continue;
        }
        if (note->start_seconds < edit.start_seconds - SAME_START_SECONDS) {
            note->end_seconds =
                shortens ? fmin(note->end_seconds, edit.start_seconds) : note->end_seconds;
        } else if (note->start_seconds <= fmax(edit.end_seconds - SAME_START_SECONDS,
                                               (edit.start_seconds + edit.end_seconds) / 2)) {
            return true;
        }
    }
    return false;
}

bool note_edits_apply(const project *work, cqt_note_list *notes, cqt_error *error) {
    const event_list *added = project_events(work, ROLE_ADDED_NOTES);
    const event_list *removed = project_events(work, ROLE_REMOVED_NOTES);
    if (!added && !removed) {
        return true;
    }
    size_t kept = 0;
    for (size_t i = 0; i < notes->count; i++) {
        cqt_heard_note note = notes->notes[i];
        if (!is_overruled(&note, removed, false) && !is_overruled(&note, added, true)) {
            notes->notes[kept++] = note;
        }
    }
    notes->count = kept;
    const event_span all = event_list_all(added);
    for (size_t i = 0; i < all.count; i++) {
        const cqt_heard_note note = note_of(&all.events[i]);
        if (note.note > 0 && note.note <= MOST_NOTE && !cqt_notes_append(notes, &note, 1, error)) {
            return false;
        }
    }
    cqt_notes_select(notes, 0);
    return true;
}

/** The added event that this note came from, or NULL if analysis found it. */
static const timed_event *added_event(const project *work, const cqt_heard_note *note) {
    const event_span near = event_list_near(project_events(work, ROLE_ADDED_NOTES),
                                            note->start_seconds, note->start_seconds);
    for (size_t i = 0; i < near.count; i++) {
        const cqt_heard_note added = note_of(&near.events[i]);
        if (added.note == note->note && added.start_seconds == note->start_seconds &&
            added.end_seconds == note->end_seconds) {
            return &near.events[i];
        }
    }
    return NULL;
}

bool note_edits_replace(project *work, cqt_note_list old_notes, cqt_note_list new_notes,
                        cqt_error *error) {
    event_list *withdrawn = event_list_create(error), *removed = event_list_create(error);
    event_list *added = note_events(new_notes, 0, error);
    bool done = withdrawn && removed && added;
    for (size_t i = 0; done && i < old_notes.count; i++) {
        const timed_event *own = added_event(work, &old_notes.notes[i]);
        done = own ? event_list_add(withdrawn, *own, error)
                   : event_list_add(removed, event_of(&old_notes.notes[i], 0), error);
    }
    if (done) {
        event_list_sort(withdrawn);
        event_list_sort(removed);
        done = (!event_list_all(removed).count ||
                project_edit_events(work, ROLE_REMOVED_NOTES, NULL, removed, error)) &&
               (!(event_list_all(withdrawn).count + new_notes.count) ||
                project_edit_events(work, ROLE_ADDED_NOTES, withdrawn, added, error));
    }
    event_list_destroy(withdrawn);
    event_list_destroy(removed);
    event_list_destroy(added);
    return done;
}

static bool remove_role(project *work, const char *role, cqt_error *error) {
    const project_track *track = project_find_role(work, role);
    return !track || project_remove_track(work, track->id, error);
}

bool note_edits_clear(project *work, cqt_error *error) {
    return remove_role(work, ROLE_ADDED_NOTES, error) &&
           remove_role(work, ROLE_REMOVED_NOTES, error);
}
