/** The one table of the viewer's commands. Keys, the toolbar, the F1 overlay and the table in
 *  docs/viewer.md all come from it. */
#pragma once

#include "app/viewer/state.h"

enum { KEYMAP_MAX_COMMANDS = 64, KEYMAP_MAX_KEYS = 3, KEYMAP_KEYS_BYTES = 48 };

/** A command's button in the toolbar. */
typedef struct {
    unsigned place; /**< From 1, left to right; the tens are its group. 0 has no button. */
    unsigned priority;
    icon_kind icon;
    const char *label;
} view_button;

/** It does one of three things: runs a function, flips a switch, or only has an effect. With none
 *  of them it describes a gesture, which input.c carries out. */
typedef struct {
    const char *name, *section, *text;
    const char *keys[KEYMAP_MAX_KEYS];
    const char *reverse_key; /**< Runs it with a step of -1. */
    bool repeats;            /**< While its key is held. */
    view_effects (*run)(view_state *state, int step);
    size_t switch_offset; /**< Of a bool in view_state; 0 for none. */
    view_effects effects;
    view_button button;
} view_command;

size_t keymap_count(void);

/** A command's index is also the id of its control. */
const view_command *keymap_at(size_t index);

/** The index of the command with this name, which must exist. */
size_t keymap_index(const char *name);

/** The command for a key, or NULL. Sets `step`. */
const view_command *keymap_find_key(const char *key, int *step);

view_effects keymap_run(const view_command *command, view_state *state, int step);

/** Whether the command is a switch, and on. */
bool keymap_is_on(const view_command *command, const view_state *state);

/** Its keys for people to read: "W, Ctrl+S" or "G / Shift+G". */
void keymap_describe_keys(const view_command *command, char text[KEYMAP_KEYS_BYTES]);
