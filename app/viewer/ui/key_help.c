#include "app/viewer/ui/key_help.h"

#include <math.h>
#include <string.h>

/** In points. */
enum { TOPIC_ROW = 24, TOPICS_WIDTH = 136, TITLE_AND_MARGINS = 96 };
enum { LINE = 20, COLUMN_GAP = 24, KEYS_GAP = 12, MARGINS = 64, MOST_COLUMNS = 4 };

static const ui_text_style KEYS_STYLE = {.bold = true};

static bool starts_section(const help_row *rows, size_t row) {
    return row == 0 || strcmp(rows[row].section, rows[row - 1].section) != 0;
}

static size_t section_end(const help_row *rows, size_t count, size_t first) {
    size_t end = first + 1;
    while (end < count && !starts_section(rows, end)) {
        end++;
    }
    return end;
}

static int keys_width(ui_context *ui, const help_row *rows, size_t count) {
    int widest = 0;
    for (size_t i = 0; i < count; i++) {
        widest = max_int(widest, ui_text_width(ui, rows[i].keys, KEYS_STYLE));
    }
    return widest + ui_px(ui, KEYS_GAP);
}

/** Wide enough for every section's longest row, so that nothing is cut short. */
static int column_width(ui_context *ui, const help_row *rows, size_t count) {
    int widest = 0;
    for (size_t first = 0, end = 0; first < count; first = end) {
        end = section_end(rows, count, first);
        const int keys = keys_width(ui, rows + first, end - first);
        for (size_t i = first; i < end; i++) {
            widest = max_int(widest, keys + ui_text_width(ui, rows[i].text, (ui_text_style){0}));
        }
    }
    return widest;
}

static void add_section(ui_context *ui, pixel_rect line, const help_row *rows, size_t count) {
    const color_theme *theme = ui_theme(ui);
    const int keys = keys_width(ui, rows, count);
    ui_label(ui, line, rows[0].section, (ui_text_style){.color = theme->accent, .bold = true});
    for (size_t i = 0; i < count; i++) {
        line.y += line.height;
        pixel_rect rest = line;
        ui_label(ui, rect_cut(&rest, SIDE_LEFT, keys), rows[i].keys, KEYS_STYLE);
        ui_label(ui, rest, rows[i].text, (ui_text_style){.color = theme->dim_text});
    }
}

/** Puts each section in the shortest column so far, and returns the lines of the longest. With no
 *  `top` it only counts. */
static int add_columns(ui_context *ui, const pixel_rect *top, int columns, const help_row *rows,
                       size_t count) {
    const int gap = ui_px(ui, COLUMN_GAP), line = ui_px(ui, LINE);
    int lines[MOST_COLUMNS] = {0}, most_lines = 0;
    for (size_t first = 0, end = 0; first < count; first = end) {
        int column = 0;
        for (int i = 1; i < columns; i++) {
            column = lines[i] < lines[column] ? i : column;
        }
        end = section_end(rows, count, first);
        if (top) {
            const int pitch = (top->width + gap) / columns;
            add_section(ui,
                        (pixel_rect){top->x + column * pitch, top->y + lines[column] * line,
                                     pitch - gap, line},
                        rows + first, end - first);
        }
        lines[column] += (int)(end - first) + 2;
        most_lines = max_int(most_lines, lines[column] - 1);
    }
    return most_lines;
}

/** A list of the sections, beside the one that is chosen. */
static void add_topics(ui_context *ui, const help_row *rows, size_t count, size_t *topic) {
    size_t topics = 0;
    int most_lines = 0;
    for (size_t first = 0, end = 0; first < count; first = end, topics++) {
        end = section_end(rows, count, first);
        most_lines = max_int(most_lines, (int)(end - first) + 1);
    }
    pixel_rect rest = ui_row(ui, max_int(most_lines * LINE, (int)topics * TOPIC_ROW) + 2);
    ui_list_begin(ui, rect_cut(&rest, SIDE_LEFT, ui_px(ui, TOPICS_WIDTH)),
                  &(ui_list_spec){"topics", topics, *topic, TOPIC_ROW, .is_menu = true});
    size_t shown = 0;
    for (size_t first = 0, i = 0; i < topics; first = section_end(rows, count, first), i++) {
        ui_label(ui, ui_list_row(ui, i), rows[first].section, (ui_text_style){0});
        shown = i == *topic ? first : shown;
    }
    const ui_list_action action = ui_list_end(ui);
    *topic = action.row == UI_NO_ROW ? *topic : action.row;
    rect_cut(&rest, SIDE_LEFT, ui_px(ui, COLUMN_GAP));
    add_section(ui, rect_cut(&rest, SIDE_TOP, ui_px(ui, LINE)), rows + shown,
                section_end(rows, count, shown) - shown);
}

bool key_help_run(ui_context *ui, const ui_screen *screen, const help_row *rows, size_t count,
                  size_t *topic) {
    const double pitch = column_width(ui, rows, count) / screen->scale + COLUMN_GAP;
    const double room = screen->width / screen->scale - MARGINS + COLUMN_GAP;
    const int columns = (int)clamp(floor(room / pitch), 1, MOST_COLUMNS);
    const int height = add_columns(ui, NULL, columns, rows, count) * LINE;
    const bool by_topic =
        height + TITLE_AND_MARGINS > screen->height / screen->scale && room >= pitch + TOPICS_WIDTH;
    const double width = by_topic ? pitch + TOPICS_WIDTH + COLUMN_GAP : columns * pitch;
    ui_dialog_begin(ui, "help", "Keys and gestures", width + MARGINS - 2 * COLUMN_GAP + 2);
    const bool toggled = ui_take_key(ui, "F1") || ui_take_key(ui, "?") || ui_take_key(ui, "Enter");
    if (by_topic) {
        add_topics(ui, rows, count, topic);
    } else {
        const pixel_rect top = ui_row(ui, height);
        add_columns(ui, &top, columns, rows, count);
    }
    ui_pass_on_keys(ui);
    return ui_dialog_end(ui) || toggled;
}
