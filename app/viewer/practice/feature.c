/* Keeps the practice session in step with the viewer, and adds it to the scene. */
#include "app/formats/scala.h"
#include "app/practice/target.h"
#include "app/practice/wording.h"
#include "app/viewer/navigate.h"
#include "app/viewer/notice.h"
#include "app/viewer/practice/practice_view.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { ROOMY_POINTS = 1000 };

#define LAST_SECONDS 0.5
#define LATE_HEAD_SECONDS 0.3
#define STROBE_CENTS 50.0 /* Further off, its stripes would only flicker. */

static void wake(void *context) {
    (void)context;
    window_wake();
}

/** A temperament or a part that was typed and is wrong is refused before the window opens. */
static bool check_request(viewer *v, cqt_error *error) {
    const user_settings *settings = &v->state.settings;
    const value_origin origin = settings->origin[SETTING_TEMPERAMENT];
    if (origin == ORIGIN_FLAG || origin == ORIGIN_CONFIG) {
        cqt_temperament *scale = temperament_open(settings->temperament, settings->tonic, error);
        if (!scale) {
            return false;
        }
        cqt_temperament_destroy(scale);
    }
    const char *part = v->request->part;
    const project_track *track = roles_target(v->state.work);
    if (!part || !*part || !roles_is_song(track)) {
        return true;
    }
    target_file target;
    const bool found =
        target_open(track->sound->path.text, part, (progress_hook){0}, &target, error) &&
        practice_set_part(v->state.work, part, error);
    target_release(&target);
    return found;
}

static bool start(viewer *v, cqt_error *error) {
    if (!(v->practice = calloc(1, sizeof *v->practice))) {
        return cqt_out_of_memory(error);
    }
    return (v->practice->session = practice_create(wake, NULL, error)) && check_request(v, error);
}

static void stop(viewer *v) {
    if (v->practice) {
        practice_cancel_alignment(v->practice);
        practice_destroy(v->practice->session);
        cqt_tracker_destroy(v->practice->tracker);
        free(v->practice);
    }
}

static void follow(viewer *v) {
    view_state *state = &v->state;
    practice_setup setup =
        roles_setup(state->work, &state->settings, analysis_describe(v->display.an).naming.a4_hz);
    setup.shifts_sound = state->reviewing;
    const project_track *singer = roles_singer(state->work);
    if (singer && singer->id == v->sources.sung_track) {
        setup.singer.head_seconds = overdub_head_seconds(v->sources.dub);
    }
    const scene_interval selected =
        practice_loops_note(v)
            ? v->practice->looped_note
            : (scene_interval){state->selection.start_seconds, state->selection.end_seconds};
    if (setup.singer.audio.audio) {
        setup.singer.selection_start_seconds = selected.start_seconds;
        setup.singer.selection_end_seconds = selected.end_seconds;
    }
    cqt_error error;
    if (!practice_update(v->practice->session, &setup, &error)) {
        notice_failure(state, &error);
    }
    /* The scene lasts from one frame to the next, and the temperament may have been replaced. */
    v->display.scene.temperament = practice_temperament(v->practice->session);
    practice_follow_sound(v);
}

static void begin(viewer *v) {
    practice_view *practice = v->practice;
    practice_cancel_alignment(practice);
    practice->attempt.track = 0;
    practice->wants_page = roles_have_target(v->state.work);
    const project_track *main = project_audio(v->state.work, 0);
    if (main && practice->next_target.text[0] &&
        strcmp(main->sound->path.text, practice->next_target.text) == 0) {
        view_queue(&v->state, "use-melody", (command_args){0});
        view_queue(&v->state, "sing-again", (command_args){0});
    }
    practice->next_target.text[0] = '\0';
    follow(v);
}

/** The page opens with a target and at the end of the song, where it has room beside the picture.
 */
static void offer_page(viewer *v) {
    practice_view *practice = v->practice;
    view_state *state = &v->state;
    const view_facts *facts = &state->facts;
    const cqt_summary *summary = &practice_assessment(practice->session)->summary;
    if (practice->was_singing && !facts->playing &&
        summary->notes > summary->verdicts[CQT_MISSED] &&
        facts->playhead_seconds > facts->time.end_seconds - LAST_SECONDS) {
        view_say(state, "%s. Click a note in the list to loop it", wording_score(summary).text);
        practice->wants_page = true;
    }
    practice->was_singing = facts->sings && facts->playing && !state->reviewing;
    const render_scene *scene = &v->display.scene;
    if (practice->wants_page && v->display.pacing.frames > 0) {
        practice->wants_page = false;
        if (!state->settings.bare && scene->width >= ROOMY_POINTS * scene->scale) {
            practice_show_page(v, NULL);
        }
    }
}

/** Behind a frozen view a live take goes on being measured, which need not be drawn. */
static bool shows_news(viewer *v) {
    const assessment *judged = practice_assessment(v->practice->session);
    double sum =
        judged->has_selection ? judged->selection.result.sung.hz : (double)judged->passage.notes;
    for (size_t i = 0; i < judged->bar_count &&
                       judged->bars[i].result.sung.start_seconds < navigate_end_seconds(&v->state);
         i++) {
        const cqt_result *result = &judged->bars[i].result;
        sum += result->cents + (double)result->verdict + result->sung.end_seconds;
    }
    const bool changed = sum != v->practice->shown_sum;
    v->practice->shown_sum = sum;
    return changed || v->state.facts.kind == SOURCE_FILE;
}

static bool update(viewer *v) {
    practice_session *session = v->practice->session;
    const unsigned before = practice_revision(session);
    follow(v);
    const bool news = practice_revision(session) != before;
    if (news) {
        practice_keep_score(v);
    }
    offer_page(v);
    practice_follow_loop(v);
    return practice_poll_alignment(v) || (news && shows_news(v));
}

/** Shift and a click on a key latches it as a drone. */
static bool handle(viewer *v, const input_event *event) {
    view_state *state = &v->state;
    if (event->kind != INPUT_PRESS || !event->shift || event->secondary) {
        return false;
    }
    const layout_hit hit = layout_hit_test(&state->layout, state->pointer_x, state->pointer_y);
    if (hit.area == AREA_KEYBOARD) {
        view_queue(state, "drone-note", (command_args){.number = hit.note});
    }
    return hit.area == AREA_KEYBOARD;
}

static void read_strobe(viewer *v, render_scene *scene, double seconds) {
    const timeline *line = &v->display.shown;
    take_channel audio = {line->shown[line->shown[1] != NULL], .channel = {.kind = CHANNEL_MIX}};
    if (!line->shown[1]) {
        audio.channel = v->state.settings.channel;
    }
    const double hz = scene->tuner.hz;
    double reference_hz = cqt_temperament_nearest(scene->temperament, hz, scene->naming.a4_hz).hz;
    if (hz > 0 && scene->tuner.reference_hz > 0) {
        const double cents = cqt_folded_cents(hz, scene->tuner.reference_hz);
        reference_hz =
            fabs(cents) < STROBE_CENTS
                ? scene->tuner.reference_hz * exp2(round(log2(hz / scene->tuner.reference_hz)))
                : 0;
    }
    const cqt_source source = take_source(&audio);
    strobe_read(&v->practice->strobe, &source, take_format(audio.audio).sample_rate, seconds, hz,
                reference_hz, NULL);
    scene->strobe = v->practice->strobe.shown;
    scene->strobe.shown = true;
}

/** The take gets no singing during a count-in, and gets it late at another speed, through a
 *  stretcher. The tuner then reads the microphone itself. Returns whether it did. */
static bool read_microphone(viewer *v, double head_seconds, scene_tuner *tuner) {
    practice_view *practice = v->practice;
    const view_state *state = &v->state;
    take_channel audio = {.audio = v->sources.dub ? capture_take(v->sources.input) : NULL};
    if (!audio.audio || !tuner->shown || !state->facts.playing || state->reviewing ||
        (state->settings.speed == 1 && head_seconds > 0 &&
         fabs(state->facts.playhead_seconds - head_seconds) < LATE_HEAD_SECONDS)) {
        return false;
    }
    if (practice->tracked_take != take_id(audio.audio)) {
        practice->tracked_take = take_id(audio.audio);
        cqt_tracker_destroy(practice->tracker);
        practice->tracker = cqt_tracker_create(take_format(audio.audio).sample_rate, NULL);
    }
    const cqt_source source = take_source(&audio);
    cqt_pitch heard;
    const bool read = practice->tracker &&
                      cqt_tuner_read(practice->tracker, &source, source.samples, &heard, NULL);
    tuner->hz = read ? heard.hz : tuner->hz;
    return read;
}

static void prepare_scene(viewer *v, render_scene *scene) {
    practice_describe(v->practice->session, scene);
    scene->practice.count_in_beat = player_read_status(v->sources.speaker).count_in_beat;
}

static void finish_scene(viewer *v, render_scene *scene) {
    const project *work = v->state.work;
    double seconds = view_focus_seconds(&v->state);
    for (size_t i = 0; i < SCENE_LAYERS; i++) {
        seconds = scene->layers[i].head_seconds > 0 ? scene->layers[i].head_seconds : seconds;
        if (!roles_is_one_voice(work, v->display.shown.layers[i].track)) {
            scene->layers[i].trace_count = 0;
        }
    }
    if (!roles_singer(work) && roles_have_target(work)) {
        scene->tuner.hz = 0; /* There is nobody to judge. */
    }
    const bool direct = read_microphone(v, scene->layers[1].head_seconds, &scene->tuner);
    practice_aim_tuner(v->practice->session, direct ? v->state.facts.playhead_seconds : seconds,
                       &scene->tuner);
    for (size_t note = 0; note < SCENE_NOTES; note++) {
        scene->key_lights[note] = v->practice->drone[note] ? 1 : scene->key_lights[note];
    }
    if (scene->tuner.shown && scene->tuner.large && v->display.shown.shown[0]) {
        read_strobe(v, scene, seconds);
    }
}

const viewer_feature practice_feature = {.commands = {practice_commands, PRACTICE_COMMANDS},
                                         .start = start,
                                         .stop = stop,
                                         .begin = begin,
                                         .update = update,
                                         .handle = handle,
                                         .prepare_scene = prepare_scene,
                                         .finish_scene = finish_scene,
                                         .page_name = "Practice",
                                         .page = practice_page};
