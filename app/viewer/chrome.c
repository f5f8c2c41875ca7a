#include "app/viewer/chrome.h"

#include "app/project/settings.h"
#include "app/viewer/input.h"
#include "app/viewer/marks.h"
#include "app/viewer/navigate.h"
#include "render/ticks.h"

#include <libavutil/avstring.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

/** The spectrum shows the greatest levels of about two frames, so that no click slips between. */
static const double SPECTRUM_SPAN_SECONDS = 1.0 / 30;

/** An input is called silent below -100 dB, which no room is, once it has had time to start. */
static const double SILENT_PEAK = 1e-5, SILENT_SECONDS = 3;

static const double AT_HEAD_SECONDS = 0.25;

/** A live overview doubles from this length, and slides in steps, so that its tiles last. */
static const double LIVE_OVERVIEW_SECONDS = 30, LIVE_OVERVIEW_STEPS = 8;

static number_label clock_time(double seconds) {
    return label_time(floor(seconds), 1, true);
}

static void add_part(chrome_text *text, const char *part) {
    if (part[0]) {
        av_strlcatf(text->left, sizeof text->left, "%s%s", text->left[0] ? "  ·  " : "", part);
    }
}

static short_string transposition(int semitones) {
    switch (semitones) {
    case 0:
        return (short_string){""};
    case CQT_TRANSPOSE_B_FLAT:
        return (short_string){"in B♭"};
    case CQT_TRANSPOSE_E_FLAT:
        return (short_string){"in E♭"};
    case CQT_TRANSPOSE_F:
        return (short_string){"in F"};
    default:
        return string_of("transposed %+d", semitones);
    }
}

/** The settings that change what is read, and that the picture itself does not betray. */
static void write_settings(chrome_text *text, const user_settings *settings) {
    add_part(text, transposition(settings->naming.transpose_semitones).text);
    if (settings->channel.kind != CHANNEL_MIX) {
        short_string buffer;
        add_part(text,
                 string_of("%s%s", settings->channel.kind == CHANNEL_NUMBERED ? "channel " : "",
                           settings_text(settings, SETTING_CHANNEL, &buffer))
                     .text);
    }
}

static double progress(const chrome_status *status) {
    return status->loaded * status->painted;
}

static void write_progress(chrome_text *text, const chrome_status *status) {
    if (status->exported < 1 && !status->saving) {
        add_part(text, string_of("Exporting %.0f%%", floor(100 * status->exported)).text);
    } else if (status->compiling) {
        add_part(text, "Compiling OpenCL kernels");
    } else if (progress(status) < 1) {
        add_part(text, string_of("%s %.0f%%", status->loaded < 1 ? "Loading" : "Drawing",
                                 floor(100 * progress(status)))
                           .text);
    }
}

/** The urgent parts come first, because a narrow window cuts the line short. */
static void write_status(chrome_text *text, const view_state *state, const chrome_status *status) {
    const view_facts *facts = &state->facts;
    if (!view_has_audio(state)) {
        add_part(text, facts->kind == SOURCE_FILE         ? "No sound"
                       : status->input.device.sentence[0] ? "No input"
                                                          : "Opening the input");
        return;
    }
    add_part(text, status->recording ? "● Recording" : "");
    add_part(text, status->unsaved ? "Not saved" : status->saving ? "Saving" : "");
    if (status->line && status->line->undrawn > 0) {
        add_part(text, string_of("Only %d tracks are drawn at once", SCENE_LAYERS).text);
    }
    if (status->input.samples_dropped > 0) {
        const double lost_seconds =
            (double)status->input.samples_dropped / facts->format.sample_rate;
        add_part(text,
                 string_of("%.*f s lost", lost_seconds < 1 ? 2 : 0, fmax(lost_seconds, 0.01)).text);
    }
    if (facts->kind == SOURCE_LIVE && !state->following) {
        add_part(text, "Frozen, still listening");
    }
    if (facts->sings && facts->playing) {
        add_part(text, state->reviewing ? "Playing your singing" : "● Singing");
    }
    add_part(text, state->drags_track ? "Dragging moves the track" : "");
    write_progress(text, status);
    write_settings(text, &state->settings);
    const bool device = status->has_input && facts->kind == SOURCE_LIVE && !status->input.demo;
    add_part(text, string_of("%s%s", device ? "Input: " : "", status->name.text).text);
    if (device && state->following && status->input.peak < SILENT_PEAK &&
        facts->time.end_seconds > SILENT_SECONDS) {
        add_part(text, "It is silent. Click here to choose another");
    }
    if (facts->kind == SOURCE_FILE) {
        add_part(text, string_of("%s / %s", clock_time(facts->playhead_seconds).text,
                                 clock_time(facts->time.end_seconds).text)
                           .text);
    }
    add_part(text, status->edited ? "Edits not saved yet" : "");
    add_part(text, status->a4_hz > 0 ? string_of("A4 = %.1f Hz", status->a4_hz).text : "");
    add_part(text, string_of("%g kHz", facts->format.sample_rate / 1000.0).text);
    add_part(text, status->output.state == SOUND_ABSENT ? "No audio output" : "");
}

/** Trouble with a device stays up for as long as it lasts, unless there is a message to show. */
static void write_notices(chrome_text *text, const view_state *state, const chrome_status *status) {
    const char *trouble = status->input.device.sentence;
    char mending[sizeof text->toast.text];
    if (status->troubled) {
        const bool missing = status->troubled->state == AUDIO_MISSING;
        snprintf(
            mending, sizeof mending,
            "%.300s %s. Drop the right file on this window, or use Tracks, Find a missing file.",
            path_name(status->troubled->path.text), missing ? "cannot be opened" : "has changed");
        av_strlcpy(text->banner, view_has_audio(state) ? "" : mending, sizeof text->banner);
        trouble = view_has_audio(state) ? mending : "";
    } else if (!view_has_audio(state) && trouble[0]) {
        av_strlcatf(text->banner, sizeof text->banner,
                    "%c%s. Connect a microphone, or drop a sound file on this window.",
                    av_toupper(trouble[0]), trouble + 1);
        trouble = "";
    }
    if (!trouble[0] && status->output.state != SOUND_ABSENT) {
        trouble = status->output.sentence;
    }
    text->toast = state->message;
    if (!text->toast.text[0]) {
        av_strlcpy(text->toast.text, trouble, sizeof text->toast.text);
        text->toast.is_error = true;
        text->toast.text[0] = (char)(trouble == mending ? trouble[0] : av_toupper(trouble[0]));
    }
}

void chrome_write_text(chrome_text *text, const view_state *state, const chrome_status *status) {
    *text = (chrome_text){.clipped = status->input.clipping};
    write_status(text, state, status);
    write_notices(text, state, status);
    const bool counted = view_is_moving(state) && status->frames_per_second > 0;
    if (status->compute_device && state->diagnostics) {
        text->right =
            string_of("%s  ·  %s%s", status->compute_device, status->shared ? "shared" : "copied",
                      counted ? string_of("  ·  %.0f fps", status->frames_per_second).text : "");
    }
}

bool chrome_text_equal(const chrome_text *a, const chrome_text *b) {
    return strcmp(a->left, b->left) == 0 && strcmp(a->right.text, b->right.text) == 0 &&
           strcmp(a->toast.text, b->toast.text) == 0 && strcmp(a->banner, b->banner) == 0 &&
           a->clipped == b->clipped;
}

static scene_interval overview_time(const view_facts *facts) {
    if (facts->kind == SOURCE_FILE) {
        return facts->time;
    }
    /* Once the oldest audio is being dropped, one step is kept spare for sliding. */
    const double spare = facts->time.start_seconds > 0 ? 1 / LIVE_OVERVIEW_STEPS : 0;
    const double needed_seconds =
        (facts->time.end_seconds - facts->time.start_seconds) / (1 - spare);
    const double span_seconds =
        LIVE_OVERVIEW_SECONDS * exp2(ceil(log2(fmax(needed_seconds / LIVE_OVERVIEW_SECONDS, 1))));
    const double step_seconds = span_seconds / LIVE_OVERVIEW_STEPS;
    const double start_seconds = floor(facts->time.start_seconds / step_seconds) * step_seconds;
    return (scene_interval){start_seconds, start_seconds + span_seconds};
}

/** The singer is a little behind the playhead, and stays so in a pause until that is moved. */
static bool is_at_head(const view_state *state) {
    const view_facts *facts = &state->facts;
    return facts->sings && !state->reviewing &&
           (facts->playing ||
            fabs(facts->playhead_seconds - facts->head_seconds) < AT_HEAD_SECONDS);
}

static void add_view(render_scene *scene, const view_state *state) {
    const view_facts *facts = &state->facts;
    scene->view = state->view;
    scene->spectrum = (scene_spectrum){true, state->settings.peak_hold, view_focus_seconds(state),
                                       SPECTRUM_SPAN_SECONDS};
    scene->overview = (scene_overview){view_has_audio(state), overview_time(facts), facts->low_hz,
                                       facts->high_hz};
    scene->lanes = scene->measures_selection = true;
    scene->tuner.large = state->settings.workspace == WORKSPACE_TUNE;
    scene->has_playhead = state->has_playhead;
    scene->playhead_seconds = facts->playhead_seconds;
    scene->selection = state->selection;
    scene->pointer = (scene_pointer){.shown = state->has_pointer,
                                     .pressed = state->drag.kind != DRAG_NONE,
                                     .x = state->pointer_x,
                                     .y = state->pointer_y,
                                     .harmonics = state->harmonics};
}

static void add_marks(render_scene *scene, const view_state *state) {
    const event_list *marks = project_events(state->work, ROLE_MARKS);
    scene->marks = (scene_marks){
        event_list_all(marks),
        event_list_near(marks, state->view.start_seconds, navigate_end_seconds(state)),
        .chosen = marks_chosen(state)};
    if (scene->marks.chosen) {
        scene->marks.chosen_place = view_dragged_mark(state, scene->marks.chosen);
    }
}

void chrome_add(render_scene *scene, view_chrome *chrome, const view_state *state,
                const chrome_status *status) {
    const chrome_text *text = &chrome->text;
    chrome_write_text(&chrome->text, state, status);
    add_view(scene, state);
    add_marks(scene, state);
    for (size_t i = 0; status->line && i < SCENE_LAYERS && status->line->shown[i]; i++) {
        const timeline_layer *layer = &status->line->layers[i];
        scene->layers[i].name = layer->name.text;
        if (layer->track == state->facts.recording_track && is_at_head(state)) {
            scene->layers[i].head_seconds = state->facts.head_seconds;
        }
    }
    scene->status_left = text->left;
    scene->status_right = text->right.text;
    scene->progress = (float)(status->exported < 1 ? status->exported : progress(status));
    scene->toast =
        (scene_toast){text->toast.text[0] ? text->toast.text : NULL, text->toast.is_error};
    if (text->banner[0]) {
        scene->banner = (scene_banner){.heading = status->troubled ? "The sound is missing"
                                                                   : "Nothing to listen to",
                                       .text = text->banner};
    }
    /* A picture at rest is not redrawn for the meter, which is hidden rather than stale, except to
     * tell of clipping. */
    const bool metered = status->has_input && (view_is_moving(state) || text->clipped);
    const float level_db = fmaxf(20 * log10f(status->input.peak), CQT_SILENCE_DB);
    scene->meter = (scene_meter){metered, text->clipped, level_db, level_db};
}
