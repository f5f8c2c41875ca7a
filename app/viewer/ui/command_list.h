/** The command table as the menus, the search and the help show it. */
#pragma once

#include "app/viewer/ui/interface.h"

typedef struct {
    interface_command rows[INTERFACE_MAX_COMMANDS];
    size_t count;
    char keys[INTERFACE_MAX_COMMANDS][COMMAND_KEYS_BYTES];
} command_list;

/** With the recent files after Open. It points into `v`. */
void command_list_fill(command_list *list, const viewer *v);
