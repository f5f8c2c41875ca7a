#include "render/layout/help.h"

#include <string.h>

enum { LEAST_COLUMN = 280, WIDEST_COLUMN = 390, MOST_COLUMNS = 3, LEAST_LINES = 3 };

bool help_starts_section(const scene_help *help, size_t row) {
    return row == 0 || strcmp(help->rows[row].section, help->rows[row - 1].section) != 0;
}

help_cell help_next_cell(const scene_help *help, size_t row, help_cell previous, size_t lines) {
    if (row == 0) {
        return (help_cell){0, 1};
    }
    if (!help_starts_section(help, row)) {
        return previous.line + 1 < lines ? (help_cell){previous.column, previous.line + 1}
                                         : (help_cell){previous.column + 1, 0};
    }
    /* A section stays in one column if it can; a longer one starts where it has three rows. */
    size_t rows = 1;
    while (row + rows < help->count && !help_starts_section(help, row + rows)) {
        rows++;
    }
    return previous.line + 2 + (rows < lines ? rows : 3) < lines
               ? (help_cell){previous.column, previous.line + 3}
               : (help_cell){previous.column + 1, 1};
}

static size_t count_columns(const scene_help *help, size_t lines) {
    help_cell cell = {0};
    for (size_t row = 0; row < help->count; row++) {
        cell = help_next_cell(help, row, cell, lines);
    }
    return cell.column + 1;
}

void help_place(scene_layout *layout, const scene_help *help, pixel_rect within) {
    int margin = layout_pixels(layout, 8), line = layout_pixels(layout, HELP_LINE);
    int padding = 2 * layout_pixels(layout, HELP_PADDING);
    int frame_height = padding + layout_pixels(layout, HELP_TITLE);
    within = rect_inset(within, margin, margin);
    int most_lines = (within.height - frame_height) / line;
    int least_column = layout_pixels(layout, LEAST_COLUMN);
    if (most_lines < LEAST_LINES || within.width < least_column / 2) {
        return;
    }
    int columns = min_int(max_int((within.width - padding) / least_column, 1), MOST_COLUMNS);

    /* The fewest pages, and then the shortest columns that need no more. */
    layout->help_columns = (size_t)columns;
    layout->help_pages = (count_columns(help, (size_t)most_lines) - 1) / layout->help_columns + 1;
    layout->help_lines = LEAST_LINES;
    while (count_columns(help, layout->help_lines) > layout->help_pages * layout->help_columns) {
        layout->help_lines++;
    }
    layout->help = rect_centred(within, padding + columns * layout_pixels(layout, WIDEST_COLUMN),
                                frame_height + (int)layout->help_lines * line);
}
