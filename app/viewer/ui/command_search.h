/** The dialog that finds a command by its name. */
#pragma once

#include "render/widgets/widgets.h"

enum { SEARCH_MAX_ENTRIES = 384 };

typedef struct {
    const char *label, *keys;
    const char *place; /**< Where it is otherwise found, such as its menu. */
    const char *words; /**< More text to be found by. May be NULL. */
    bool disabled;
} search_entry;

typedef struct {
    bool open;
    char query[128];
    size_t selected;
} command_search;

/** Writes the indexes of the entries that have every word of the query, in any case, best first. */
size_t command_search_find(const char *query, const search_entry *entries, size_t count,
                           size_t found[SEARCH_MAX_ENTRIES]);

/** Describes the dialog. Returns the entry that was chosen, or UI_NO_ROW. */
size_t command_search_run(ui_context *ui, command_search *search, const search_entry *entries,
                          size_t count);
