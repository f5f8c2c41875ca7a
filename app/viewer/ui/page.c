#include "app/viewer/ui/page.h"

#include "app/viewer/viewer_internal.h"

static void add_tip(ui_context *ui, const view_command *command) {
    char keys[COMMAND_KEYS_BYTES];
    command_describe_keys(command, keys);
    ui_tooltip(ui, command->help, keys);
}

void page_button(viewer *v, ui_context *ui, pixel_rect rect, const char *name, const char *label,
                 ui_button_kind kind) {
    const view_command *command = command_named(name);
    const ui_button_spec button = {name, label, .kind = kind, .on = command_is_on(command, v),
                                   .disabled = !command_is_enabled(command, v)};
    if (ui_button(ui, rect, &button)) {
        view_queue(&v->state, name, (command_args){0});
    }
    add_tip(ui, command);
}

void page_buttons(viewer *v, ui_context *ui, const char *const *words) {
    size_t count = 0;
    while (words[2 * count]) {
        count++;
    }
    pixel_rect row = ui_row(ui, UI_ROW_POINTS);
    const int gap = ui_px(ui, UI_GAP_POINTS);
    for (size_t i = 0; i < count; i++) {
        const int width = (row.width + gap) / (int)(count - i) - gap;
        page_button(v, ui, rect_cut(&row, SIDE_LEFT, width), words[2 * i], words[2 * i + 1],
                    UI_BUTTON_FRAMED);
        rect_cut(&row, SIDE_LEFT, gap);
    }
}

void page_toggle(viewer *v, ui_context *ui, const char *name) {
    const view_command *command = command_named(name);
    bool on = command_is_on(command, v);
    if (ui_check_box(ui, ui_row(ui, UI_ROW_POINTS), command->label, &on)) {
        view_queue(&v->state, name, (command_args){0});
    }
}

void page_set(viewer *v, setting_id id, const char *text) {
    view_queue(&v->state, "set", (command_args){.setting = id, .text = text});
}
