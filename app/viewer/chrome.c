#include "app/viewer/chrome.h"

#include "app/project/settings.h"
#include "render/ticks.h"

#include <libavutil/avstring.h>
#include <math.h>
#include <string.h>

/** The spectrum shows the greatest levels of about two frames, so that no click slips between. */
static const double SPECTRUM_SPAN_SECONDS = 1.0 / 30;

static const double AT_HEAD_SECONDS = 0.25;

/** A live overview doubles from this length, and slides in steps, so that its tiles last. */
static const double LIVE_OVERVIEW_SECONDS = 30, LIVE_OVERVIEW_STEPS = 8;

enum { PLACES_PER_GROUP = 10, LAST_PLACE = 99 };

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
    if (status->compiling) {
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
        add_part(text, status->input.device.sentence[0] ? "No input" : "Opening the input");
        return;
    }
    add_part(text, status->recording ? "● Recording" : "");
    add_part(text, status->saving ? "Saving" : "");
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
    write_progress(text, status);
    write_settings(text, &state->settings);
    const bool device = status->has_input && facts->kind == SOURCE_LIVE && !status->input.demo;
    add_part(text, string_of("%s%s", device ? "Input: " : "", status->name.text).text);
    if (facts->kind == SOURCE_FILE) {
        add_part(text, string_of("%s / %s", clock_time(facts->playhead_seconds).text,
                                 clock_time(facts->time.end_seconds).text)
                           .text);
    }
    add_part(text, status->a4_hz > 0 ? string_of("A4 = %.1f Hz", status->a4_hz).text : "");
    add_part(text, string_of("%g kHz", facts->format.sample_rate / 1000.0).text);
    add_part(text, status->output.state == SOUND_ABSENT ? "No audio output" : "");
}

/** Trouble with a device stays up for as long as it lasts, unless there is a message to show. */
static void write_notices(chrome_text *text, const view_state *state, const chrome_status *status) {
    const char *trouble = status->input.device.sentence;
    if (!view_has_audio(state) && trouble[0]) {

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
        text->toast.text[0] = (char)av_toupper(trouble[0]);
    }
}

void chrome_write_text(chrome_text *text, const view_state *state, const chrome_status *status) {
    *text = (chrome_text){.clipped = status->input.clipping};
    write_status(text, state, status);
    write_notices(text, state, status);
    const bool counted = view_is_moving(state) && status->frames_per_second > 0;
    if (status->compute_device) {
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

/** The pause button says what it would do now. */
static void name_pause_button(scene_control *control, const view_state *state) {
    const bool goes = state->following || state->facts.playing;
    control->icon = goes ? ICON_PAUSE : ICON_PLAY;
    control->label = state->following      ? "Freeze"
                     : goes                ? "Pause"
                     : state->facts.sings  ? "Sing"
                     : state->has_playhead ? "Play"
                                           : "Resume";
    control->label_characters = sizeof "Resume" - 1;
}

/** Returns whether the button is of any use with this kind of source. */
static bool adapt_button(scene_control *control, view_chrome *chrome, const view_state *state) {
    const char *name = keymap_at((size_t)control->id)->name;
    if (strcmp(name, "pause") == 0) {
        name_pause_button(control, state);
    } else if (strcmp(name, "now") == 0) {
        control->active = state->following;
        return state->facts.kind == SOURCE_LIVE;
    } else if (strcmp(name, "listen") == 0) {
        control->active = state->facts.playing && state->reviewing == state->facts.sings;
        return state->facts.kind == SOURCE_LIVE || state->facts.sings;
    } else if (strcmp(name, "loop") == 0) {
        control->active = view_has_selection(state);
    } else if (strcmp(name, "speed") == 0) {
        chrome->speed = string_of("%.0f%%", 100 * state->speed);
        control->label = chrome->speed.text;
        control->label_characters = sizeof "100%";
        control->active = state->speed < 1;
    } else if (strcmp(name, "preset") == 0) {
        control->label = settings_word(SETTING_PRESET, (int)state->settings.preset);
        control->label_characters = sizeof "rhythm" - 1;
    }
    return true;
}

static size_t write_controls(view_chrome *chrome, const view_state *state) {
    size_t count = 0;
    for (unsigned place = 1; place <= LAST_PLACE; place++) {
        for (size_t i = 0; i < keymap_count() && count < SCENE_MAX_CONTROLS; i++) {
            const view_command *command = keymap_at(i);
            if (command->button.place != place) {
                continue;
            }
            chrome->controls[count] = (scene_control){.id = (int)i,
                                                      .icon = command->button.icon,
                                                      .label = command->button.label,
                                                      .tip = command->text,
                                                      .keys = chrome->keys[i],
                                                      .active = keymap_is_on(command, state),
                                                      .group = place / PLACES_PER_GROUP,
                                                      .priority = command->button.priority};
            count += adapt_button(&chrome->controls[count], chrome, state);
        }
    }
    return count;
}

static void add_commands(render_scene *scene, view_chrome *chrome, const view_state *state) {
    for (size_t i = 0; i < keymap_count(); i++) {
        const view_command *command = keymap_at(i);
        keymap_describe_keys(command, chrome->keys[i]);
        chrome->help[i] = (scene_help_row){command->section, chrome->keys[i], command->text};
    }
    scene->help = (scene_help){chrome->help, state->help ? keymap_count() : 0, state->help_page};
    scene->controls = chrome->controls;
    scene->control_count = write_controls(chrome, state);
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
    scene->layers[1].head_seconds = is_at_head(state) ? facts->head_seconds : 0;
    scene->has_playhead = state->has_playhead;
    scene->playhead_seconds = facts->playhead_seconds;
    scene->selection = state->selection;
    scene->pointer = (scene_pointer){.shown = state->has_pointer && !state->help,
                                     .pressed = state->drag.kind != DRAG_NONE,
                                     .x = state->pointer_x,
                                     .y = state->pointer_y,
                                     .harmonics = state->harmonics};
}

void chrome_add(render_scene *scene, view_chrome *chrome, const view_state *state,
                const chrome_status *status) {
    const chrome_text *text = &chrome->text;
    chrome_write_text(&chrome->text, state, status);
    add_view(scene, state);
    add_commands(scene, chrome, state);
    chrome->name = status->name;
    scene->layers[0].name = chrome->name.text;
    scene->layers[1].name = status->second_name;
    scene->status_left = text->left;
    scene->status_right = text->right.text;
    scene->progress = (float)progress(status);
    scene->toast =
        (scene_toast){text->toast.text[0] ? text->toast.text : NULL, text->toast.is_error};
    if (text->banner[0]) {
        scene->banner = (scene_banner){"Nothing to listen to", text->banner, "Try the demo",
                                       (int)keymap_index("demo")};
    }
    /* A picture at rest is not redrawn for the meter, which is hidden rather than stale, except to
     * tell of clipping. */
    const bool metered = status->has_input && (view_is_moving(state) || text->clipped);
    const float level_db = fmaxf(20 * log10f(status->input.peak), CQT_SILENCE_DB);
    scene->meter = (scene_meter){metered, text->clipped, level_db, level_db};
}
