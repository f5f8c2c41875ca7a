#include "app/viewer/adjust.h"

#include "app/project/defaults.h"

#include <math.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

static const double LEVEL_STEP_DB = 5, LEAST_LEVEL_RANGE_DB = 10;
static const double LOWEST_FLOOR_DB = -160, HIGHEST_CEILING_DB = 20;

static int cycle(int index, int step, int count) {
    return (index + step + count) % count;
}

/** The next above or below `value`, which need not be a next; `value` itself if there is none. */
static double climb(const double *steps, size_t count, double value, int step) {
    for (size_t i = 0; i < count; i++) {
        const double next = steps[step > 0 ? i : count - 1 - i];
        if ((next - value) * step > 0) {
            return next;
        }
    }
    return value;
}

view_effects adjust_resolution(view_state *state, int step) {
    static const double steps[] = {12, 24, 36, 48, 72, 96, 144, 192};
    user_settings *settings = &state->settings;
    const unsigned before = settings->bins_per_octave;
    settings->bins_per_octave = (unsigned)climb(steps, COUNT(steps), before, step);
    if (settings->bins > 0) { /* The range is to stay as it is. */
        settings->bins = (settings->bins - 1) * settings->bins_per_octave / before + 1;
    }
    view_say(state, "%u bins per octave", settings->bins_per_octave);
    return 0;
}

view_effects adjust_gamma(view_state *state, int step) {
    static const double steps[] = {0, 1, 2, 3, 5, 8, 12, 20, 40};
    state->settings.gamma_hz = climb(steps, COUNT(steps), state->settings.gamma_hz, step);
    view_say(state, "Sharper %s: gamma %g Hz", step > 0 ? "time" : "bass",
             state->settings.gamma_hz);
    return 0;
}

view_effects adjust_range(view_state *state, int step) {
    static const struct {
        const char *name;
        int low_note, high_note; /* No high note is as high as the rate allows. */
    } ranges[] = {{"everything", 21, 0}, {"piano", 21, 108}, {"voice", 36, 96}, {"bass", 21, 60}};
    state->range = (size_t)cycle((int)state->range, step, (int)COUNT(ranges));
    const int high_note = ranges[state->range].high_note;
    user_settings *settings = &state->settings;
    settings->fmin = (frequency){.is_note = true, .note = ranges[state->range].low_note};
    settings->fmax = (frequency){.is_note = high_note > 0, .note = high_note};
    settings->bins = 0;
    /* Like a preset's range, this one shrinks to fit a low sample rate. */
    settings->origin[SETTING_FMIN] = settings->origin[SETTING_FMAX] = ORIGIN_FLAG_PRESET;
    state->pitch_zoomed = false;
    view_say(state, "Range: %s", ranges[state->range].name);
    return 0;
}

view_effects adjust_preset(view_state *state, int step) {
    const int preset = cycle((int)state->settings.preset, step, PRESET_COUNT);
    defaults_switch_preset(&state->settings, (preset_id)preset);
    state->pitch_zoomed = false;
    view_say(state, "Preset: %s", settings_word(SETTING_PRESET, preset));
    return 0;
}

view_effects adjust_channel(view_state *state, int step) {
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
    index = cycle(index, step, channels + 2);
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
    view_say(state, "Floor %g dB, ceiling %g dB", settings->floor_db, settings->ceiling_db);
    return 0;
}

view_effects adjust_floor(view_state *state, int step) {
    return shift_levels(state, step, 0);
}

view_effects adjust_ceiling(view_state *state, int step) {
    return shift_levels(state, 0, step);
}

view_effects adjust_colormap(view_state *state, int step) {
    if (state->facts.layered) {
        view_say(state, "Two takes have a colour each, and no colour map");
        return 0;
    }
    const int colormap = cycle((int)state->settings.colormap, step, COLORMAP_COUNT);
    state->settings.colormap = (colormap_kind)colormap;
    view_say(state, "Colours: %s", settings_word(SETTING_COLORMAP, colormap));
    return 0;
}

view_effects adjust_layout(view_state *state, int step) {
    state->settings.layout = (layout_kind)cycle((int)state->settings.layout, step, LAYOUT_COUNT);
    state->settings.origin[SETTING_LAYOUT] = ORIGIN_FLAG; /* Another source keeps it. */
    state->drag.kind = DRAG_NONE;
    return 0;
}

view_effects adjust_theme(view_state *state, int step) {
    state->settings.theme = (theme_kind)cycle((int)state->settings.theme, step, THEME_COUNT);
    return 0;
}

view_effects adjust_note_names(view_state *state, int step) {
    const int systems = CQT_NAMES_GERMAN + 1;
    cqt_naming *naming = &state->settings.naming;
    const int index = cycle(2 * (int)naming->names + naming->flats, step, 2 * systems);
    naming->names = (cqt_names)(index / 2);
    naming->flats = index % 2;
    view_say(state, "Note names: %s, with %s", settings_word(SETTING_NOTE_NAMES, index / 2),
             naming->flats ? "flats" : "sharps");
    return 0;
}

view_effects adjust_transpose(view_state *state, int step) {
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
    index = cycle(index, step, (int)COUNT(parts));
    state->settings.naming.transpose_semitones = parts[index].semitones;
    view_say(state, "Names for %s", parts[index].name);
    return 0;
}

view_effects adjust_speed(view_state *state, int step) {
    const int quarters_slower = cycle((int)lround(4 - 4 * state->speed), step, 3);
    state->speed = 1 - quarters_slower / 4.0;
    view_say(state, "Speed %.0f%%, same pitch", 100 * state->speed);
    return EFFECT_SPEED;
}
