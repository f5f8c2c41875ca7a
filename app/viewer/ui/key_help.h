/** The dialog that lists the keys and gestures. */
#pragma once

#include "render/widgets/widgets.h"

typedef struct {
    const char *section; /**< The same text for neighbours that belong under one heading. */
    const char *keys, *text;
} help_row;

/** Describes the dialog, for a screen this wide. Returns whether the user closed it. */
bool key_help_run(ui_context *ui, double screen_points, const help_row *rows, size_t count);
