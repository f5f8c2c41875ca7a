#include "app/viewer/ui/key_help.h"

#include <math.h>
#include <string.h>

/** In points. */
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

bool key_help_run(ui_context *ui, double screen_points, const help_row *rows, size_t count) {
    const double scale = ui_px(ui, 1000) / 1000.0;
    const double pitch_points = column_width(ui, rows, count) / scale + COLUMN_GAP;
    const int columns =
        (int)clamp(floor((screen_points - MARGINS + COLUMN_GAP) / pitch_points), 1, MOST_COLUMNS);
    ui_dialog_begin(ui, "help", "Keys and gestures",
                    columns * pitch_points + MARGINS - 2 * COLUMN_GAP + 2);
    const pixel_rect top = ui_row(ui, 0);
    const int gap = ui_px(ui, COLUMN_GAP), pitch = (top.width + gap) / columns,
              line = ui_px(ui, LINE);
    int lines[MOST_COLUMNS] = {0}, most_lines = 0;
    for (size_t first = 0, end = 0; first < count; first = end) {
        int column = 0;
        for (int i = 1; i < columns; i++) {
            column = lines[i] < lines[column] ? i : column;
        }
        end = section_end(rows, count, first);
        add_section(
            ui,
            (pixel_rect){top.x + column * pitch, top.y + lines[column] * line, pitch - gap, line},
            rows + first, end - first);
        lines[column] += (int)(end - first) + 2;
        most_lines = max_int(most_lines, lines[column] - 1);
    }
    ui_row(ui, most_lines * line / scale - UI_GAP_POINTS);
    const bool toggled = ui_take_key(ui, "F1") || ui_take_key(ui, "?") || ui_take_key(ui, "Enter");
    ui_pass_on_keys(ui);
    return ui_dialog_end(ui) || toggled;
}
