#include "app/project/project.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

/** Every edit takes something out and puts something in, so its undoing is the same with the two
 *  sides swapped. For a change of events the tracks are unused, and for a change of track the
 * lists. */
typedef struct {
    const char *label;
    bool starts_step, slight;
    size_t index;            /**< Of the track. */
    project_track tracks[2]; /**< Before and after. An id of 0 is no track. */
    event_list *events[2];   /**< Removed and added. */
    setting_id setting;
    char values[2][32]; /**< Its texts before and after. Empty unless it is a change of setting. */
} project_change;

typedef struct project_history {
    project_change *changes;
    size_t done, count, steps;
    const char *label;
    bool step_begun, step_slight;
} project_history;

static void retain_track(const project_track *track) {
    track_audio_retain(track->sound);
    event_list_retain(track->events);
}

static void release_track(const project_track *track) {
    track_audio_destroy(track->sound);
    event_list_destroy(track->events);
}

static void drop_changes(project_history *history, size_t first, size_t end) {
    for (size_t i = first; i < end; i++) {
        history->steps -= history->changes[i].starts_step;
        for (size_t side = 0; side < 2; side++) {
            release_track(&history->changes[i].tracks[side]);
            event_list_destroy(history->changes[i].events[side]);
        }
    }
    if (end < history->count) {
        memmove(history->changes + first, history->changes + end,
                (history->count - end) * sizeof *history->changes);
    }
    history->count -= end - first;
    history->done -= first < history->done ? end - first : 0;
}

project *project_create(cqt_error *error) {
    project *work = calloc(1, sizeof *work);
    if (!work || !(work->history = calloc(1, sizeof *work->history))) {
        free(work);
        cqt_out_of_memory(error);
        return NULL;
    }
    work->settings = settings_default(COMMAND_VIEW);
    project_begin_step(work, "Edit", false);
    return work;
}

void project_destroy(project *work) {
    if (!work) {
        return;
    }
    project_forget_history(work);
    for (size_t i = 0; i < work->track_count; i++) {
        release_track(&work->tracks[i]);
    }
    event_list_destroy(work->chosen_marks);
    free(work->history->changes);
    free(work->history);
    free(work->tracks);
    free(work);
}

const project_track *project_find(const project *work, track_id id) {
    for (size_t i = 0; i < work->track_count; i++) {
        if (work->tracks[i].id == id) {
            return &work->tracks[i];
        }
    }
    return NULL;
}

bool track_has_role(const project_track *track, const char *role) {
    return strcmp(track->role, role) == 0;
}

const project_track *project_find_role(const project *work, const char *role) {
    for (size_t i = 0; i < work->track_count; i++) {
        if (track_has_role(&work->tracks[i], role)) {
            return &work->tracks[i];
        }
    }
    return NULL;
}

const project_track *project_audio(const project *work, size_t index) {
    for (size_t i = 0; i < work->track_count; i++) {
        if (work->tracks[i].sound && index-- == 0) {
            return &work->tracks[i];
        }
    }
    return NULL;
}

event_list *project_events(const project *work, const char *role) {
    const project_track *track = project_find_role(work, role);
    return track ? track->events : NULL;
}

project_track track_of_audio(const char *role, const char *name, track_audio *sound) {
    project_track track = {.sound = sound};
    char *valid = g_utf8_make_valid(name, -1);
    text_copy(track.role, role, sizeof track.role);
    text_copy(track.name.text, valid, sizeof track.name.text);
    g_free(valid);
    return track;
}

static bool swap_track(project *work, size_t index, const project_track *old,
                       const project_track *next, cqt_error *error) {
    if (!old->id) {
        project_track *tracks = reallocarray(work->tracks, work->track_count + 1, sizeof *tracks);
        if (!tracks) {
            return cqt_out_of_memory(error);
        }
        memmove(tracks + index + 1, tracks + index, (work->track_count++ - index) * sizeof *tracks);
        work->tracks = tracks;
    } else {
        release_track(&work->tracks[index]);
    }
    if (next->id) {
        retain_track(next);
        work->tracks[index] = *next;
    } else {
        memmove(work->tracks + index, work->tracks + index + 1,
                (--work->track_count - index) * sizeof *work->tracks);
    }
    return true;
}

static bool swap_events(project_track *track, const event_list *removed, const event_list *added,
                        cqt_error *error) {
    event_list *edited = event_list_edited(track->events, removed, added, error);
    if (edited) {
        event_list_destroy(track->events);
        track->events = edited;
    }
    return edited != NULL;
}

static bool apply(project *work, const project_change *change, bool backwards, cqt_error *error) {
    if (change->values[0][0]) {
        work->revision++;
        return settings_set(&work->settings, change->setting, change->values[!backwards],
                            ORIGIN_WINDOW, error);
    }
    const project_track *old = &change->tracks[backwards], *next = &change->tracks[!backwards];
    const bool of_track = old->id || next->id;
    if (of_track ? !swap_track(work, change->index, old, next, error)
                 : !swap_events(&work->tracks[change->index], change->events[backwards],
                                change->events[!backwards], error)) {
        return false;
    }
    work->revision++;
    if (!of_track || next->id) {
        work->tracks[change->index].revision = work->revision;
    }
    return true;
}

static void drop_oldest_step(project_history *history) {
    size_t end = 1;
    while (!history->changes[end].starts_step) {
        end++;
    }
    drop_changes(history, 0, end);
}

static bool edit(project *work, project_change change, cqt_error *error) {
    project_history *history = work->history;
    project_change *changes = reallocarray(history->changes, history->count + 1, sizeof *changes);
    if (!changes) {
        return cqt_out_of_memory(error);
    }
    history->changes = changes;
    change.label = history->label;
    change.slight |= history->step_slight;
    change.starts_step = !history->step_begun || history->done == 0;
    for (size_t side = 0; side < 2; side++) {
        retain_track(&change.tracks[side]);
        event_list_retain(change.events[side]);
    }
    changes[history->count++] = change;
    history->steps += change.starts_step;
    if (!apply(work, &change, false, error)) {
        drop_changes(history, history->count - 1, history->count);
        return false;
    }
    drop_changes(history, history->done, history->count - 1); /* What had been undone. */
    history->done++;
    history->step_begun = true;
    if (history->steps > PROJECT_MAX_UNDO_STEPS) {
        drop_oldest_step(history);
    }
    return true;
}

void project_begin_step(project *work, const char *label, bool continues) {
    project_history *history = work->history;
    const char *last = project_undo_label(work);
    history->step_begun =
        continues && last && history->done == history->count && strcmp(last, label) == 0;
    history->label = label;
    history->step_slight = false;
}

void project_call_step_slight(project *work) {
    work->history->step_slight = true;
}

bool project_change_setting(project *work, setting_id id, const user_settings *before,
                            const user_settings *after, cqt_error *error) {
    project_change change = {.slight = true, .setting = id};
    short_string buffer;
    text_copy(change.values[0], settings_text(before, id, &buffer), sizeof change.values[0]);
    text_copy(change.values[1], settings_text(after, id, &buffer), sizeof change.values[1]);
    return edit(work, change, error);
}

track_id project_add_track(project *work, project_track track, cqt_error *error) {
    if (work->track_count == PROJECT_MAX_TRACKS) {
        cqt_fail(error, CQT_ERROR_RANGE, "a project has at most %d tracks", PROJECT_MAX_TRACKS);
        return 0;
    }
    track.id = ++work->last_id;
    return edit(work, (project_change){.index = work->track_count, .tracks[1] = track}, error)
               ? track.id
               : 0;
}

static bool replace_track(project *work, track_id id, project_track next, cqt_error *error) {
    const project_track *old = project_find(work, id);
    return old ? edit(work,
                      (project_change){.index = (size_t)(old - work->tracks),
                                       .tracks = {*old, next}},
                      error)
               : cqt_fail(error, CQT_ERROR_ARGUMENT, "there is no such track");
}

bool project_change_track(project *work, project_track track, cqt_error *error) {
    return replace_track(work, track.id, track, error);
}

bool project_remove_track(project *work, track_id id, cqt_error *error) {
    return replace_track(work, id, (project_track){0}, error);
}

static bool add_event_track(project *work, const char *role, event_list *events, cqt_error *error) {
    project_track track = {.events = events ? event_list_retain(events) : event_list_create(error)};
    text_copy(track.role, role, sizeof track.role);
    const bool added = track.events && project_add_track(work, track, error);
    event_list_destroy(track.events);
    return added;
}

bool project_edit_events(project *work, const char *role, event_list *removed, event_list *added,
                         cqt_error *error) {
    const project_track *track = project_find_role(work, role);
    /* Undoing puts back what was removed, so that must be only what was there. */
    event_list *absent = event_list_edited(removed, track ? track->events : NULL, NULL, error);
    const bool all_there =
        absent && (event_list_all(absent).count == 0 ||
                   cqt_fail(error, CQT_ERROR_ARGUMENT, "that is no longer there"));
    event_list_destroy(absent);
    if (!all_there) {
        return false;
    }
    return track ? edit(work,
                        (project_change){.index = (size_t)(track - work->tracks),
                                         .events = {removed, added}},
                        error)
                 : add_event_track(work, role, added, error);
}

bool project_replace_event(project *work, const char *role, const timed_event *removed,
                           const timed_event *added, cqt_error *error) {
    event_list *out = event_list_of(removed, removed != NULL, error);
    event_list *in = out ? event_list_of(added, added != NULL, error) : NULL;
    const bool edited = in && project_edit_events(work, role, out, in, error);
    event_list_destroy(out);
    event_list_destroy(in);
    return edited;
}

bool project_merge_events(project *work, const char *role, const event_list *events, size_t *count,
                          cqt_error *error) {
    event_list *lacking = event_list_edited(events, project_events(work, role), NULL, error);
    *count = event_list_all(lacking).count;
    const bool merged =
        lacking && (*count == 0 || project_edit_events(work, role, NULL, lacking, error));
    event_list_destroy(lacking);
    return merged;
}

const char *project_undo_label(const project *work) {
    const project_history *history = work->history;
    return history->done > 0 ? history->changes[history->done - 1].label : NULL;
}

const char *project_redo_label(const project *work) {
    const project_history *history = work->history;
    return history->done < history->count ? history->changes[history->done].label : NULL;
}

bool project_undo(project *work, cqt_error *error) {
    project_history *history = work->history;
    history->step_begun = false;
    for (bool more = history->done > 0; more;
         more = !history->changes[--history->done].starts_step) {
        if (!apply(work, &history->changes[history->done - 1], true, error)) {
            return false;
        }
    }
    return true;
}

bool project_redo(project *work, cqt_error *error) {
    project_history *history = work->history;
    history->step_begun = false;
    for (bool more = history->done < history->count; more;
         more = ++history->done < history->count && !history->changes[history->done].starts_step) {
        if (!apply(work, &history->changes[history->done], false, error)) {
            return false;
        }
    }
    return true;
}

bool project_has_work(const project *work) {
    for (size_t i = 0; i < work->history->done; i++) {
        const project_track *tracks = work->history->changes[i].tracks;
        if (!work->history->changes[i].slight &&
            ((!tracks[0].sound && !tracks[1].sound) ||
             tracks[0].offset_seconds != tracks[1].offset_seconds)) {
            return true;
        }
    }
    return false;
}

bool project_view_equal(const project_view *a, const project_view *b) {
    const scene_selection *first = &a->selection, *second = &b->selection;
    return a->view.start_seconds == b->view.start_seconds &&
           a->view.span_seconds == b->view.span_seconds && a->view.low_hz == b->view.low_hz &&
           a->view.high_hz == b->view.high_hz && a->playhead_seconds == b->playhead_seconds &&
           first->start_seconds == second->start_seconds &&
           first->end_seconds == second->end_seconds && first->low_hz == second->low_hz &&
           first->high_hz == second->high_hz;
}

void project_forget_history(project *work) {
    work->history->done = work->history->count;
    drop_changes(work->history, 0, work->history->count);
}
