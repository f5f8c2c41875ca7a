/* The loop of one note from the list: hearing it, and singing it again. */
#include "app/practice/wording.h"
#include "app/viewer/navigate.h"
#include "app/viewer/playback.h"
#include "app/viewer/practice/practice_view.h"

#include <math.h>

#define LEAD_IN_SECONDS 1.5
#define LEAD_OUT_SECONDS 0.3

bool practice_loops_note(const viewer *v) {
    return view_has_selection(&v->state) &&
           v->state.selection.start_seconds == v->practice->loop.start_seconds &&
           v->state.selection.end_seconds == v->practice->loop.end_seconds;
}

/** `number` counts from 1 in the list; without it, the note after the last one looped. What was
 * sung is heard, and not sung over, until the user says so. */
void practice_loop_note(viewer *v, const command_args *args) {
    view_state *state = &v->state;
    const assessment *judged = practice_assessment(v->practice->session);
    const size_t count = judged->summary.notes;
    if (!count) {
        view_say(state, "No notes have been measured");
        return;
    }
    size_t row = args->number >= 1 ? (size_t)fmin(args->number, (double)count) - 1 : 0;
    for (size_t i = 0; args->number < 1 && practice_loops_note(v) && i < count; i++) {
        row = judged->ranked[i].sung.start_seconds == v->practice->looped_note.start_seconds
                  ? (i + 1) % count
                  : row;
    }
    const cqt_measurement *note = &judged->ranked[row].sung;
    v->practice->looped_note = (scene_interval){note->start_seconds, note->end_seconds};
    view_effects effects = playback_select(
        state, (scene_selection){note->start_seconds - LEAD_IN_SECONDS,
                                 .end_seconds = note->end_seconds + LEAD_OUT_SECONDS});
    v->practice->loop =
        (scene_interval){state->selection.start_seconds, state->selection.end_seconds};
    navigate_reveal(state, state->selection.end_seconds);
    effects |= playback_review(state, state->facts.sings && state->selection.start_seconds <
                                                                state->facts.sung_seconds);
    view_say(state, "Looping %s, %s",
             cqt_note_name(judged->ranked[row].note, &state->settings.naming, CQT_UTF8).text,
             wording_verdict(&judged->ranked[row]).text);
    state->count_in = (play_count_in){0};
    viewer_drive_player(v, effects | playback_play(state));
}

void practice_sing_note(viewer *v, const command_args *args) {
    (void)args;
    view_state *state = &v->state;
    const view_effects effects = playback_pause(state) | playback_review(state, false) |
                                 playback_seek(state, state->selection.start_seconds);
    viewer_drive_player(v, effects);
    practice_follow_sound(v); /* For the count-in. */
    viewer_drive_player(v, playback_play(state));
    v->practice->resung_seconds = state->selection.start_seconds;
    v->practice->resings = true;
    view_say(state, "Sing it once. Then you will hear it back");
}

/** A second round would sing over the first with whatever the microphone then heard. */
void practice_follow_loop(viewer *v) {
    practice_view *practice = v->practice;
    view_state *state = &v->state;
    practice->resings &= practice_loops_note(v) && state->facts.sings && !state->reviewing;
    const double length_seconds = practice->loop.end_seconds - practice->loop.start_seconds;
    if (practice->resings &&
        state->facts.playhead_seconds < practice->resung_seconds - length_seconds / 2) {
        state->count_in = (play_count_in){0};
        viewer_drive_player(v, playback_review(state, true) | playback_play(state));
        v->stale = true;
    }
    practice->resung_seconds = state->facts.playhead_seconds;
}

void practice_end_loop(viewer *v, const command_args *args) {
    (void)args;
    viewer_drive_player(v, playback_deselect(&v->state) | playback_pause(&v->state));
}
