/** The dialog that lists the keys and gestures. */
#pragma once

#include "render/widgets/widgets.h"

typedef struct {
    const char *section; /**< The same text for neighbours that belong under one heading. */
    const char *keys, *text;
} help_row;

/** Describes the dialog, and returns whether the user closed it. Where the screen cannot hold all
 *  of the sections, it lists them and shows number `topic`. */
bool key_help_run(ui_context *ui, const ui_screen *screen, const help_row *rows, size_t count,
                  size_t *topic);
