/** The viewer's commands. Keys, menus, the toolbar, the search, the help and docs/keys.md all come
 *  from their table, which is command_table.c's rows followed by each feature's. */
#pragma once

#include "app/platform/chooser.h"
#include "app/viewer/state.h"

enum { COMMAND_MAX_KEYS = 3, COMMAND_KEYS_BYTES = 48 };

typedef struct viewer viewer;

/** With none of `run`, `act` and `toggles`, a row only describes a gesture for the help. */
typedef struct {
    const char *name;
    const char *section, *help; /**< In the help, which lists the rows that have keys. */
    const char *menu,
        *label; /**< Such as "File/Export" and "Sound". With no label it needs arguments. */
    const char *keys[COMMAND_MAX_KEYS];
    const char *reverse_key; /**< Runs it with a step of -1. */
    bool repeats;            /**< While its key is held. */
    bool starts_group;       /**< In its menu. */

    /** Changes the view state and the project, and needs no window. */
    view_effects (*run)(view_state *state, const command_args *args);
    /** Needs files, devices or a feature's own state. */
    void (*act)(viewer *v, const command_args *args);
    const char *toggles; /**< The name of a setting that is a switch. */
    const char *text;    /**< Its `text` argument where none is given. */
    /** Given no `text`, it first asks for a file with this. Only `name` differs from a chooser's
     * own request: it is an ending, which is put after the name of the work. */
    const chooser_request *chooser;

    /** Its label as things now stand, where that can differ from `label`. */
    const char *(*label_now)(const viewer *v);
    bool keeps_menu; /**< Its menu stays open, as it only prepares another of the entries. */

    bool (*is_on)(const viewer *v); /**< These may be NULL. */
    bool (*is_enabled)(const viewer *v);
} view_command;

typedef struct {
    const view_command *rows;
    size_t count;
} command_rows;

#define COMMAND_ROWS(array)                                                                        \
    { array, sizeof(array) / sizeof *(array) }

extern const command_rows core_commands;

size_t command_count(void);
const view_command *command_at(size_t index);

/** These give NULL for none. The second sets `step`. */
const view_command *command_named(const char *name);
const view_command *command_for_key(const char *key, int *step);

bool command_is_on(const view_command *command, const viewer *v);
bool command_is_enabled(const view_command *command, const viewer *v);

/** Its keys for people to read: "W, Ctrl+S" or "G / Shift+G". */
void command_describe_keys(const view_command *command, char text[COMMAND_KEYS_BYTES]);

/** Applies a command, as one step of the project's history. Without `v`, only what needs no window
 *  is done. */
view_effects command_apply(view_state *state, viewer *v, const char *name, command_args args);
