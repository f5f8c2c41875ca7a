#include "app/formats/marks.h"
#include "app/formats/numbers.h"
#include "app/platform/clock.h"
#include "app/platform/report.h"
#include "app/platform/signals.h"
#include "app/viewer/notice.h"
#include "app/viewer/viewer_internal.h"

#include <libavutil/avstring.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/** After a signal to stop, a save has this long to finish. */
static const double GRACE_SECONDS = 1, POLL_SECONDS = 0.01;

/** A live take goes on growing between saving it and quitting. This much is not worth a question.
 */
static const double LAST_MOMENTS_SECONDS = 5;

file_path exports_free_name(const char *stem, const char *ending) {
    file_path path = path_of("%s%s", stem, ending);
    for (int number = 2; access(path.text, F_OK) == 0; number++) {
        path = path_of("%s-%d%s", stem, number, ending);
    }
    return path;
}

short_string exports_quick_stem(viewer *v) {
    const short_string stem = session_stem(v);
    return strcmp(stem.text, v->session.live_stem.text) == 0
               ? stem
               : string_of("%.220s-tonefall", stem.text);
}

static void note_outcome(viewer *v, bool saved, const char *path, const cqt_error *error) {
    v->exports.failed = !saved;
    if (saved) {
        notice_saved(&v->state, path);
    } else {
        notice_failure(&v->state, error);
    }
}

/** Nothing that the project reads may be replaced. */
static bool spares_tracks(const viewer *v, const char *path, cqt_error *error) {
    for (size_t i = 0; project_audio(v->state.work, i); i++) {
        const track_audio *sound = project_audio(v->state.work, i)->sound;
        const char *kept = store_take_path(v->session.store, sound);
        if (!output_spares(path, kept ? kept : sound->path.text, error)) {
            return false;
        }
    }
    return output_spares(path, store_file(v->session.store), error);
}

static const project_track *track_to_save(const viewer *v) {
    const project *work = v->state.work;
    const project_track *track =
        project_find(work, v->sources.sung_track ? v->sources.sung_track : v->state.chosen_track);
    return track && track->sound ? track : project_audio(work, 0);
}

static sample_range range_to_save(const view_state *state, const project_track *track) {
    const sample_range kept = take_measure(track->sound->audio).kept;
    if (!view_has_selection(state)) {
        return kept;
    }
    const double rate = take_format(track->sound->audio).sample_rate;
    return (sample_range){
        llround(fmax((state->selection.start_seconds - track->offset_seconds) * rate,
                     (double)kept.first)),
        llround(
            fmin((state->selection.end_seconds - track->offset_seconds) * rate, (double)kept.end))};
}

static void save_sound(viewer *v, const char *path) {
    view_exports *exports = &v->exports;
    view_state *state = &v->state;
    const project_track *track = track_to_save(v);
    take *audio = track ? track->sound->audio : NULL;
    const sample_range range = audio ? range_to_save(state, track) : (sample_range){0};
    if (exports->sound) {
        view_say(state, "Still saving");
    } else if (range.end <= range.first) {
        view_say(state, "There is no sound to save");
    } else if (!view_has_selection(state) && !take_is_limited(audio) &&
               track_audio_progress(track->sound) < 1) {
        view_say(state, "The file is still loading");
    } else {
        cqt_error error;
        const double rate = take_format(audio).sample_rate;
        exports->pending =
            (saved_take){view_has_selection(state) ? 0 : take_id(audio),
                         .time = {(double)range.first / rate, (double)range.end / rate}};
        take_rewritten(audio, &exports->pending.rewrites_seen);
        output *out = output_open(path, OUTPUT_FRESH_NAME, &error);
        if (!out || !(exports->sound = recorder_save(audio, range, out, &error))) {
            note_outcome(v, false, NULL, &error);
        }
    }
}

void exports_quick_sound(viewer *v, const command_args *args) {
    save_sound(v, path_of("%s.%s", exports_quick_stem(v).text, args->text).text);
}

bool exports_use_selection(const viewer *v) {
    return view_has_selection(&v->state) && !v->exports.of_whole;
}

void exports_choose_extent(viewer *v, const command_args *args) {
    v->exports.of_whole = args->text != NULL;
}

static scene_interval time_to_export(const viewer *v) {
    const scene_selection *chosen = &v->state.selection;
    return exports_use_selection(v) ? (scene_interval){chosen->start_seconds, chosen->end_seconds}
                                    : v->state.facts.time;
}

void exports_sound(viewer *v, const command_args *args) {
    view_exports *exports = &v->exports;
    view_state *state = &v->state;
    take *audio = v->sources.playing;
    if (exports->heard || !audio) {
        view_say(state, "%s", audio ? "Still exporting" : "There is no sound to export");
        return;
    }
    const double rate = take_format(audio).sample_rate;
    const scene_interval time = time_to_export(v);
    const sample_range range = {llround(time.start_seconds * rate),
                                llround(time.end_seconds * rate)};
    cqt_error error;
    exports->heard_path = path_of("%s", args->text);
    output *out = recorder_check_name(args->text, &error) && spares_tracks(v, args->text, &error)
                      ? output_open(args->text, OUTPUT_REPLACE, &error)
                      : NULL;
    if (!out || !(exports->heard = heard_saver_start(v->sources.speaker, range, out, &error))) {
        note_outcome(v, false, NULL, &error);
    }
}

bool exports_cover(const view_exports *exports, take *audio) {
    saved_take saved = exports->whole;
    if (saved.take != take_id(audio)) {
        return false;
    }
    const sample_range changed = take_rewritten(audio, &saved.rewrites_seen);
    const double rate = take_format(audio).sample_rate;
    return changed.end <= changed.first &&
           (double)take_measure(audio).kept.end / rate <=
               saved.time.end_seconds + (take_is_limited(audio) ? LAST_MOMENTS_SECONDS : 0);
}

void exports_screenshot(viewer *v, const command_args *args) {
    (void)args;
    v->exports.picture_wanted = true;
}

void exports_after_frame(viewer *v) {
    view_exports *exports = &v->exports;
    if (!exports->picture_wanted || exports->picture) {
        return;
    }
    exports->picture_wanted = false;
    render_scene clean = v->display.scene;
    clean.toast = (scene_toast){0};
    cqt_error error;
    output *out =
        output_open(path_of("%s.png", exports_quick_stem(v).text).text, OUTPUT_FRESH_NAME, &error);
    if (!out || !(exports->picture = screenshot_start(&v->display, &clean, out, &error))) {
        note_outcome(v, false, NULL, &error);
    }
}

static void write_marks(viewer *v, const char *path, marks_format format) {
    cqt_error error;
    output *out = spares_tracks(v, path, &error) ? output_open(path, OUTPUT_REPLACE, &error) : NULL;
    const bool saved =
        out && marks_write(project_events(v->state.work, ROLE_MARKS), format, out, &error) &&
        output_commit(out, &error);
    note_outcome(v, saved, path, &error);
    output_close(out);
}

void exports_marks(viewer *v, const command_args *args) {
    write_marks(v, args->text,
                av_stristr(args->text, ".selections.txt") ? MARKS_RAVEN
                : output_has_extension(args->text, "txt") ? MARKS_AUDACITY
                                                          : MARKS_CSV);
}

void exports_raven(viewer *v, const command_args *args) {
    write_marks(v, args->text, MARKS_RAVEN);
}

static void add_word(view_exports *exports, const char *word) {
    if (exports->word_count < EXPORT_MAX_WORDS &&
        (exports->words[exports->word_count] = strdup(word))) {
        exports->word_count++;
    }
}

static void drop_words(view_exports *exports) {
    while (exports->word_count > 0) {
        free(exports->words[--exports->word_count]);
        exports->words[exports->word_count] = NULL;
    }
}

/** Only render reads a project's settings. Those that change the kind of a result are left out. */
static void add_settings(view_exports *exports, const user_settings *settings, command_id command) {
    for (setting_id id = 0; command != COMMAND_RENDER && id < SETTING_COUNT; id++) {
        const value_spec *spec = &setting_table[id];
        short_string buffer;
        const char *text = settings_text(settings, id, &buffer);
        const bool wanted = settings_given(settings, id) || id == SETTING_GAMMA;
        if (text && wanted && value_serves(spec, command) &&
            !(spec->own_section_in >> command & 1) && id != SETTING_PRESET) {
            add_word(exports,
                     spec->kind == VALUE_SWITCH
                         ? path_of("--%s", text[0] == 'y' ? spec->name : spec->opposite).text
                         : path_of("--%s=%s", spec->name, text).text);
        }
    }
}

void exports_run(viewer *v, command_id command, const char *name, const char *path,
                 const char *const *more) {
    view_exports *exports = &v->exports;
    const view_state *state = &v->state;
    cqt_error error;
    if (exports->child || exports->word_count > 0) {
        view_say(&v->state, "Still exporting %s", path_name(exports->child_output.text));
        return;
    }
    if (!spares_tracks(v, path, &error)) {
        note_outcome(v, false, NULL, &error);
        return;
    }
    exports->child_output = path_absolute(path);
    const char *const first[] = {"tonefall",  name, "--config",
                                 "/dev/null", "-o", exports->child_output.text};
    for (size_t i = 0; i < sizeof first / sizeof *first; i++) {
        add_word(exports, first[i]);
    }
    const scene_interval time = time_to_export(v);
    if (exports_use_selection(v) || state->facts.kind == SOURCE_LIVE) {
        /* Only pictures have a timeline; other commands count from the start of the main file. */
        const project_track *main = project_audio(state->work, 0);
        const double origin_seconds =
            command == COMMAND_RENDER || !main
                ? 0
                : main->offset_seconds + store_take_start_seconds(v->session.store, main->sound);
        add_word(exports,
                 string_of("--start=%s",
                           string_of_number(fmax(time.start_seconds - origin_seconds, 0)).text)
                     .text);
        add_word(exports, string_of("--duration=%s",
                                    string_of_number(time.end_seconds - time.start_seconds).text)
                              .text);
    }
    add_settings(exports, &state->settings, command);
    while (more && *more) {
        add_word(exports, *more++);
    }
    session_flush(v);
    v->next_poll_seconds = 0;
}

/** Draws the pitches of a selected box, or those in view. Not so if they are only the range of the
 *  voice at this moment, which the rest of the sound may leave. */
static void render(viewer *v, const char *path, bool still) {
    const view_state *state = &v->state;
    const bool boxed = exports_use_selection(v) && state->selection.high_hz > 0;
    const bool passing = state->follows_range && !exports_use_selection(v) &&
                         state->settings.workspace != WORKSPACE_TRANSCRIBE;
    const double low_hz =
        fmax(boxed ? state->selection.low_hz : state->view.low_hz, state->facts.low_hz);
    const double high_hz =
        fmin(boxed ? state->selection.high_hz : state->view.high_hz, state->facts.high_hz);
    const double half_bin = exp2(0.5 / state->settings.bins_per_octave);
    const short_string low = string_of("--fmin=%s", string_of_number(low_hz * half_bin).text),
                       high = string_of("--fmax=%s", string_of_number(high_hz / half_bin).text);
    const bool narrowed =
        (boxed || (state->pitch_zoomed && !passing)) && high_hz > pow(half_bin, 4) * low_hz;
    const char *words[] = {"--no-tuner",      "--no-chroma",
                           "--layout=across", narrowed ? low.text : NULL,
                           high.text,         NULL};
    exports_run(v, COMMAND_RENDER, "render", path, still ? words : words + 3);
}

void exports_picture(viewer *v, const command_args *args) {
    render(v, args->text, true);
}

void exports_video(viewer *v, const command_args *args) {
    render(v, args->text, false);
}

void exports_numbers(viewer *v, const command_args *args) {
    exports_run(v, COMMAND_EXPORT, "export", args->text, NULL);
}

bool exports_are_saving(const view_exports *exports) {
    return exports->sound || exports->picture;
}

bool exports_are_running(const viewer *v) {
    return v->exports.sound || v->exports.heard || v->exports.child || v->exports.word_count > 0;
}

double exports_progress(const view_exports *exports) {
    if (exports->heard) {
        return fmin(job_progress(heard_saver_job(exports->heard)), 0.999);
    }
    const double progress = exports->child   ? child_progress(exports->child)
                            : exports->sound ? recorder_progress(exports->sound)
                                             : 0;
    return exports->child || exports->sound || exports->word_count > 0 ? fmin(progress, 0.999) : 1;
}

static void stop_all(view_exports *exports) {
    recorder_destroy(exports->sound);
    heard_saver_destroy(exports->heard);
    exports->heard = NULL;
    child_destroy(exports->child);
    drop_words(exports);
    exports->sound = NULL;
    exports->child = NULL;
}

void exports_cancel(viewer *v, const command_args *args) {
    (void)args;
    stop_all(&v->exports);
    view_say(&v->state, "Cancelled the export");
}

static void poll_child(viewer *v) {
    view_exports *exports = &v->exports;
    cqt_error error;
    const char *stored = exports->word_count > 0 ? session_stored_path(v) : NULL;
    if (stored) {
        add_word(exports, stored);
        exports->child = child_start(exports->words, &error);
        drop_words(exports);
        if (!exports->child) {
            note_outcome(v, false, NULL, &error);
        }
    } else if (exports->word_count > 0 && store_has_failed(v->session.store)) {
        drop_words(exports);
        cqt_fail(&error, CQT_ERROR_IO, "cannot export %s, as the project cannot be written",
                 exports->child_output.text);
        note_outcome(v, false, NULL, &error);
    }
    if (exports->child && child_is_done(exports->child)) {
        note_outcome(v, child_check(exports->child, &error), exports->child_output.text, &error);
        child_destroy(exports->child);
        exports->child = NULL;
    }
}

void exports_poll(viewer *v) {
    view_exports *exports = &v->exports;
    cqt_error error;
    if (exports->sound && recorder_done(exports->sound)) {
        const bool saved = recorder_finish(exports->sound, &error);
        exports->pending.path = recorder_path(exports->sound);
        exports->whole = saved && exports->pending.take ? exports->pending : exports->whole;
        note_outcome(v, saved, exports->pending.path.text, &error);
        recorder_destroy(exports->sound);
        exports->sound = NULL;
    }
    if (exports->heard && job_is_done(heard_saver_job(exports->heard))) {
        note_outcome(v, job_check(heard_saver_job(exports->heard), &error),
                     exports->heard_path.text, &error);
        heard_saver_destroy(exports->heard);
        exports->heard = NULL;
    }
    if (exports->picture && screenshot_done(exports->picture)) {
        const bool saved = screenshot_finish(exports->picture, &error);
        note_outcome(v, saved, screenshot_path(exports->picture), &error);
        screenshot_destroy(exports->picture);
        exports->picture = NULL;
    }
    poll_child(v);
    exports->of_whole &= view_has_selection(&v->state);
}

void exports_finish(viewer *v) {
    view_exports *exports = &v->exports;
    double deadline_seconds = INFINITY;
    for (exports_poll(v);
         (exports->picture || exports_are_running(v)) && clock_seconds() < deadline_seconds;
         exports_poll(v)) {
        deadline_seconds = signals_stop_requested()
                               ? fmin(deadline_seconds, clock_seconds() + GRACE_SECONDS)
                               : deadline_seconds;
        clock_sleep(POLL_SECONDS);
    }
    if (exports_are_running(v)) {
        report_warning("stopped before the %s was saved", exports->sound ? "sound" : "export");
    }
    stop_all(exports);
    screenshot_destroy(exports->picture);
    if (exports->failed && v->outcome == CQT_OK) {
        v->outcome = CQT_ERROR_IO;
    }
}
