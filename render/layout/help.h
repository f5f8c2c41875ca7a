/** Flows the help's rows into columns and pages. */
#pragma once

#include "render/layout.h"

/** In points. */
enum { HELP_PADDING = 18, HELP_TITLE = 34, HELP_LINE = 20 };

/** Columns are counted through all pages. */
typedef struct {
    size_t column, line;
} help_cell;

bool help_starts_section(const scene_help *help, size_t row);

/** Where a row goes, in columns of `lines` lines, given where the row before it went. A row that
 *  starts a section has its heading on the line above. */
help_cell help_next_cell(const scene_help *help, size_t row, help_cell previous, size_t lines);

/** Fills the layout's help fields, or leaves them zero if `within` is too small to read. */
void help_place(scene_layout *layout, const scene_help *help, pixel_rect within);
