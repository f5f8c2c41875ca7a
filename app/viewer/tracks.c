#include "app/viewer/tracks.h"

#include <math.h>

static const double NUDGE_FRACTION = 0.005;

static size_t count_audio(const project *work) {
    size_t count = 0;
    for (size_t i = 0; i < work->track_count; i++) {
        count += work->tracks[i].sound != NULL;
    }
    return count;
}

const project_track *tracks_chosen(const view_state *state) {
    const project_track *track = project_find(state->work, state->chosen_track);
    return track ? track : project_audio(state->work, count_audio(state->work) - 1);
}

static const project_track *subject(const view_state *state, const command_args *args) {
    return args->track ? project_find(state->work, args->track) : tracks_chosen(state);
}

view_effects tracks_choose(view_state *state, const command_args *args) {
    const project_track *track = subject(state, args);
    const size_t count = count_audio(state->work);
    for (size_t i = 0; i < count; i++) {
        if (project_audio(state->work, i) == track) {
            const size_t next = args->track ? i : (i + (args->step > 0 ? 1 : count - 1)) % count;
            track = project_audio(state->work, next);
            state->chosen_track = track->id;
            view_say(state, "Track %zu of %zu: %s%s%s", next + 1, count, track->name.text,
                     track->hidden ? ", hidden" : "", track->muted ? ", muted" : "");
            break;
        }
    }
    return 0;
}

static void change(view_state *state, project_track track, const char *outcome) {
    cqt_error error;
    if (project_change_track(state->work, track, &error)) {
        view_say(state, "%s %s", track.name.text, outcome);
    } else {
        view_complain(state, &error);
    }
}

view_effects tracks_show(view_state *state, const command_args *args) {
    if (subject(state, args)) {
        project_track track = *subject(state, args);
        track.hidden = !track.hidden;
        change(state, track, track.hidden ? "is hidden" : "is shown");
    }
    return 0;
}

view_effects tracks_hear(view_state *state, const command_args *args) {
    if (subject(state, args)) {
        project_track track = *subject(state, args);
        track.muted = !track.muted;
        change(state, track, track.muted ? "is muted" : "is heard");
    }
    return 0;
}

view_effects tracks_move(view_state *state, const command_args *args) {
    const project_track *found = subject(state, args);
    /* To the microsecond, and never -0. */
    const double seconds =
        round(clamp(args->number, -VALUE_MAX_SECONDS, VALUE_MAX_SECONDS) * 1e6) / 1e6 + 0.0;
    if (found && found->id == state->facts.recording_track) {
        view_say(state, "%s cannot be moved while it is being recorded", found->name.text);
    } else if (found && found->sound && found->offset_seconds != seconds) {
        project_track track = *found;
        track.offset_seconds = seconds;
        change(state, track, string_of("starts at %.3f s", seconds).text);
    }
    return 0;
}

view_effects tracks_nudge(view_state *state, const command_args *args) {
    const project_track *track = subject(state, args);
    const double step_seconds = pow(10, round(log10(NUDGE_FRACTION * state->view.span_seconds)));
    return track ? tracks_move(state, &(command_args){.track = track->id,
                                                      .number = track->offset_seconds +
                                                                args->step * step_seconds})
                 : 0;
}

view_effects tracks_drag(view_state *state, const command_args *args) {
    const project_track *track = subject(state, args);
    state->drags_track = track && !(state->drags_track && track == tracks_chosen(state));
    if (state->drags_track) {
        state->chosen_track = track->id;
        view_say(state, "Drag the picture to move %s in time", track->name.text);
    }
    return 0;
}

view_effects tracks_remove(view_state *state, const command_args *args) {
    const project_track *track = subject(state, args);
    const short_string name = track ? track->name : (short_string){""};
    cqt_error error;
    if (!track || track == project_audio(state->work, 0)) {
        view_say(state, "The main track cannot be removed");
    } else if (project_remove_track(state->work, track->id, &error)) {
        state->drags_track = false;
        view_say(state, "Removed %s. Ctrl+Z brings it back", name.text);
    } else {
        view_complain(state, &error);
    }
    return 0;
}
