/* The list of keys and gestures. */
#include "render/layout/help.h"
#include "render/parts/parts.h"

#include <math.h>
#include <stdio.h>

static void draw_heading(const scene_painter *painter, pixel_rect row, size_t page) {
    text_style style = text_style_of(painter, 17, painter->theme.text, ALIGN_LEFT);
    style.weight = WEIGHT_BOLD;
    double used = canvas_text(painter->canvas, "Keys and gestures", row, style);
    rect_cut(&row, SIDE_LEFT, (int)used + px(painter, 12));
    char hint[80] = "Esc closes";
    if (painter->layout->help_pages > 1) {
        snprintf(hint, sizeof hint, "Page %zu of %zu · F1 goes on · Esc closes", page + 1,
                 painter->layout->help_pages);
    }
    canvas_text(painter->canvas, hint, row,
                text_style_of(painter, TEXT_NORMAL, painter->theme.dim_text, ALIGN_RIGHT));
}

static text_style keys_style(const scene_painter *painter) {
    text_style style = text_style_of(painter, TEXT_NORMAL, painter->theme.text, ALIGN_LEFT);
    style.weight = WEIGHT_BOLD;
    return style;
}

/** Draws rows `first` to `end` - 1, which share a column and start at `cell`. */
static void draw_column(const scene_painter *painter, pixel_rect column, size_t first, size_t end,
                        help_cell cell) {
    const scene_help *help = &painter->scene->help;
    double widest = 0;
    for (size_t i = first; i < end; i++) {
        widest = fmax(widest,
                      canvas_text_width(painter->canvas, help->rows[i].keys, keys_style(painter)));
    }
    int keys_width = min_int((int)ceil(widest), column.width / 2), line = px(painter, HELP_LINE);
    text_style section = keys_style(painter);
    section.color = painter->theme.accent;
    for (size_t i = first; i < end; i++) {
        if (i > first) {
            cell = help_next_cell(help, i, cell, painter->layout->help_lines);
        }
        pixel_rect row = {column.x, column.y + (int)cell.line * line, column.width, line};
        if (help_starts_section(help, i)) {
            canvas_text(painter->canvas, help->rows[i].section,
                        (pixel_rect){row.x, row.y - line, row.width, line}, section);
        }
        canvas_text(painter->canvas, help->rows[i].keys, rect_cut(&row, SIDE_LEFT, keys_width),
                    keys_style(painter));
        rect_cut(&row, SIDE_LEFT, px(painter, 12));
        canvas_text(painter->canvas, help->rows[i].text, row,
                    text_style_of(painter, TEXT_NORMAL, painter->theme.dim_text, ALIGN_LEFT));
    }
}

void draw_help(const scene_painter *painter) {
    const scene_layout *layout = painter->layout;
    const scene_help *help = &painter->scene->help;
    if (rect_is_empty(layout->help)) {
        return;
    }
    pixel_rect picture = {0, 0, painter->scene->width, painter->scene->height};
    for (rect_side side = 0; side < SIDE_COUNT; side++) {
        canvas_box(painter->canvas, rect_beside(picture, layout->help, side), 0,
                   color_faded(painter->theme.background, 0.75));
    }
    canvas_fill(painter->canvas, layout->help, painter->theme.raised);
    draw_outline(painter, layout->help);
    int padding = px(painter, HELP_PADDING);
    pixel_rect body = rect_inset(layout->help, padding, padding);
    pixel_rect heading = rect_cut(&body, SIDE_TOP, px(painter, HELP_TITLE));
    size_t page = help->page % layout->help_pages;
    draw_heading(painter, rect_cut(&heading, SIDE_TOP, px(painter, 22)), page);

    int pitch = (body.width + padding) / (int)layout->help_columns;
    help_cell next = help_next_cell(help, 0, (help_cell){0}, layout->help_lines);
    for (size_t first = 0, end = 0; first < help->count; first = end) {
        help_cell top = next;
        while (end < help->count && next.column == top.column) {
            next = ++end < help->count ? help_next_cell(help, end, next, layout->help_lines) : next;
        }
        if (top.column / layout->help_columns == page) {
            draw_column(painter,
                        (pixel_rect){body.x + (int)(top.column % layout->help_columns) * pitch,
                                     body.y, pitch - padding, body.height},
                        first, end, top);
        }
    }
}
