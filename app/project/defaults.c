#include "app/project/defaults.h"

#include <math.h>

/** Under this, the default gamma shrinks with the lowest bin, whose window must hold some cycles.
 */
static const double FULL_GAMMA_HZ = 16;

/** Values as they would be typed; NULL leaves a setting alone. */
typedef const char *const setting_texts[SETTING_COUNT];

/** Where a command's default differs from the table's. */
static setting_texts command_defaults[COMMAND_COUNT] = {
    [COMMAND_VIEW] = {[SETTING_GAMMA] = "3",
                      [SETTING_SHARPEN] = "yes",
                      [SETTING_TUNER] = "yes",
                      [SETTING_SIZE] = "1280x720"},
    [COMMAND_RENDER] = {[SETTING_GAMMA] = "3"},
};

/** Music is the defaults. */
static setting_texts presets[PRESET_COUNT] = {
    [PRESET_VOICE] = {[SETTING_FMIN] = "C2",
                      [SETTING_FMAX] = "C9",
                      [SETTING_BINS_PER_OCTAVE] = "36",
                      [SETTING_GAMMA] = "10",
                      [SETTING_PITCH] = "yes"},
    [PRESET_BASS] = {[SETTING_FMIN] = "E0",
                     [SETTING_FMAX] = "C5",
                     [SETTING_BINS_PER_OCTAVE] = "36",
                     [SETTING_GAMMA] = "1.5"},
    [PRESET_RHYTHM] =
        {[SETTING_BINS_PER_OCTAVE] = "24", [SETTING_GAMMA] = "20", [SETTING_SHARPEN] = "no"},
};

/** Explore is the defaults. */
static setting_texts workspaces[WORKSPACE_COUNT] = {
    [WORKSPACE_SING] = {[SETTING_LAYOUT] = "across",
                        [SETTING_FMIN] = "C2",
                        [SETTING_FMAX] = "C7",
                        [SETTING_BINS_PER_OCTAVE] = "36",
                        [SETTING_GAMMA] = "10",
                        [SETTING_BARS] = "yes",
                        [SETTING_PITCH] = "yes"},
    [WORKSPACE_TRANSCRIBE] = {[SETTING_LAYOUT] = "across",
                              [SETTING_FMAX] = "C8",
                              [SETTING_AUTO_LEVEL] = "yes",
                              [SETTING_NOTES] = "yes",
                              [SETTING_CHORDS] = "yes",
                              [SETTING_BEATS] = "yes",
                              [SETTING_TUNER] = "no"},
    [WORKSPACE_TUNE] = {[SETTING_LAYOUT] = "across",
                        [SETTING_FMAX] = "C8",
                        [SETTING_GAMMA] = "10",
                        [SETTING_PITCH] = "yes",
                        [SETTING_TUNER] = "yes"},
};

const char *default_value(command_id command, setting_id id) {
    const char *own = command_defaults[command][id];
    return own ? own : setting_table[id].initial;
}

const char *preset_value(preset_id preset, setting_id id) {
    return presets[preset][id];
}

void defaults_restore(user_settings *settings, setting_id id) {
    value_reset(&setting_table[id], settings, default_value(settings->command, id));
    settings->origin[id] = ORIGIN_DEFAULT;
}

user_settings settings_default(command_id command) {
    user_settings settings = {.command = command};
    for (setting_id id = 0; id < SETTING_COUNT; id++) {
        defaults_restore(&settings, id);
    }
    return settings;
}

static void apply_under_stronger(user_settings *settings, setting_id chooser, setting_texts texts) {
    const value_origin origin =
        settings->origin[chooser] == ORIGIN_FLAG ? ORIGIN_FLAG_PRESET : ORIGIN_CONFIG_PRESET;
    for (setting_id id = 0; id < SETTING_COUNT; id++) {
        if (texts[id] && settings->origin[id] <= origin &&
            value_serves(&setting_table[id], settings->command)) {
            settings_set(settings, id, texts[id], origin, NULL);
        }
    }
}

void defaults_apply_presets(user_settings *settings) {
    apply_under_stronger(settings, SETTING_WORKSPACE, workspaces[settings->workspace]);
    apply_under_stronger(settings, SETTING_PRESET, presets[settings->preset]);
}

/** What another of the `count` sets would have changed goes back to its default. */
static void switch_to(user_settings *settings, setting_texts *sets, size_t count, size_t chosen) {
    defaults_restore(settings, SETTING_BINS); /* It would stand in the way of their top. */
    for (setting_id id = 0; id < SETTING_COUNT; id++) {
        for (size_t set = 0; set < count; set++) {
            if (sets[set][id]) {
                settings_set(settings, id, sets[chosen][id],
                             sets[chosen][id] ? ORIGIN_WINDOW : ORIGIN_DEFAULT, NULL);
            }
        }
    }
    defaults_adapt(settings);
}

void defaults_switch_preset(user_settings *settings, preset_id preset) {
    settings->preset = preset;
    settings->origin[SETTING_PRESET] = ORIGIN_WINDOW;
    switch_to(settings, presets, PRESET_COUNT, preset);
}

void defaults_switch_workspace(user_settings *settings, workspace_kind workspace) {
    defaults_switch_preset(settings, PRESET_MUSIC);
    settings->workspace = workspace;
    settings->origin[SETTING_WORKSPACE] = ORIGIN_WINDOW;
    switch_to(settings, workspaces, WORKSPACE_COUNT, workspace);
}

void defaults_yield_presets(user_settings *remembered, const user_settings *stronger) {
    const bool other_workspace =
        settings_given(stronger, SETTING_WORKSPACE) && stronger->workspace != remembered->workspace;
    const bool other_preset =
        settings_given(stronger, SETTING_PRESET) && stronger->preset != remembered->preset;
    for (setting_id id = 0; id < SETTING_COUNT; id++) {
        if ((other_workspace && workspaces[remembered->workspace][id]) ||
            (other_preset && presets[remembered->preset][id])) {
            defaults_restore(remembered, id);
        }
    }
}

void defaults_adapt(user_settings *settings) {
    if (settings->bare && !settings_given(settings, SETTING_SHARPEN)) {
        settings->sharpen = false;
    }
    if (!settings_given(settings, SETTING_FLATS)) {
        settings->naming.flats = settings->key.flats;
        settings->naming.key = settings->key;
    } else {
        settings->naming.key = (cqt_key){0};
    }
    if (!settings_given(settings, SETTING_GAMMA)) {
        defaults_restore(settings, SETTING_GAMMA);
        settings->gamma_hz *= fmin(1, settings_params(settings, 0).fmin_hz / FULL_GAMMA_HZ);
    }
}

void defaults_adapt_to_source(user_settings *settings, bool live, bool singing) {
    if (!settings_given(settings, SETTING_LAYOUT)) {
        settings->layout = live ? LAYOUT_DOWN : LAYOUT_ACROSS;
    }
    if (singing && !settings_given(settings, SETTING_PITCH)) {
        settings->pitch_trace = true;
    }
}
