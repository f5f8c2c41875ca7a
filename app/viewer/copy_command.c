#include "app/platform/report.h"
#include "app/viewer/navigate.h"
#include "app/viewer/render_command.h"
#include "app/viewer/viewer_internal.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/** What draws the view, from a file that starts at `file_start_seconds`. */
static render_recipe recipe_for_view(const view_state *state, double file_start_seconds) {
    render_recipe recipe = {.settings = state->settings};
    user_settings *settings = &recipe.settings;
    const double rate = state->facts.format.sample_rate;
    /* To a fraction of a pixel or a sample, with no more digits than that needs. */
    const double steps = pow(10, ceil(log10(fmin(rate, 1e4 / state->view.span_seconds))));
    recipe.start_seconds =
        round(fmax(state->view.start_seconds - file_start_seconds, 0) * steps) / steps;
    recipe.duration_seconds =
        round((navigate_end_seconds(state) - fmax(state->view.start_seconds, file_start_seconds)) *
              steps) /
        steps;
    const double per_octave = settings->bins_per_octave, edge_hz = state->facts.low_hz;
    const value_origin top = settings->origin[SETTING_FMAX];
    if (state->pitch_zoomed) { /* On the bins that are in view, so that they read the same. */
        const double first = round(per_octave * log2(state->view.low_hz / edge_hz));
        const double end = round(per_octave * log2(state->view.high_hz / edge_hz));
        settings->fmin =
            (frequency){.hz = round(1e4 * edge_hz * exp2((first + 0.5) / per_octave)) / 1e4};
        settings->fmax = (frequency){0};
        settings->bins = (unsigned)fmax(end - first, 1);
    } else if (settings_params(settings, 0).fmax_hz > 0 && top != ORIGIN_FLAG &&
               top != ORIGIN_CONFIG) {
        /* As a flag, this top would no longer shrink to fit. */
        settings->fmax = (frequency){0};
        settings->bins = (unsigned)lround(per_octave * log2(state->facts.high_hz / edge_hz));
    }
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

typedef struct {
    file_path path;
    double start_seconds; /**< Of the file, on the timeline. */
    bool unsaved;         /**< The path is the one that saving the take would give it. */
} named_audio;

/** As the user typed it if they did, and otherwise the short way from the current folder. */
static file_path as_typed(const viewer *v, const char *path) {
    const char *const typed[] = {v->request->file, v->request->compare};
    for (size_t i = 0; i < 2; i++) {
        if (typed[i] && strcmp(path_absolute(typed[i]).text, path) == 0) {
            return path_of("%s", typed[i]);
        }
    }
    return path_of("%s", path);
}

static named_audio name_audio(viewer *v, const project_track *track) {
    take *audio = track->sound->audio;
    const saved_take *saved = &v->exports.whole;
    if (!track->sound->needs_keeping) {
        return (named_audio){as_typed(v, track->sound->path.text), 0, false};
    }
    if (outputs_cover(&v->outputs, audio) && strcmp(v->request->record, "-") != 0) {
        return (named_audio){path_of("%s", v->request->record), 0, false};
    }
    if (take_is_limited(audio) ? saved->take == take_id(audio) && covers_view(saved, &v->state)
                               : exports_cover(&v->exports, audio)) {
        return (named_audio){saved->path, saved->time.start_seconds, false};
    }
    return (named_audio){exports_free_name(exports_quick_stem(v).text, ".wav"),
                         v->state.facts.time.start_seconds, true};
}

/** Whether a file and one to compare can stand for all that is drawn. */
static bool needs_no_project(const viewer *v) {
    const timeline *line = &v->sources.line;
    return !line->shown[2] && line->layers[0].offset_seconds == 0 &&
           line->layers[1].offset_seconds == 0;
}

void copy_render_command(viewer *v, const command_args *args) {
    (void)args;
    view_state *state = &v->state;
    const timeline *line = &v->sources.line;
    const char *project_path = store_path(v->session.store);
    if (!line->shown[0] || !(project_path || needs_no_project(v))) {
        view_say(state, line->shown[0] ? "Save the project first: Ctrl+Shift+S"
                                       : "There is no sound to draw");
        return;
    }
    const project_track *first = project_find(state->work, line->layers[0].track),
                        *second = project_find(state->work, line->layers[1].track);
    const bool compares =
        !project_path && second && take_measure(second->sound->audio).kept.end > 0;
    const named_audio main =
        project_path ? (named_audio){.path = as_typed(v, project_path)} : name_audio(v, first);
    const named_audio other = compares ? name_audio(v, second) : (named_audio){.unsaved = false};
    /* Not a name that saving the picture may take before the command is run. */
    const file_path picture = exports_free_name(exports_quick_stem(v).text, "-render.png");

    render_recipe recipe = recipe_for_view(state, main.start_seconds);
    recipe.settings.size = window_pixels(v->display.win);
    recipe.has_config = v->request->has_config;
    recipe.of_project = project_path != NULL;
    recipe.path = main.path.text;
    recipe.compare = compares ? other.path.text : NULL;
    recipe.output = picture.text;
    recipe.decoding = project_path ? (decoder_options){0} : first->sound->decoding;
    char *command = render_command_write(&recipe);
    if (!command) {
        view_say(state, "Out of memory");
        return;
    }
    if (main.unsaved || other.unsaved) {
        view_say(state, "Copied the render command, but save the %s first: %sW",
                 other.unsaved ? "singing" : "take", view_has_selection(state) ? "Esc, then " : "");
    } else {
        view_say(state, "Copied the render command");
    }
    window_set_clipboard(v->display.win, command);
    report_note("copied: %s", command); /* An X11 clipboard ends with its program. */
    free(command);
}
