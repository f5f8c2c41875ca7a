#include "app/viewer/marks.h"

#include "app/project/inputs.h"
#include "app/viewer/navigate.h"
#include "app/viewer/notice.h"
#include "app/viewer/playback.h"

#include <math.h>

static event_span all_marks(const view_state *state) {
    return event_list_all(project_events(state->work, ROLE_MARKS));
}

const timed_event *marks_chosen(const view_state *state) {
    const event_span chosen = event_list_all(state->work->chosen_marks);
    return chosen.count > 0
               ? event_list_find(project_events(state->work, ROLE_MARKS), chosen.events)
               : NULL;
}

bool marks_is_selected(const view_state *state, const timed_event *mark) {
    const scene_selection *chosen = &state->selection;
    return view_has_selection(state) && chosen->start_seconds == mark->start_seconds &&
           chosen->end_seconds == mark->end_seconds && chosen->low_hz == mark->low_hz &&
           chosen->high_hz == mark->high_hz;
}

void marks_set_chosen(view_state *state, const timed_event *event) {
    event_list *chosen = event_list_of(event, event != NULL, NULL);
    event_list_destroy(state->work->chosen_marks);
    state->work->chosen_marks = chosen;
}

static const timed_event *subject(view_state *state, const command_args *args) {
    const timed_event *mark =
        args->event ? event_list_find(project_events(state->work, ROLE_MARKS), args->event)
                    : marks_chosen(state);
    if (!mark) {
        view_say(state, "Click a mark first, or step to one with . and ,");
    }
    return mark;
}

/** `added` becomes the chosen mark. It is chosen first, as its text may be that of `removed`. */
static bool replace(view_state *state, const timed_event *removed, const timed_event *added) {
    cqt_error error;
    event_list *out = event_list_of(removed, removed != NULL, &error);
    event_list *in = out ? event_list_of(added, added != NULL, &error) : NULL;
    const bool edited = in && project_edit_events(state->work, ROLE_MARKS, out, in, &error);
    if (edited) {
        marks_set_chosen(state, event_list_all(in).events);
    } else {
        view_complain(state, &error);
    }
    event_list_destroy(out);
    event_list_destroy(in);
    return edited;
}

view_effects marks_add(view_state *state, const command_args *args) {
    const scene_selection *chosen = &state->selection;
    const double now_seconds = fmax(view_focus_seconds(state), 0);
    const short_string number = string_of("%zu", all_marks(state).count + 1);
    timed_event mark = {now_seconds, now_seconds, .text = args->text ? args->text : number.text};
    if (view_has_selection(state)) {
        mark = (timed_event){chosen->start_seconds, chosen->end_seconds, chosen->low_hz,
                             chosen->high_hz, .text = mark.text};
    }
    if (!view_has_audio(state)) {
        view_say(state, "There is no sound to mark");
    } else if (replace(state, NULL, &mark)) {
        view_say(state, "Added mark %s. Double-click it to change its text", mark.text);
    }
    return 0;
}

static view_effects go_to(view_state *state, const timed_event *mark) {
    marks_set_chosen(state, mark);
    const view_effects effects = playback_seek(state, mark->start_seconds);
    navigate_reveal(state, mark->start_seconds);
    const scene_view *view = &state->view;
    if (event_has_pitch(mark) && (mark->high_hz < view->low_hz || mark->low_hz > view->high_hz)) {
        navigate_transpose_to(state, mark->high_hz * pow(view->low_hz / view->high_hz, 0.75));
    }
    return effects;
}

view_effects marks_choose(view_state *state, const command_args *args) {
    const timed_event *mark = subject(state, args);
    return mark ? go_to(state, mark) : 0;
}

/** The place of the next mark from the present moment; or from the chosen one, if that is where
 *  playback is or has just been. */
static size_t place_to_step_from(const view_state *state, int step) {
    static const double JUST_BEEN_SECONDS = 2;
    const event_span marks = all_marks(state);
    const timed_event *chosen = marks_chosen(state);
    const double now_seconds = view_focus_seconds(state);
    const bool at_chosen =
        chosen &&
        now_seconds >= fmin(chosen->start_seconds, state->facts.time.end_seconds) - 0.01 &&
        now_seconds <= chosen->start_seconds + (state->facts.playing ? JUST_BEEN_SECONDS : 0.01);
    size_t place = 0;
    while (place < marks.count &&
           (at_chosen ? event_compare(&marks.events[place], chosen) < (step > 0)
                      : marks.events[place].start_seconds < now_seconds)) {
        place++;
    }
    return place;
}

view_effects marks_step(view_state *state, const command_args *args) {
    const event_span marks = all_marks(state);
    const size_t place = place_to_step_from(state, args->step);
    if (args->step > 0 ? place == marks.count : place == 0) {
        view_say(state, "There is no %s mark", args->step > 0 ? "later" : "earlier");
        return 0;
    }
    return go_to(state, &marks.events[args->step > 0 ? place : place - 1]);
}

view_effects marks_loop(view_state *state, const command_args *args) {
    const timed_event *mark = subject(state, args);
    if (!mark) {
        return 0;
    }
    const event_span marks = all_marks(state);
    double end_seconds = mark->end_seconds;
    for (const timed_event *next = mark; end_seconds == mark->start_seconds; next++) {
        end_seconds = next < marks.events + marks.count ? next->start_seconds : INFINITY;
    }
    marks_set_chosen(state, mark);
    const view_effects effects = playback_select(
        state, (scene_selection){mark->start_seconds, end_seconds, mark->low_hz, mark->high_hz});
    return effects | playback_play(state);
}

view_effects marks_delete(view_state *state, const command_args *args) {
    const timed_event *mark = subject(state, args);
    if (mark && replace(state, mark, NULL)) {
        view_say(state, "Deleted the mark. Ctrl+Z brings it back");
    }
    return 0;
}

view_effects marks_move(view_state *state, const command_args *args) {
    const timed_event *mark = marks_chosen(state);
    if (mark && args->event) {
        timed_event moved = *args->event;
        moved.text = mark->text;
        const bool selected = marks_is_selected(state, mark);
        if (event_compare(mark, &moved) != 0 && replace(state, mark, &moved) && selected) {
            return playback_select(state, (scene_selection){moved.start_seconds, moved.end_seconds,
                                                            moved.low_hz, moved.high_hz});
        }
    }
    return 0;
}

view_effects marks_set_text(view_state *state, const command_args *args) {
    const timed_event *mark = subject(state, args);
    if (mark) {
        timed_event renamed = *mark;
        renamed.text = args->text;
        if (event_compare(mark, &renamed) != 0) {
            replace(state, mark, &renamed);
        }
    }
    return 0;
}

view_effects marks_delete_all(view_state *state, const command_args *args) {
    (void)args;
    cqt_error error;
    event_list *all =
        event_list_edited(project_events(state->work, ROLE_MARKS), NULL, NULL, &error);
    if (all && project_edit_events(state->work, ROLE_MARKS, all, NULL, &error)) {
        view_say(state, "Deleted all marks. Ctrl+Z brings them back");
    } else {
        notice_failure(state, &error);
    }
    event_list_destroy(all);
    return 0;
}

view_effects marks_import(view_state *state, const command_args *args) {
    cqt_error error;
    size_t count;
    if (inputs_add_marks(state->work, args->text, &count, &error)) {
        view_say(state, "Added %zu new mark%s from %s", count, count == 1 ? "" : "s",
                 path_name(args->text));
    } else {
        notice_failure(state, &error);
    }
    return 0;
}
