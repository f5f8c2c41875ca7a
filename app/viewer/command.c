#include "app/viewer/command.h"

#include "app/viewer/adjust.h"
#include "app/viewer/viewer_internal.h"

#include <libavutil/avstring.h>
#include <string.h>

size_t command_count(void) {
    size_t count = core_commands.count;
    for (const viewer_feature *const *feature = viewer_features; *feature; feature++) {
        count += (*feature)->commands.count;
    }
    return count;
}

const view_command *command_at(size_t index) {
    const command_rows *rows = &core_commands;
    for (const viewer_feature *const *feature = viewer_features; index >= rows->count && *feature;
         feature++) {
        index -= rows->count;
        rows = &(*feature)->commands;
    }
    return &rows->rows[index];
}

static bool same(const char *text, const char *other) {
    return text && strcmp(text, other) == 0;
}

const view_command *command_named(const char *name) {
    for (size_t i = 0, count = command_count(); i < count; i++) {
        if (same(command_at(i)->name, name)) {
            return command_at(i);
        }
    }
    return NULL;
}

const view_command *command_for_key(const char *key, int *step) {
    for (size_t i = 0, count = command_count(); i < count; i++) {
        const view_command *command = command_at(i);
        *step = same(command->reverse_key, key) ? -1 : 1;
        for (int k = 0; k < COMMAND_MAX_KEYS; k++) {
            if (*step < 0 || same(command->keys[k], key)) {
                return command;
            }
        }
    }
    return NULL;
}

static setting_id toggled_setting(const view_command *command) {
    setting_id id = 0;
    while (id < SETTING_COUNT - 1 && !same(setting_table[id].name, command->toggles)) {
        id++;
    }
    return id;
}

static bool setting_is_on(const user_settings *settings, setting_id id) {
    return *(const bool *)((const char *)settings + setting_table[id].offset);
}

bool command_is_on(const view_command *command, const viewer *v) {
    return command->toggles ? setting_is_on(&v->state.settings, toggled_setting(command))
                            : command->is_on && command->is_on(v);
}

bool command_is_enabled(const view_command *command, const viewer *v) {
    return !command->is_enabled || command->is_enabled(v);
}

void command_describe_keys(const view_command *command, char text[COMMAND_KEYS_BYTES]) {
    text[0] = '\0';
    for (int i = 0; i < COMMAND_MAX_KEYS && command->keys[i]; i++) {
        av_strlcatf(text, COMMAND_KEYS_BYTES, "%s%s", i > 0 ? ", " : "", command->keys[i]);
    }
    if (command->reverse_key) {
        av_strlcatf(text, COMMAND_KEYS_BYTES, " / %s", command->reverse_key);
    }
}

/** Most settings are ways of looking. A change to one of these is an edit, and can be undone. */
static void record_edited_settings(view_state *state, const user_settings *before) {
    static const setting_id EDITED[] = {SETTING_SPEED, SETTING_SHIFT, SETTING_TAPE};
    for (size_t i = 0; i < sizeof EDITED / sizeof *EDITED; i++) {
        cqt_error error;
        if (!settings_agree(before, &state->settings, EDITED[i]) &&
            !project_change_setting(state->work, EDITED[i], before, &state->settings, &error)) {
            view_complain(state, &error);
        }
    }
}

view_effects command_apply(view_state *state, viewer *v, const char *name, command_args args) {
    const view_command *command = command_named(name);
    if (!command || (v && !command_is_enabled(command, v))) {
        return 0;
    }
    args.text = args.text ? args.text : command->text;
    if (command->chooser && !args.text) {
        if (v) {
            choosing_start(v, command, args.track);
        }
        return 0;
    }
    /* A slider sets one setting many times over, which is one step. */
    const char *setting = command->run == adjust_set ? setting_table[args.setting].label : NULL;
    project_begin_step(state->work,
                       setting          ? setting
                       : command->label ? command->label
                                        : command->help,
                       args.continues || setting);
    const user_settings before = state->settings;
    const uint64_t revision = state->work->revision;
    if (command->toggles) {
        const setting_id id = toggled_setting(command);
        const bool on = !setting_is_on(&state->settings, id);
        view_set(state, id, on ? "yes" : "no");
        view_say(state, "%s: %s", command->help, on ? "on" : "off");
    }
    const view_effects effects = command->run ? command->run(state, &args) : 0;
    if (state->work->revision == revision) { /* Otherwise it may have been an undoing. */
        record_edited_settings(state, &before);
    }
    if (command->act && v) {
        command->act(v, &args);
    }
    return effects;
}
