#include "app/viewer/saving.h"

#include "app/platform/clock.h"
#include "app/platform/report.h"
#include "app/platform/signals.h"
#include "app/viewer/navigate.h"
#include "app/viewer/notice.h"
#include "app/viewer/render_command.h"

#include <libavutil/avstring.h>
#include <math.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

/** Leaves room in a file's name for what is added to it. */
enum { STEM_BYTES = 200 };

/** After a signal to stop, a save has this long to finish. */
static const double GRACE_SECONDS = 1, POLL_SECONDS = 0.01;

/** "song-tonefall" for a file, "tonefall-20240131-201500" for anything else. */
static short_string stem(view_saving *saving, const view_sources *sources) {
    if (sources_show_named_file(sources)) {
        const char *name = av_basename(sources->file_path), *dot = strrchr(name, '.');
        size_t length = dot && dot != name ? (size_t)(dot - name) : strlen(name);
        while (length > STEM_BYTES || (length > 0 && (name[length] & 0xc0) == 0x80)) {
            length--; /* Never in the middle of a UTF-8 character. */
        }
        return string_of("%.*s-tonefall", (int)length, name);
    }
    if (!saving->live_stem.text[0]) {
        struct tm now;
        localtime_r(&(time_t){time(NULL)}, &now);
        strftime(saving->live_stem.text, sizeof saving->live_stem.text, "tonefall-%Y%m%d-%H%M%S",
                 &now);
    }
    return saving->live_stem;
}

static output *open_fresh(short_string name, const char *extension, cqt_error *error) {
    return output_open(string_of("%s.%s", name.text, extension).text, OUTPUT_FRESH_NAME, error);
}

/** The name that open_fresh would come to now. */
static short_string free_name(short_string name, const char *extension) {
    short_string path = string_of("%s.%s", name.text, extension);
    for (int number = 2; access(path.text, F_OK) == 0; number++) {
        path = string_of("%s-%d.%s", name.text, number, extension);
    }
    return path;
}

static sample_range range_to_save(const view_state *state, take *audio) {
    const sample_range kept = take_measure(audio).kept;
    if (!view_has_selection(state)) {
        return kept;
    }
    const double rate = state->facts.format.sample_rate;
    return (sample_range){llround(fmax(state->selection.start_seconds * rate, (double)kept.first)),
                          llround(fmin(state->selection.end_seconds * rate, (double)kept.end))};
}

void saving_sound(view_saving *saving, view_state *state, const view_sources *sources,
                  const char *extension) {
    take *audio = sources->dub ? overdub_take(sources->dub) : sources_main(sources);
    const sample_range range = audio ? range_to_save(state, audio) : (sample_range){0};
    if (saving->sound) {
        view_say(state, "Still saving");
    } else if (range.end <= range.first) {
        view_say(state, "There is no sound to save");
    } else if (!view_has_selection(state) && !sources->dub && sources_progress(sources) < 1) {
        view_say(state, "The file is still loading");
    } else {
        cqt_error error;
        output *out = open_fresh(stem(saving, sources), extension, &error);
        saving->sound = out ? recorder_save(audio, range, out, &error) : NULL;
        const double rate = take_format(audio).sample_rate;
        saving->pending =
            (saved_take){view_has_selection(state) ? NULL : audio,
                         .time = {(double)range.first / rate, (double)range.end / rate},
                         .head_seconds = state->facts.head_seconds};
        if (!saving->sound) {
            notice_failure(state, &error);
        }
    }
}

void saving_picture(view_saving *saving, view_state *state, const view_sources *sources,
                    const view_display *display) {
    render_scene clean = display->scene;
    clean.toast = (scene_toast){0};
    clean.pointer.shown &=
        !layout_hit_test(&state->layout, clean.pointer.x, clean.pointer.y).on_control;
    cqt_error error;
    output *out = open_fresh(stem(saving, sources), "png", &error);
    saving->picture = out ? screenshot_start(display, &clean, out, &error) : NULL;
    if (!saving->picture) {
        notice_failure(state, &error);
    }
}

/** The settings that draw what is in view, from a file that starts at `file_start_seconds`. */
static render_recipe settings_for_view(const view_state *state, double file_start_seconds) {
    render_recipe recipe = {.settings = state->settings};
    user_settings opts = state->settings;
    const double rate = state->facts.format.sample_rate;
    /* To a fraction of a pixel or a sample, with no more digits than that needs. */
    const double steps = pow(10, ceil(log10(fmin(rate, 1e4 / state->view.span_seconds))));
    recipe.start_seconds =
        round(fmax(state->view.start_seconds - file_start_seconds, 0) * steps) / steps;
    recipe.duration_seconds =
        round((navigate_end_seconds(state) - fmax(state->view.start_seconds, file_start_seconds)) *
              steps) /
        steps;
    if (state->pitch_zoomed) { /* On the bins that are in view, so that they read the same. */
        const double per_octave = opts.bins_per_octave, edge_hz = state->facts.low_hz;
        const double first = round(per_octave * log2(state->view.low_hz / edge_hz));
        const double end = round(per_octave * log2(state->view.high_hz / edge_hz));
        opts.fmin =
            (frequency){.hz = round(1e4 * edge_hz * exp2((first + 0.5) / per_octave)) / 1e4};
        opts.fmax = (frequency){0};
        opts.bins = (unsigned)fmax(end - first, 1);
    } else if ((opts.fmax.is_note || opts.fmax.hz > 0) &&
               opts.origin[SETTING_FMAX] != ORIGIN_FLAG &&
               opts.origin[SETTING_FMAX] != ORIGIN_CONFIG) {
        /* As a flag, a preset's top would no longer shrink to fit. */
        opts.fmax = (frequency){0};
        opts.bins = (unsigned)lround(opts.bins_per_octave *
                                     log2(state->facts.high_hz / state->facts.low_hz));
    }
    recipe.settings = opts;
    return recipe;
}

static bool covers_view(const saved_take *saved, const view_state *state) {
    const scene_interval heard = state->facts.time;
    const double sample_seconds = 1.0 / state->facts.format.sample_rate;
    return saved->time.start_seconds <=
               fmax(state->view.start_seconds, heard.start_seconds) + sample_seconds &&
           saved->time.end_seconds >=
               fmin(navigate_end_seconds(state), heard.end_seconds) - sample_seconds;
}

char *saving_render_command(view_saving *saving, view_state *state, const view_sources *sources,
                            const char *recording) {
    if (!view_has_audio(state)) {
        view_say(state, "There is no sound to draw");
        return NULL;
    }
    const short_string name = stem(saving, sources), unsaved = free_name(name, "wav");
    /* Not a name that saving the picture may take before the command is run. */
    const short_string picture = free_name(string_of("%s-render", name.text), "png");
    const char *path = sources_show_named_file(sources) ? sources->file_path : recording;
    double file_start_seconds = 0;
    const bool saved =
        saving->whole.audio == sources_main(sources) && covers_view(&saving->whole, state);
    if (!path) {
        path = saved ? saving->whole.path.text : unsaved.text;
        file_start_seconds =
            saved ? saving->whole.time.start_seconds : state->facts.time.start_seconds;
    }
    render_recipe opts = settings_for_view(state, file_start_seconds);
    opts.path = path;
    opts.has_config = sources->request->has_config;
    opts.output = picture.text;
    opts.compare = sources->file ? sources->request->compare : NULL;
    if (state->facts.sung_seconds > 0 && sources_show_named_file(sources)) {
        const bool current = saving->whole.audio == sources_second(sources) &&
                             saving->whole.head_seconds == state->facts.head_seconds;
        opts.compare = current ? saving->whole.path.text : unsaved.text;
    }
    char *command = render_command_write(&opts);
    if (!command) {
        view_say(state, "Out of memory");
    } else if (path == unsaved.text || opts.compare == unsaved.text) {
        view_say(state, "Copied the render command, but save the %s first: %sW",
                 state->facts.sings ? "singing" : "take",
                 view_has_selection(state) ? "Esc, then " : "");
    } else {
        view_say(state, "Copied the render command");
    }
    return command;
}

static void finish_sound(view_saving *saving, view_state *state) {
    cqt_error error;
    if (recorder_finish(saving->sound, &error)) {
        notice_saved(state, recorder_path(saving->sound).text);
        if (saving->pending.audio) {
            saving->whole = saving->pending;
            saving->whole.path = string_of("%s", recorder_path(saving->sound).text);
        }
    } else {
        notice_failure(state, &error);
    }
    recorder_destroy(saving->sound);
    saving->sound = NULL;
}

static void finish_picture(view_saving *saving, view_state *state) {
    cqt_error error;
    if (screenshot_finish(saving->picture, &error)) {
        notice_saved(state, screenshot_path(saving->picture));
    } else {
        notice_failure(state, &error);
    }
    screenshot_destroy(saving->picture);
    saving->picture = NULL;
}

void saving_poll(view_saving *saving, view_state *state) {
    if (saving->sound && recorder_done(saving->sound)) {
        finish_sound(saving, state);
    }
    if (saving->picture && screenshot_done(saving->picture)) {
        finish_picture(saving, state);
    }
}

void saving_finish(view_saving *saving, view_state *state) {
    double deadline_seconds = INFINITY;
    while (saving->sound && !recorder_done(saving->sound) && clock_seconds() < deadline_seconds) {
        deadline_seconds = signals_stop_requested()
                               ? fmin(deadline_seconds, clock_seconds() + GRACE_SECONDS)
                               : deadline_seconds;
        clock_sleep(POLL_SECONDS);
    }
    saving_poll(saving, state);
    if (saving->sound) {
        report_warning("stopped before the sound was saved");
        recorder_destroy(saving->sound);
    }
    if (saving->picture) {
        finish_picture(saving, state);
    }
}
