#include "app/analysis/note_track.h"

#include "app/project/note_edits.h"

#include <math.h>
#include <string.h>

/** Few notes are longer, so analysis starts this far before the time that is needed. */
static const double LONG_NOTE_SECONDS = 6;
/** A tuning that moves by less than this, as an estimate does, needs no new analysis. */
static const double SAME_TUNING_SEMITONES = 0.05;

static bool is_same_subject(const note_subject *a, const note_subject *b) {
    return a->source.audio == b->source.audio && a->source.channel.kind == b->source.channel.kind &&
           a->source.channel.number == b->source.channel.number &&
           fabs(cqt_hz_to_note(cqt_note_to_hz(0, a->a4_hz), b->a4_hz)) < SAME_TUNING_SEMITONES;
}

static scene_interval with_long_notes(scene_interval time) {
    return (scene_interval){time.start_seconds - LONG_NOTE_SECONDS, time.end_seconds};
}

static uint64_t role_revision(const project *work, const char *role) {
    const project_track *track = work ? project_find_role(work, role) : NULL;
    return track ? track->revision : 0;
}

/** Lists anew only the notes that candidates from `changed_seconds` on can affect, so that a live
 *  edge costs no more after hours than at first. */
static bool list_notes(note_track *track, const note_request *request, double changed_seconds,
                       cqt_error *error) {
    cqt_note_list *notes = &track->notes;
    double from = changed_seconds;
    for (size_t i = 0; i < notes->count && notes->notes[i].start_seconds < from; i++) {
        from =
            notes->notes[i].end_seconds >= changed_seconds ? notes->notes[i].start_seconds : from;
    }
    track->revision++;
    notes->count -= notes_from(*notes, from).count;
    cqt_note_list fresh = {0};
    bool done = !track->finder || note_finder_copy_from(track->finder, from, &fresh, error);
    cqt_notes_select(&fresh, request->confidence);
    done = done && (!request->work || note_edits_apply(request->work, &fresh, error));
    const cqt_note_list later = notes_from(fresh, from);
    done = done && cqt_notes_append(notes, later.notes, later.count, error);
    cqt_notes_free(&fresh);
    return done;
}

bool note_track_update(note_track *track, const note_request *request, cqt_error *error) {
    const uint64_t edits[] = {role_revision(request->work, ROLE_ADDED_NOTES),
                              role_revision(request->work, ROLE_REMOVED_NOTES)};
    const bool same = request->confidence == track->confidence &&
                      memcmp(edits, track->edit_revisions, sizeof edits) == 0;
    double changed_seconds = same ? INFINITY : -INFINITY;
    const scene_interval time = with_long_notes(request->time);
    bool ok = !track->finder || note_finder_poll(track->finder, &changed_seconds, error);
    if (!is_same_subject(&track->subject, &request->subject) ||
        (track->finder && !note_finder_aim(track->finder, time, request->everything))) {
        note_finder_destroy(track->finder);
        track->subject = request->subject;
        track->finder =
            track->subject.source.audio ? note_finder_start(track->subject, error) : NULL;
        if (track->finder) {
            note_finder_aim(track->finder, time, request->everything);
        }
        ok = track->finder || !track->subject.source.audio;
        changed_seconds = -INFINITY;
    }
    track->confidence = request->confidence;
    memcpy(track->edit_revisions, edits, sizeof edits);
    return (changed_seconds == INFINITY || list_notes(track, request, changed_seconds, error)) &&
           ok;
}

void note_track_free(note_track *track) {
    note_finder_destroy(track->finder);
    cqt_notes_free(&track->notes);
    *track = (note_track){.revision = track->revision + 1};
}

bool note_track_covers(const note_track *track, scene_interval time) {
    return !track->finder || note_finder_covers(track->finder, with_long_notes(time));
}

bool note_track_is_complete(const note_track *track) {
    return track->finder && note_finder_covers(track->finder, (scene_interval){0, INFINITY}) &&
           isinf(note_finder_edge_seconds(track->finder));
}

void note_track_show(const note_track *track, scene_interval time, scene_notes *shown) {
    shown->notes = track->notes.notes;
    shown->count = track->notes.count;
    shown->light_keys = track->finder && note_track_covers(track, time);
    shown->edge_seconds = track->finder ? note_finder_edge_seconds(track->finder) : INFINITY;
}
