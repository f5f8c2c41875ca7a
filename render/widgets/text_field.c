/* The text field. The caret stops between the clusters that shaping gives, so it never parts a
 * letter from its marks, and it follows text that runs from right to left. */
#include "render/widgets/context.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static const shaped_line *shape_edited(ui_context *ui) {
    return shaper_shape(ui->shaper, ui->field.editor.text, line_format_of(ui, (ui_text_style){0}));
}

/** The x of a position in a glyph's cluster. A ligature's letters share its width. */
static double x_in_cluster(const placed_glyph *glyph, size_t position) {
    const double share =
        (double)(position - glyph->first_byte) / (glyph->end_byte - glyph->first_byte);
    return glyph->left + (glyph->right - glyph->left) * (glyph->backward ? 1 - share : share);
}

static double caret_x(const shaped_line *line, size_t position) {
    double x = 0;
    for (size_t i = 0; i < line->count; i++) {
        const placed_glyph *glyph = &line->glyphs[i];
        if (glyph->first_byte < position && position <= glyph->end_byte) {
            return x_in_cluster(glyph, position);
        }
        x = glyph->first_byte == position ? x_in_cluster(glyph, position) : x;
    }
    return x;
}

/** Between two ASCII characters it stops even in a ligature. */
static bool is_stop(const shaped_line *line, const char *text, size_t position) {
    if (position == 0 || !text[position] || ((text[position - 1] | text[position]) & 0x80) == 0) {
        return true;
    }
    for (size_t i = 0; i < line->count; i++) {
        if (line->glyphs[i].first_byte == position) {
            return true;
        }
    }
    return false;
}

static size_t next_stop(ui_context *ui, size_t position, int step) {
    const shaped_line *line = shape_edited(ui);
    const char *text = ui->field.editor.text;
    while (step > 0 ? text[position] != '\0' : position > 0) {
        position = step > 0 ? position + 1 : position - 1;
        if (is_stop(line, text, position)) {
            break;
        }
    }
    return position;
}

static size_t position_at(ui_context *ui, double x) {
    const shaped_line *line = shape_edited(ui);
    size_t nearest = 0;
    double least = INFINITY;
    for (size_t i = 0; i < line->count; i++) {
        const placed_glyph *glyph = &line->glyphs[i];
        for (size_t position = glyph->first_byte; position <= glyph->end_byte; position++) {
            const double distance = fabs(x_in_cluster(glyph, position) - x);
            if (distance < least && is_stop(line, ui->field.editor.text, position)) {
                least = distance;
                nearest = position;
            }
        }
    }
    return nearest;
}

/** A key's name without its modifiers. */
static bool is_named(const input_event *event, const char *name) {
    const char *plus = strrchr(event->text, '+');
    return strcmp(plus ? plus + 1 : event->text, name) == 0;
}

static bool starts_backward(const shaped_line *line) {
    return line->count > 0 && line->glyphs[line->count - 1].first_byte == 0 &&
           line->glyphs[line->count - 1].backward;
}

static bool move_caret(ui_context *ui, const input_event *event) {
    text_editor *editor = &ui->field.editor;
    int step = is_named(event, "Right") - is_named(event, "Left");
    step *= starts_backward(shape_edited(ui)) ? -1 : 1;
    if (is_named(event, "Home") || is_named(event, "End")) {
        editor->caret = is_named(event, "Home") ? 0 : strlen(editor->text);
    } else if (step == 0) {
        return false;
    } else if (event->ctrl) {
        editor->caret = editor_next_word(editor, editor->caret, step);
    } else if (editor->caret != editor->anchor && !event->shift) {
        editor->caret = step > 0 ? editor_selection_end(editor) : editor_selection_start(editor);
    } else {
        editor->caret = next_stop(ui, editor->caret, step);
    }
    editor->anchor = event->shift ? editor->anchor : editor->caret;
    return true;
}

/** Backspace takes one code point, so that a wrong accent can be put right alone. */
static bool erase(ui_context *ui, const input_event *event) {
    text_editor *editor = &ui->field.editor;
    const int step = is_named(event, "Delete") - is_named(event, "Backspace");
    if (step == 0) {
        return false;
    }
    if (editor->caret == editor->anchor && event->ctrl) {
        editor->anchor = editor_next_word(editor, editor->caret, step);
    } else if (editor->caret == editor->anchor) {
        editor->anchor = step > 0 ? next_stop(ui, editor->caret, 1)
                                  : editor_previous_code_point(editor, editor->caret);
    }
    editor_replace(editor, "");
    return true;
}

static void copy_selection(ui_context *ui) {
    const text_editor *editor = &ui->field.editor;
    const size_t start = editor_selection_start(editor), end = editor_selection_end(editor);
    char selected[UI_TEXT_BYTES];
    snprintf(selected, sizeof selected, "%.*s", (int)(end - start), editor->text + start);
    if (end > start && ui->clipboard.write) {
        ui->clipboard.write(ui->clipboard.context, selected);
    }
}

static bool run_chord(ui_context *ui) {
    text_editor *editor = &ui->field.editor;
    if (is_pending_key(ui, "Ctrl+A")) {
        editor->anchor = 0;
        editor->caret = strlen(editor->text);
    } else if (is_pending_key(ui, "Ctrl+C")) {
        copy_selection(ui);
    } else if (is_pending_key(ui, "Ctrl+X")) {
        copy_selection(ui);
        editor_replace(editor, "");
    } else if (is_pending_key(ui, "Ctrl+V")) {
        const char *pasted = ui->clipboard.read ? ui->clipboard.read(ui->clipboard.context) : NULL;
        if (pasted) {
            editor->typed_to = SIZE_MAX;
            editor_replace(editor, pasted);
        }
    } else if (is_pending_key(ui, "Ctrl+Z") || is_pending_key(ui, "Ctrl+Shift+Z") ||
               is_pending_key(ui, "Ctrl+Y")) {
        editor_undo(editor);
    } else {
        return false;
    }
    return true;
}

static void handle_key(ui_context *ui, ui_edit *edit) {
    const input_event *event = ui->event;
    text_editor *editor = &ui->field.editor;
    if (is_pending_key(ui, "Enter") || is_pending_key(ui, "Esc")) {
        edit->committed = is_pending_key(ui, "Enter");
        edit->cancelled = !edit->committed;
        if (!ui->dialog.top) {
            ui->field.id = 0;
            set_focus(ui, 0);
            consume_event(ui);
        }
        return;
    }
    char before[UI_TEXT_BYTES];
    memcpy(before, editor->text, sizeof before);
    if (event->typed) {
        editor_replace(editor, event->typed);
    }
    const bool stray = !ui->dialog.top && (is_named(event, "Up") || is_named(event, "Down"));
    if (event->typed || stray || move_caret(ui, event) || erase(ui, event) || run_chord(ui)) {
        consume_event(ui);
    }
    edit->changed = strcmp(before, editor->text) != 0;
}

static void handle_pointer(ui_context *ui, widget_state state, pixel_rect inside) {
    const input_event *event = ui->pointer_event;
    text_editor *editor = &ui->field.editor;
    if (!state.pressed && !(state.held && pending_event(ui, INPUT_POINTER_MOVE))) {
        return;
    }
    editor->caret = position_at(ui, ui->pointer.x - inside.x + ui->field.offset);
    if (state.pressed && event->clicks == 2) {
        editor_select_word(editor, editor->caret);
    } else if (state.pressed && event->clicks > 2) {
        editor->anchor = 0;
        editor->caret = strlen(editor->text);
    } else if (state.pressed && !event->shift) {
        editor->anchor = editor->caret;
    }
    consume_event(ui);
}

static void add_selection(ui_context *ui, const shaped_line *line, pixel_rect row) {
    const size_t start = editor_selection_start(&ui->field.editor);
    const size_t end = editor_selection_end(&ui->field.editor);
    for (size_t i = 0; i < line->count; i++) {
        const placed_glyph *glyph = &line->glyphs[i];
        const size_t from = start > glyph->first_byte ? start : glyph->first_byte;
        const size_t to = end < glyph->end_byte ? end : glyph->end_byte;
        if (from < to && (i == 0 || glyph[-1].first_byte != glyph->first_byte)) {
            const int a = (int)lround(x_in_cluster(glyph, from));
            const int b = (int)lround(x_in_cluster(glyph, to));
            ui_box(ui,
                   (pixel_rect){row.x + min_int(a, b), row.y, max_int(a - b, b - a), row.height}, 0,
                   color_faded(ui->theme.accent, 0.35));
        }
    }
}

static void add_edited_text(ui_context *ui, pixel_rect inside) {
    const text_editor *editor = &ui->field.editor;
    const shaped_line *line = shape_edited(ui);
    const int caret = (int)lround(caret_x(line, editor->caret)), thickness = ui_px(ui, 1);
    const int width = (int)ceil(line->width), room = inside.width - thickness;
    int *offset = &ui->field.offset;
    *offset = max_int(min_int(*offset, min_int(caret, width - room)), max_int(caret - room, 0));

    const ui_container *outer = current_container(ui);
    begin_overlay(ui, outer->layer, rect_intersection(inside, outer->clip));
    pixel_rect row = rect_centred(inside, inside.width, ui_px(ui, UI_TEXT + 6));
    row.x -= *offset;
    row.width = width;
    add_selection(ui, line, row);
    add_item(ui,
             (draw_item){DRAW_LABEL, .rect = {row.x, inside.y, width, inside.height},
                         .color = ui->theme.text, .text_size = UI_TEXT * ui->screen.scale},
             editor->text);
    ui_box(ui, (pixel_rect){row.x + caret, row.y, thickness, row.height}, 0, ui->theme.text);
    end_overlay(ui);
}

static void add_field(ui_context *ui, pixel_rect rect, const ui_field_spec *field,
                      const ui_edit *edit, bool hovered) {
    pixel_rect inside = rect_inset(rect, ui_px(ui, UI_PADDING), 0);
    const rgba_color edge = edit->editing ? ui->theme.accent : tint(ui, hovered ? 0.4 : 0.2);
    ui_box(ui, rect, UI_RADIUS, ui->theme.background);
    add_outline(ui, rect, edge);
    if (field->unit && *edit->text) {
        const ui_text_style style = {
            .points = UI_TEXT - 1, .color = ui->theme.dim_text, .right = true};
        const int width = ui_text_width(ui, field->unit, style) + ui_px(ui, 3);
        ui_label(ui, rect_cut(&inside, SIDE_RIGHT, width), field->unit, style);
    }
    if (!*edit->text) {
        ui_label(ui, inside, field->placeholder,
                 (ui_text_style){.color = color_faded(ui->theme.dim_text, 0.8)});
    }
    if (edit->editing) {
        add_edited_text(ui, inside);
    } else {
        ui_label(ui, inside, edit->text, (ui_text_style){0});
    }
}

ui_edit ui_text_field(ui_context *ui, pixel_rect rect, const ui_field_spec *field) {
    const widget_id id = widget_id_of(ui, field->name);
    ui_edit edit = {.text = field->text ? field->text : ""};
    /* A text that is too long stays as it is, since editing would lose its end. */
    const bool editable = strnlen(edit.text, UI_TEXT_BYTES) < UI_TEXT_BYTES;
    widget_state state = track_pointer(ui, id, rect);
    if (state.pressed && editable) {
        set_focus(ui, id);
    }
    ui->focus.to_next |= ui->focus.wanted_by_dialog;
    const bool focused = editable && track_focus(ui, id, rect);
    if (ui->field.finished_id == id) {
        ui->field.finished_id = 0;
        edit.text = ui->field.finished_text;
        edit.committed = ui->result.again = true;
    }
    if (focused) {
        if (ui->field.id != id) {
            ui->field.id = id;
            ui->field.offset = 0;
            editor_start(&ui->field.editor, edit.text);
            if (field->is_value && state.pressed) { /* The pointer is not to place the caret. */
                state.pressed = state.held = false;
                ui->held = 0;
            }
        }
        ui->field.rect = rect;
        handle_pointer(ui, state, rect_inset(rect, ui_px(ui, UI_PADDING), 0));
        if (is_reachable(ui) && pending_event(ui, INPUT_KEY)) {
            handle_key(ui, &edit);
        }
        edit.editing = ui->field.id == id;
        edit.text = edit.cancelled && !edit.editing ? edit.text : ui->field.editor.text;
    }
    ui->result.shape = state.hovered || state.held ? POINTER_TEXT : ui->result.shape;
    ui->last.rect = rect;
    ui->last.pointed_at = state.hovered && !edit.editing;
    add_field(ui, rect, field, &edit, state.hovered);
    return edit;
}
