/* Solos or mutes the chosen notes of the piano roll, or else the pitch trace in the selection
 * or in view. */
#include "app/project/note_edits.h"
#include "app/viewer/listening/listening.h"
#include "app/viewer/notes/notes.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The trace is found again while the window waits, which takes 3 ms for each second. */
enum { LONGEST_TRACE_SECONDS = 120 };

static const double STEP_SECONDS = 0.02, STEADY_RATIO = 1.003;
/* The filter's window reaches this far from a note. */
static const double CONTEXT_SECONDS = 0.2;

/** A run of short notes for the pitches that lie in the selection. */
static bool add_curve(event_list *curve, const cqt_pitch *pitches, size_t count,
                      double step_seconds, scene_selection box, cqt_error *error) {
    for (size_t first = 0, end; first < count; first = end) {
        const double hz = pitches[first].hz;
        for (end = first + 1; end < count && pitches[end].hz < hz * STEADY_RATIO &&
                              pitches[end].hz > hz / STEADY_RATIO;) {
            end++;
        }
        const timed_event note = {box.start_seconds + (double)first * step_seconds,
                                  box.start_seconds + (double)end * step_seconds, hz, hz,
                                  .text = NULL};
        const bool inside = box.high_hz == 0 || (hz >= box.low_hz && hz <= box.high_hz);
        if (hz > 0 && inside && !event_list_add(curve, note, error)) {
            return false;
        }
    }
    event_list_sort(curve);
    return true;
}

static scene_selection selection_or_view(const view_state *state) {
    const scene_view *view = &state->view;
    const scene_interval time = state->facts.time;
    return view_has_selection(state)
               ? state->selection
               : (scene_selection){.start_seconds = fmax(view->start_seconds, time.start_seconds),
                                   .end_seconds = fmin(view->start_seconds + view->span_seconds,
                                                       time.end_seconds)};
}

static event_list *trace_selection(const viewer *v, cqt_error *error) {
    const scene_selection box = selection_or_view(&v->state);
    take_channel channel = {v->sources.line.shown[0], v->state.settings.channel};
    const user_settings *settings = &v->state.settings;
    const bool traces =
        settings->pitch_trace || (view_has_selection(&v->state) && !settings->notes);
    if (!channel.audio || !traces || box.end_seconds <= box.start_seconds) {
        cqt_fail(error, CQT_ERROR_ARGUMENT, "%s",
                 settings->notes ? "First click a note, or Ctrl+Drag around several"
                                 : "First turn on the piano roll or the pitch trace");
        return NULL;
    }
    if (box.end_seconds - box.start_seconds > LONGEST_TRACE_SECONDS) {
        cqt_fail(error, CQT_ERROR_ARGUMENT, "Select at most %d s of the pitch trace at a time",
                 LONGEST_TRACE_SECONDS);
        return NULL;
    }
    const double rate = take_format(channel.audio).sample_rate, hop = ceil(STEP_SECONDS * rate);
    const size_t count = (size_t)ceil((box.end_seconds - box.start_seconds) * rate / hop);
    const cqt_source source = take_source(&channel);
    cqt_pitch *pitches = malloc(count * sizeof *pitches);
    cqt_tracker *tracker = NULL;
    event_list *curve = NULL;
    if (!(pitches || cqt_out_of_memory(error)) || !(tracker = cqt_tracker_create(rate, error)) ||
        !cqt_track(tracker, &source, llround(box.start_seconds * rate + hop / 2), (size_t)hop,
                   count, pitches, error) ||
        !(curve = event_list_create(error)) ||
        !add_curve(curve, pitches, count, hop / rate, box, error) ||
        (event_list_all(curve).count == 0 &&
         !cqt_fail(error, CQT_ERROR_RANGE, "There is no pitch trace here"))) {
        event_list_destroy(curve);
        curve = NULL;
    }
    cqt_tracker_destroy(tracker);
    free(pitches);
    return curve;
}

/** Keeps the roll's notes that sound with the chosen ones, which share their overtones. */
static bool keep_neighbours(viewer *v, const event_list *chosen, double a4_hz, cqt_error *error) {
    const cqt_note_list shown = notes_view_shown(v);
    event_list *near = event_list_create(error);
    bool kept = near != NULL;
    for (size_t i = 0; kept && i < shown.count; i++) {
        const double hz = cqt_note_to_hz(shown.notes[i].note, a4_hz);
        const timed_event note = {shown.notes[i].start_seconds, shown.notes[i].end_seconds, hz, hz,
                                  .text = NULL};
        if (event_list_near(chosen, note.start_seconds - CONTEXT_SECONDS,
                            note.end_seconds + CONTEXT_SECONDS)
                .count > 0) {
            kept = event_list_add(near, note, error);
        }
    }
    if (kept && event_list_all(near).count > 0) {
        event_list_sort(near);
        kept = project_merge_events(v->state.work, LISTENING_ROLES[HEARING_NOTES], near,
                                    &(size_t){0}, error);
    }
    event_list_destroy(near);
    return kept;
}

/** How many of `events` are in `list`. */
static size_t count_in(const event_list *list, event_span events) {
    size_t count = 0;
    for (size_t i = 0; i < events.count; i++) {
        count += event_list_find(list, &events.events[i]) != NULL;
    }
    return count;
}

/** Adds the notes to a list and takes them out of the opposite one. If the list has them all, takes
 *  them out of it instead. */
static bool toggle(viewer *v, hearing_list list, event_list *chosen, bool *added,
                   cqt_error *error) {
    project *work = v->state.work;
    const hearing_list opposite = list == HEARING_SOLO ? HEARING_MUTE : HEARING_SOLO;
    const event_span all = event_list_all(chosen);
    *added = count_in(listening_events(&v->state, list), all) < all.count;
    if (!*added) {
        return project_edit_events(work, LISTENING_ROLES[list], chosen, NULL, error);
    }
    return (count_in(listening_events(&v->state, opposite), all) == 0 ||
            project_edit_events(work, LISTENING_ROLES[opposite], chosen, NULL, error)) &&
           project_merge_events(work, LISTENING_ROLES[list], chosen, &(size_t){0}, error) &&
           keep_neighbours(v, chosen, v->state.layout.naming.a4_hz, error);
}

static scene_interval time_of(const event_list *list) {
    const event_span all = event_list_all(list);
    scene_interval time = {all.events[0].start_seconds, 0};
    for (size_t i = 0; i < all.count; i++) {
        time.end_seconds = fmax(time.end_seconds, all.events[i].end_seconds);
    }
    return time;
}

/** With nothing new pointed at, the command lets go of what it holds. */
static bool lets_go(const viewer *v, hearing_list list) {
    const view_state *state = &v->state;
    const event_list *held = listening_events(state, list);
    if (notes_view_chosen(v).count > 0 || selection_is_box(state) ||
        event_list_all(held).count == 0) {
        return false;
    }
    const scene_interval time = time_of(held);
    return !view_has_selection(state) || (time.start_seconds < state->selection.end_seconds &&
                                          time.end_seconds > state->selection.start_seconds);
}

static event_list *events_to_toggle(const viewer *v, hearing_list list, cqt_error *error) {
    const cqt_note_list notes = notes_view_chosen(v);
    return lets_go(v, list)  ? event_list_retain(listening_events(&v->state, list))
           : notes.count > 0 ? note_events(notes, v->state.layout.naming.a4_hz, error)
                             : trace_selection(v, error);
}

void solo_chosen(viewer *v, const command_args *args) {
    view_state *state = &v->state;
    const hearing_list list = strcmp(args->text, "solo") == 0 ? HEARING_SOLO : HEARING_MUTE;
    const size_t count = notes_view_chosen(v).count;
    cqt_error error;
    event_list *chosen = events_to_toggle(v, list, &error);
    bool added;
    if (!chosen || !toggle(v, list, chosen, &added, &error)) {
        view_complain(state, &error);
    } else if (!added) {
        view_say(state, "No longer %s", list == HEARING_SOLO ? "soloed" : "muted");
    } else {
        /* A selected box would cut the overtones off. */
        state->selection.low_hz = state->selection.high_hz = 0;
        loop_play_change(v, list, time_of(chosen));
        const short_string what = count == 0   ? string_of("the traced line")
                                  : count == 1 ? string_of("the note")
                                               : string_of("%zu notes", count);
        view_say(state, "%s %s. Shift+E brings everything back",
                 list == HEARING_SOLO ? "Soloed" : "Muted", what.text);
    }
    event_list_destroy(chosen);
}
