#include "app/viewer/framing.h"

#include "app/analysis/music_range.h"
#include "app/viewer/navigate.h"
#include "app/viewer/viewer_internal.h"

#include <math.h>
#include <stdlib.h>

/** In semitones: the narrowest range, the most of the voice that is held at once, and the room
 *  that is left beyond its notes. */
typedef struct {
    double least, most, margin;
} frame_rule;

static const frame_rule RULES[WORKSPACE_COUNT] = {[WORKSPACE_SING] = {19, 28, 3},
                                                  [WORKSPACE_TRANSCRIBE] = {30, INFINITY, 3},
                                                  [WORKSPACE_TUNE] = {8, 12, 2}};

/** A range is left alone until a note comes this near its edge, or it is this much too wide. */
static const double EDGE_SEMITONES = 1, SLACK_SEMITONES = 7;

/** Before anything has been sung: G2 to G5. */
static const note_span USUAL_VOICES = {46, 76};

/** A run of the trace is a note if it is this long, with no step larger than this. */
static const double NOTE_SECONDS = 0.12, STEP_SEMITONES = 2;

/** A take is surveyed again when it has grown by this factor. */
static const double GROWTH = 1.3;

struct framing_view {
    background_job *job;
    take_channel audio; /**< The job's. */
    note_span found;    /**< The job's result. */
    note_span music;
    uint64_t surveyed_take;
    int64_t surveyed_samples;
    bool had_target;
};

static double note_of(double hz) {
    return cqt_hz_to_note(hz, CQT_STANDARD_A4_HZ);
}

static bool frame(view_state *state, note_span notes, workspace_kind workspace) {
    const frame_rule rule = RULES[workspace];
    const double bottom = note_of(state->facts.low_hz), top = note_of(state->facts.high_hz);
    const double width = ceil(fmax(notes.high - notes.low + 2 * rule.margin, rule.least));
    const scene_view before = state->view;
    const double low = note_of(before.low_hz), high = note_of(before.high_hz);
    if (high - low <= width + SLACK_SEMITONES &&
        low <= fmax(notes.low - EDGE_SEMITONES, bottom) + 0.01 &&
        high >= fmin(notes.high + EDGE_SEMITONES, top) - 0.01) {
        return false;
    }
    const double first = round((notes.low + notes.high - width + 1) / 2) - 0.5;
    navigate_show_pitches(state, cqt_note_to_hz(first, CQT_STANDARD_A4_HZ), width / 12);
    return state->view.low_hz != before.low_hz || state->view.high_hz != before.high_hz;
}

static size_t run_end(const scene_pitch *trace, size_t count, size_t first) {
    size_t end = first + 1;
    while (end < count && trace[first].hz > 0 && trace[end].hz > 0 &&
           fabs(12 * log2((double)trace[end].hz / trace[end - 1].hz)) < STEP_SEMITONES) {
        end++;
    }
    return end;
}

/** Of the notes during `time`. With none, `low` is above `high`. */
static note_span voice_range(const scene_pitch *trace, size_t count, scene_interval time) {
    float low_hz = INFINITY, high_hz = 0;
    for (size_t first = 0, end = 0; first < count; first = end) {
        end = run_end(trace, count, first);
        const bool is_note =
            trace[end - 1].time_seconds - trace[first].time_seconds >= NOTE_SECONDS;
        for (size_t i = first; is_note && i < end; i++) {
            if (trace[i].time_seconds >= time.start_seconds &&
                trace[i].time_seconds <= time.end_seconds) {
                low_hz = fminf(low_hz, trace[i].hz);
                high_hz = fmaxf(high_hz, trace[i].hz);
            }
        }
    }
    return high_hz > 0 ? (note_span){note_of(low_hz), note_of(high_hz)} : (note_span){1, 0};
}

bool framing_follow_voice(view_state *state, const scene_pitch *trace, size_t count) {
    const workspace_kind workspace = state->settings.workspace;
    if (!state->follows_range || state->drag.kind != DRAG_NONE ||
        (workspace != WORKSPACE_SING && workspace != WORKSPACE_TUNE)) {
        return false;
    }
    /* If all that is in view is too wide, less and less time about the focus is taken. */
    const double focus_seconds =
        clamp(view_focus_seconds(state), state->view.start_seconds, navigate_end_seconds(state));
    note_span notes = {1, 0};
    double reach_seconds = state->view.span_seconds;
    do {
        const note_span nearer = voice_range(
            trace, count,
            (scene_interval){fmax(focus_seconds - reach_seconds, state->view.start_seconds),
                             fmin(focus_seconds + reach_seconds, navigate_end_seconds(state))});
        if (nearer.low > nearer.high) {
            break;
        }
        notes = nearer;
        reach_seconds /= 2;
    } while (notes.high - notes.low > RULES[workspace].most);
    if (notes.low > notes.high) {
        return !state->pitch_zoomed && frame(state, USUAL_VOICES, workspace);
    }
    /* After a leap that is too wide, the range waits for the new note to be the only one near. */
    const bool undecided = notes.high - notes.low > RULES[workspace].most && state->pitch_zoomed;
    return !undecided && frame(state, notes, workspace);
}

static bool survey(background_job *self, void *context, cqt_error *error) {
    struct framing_view *own = context;
    return music_range_find(own->audio, self, &own->found, error);
}

static void end_survey(struct framing_view *own) {
    job_destroy(own->job);
    take_destroy(own->audio.audio);
    own->job = NULL;
    own->audio.audio = NULL;
}

/** A survey that fails only leaves the range as it is. */
static void keep_surveying(viewer *v, take *audio) {
    struct framing_view *own = v->framing;
    if (own->job && job_is_done(own->job)) {
        own->music = job_check(own->job, NULL) ? own->found : own->music;
        end_survey(own);
    }
    const take_extent extent = take_measure(audio);
    const double due_samples = (double)own->surveyed_samples * (extent.growing ? GROWTH : 1);
    if (!own->job &&
        (take_id(audio) != own->surveyed_take || (double)extent.kept.end > due_samples)) {
        own->surveyed_take = take_id(audio);
        own->surveyed_samples = extent.kept.end;
        own->audio = (take_channel){take_retain(audio), v->state.settings.channel};
        if (!(own->job = job_start(survey, own, NULL))) {
            end_survey(own);
        }
    }
}

static bool start(viewer *v, cqt_error *error) {
    return (v->framing = calloc(1, sizeof *v->framing)) || cqt_out_of_memory(error);
}

static void stop(viewer *v) {
    if (v->framing) {
        end_survey(v->framing);
        free(v->framing);
    }
}

static void begin(viewer *v) {
    end_survey(v->framing);
    *v->framing = (struct framing_view){0};
}

static bool update(viewer *v) {
    view_state *state = &v->state;
    take *audio = v->display.shown.shown[0];
    if (!state->follows_range || state->settings.workspace != WORKSPACE_TRANSCRIBE || !audio ||
        v->framing->had_target) {
        return false;
    }
    keep_surveying(v, audio);
    return v->framing->music.high > 0 && state->drag.kind == DRAG_NONE &&
           frame(state, v->framing->music, WORKSPACE_TRANSCRIBE);
}

/** A target is framed in any workspace, with room above it for its words; but not while more of
 *  it may be picked from the piano roll. */
static void finish_scene(viewer *v, render_scene *scene) {
    view_state *state = &v->state;
    const bool has_target = scene->practice.target_count > 0;
    if (!has_target && v->framing->had_target && state->follows_range) {
        navigate_show_pitches(state, 0, INFINITY);
        v->stale = true;
    }
    v->framing->had_target = has_target;
    if (has_target) {
        const note_span notes = {note_of(scene->practice.low_hz) - 1,
                                 note_of(scene->practice.high_hz) + 3};
        v->stale |= state->follows_range && state->drag.kind == DRAG_NONE && !scene->notes.shown &&
                    frame(state, notes, WORKSPACE_SING);
        return;
    }
    /* The newest take is the singer's, once it has a note. */
    const scene_layer *second = &scene->layers[1];
    const note_span sung =
        voice_range(second->trace, second->trace_count, (scene_interval){0, INFINITY});
    const scene_layer *layer = sung.low <= sung.high ? second : &scene->layers[0];
    v->stale |= framing_follow_voice(state, layer->trace, layer->trace_count);
}

const viewer_feature framing_feature = {
    .start = start, .stop = stop, .begin = begin, .update = update, .finish_scene = finish_scene};
