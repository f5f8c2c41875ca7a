#include "app/viewer/ui/command_list.h"

#include "app/viewer/viewer_internal.h"

#include <string.h>

/** The commands whose opposites are worth an entry of their own. */
static const char *const OPPOSITES[][2] = {
    {"next-mark", "Previous mark"},      {"nudge-track", "Move the track earlier"},
    {"pan-sideways", "Pan left"},        {"pan-upward", "Pan down"},
    {"page", "A screen earlier"},        {"end", "Go to the start"},
    {"zoom-pitch", "Zoom out of pitch"}, {"resolution", "Fewer bins"},
    {"gamma", "Sharper bass"},           {"floor", "Lower the floor"},
    {"ceiling", "Lower the ceiling"},    {"next-note", "Select the previous note"}};

static void add(command_list *list, interface_command row) {
    if (list->count < INTERFACE_MAX_COMMANDS) {
        list->rows[list->count++] = row;
    }
}

static void add_recent_files(command_list *list, const view_preferences *preferences) {
    for (size_t i = 0; i < preferences->recent_count; i++) {
        const char *path = preferences->recent[i].text;
        add(list, (interface_command){"open", path, path_name(path), .menu = "File/Recent"});
    }
    if (preferences->recent_count == 0) {
        add(list,
            (interface_command){.label = "No files yet", .menu = "File/Recent", .disabled = true});
    }
}

static void add_command(command_list *list, const view_command *command, const viewer *v) {
    char *keys = list->keys[list->count];
    command_describe_keys(command, keys);
    const bool acts = command->run || command->act || command->toggles;
    const interface_command row = {.name = acts ? command->name : NULL,
                                   .label =
                                       command->label_now ? command->label_now(v) : command->label,
                                   .menu = command->label ? command->menu : NULL,
                                   .key = command->keys[0],
                                   .keys = keys,
                                   .section = command->section,
                                   .help = command->help,
                                   .on = command_is_on(command, v),
                                   .disabled = !command_is_enabled(command, v),
                                   .starts_group = command->starts_group,
                                   .keeps_menu = command->keeps_menu};
    add(list, row);
    for (size_t i = 0; command->reverse_key && i < sizeof OPPOSITES / sizeof *OPPOSITES; i++) {
        if (strcmp(OPPOSITES[i][0], command->name) == 0) {
            add(list, (interface_command){row.name, NULL, OPPOSITES[i][1], row.menu,
                                          command->reverse_key, .section = row.section,
                                          .disabled = row.disabled, .reversed = true});
        }
    }
    if (strcmp(command->name, "open") == 0) {
        add_recent_files(list, &v->preferences);
    }
}

void command_list_fill(command_list *list, const viewer *v) {
    const size_t count = command_count();
    list->count = 0;
    for (size_t i = 0; i < count && list->count < INTERFACE_MAX_COMMANDS; i++) {
        add_command(list, command_at(i), v);
    }
}
