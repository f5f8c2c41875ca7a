#include "app/cli/defaults.h"

#include "app/cli/values.h"

#include <string.h>

/** Where a command's default differs from the table's. */
static const char *const command_defaults[COMMAND_COUNT][OPTION_COUNT] = {
    [COMMAND_VIEW] = {[OPTION_GAMMA] = "3",
                      [OPTION_SHARPEN] = "yes",
                      [OPTION_TUNER] = "yes",
                      [OPTION_SIZE] = "1280x720"},
    [COMMAND_RENDER] = {[OPTION_GAMMA] = "3"},
    [COMMAND_PITCH] = {[OPTION_OUTPUT] = "-"},
};

/** Music is the defaults. */
static const char *const presets[PRESET_COUNT][OPTION_COUNT] = {
    [PRESET_VOICE] = {[OPTION_FMIN] = "C2",
                      [OPTION_FMAX] = "C9",
                      [OPTION_BINS_PER_OCTAVE] = "36",
                      [OPTION_GAMMA] = "10",
                      [OPTION_PITCH] = "yes"},
    [PRESET_BASS] = {[OPTION_FMIN] = "E0",
                     [OPTION_FMAX] = "C5",
                     [OPTION_BINS_PER_OCTAVE] = "36",
                     [OPTION_GAMMA] = "1.5"},
    [PRESET_RHYTHM] =
        {[OPTION_BINS_PER_OCTAVE] = "24", [OPTION_GAMMA] = "20", [OPTION_SHARPEN] = "no"},
};

const char *default_value(command_id command, option_id option) {
    const char *own = command_defaults[command][option];
    return own ? own : option_table[option].initial;
}

const char *preset_value(preset_id preset, option_id option) {
    return presets[preset][option];
}

void defaults_restore(options *opts, option_id option) {
    const option_spec *spec = &option_table[option];
    const char *text = default_value(opts->command, option);
    if (text) {
        value_read(opts, option, text, NULL);
    } else {
        memset((char *)opts + spec->offset, 0, spec->size);
    }
    opts->origin[option] = ORIGIN_DEFAULT;
}

options options_default(command_id command) {
    options opts = {.command = command};
    for (option_id option = 0; option < OPTION_COUNT; option++) {
        defaults_restore(&opts, option);
    }
    return opts;
}

static bool presets_cover(option_id option) {
    bool covered = option == OPTION_BINS; /* It would stand in the way of their --fmax. */
    for (preset_id preset = 0; preset < PRESET_COUNT; preset++) {
        covered = covered || presets[preset][option];
    }
    return covered;
}

static void take_from_preset(options *opts, option_id option, option_origin origin) {
    const char *text = presets[opts->preset][option];
    defaults_restore(opts, option);
    if (text && option_serves(&option_table[option], opts->command)) {
        value_read(opts, option, text, NULL);
        opts->origin[option] = origin;
    }
}

void defaults_apply_preset(options *opts) {
    if (!options_given(opts, OPTION_PRESET)) {
        return;
    }
    const option_origin origin =
        opts->origin[OPTION_PRESET] == ORIGIN_FLAG ? ORIGIN_FLAG_PRESET : ORIGIN_CONFIG_PRESET;
    for (option_id option = 0; option < OPTION_COUNT; option++) {
        if (presets[opts->preset][option] && opts->origin[option] < origin) {
            take_from_preset(opts, option, origin);
        }
    }
}

void options_switch_preset(options *opts, preset_id preset) {
    opts->preset = preset;
    for (option_id option = 0; option < OPTION_COUNT; option++) {
        if (presets_cover(option)) {
            take_from_preset(opts, option, ORIGIN_FLAG_PRESET);
        }
    }
}

void defaults_adapt(options *opts) {
    const bool live =
        opts->command == COMMAND_VIEW && (!opts->file_count || strcmp(opts->files[0], "-") == 0);
    if (live && !options_given(opts, OPTION_LAYOUT)) {
        opts->layout = LAYOUT_DOWN;
    }
    if (opts->bare && !options_given(opts, OPTION_SHARPEN)) {
        opts->sharpen = false;
    }
    if (opts->with_mic && !options_given(opts, OPTION_PITCH)) {
        opts->pitch_trace = true;
    }
    if (!options_given(opts, OPTION_FLATS)) {
        opts->naming.flats = opts->key.flats;
    }
}
