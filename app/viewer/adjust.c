#include "app/viewer/adjust.h"

#include "app/formats/numbers.h"
#include "app/project/defaults.h"

#include <math.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

static const double LEVEL_STEP_DB = 5, LEAST_LEVEL_RANGE_DB = 10;
static const double LOWEST_FLOOR_DB = -160, HIGHEST_CEILING_DB = 20;

static int cycle(int index, int step, int count) {
    return (index + step + count) % count;
}

/** The step above or below `value`; `value` itself if there is none. */
static double next_step(const double *steps, size_t count, double value, int step) {
    for (size_t i = 0; i < count; i++) {
        const double next = steps[step > 0 ? i : count - 1 - i];
        if ((next - value) * step > 0) {
            return next;
        }
    }
    return value;
}

view_effects adjust_resolution(view_state *state, const command_args *args) {
    static const double steps[] = {12, 24, 36, 48, 72, 96, 144, 192};
    user_settings *settings = &state->settings;
    const unsigned before = settings->bins_per_octave;
    settings->bins_per_octave = (unsigned)next_step(steps, COUNT(steps), before, args->step);
    if (settings->bins > 0) { /* The range is to stay as it is. */
        settings->bins = (settings->bins - 1) * settings->bins_per_octave / before + 1;
    }
    settings->origin[SETTING_BINS_PER_OCTAVE] = ORIGIN_WINDOW;
    view_say(state, "%u bins per octave", settings->bins_per_octave);
    return 0;
}

view_effects adjust_gamma(view_state *state, const command_args *args) {
    static const double steps[] = {0, 1, 2, 3, 5, 8, 12, 20, 40};
    state->settings.gamma_hz = next_step(steps, COUNT(steps), state->settings.gamma_hz, args->step);
    state->settings.origin[SETTING_GAMMA] = ORIGIN_WINDOW;
    if (settings_caveat(&state->settings).text[0]) {
        view_say(state, "%s", sentence_of(settings_caveat(&state->settings).text).text);
        return 0;
    }
    view_say(state, "Sharper %s: gamma %g Hz", args->step > 0 ? "time" : "bass",
             state->settings.gamma_hz);
    return 0;
}

enum { RANGE_USUAL, RANGE_PIANO, RANGE_VOICE, RANGE_BASS, RANGE_WHOLE, RANGE_OWN, RANGE_COUNT };

static const struct {
    const char *name, *low, *high; /* No `high` is 20 kHz. Any shrinks to fit the rate. */
} RANGES[RANGE_COUNT] = {{"everything", "A0", NULL},
                         {"piano", "A0", "C8"},
                         {"voice", "C2", "C7"},
                         {"bass", "A0", "C4"},
                         {"all that the rate holds", "A0", "384000"},
                         {"as it was", NULL, NULL}};

static bool has_range(const view_state *state, size_t range) {
    const frequency low = state->own_range.fmin, high = state->own_range.fmax;
    const bool usual = low.is_note && low.note == 21 && !high.is_note && high.hz == 0 &&
                       state->own_range.bins == 0;
    return range == RANGE_WHOLE ? state->facts.format.sample_rate > 48000
                                : range != RANGE_OWN || !usual;
}

static bool is_range(const user_settings *settings, size_t range) {
    user_settings other = *settings;
    settings_set(&other, SETTING_FMIN, RANGES[range].low, ORIGIN_WINDOW, NULL);
    settings_set(&other, SETTING_FMAX, RANGES[range].high, ORIGIN_WINDOW, NULL);
    return settings->bins == 0 && settings_agree(settings, &other, SETTING_FMIN) &&
           settings_agree(settings, &other, SETTING_FMAX);
}

/** A range that came from anywhere else stays one of the steps. */
view_effects adjust_range(view_state *state, const command_args *args) {
    user_settings *settings = &state->settings;
    if (state->range == RANGE_OWN || !is_range(settings, state->range) ||
        state->own_range.fmin.note + state->own_range.fmin.hz == 0) {
        state->own_range.fmin = settings->fmin;
        state->own_range.fmax = settings->fmax;
        state->own_range.bins = settings->bins;
        state->range = has_range(state, RANGE_OWN) ? RANGE_OWN : RANGE_USUAL;
    }
    do {
        state->range = (size_t)cycle((int)state->range, args->step, RANGE_COUNT);
    } while (!has_range(state, state->range));
    settings_set(settings, SETTING_FMIN, RANGES[state->range].low, ORIGIN_WINDOW, NULL);
    settings_set(settings, SETTING_FMAX, RANGES[state->range].high, ORIGIN_WINDOW, NULL);
    defaults_restore(settings, SETTING_BINS);
    if (state->range == RANGE_OWN) {
        settings->fmin = state->own_range.fmin;
        settings->fmax = state->own_range.fmax;
        settings->bins = state->own_range.bins;
    }
    defaults_adapt(settings);
    state->pitch_zoomed = state->follows_range = false;
    view_say(state, "Range: %s", RANGES[state->range].name);
    return 0;
}

view_effects adjust_preset(view_state *state, const command_args *args) {
    const int preset = cycle((int)state->settings.preset, args->step, PRESET_COUNT);
    view_set(state, SETTING_PRESET, settings_word(SETTING_PRESET, preset));
    view_say(state, "Preset: %s", settings_word(SETTING_PRESET, preset));
    return 0;
}

view_effects adjust_channel(view_state *state, const command_args *args) {
    static const char *const names[] = {"mix", "left", "right", "side"};
    const int channels = (int)state->facts.format.channels;
    if (channels < 2) {
        view_say(state, "There is only one channel");
        return 0;
    }
    /* After the named choices come channels 3 and up; 1 and 2 are left and right. */
    channel_choice *choice = &state->settings.channel;
    int index = choice->kind <= CHANNEL_SIDE ? (int)choice->kind : 0;
    if (choice->kind == CHANNEL_NUMBERED) {
        index = (int)choice->number + (choice->number > 2);
    }
    index = cycle(index, args->step, channels + 2);
    state->settings.origin[SETTING_CHANNEL] = ORIGIN_WINDOW;
    if (index <= CHANNEL_SIDE) {
        *choice = (channel_choice){.kind = (channel_kind)index};
        view_say(state, "Channel: %s", names[index]);
    } else {
        *choice = (channel_choice){CHANNEL_NUMBERED, (unsigned)index - 1};
        view_say(state, "Channel %u", choice->number);
    }
    return 0;
}

/** Setting a level by hand starts from the automatic ones, so that the picture does not jump. */
static view_effects shift_levels(view_state *state, int floor_step, int ceiling_step) {
    user_settings *settings = &state->settings;
    if (settings->auto_level) {
        settings->auto_level = false;
        settings->floor_db = floor(state->facts.floor_db);
        settings->ceiling_db = ceil(state->facts.ceiling_db);
    }
    const double floor_db = settings->floor_db + floor_step * LEVEL_STEP_DB;
    const double ceiling_db = settings->ceiling_db + ceiling_step * LEVEL_STEP_DB;
    const bool narrows = floor_step > 0 || ceiling_step < 0;
    const bool allowed =
        narrows ? ceiling_db - floor_db >= LEAST_LEVEL_RANGE_DB
                : (floor_step < 0 ? floor_db >= LOWEST_FLOOR_DB : ceiling_db <= HIGHEST_CEILING_DB);
    if (allowed) {
        settings->floor_db = floor_db;
        settings->ceiling_db = ceiling_db;
    }
    settings->origin[SETTING_FLOOR] = settings->origin[SETTING_CEILING] =
        settings->origin[SETTING_AUTO_LEVEL] = ORIGIN_WINDOW;
    view_say(state, "Floor %g dB, ceiling %g dB", settings->floor_db, settings->ceiling_db);
    return 0;
}

view_effects adjust_floor(view_state *state, const command_args *args) {
    return shift_levels(state, args->step, 0);
}

view_effects adjust_ceiling(view_state *state, const command_args *args) {
    return shift_levels(state, 0, args->step);
}

view_effects adjust_colormap(view_state *state, const command_args *args) {
    if (state->facts.layered) {
        view_say(state, "Several tracks have a colour each, and no colour map");
        return 0;
    }
    const int colormap = cycle((int)state->settings.colormap, args->step, COLORMAP_COUNT);
    view_set(state, SETTING_COLORMAP, settings_word(SETTING_COLORMAP, colormap));
    view_say(state, "Colours: %s", settings_word(SETTING_COLORMAP, colormap));
    return 0;
}

view_effects adjust_layout(view_state *state, const command_args *args) {
    state->settings.layout =
        (layout_kind)cycle((int)state->settings.layout, args->step, LAYOUT_COUNT);
    state->settings.origin[SETTING_LAYOUT] = ORIGIN_WINDOW; /* Another source keeps it. */
    state->drag.kind = DRAG_NONE;
    return 0;
}

view_effects adjust_theme(view_state *state, const command_args *args) {
    state->settings.theme = (theme_kind)cycle((int)state->settings.theme, args->step, THEME_COUNT);
    state->settings.origin[SETTING_THEME] = ORIGIN_WINDOW;
    return 0;
}

view_effects adjust_note_names(view_state *state, const command_args *args) {
    const int systems = CQT_NAMES_GERMAN + 1;
    cqt_naming *naming = &state->settings.naming;
    const int index = cycle(2 * (int)naming->names + naming->flats, args->step, 2 * systems);
    view_set(state, SETTING_NOTE_NAMES, settings_word(SETTING_NOTE_NAMES, index / 2));
    view_set(state, SETTING_FLATS, index % 2 ? "yes" : "no");
    view_say(state, "Note names: %s, with %s", settings_word(SETTING_NOTE_NAMES, index / 2),
             naming->flats ? "flats" : "sharps");
    return 0;
}

view_effects adjust_transpose(view_state *state, const command_args *args) {
    static const struct {
        const char *name;
        int semitones;
    } parts[] = {{"concert pitch", 0},
                 {"a B♭ instrument", CQT_TRANSPOSE_B_FLAT},
                 {"an E♭ instrument", CQT_TRANSPOSE_E_FLAT},
                 {"an F instrument", CQT_TRANSPOSE_F}};
    int index = (int)COUNT(parts) - 1;
    while (index > 0 && parts[index].semitones != state->settings.naming.transpose_semitones) {
        index--;
    }
    index = cycle(index, args->step, (int)COUNT(parts));
    view_set(state, SETTING_TRANSPOSE, string_of("%d", parts[index].semitones).text);
    view_say(state, "Names for %s", parts[index].name);
    return 0;
}

view_effects adjust_speed(view_state *state, const command_args *args) {
    const int quarters_slower =
        cycle((int)clamp(round(4 - 4 * state->settings.speed), 0, 2), args->step, 3);
    view_set(state, SETTING_SPEED, string_of_number(1 - quarters_slower / 4.0).text);
    view_say(state, "Speed %.0f%%%s", 100 * state->settings.speed,
             state->settings.tape ? "" : ", same pitch");
    return 0;
}

view_effects adjust_workspace(view_state *state, const command_args *args) {
    view_set(state, SETTING_WORKSPACE, args->text);
    return 0;
}

view_effects adjust_set(view_state *state, const command_args *args) {
    view_set(state, args->setting, args->text);
    return 0;
}
