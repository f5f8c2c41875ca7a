/* Buttons, check boxes, tabs and sliders. */
#include "render/widgets/context.h"

#include <math.h>

/** In points. */
enum { ICON_GAP = 6, CHECK_SIDE = 16, KNOB = 14, VALUE_WIDTH = 62 };

/** A slider with no step of its own crosses its range in this many presses of a key. */
enum { KEY_STEPS = 50 };

static ui_text_style label_style(const ui_button_spec *button, rgba_color ink) {
    return (ui_text_style){.color = ink, .bold = button->kind == UI_BUTTON_PRIMARY};
}

static int icon_room(const ui_context *ui, const ui_button_spec *button) {
    return button->icon == ICON_NONE ? 0 : ui_px(ui, UI_ICON + (button->label ? ICON_GAP : 0));
}

static int arrow_room(const ui_context *ui, const ui_button_spec *button) {
    return button->drops ? ui_px(ui, UI_ICON) : 0;
}

int ui_button_width(ui_context *ui, const ui_button_spec *button) {
    const bool roomy = button->label && button->kind != UI_BUTTON_FLAT && !button->drops;
    return 2 * ui_px(ui, roomy ? UI_PADDING + 4 : UI_PADDING) + icon_room(ui, button) +
           arrow_room(ui, button) +
           ui_text_width(ui, button->label, label_style(button, ui->theme.text));
}

/** Draws what lies behind the label, and returns the label's colour. */
static rgba_color add_face(ui_context *ui, pixel_rect rect, const ui_button_spec *button,
                           widget_state state) {
    const color_theme *theme = &ui->theme;
    const double touch = state.hovered ? (state.held ? 0.16 : 0.09) : 0;
    const bool flat = button->kind == UI_BUTTON_FLAT;
    if (button->disabled) {
        ui_box(ui, rect, UI_RADIUS, tint(ui, flat ? 0 : 0.04));
        return color_mix(theme->dim_text, theme->background, 0.45);
    }
    if (button->kind == UI_BUTTON_PRIMARY) {
        ui_box(ui, rect, UI_RADIUS, color_mix(theme->accent, theme->text, 3 * touch));
        return theme->background;
    }
    if (button->on) {
        ui_box(ui, rect, UI_RADIUS, color_faded(theme->accent, 0.14 + touch));
        return theme->accent;
    }
    ui_box(ui, rect, UI_RADIUS, tint(ui, (flat ? 0 : 0.05) + touch));
    if (!flat) {
        add_outline(ui, rect, tint(ui, 0.13));
    }
    return color_mix(theme->dim_text, theme->text, state.hovered || !flat ? 1 : 0.5);
}

void add_button(ui_context *ui, pixel_rect rect, const ui_button_spec *button, widget_state state) {
    const ui_text_style style = label_style(button, add_face(ui, rect, button, state));
    const int room = icon_room(ui, button);
    pixel_rect inside = rect_inset(rect, ui_px(ui, 3), 0);
    if (button->drops) {
        ui_icon(ui, rect_cut(&inside, SIDE_RIGHT, arrow_room(ui, button)), ICON_DROP,
                ui->theme.dim_text);
    }
    /* In a toolbar the icon stays where it is when the label changes. */
    if (button->kind == UI_BUTTON_FLAT && room > 0 && button->label) {
        rect_cut(&inside, SIDE_LEFT, ui_px(ui, UI_PADDING) - ui_px(ui, 3));
    } else {
        inside = rect_centred(inside, room + ui_text_width(ui, button->label, style), rect.height);
    }
    if (room > 0) {
        pixel_rect icon = rect_cut(&inside, SIDE_LEFT, room);
        ui_icon(ui, rect_cut(&icon, SIDE_LEFT, ui_px(ui, UI_ICON)), button->icon, style.color);
    }
    ui_label(ui, inside, button->label, style);
    const int beyond = button->kind == UI_BUTTON_PRIMARY ? -ui_px(ui, 3) : 0;
    add_focus_ring(ui, rect_inset(rect, beyond, beyond), state);
}

bool ui_button(ui_context *ui, pixel_rect rect, const ui_button_spec *button) {
    widget_state state = {0};
    if (button->disabled) {
        ui->last.rect = rect;
        ui->last.pointed_at = is_pointed_at(ui, rect);
    } else {
        state =
            track_widget(ui, widget_id_of(ui, button->name ? button->name : button->label), rect);
    }
    add_button(ui, rect, button, state);
    return state.clicked;
}

bool ui_check_box(ui_context *ui, pixel_rect rect, const char *label, bool *checked) {
    const widget_state state = track_widget(ui, widget_id_of(ui, label), rect);
    *checked ^= state.clicked;
    const int side = ui_px(ui, CHECK_SIDE), margin = ui_px(ui, 3);
    add_focus_ring(ui, rect_inset(rect, -margin, 0), state);
    const pixel_rect box = rect_centred(rect_cut(&rect, SIDE_LEFT, side), side, side);
    if (*checked) {
        ui_box(ui, box, 4, color_mix(ui->theme.accent, ui->theme.text, state.hovered ? 0.3 : 0));
        ui_icon(ui, box, ICON_CHECK, ui->theme.background);
    } else {
        add_item(ui,
                 (draw_item){DRAW_OUTLINE, .rect = box,
                             .color = tint(ui, state.hovered ? 0.8 : 0.4), .radius = ui_px(ui, 4),
                             .thickness = ui_px(ui, 1)},
                 NULL);
    }
    rect_cut(&rect, SIDE_LEFT, ui_px(ui, UI_PADDING));
    ui_label(ui, rect, label, (ui_text_style){0});
    return state.clicked;
}

bool ui_tabs(ui_context *ui, pixel_rect rect, const char *const *labels, size_t count,
             size_t *chosen) {
    const size_t before = *chosen;
    const widget_id id = widget_part(widget_id_of(ui, "tabs"), labels[0]);
    const widget_state group = {.focused = track_focus(ui, id, rect)};
    const int step = group.focused ? consume_step(ui, "Left", "Right") : 0;
    if (step != 0) {
        *chosen = before < count ? (before + (step > 0 ? 1 : count - 1)) % count : 0;
    }
    ui_box(ui, rect, UI_RADIUS + 1, tint(ui, 0.06));
    pixel_rect rest = rect_inset(rect, ui_px(ui, 2), ui_px(ui, 2));
    int spare = rest.width;
    for (size_t i = 0; i < count; i++) {
        spare -= ui_text_width(ui, labels[i], (ui_text_style){0});
    }
    bool clicked = false;
    for (size_t i = 0; i < count; i++) {
        const int share = spare / (int)(count - i);
        const pixel_rect tab =
            rect_cut(&rest, SIDE_LEFT, ui_text_width(ui, labels[i], (ui_text_style){0}) + share);
        const widget_state state = track_pointer(ui, widget_part(id, labels[i]), tab);
        spare -= share;
        clicked |= state.clicked;
        *chosen = state.clicked ? i : *chosen;
        add_button(
            ui, tab,
            &(ui_button_spec){.label = labels[i], .kind = UI_BUTTON_FLAT, .on = i == *chosen},
            state);
    }
    add_focus_ring(ui, rect, group);
    return clicked || *chosen != before;
}

static double share_of(const ui_slider_spec *slider, double value) {
    const double share = slider->logarithmic
                             ? log(value / slider->least) / log(slider->most / slider->least)
                             : (value - slider->least) / (slider->most - slider->least);
    return share > 0 ? fmin(share, 1) : 0;
}

static double value_at(const ui_slider_spec *slider, double share) {
    const double value = slider->logarithmic
                             ? slider->least * pow(slider->most / slider->least, share)
                             : slider->least + share * (slider->most - slider->least);
    return clamp(slider->step > 0 ? round(value / slider->step) * slider->step : value,
                 slider->least, slider->most);
}

static double value_after_key(ui_context *ui, const ui_slider_spec *slider, double value) {
    const int end = consume_step(ui, "Home", "End"), pages = consume_step(ui, "PgDn", "PgUp");
    const int steps = consume_step(ui, "Left", "Right") + consume_step(ui, "Down", "Up");
    if (end != 0) {
        return end > 0 ? slider->most : slider->least;
    }
    if (pages == 0 && steps == 0) {
        return value;
    }
    const bool by_step = steps != 0 && slider->step > 0 && !slider->logarithmic;
    const double share = share_of(slider, value) + (steps + 5.0 * pages) / KEY_STEPS;
    const double moved = by_step ? value : value_at(slider, share);
    return moved != value
               ? moved
               : value_at(slider, share_of(slider, value + (steps + pages) * slider->step));
}

bool ui_slider(ui_context *ui, pixel_rect rect, const ui_slider_spec *slider, double *value) {
    const double before = *value;
    if (slider->shown) {
        ui_label(ui, rect_cut(&rect, SIDE_RIGHT, ui_px(ui, VALUE_WIDTH)), slider->shown,
                 (ui_text_style){.right = true});
    }
    const int knob = ui_px(ui, KNOB);
    pixel_rect track = rect_centred(rect, rect.width - knob, ui_px(ui, 4));
    const widget_id id = widget_id_of(ui, slider->name);
    widget_state state = track_pointer(ui, id, rect);
    state.focused = track_focus(ui, id, rect);
    ui->last.rect = rect;
    ui->last.pointed_at = state.hovered && !state.held;
    if (state.pressed || (state.held && pending_event(ui, INPUT_POINTER_MOVE))) {
        *value = value_at(slider, clamp((ui->pointer.x - track.x) / max_int(track.width, 1), 0, 1));
        consume_event(ui);
    } else if (state.focused) {
        *value = value_after_key(ui, slider, *value);
    }
    ui_box(ui, track, 2, tint(ui, 0.15));
    track.width = (int)lround(share_of(slider, *value) * track.width);
    ui_box(ui, track, 2, ui->theme.accent);
    const pixel_rect column = {rect_right(track) - knob / 2, rect.y, knob, rect.height};
    ui_box(ui, rect_centred(column, knob, knob), KNOB,
           color_mix(ui->theme.accent, ui->theme.text, state.hovered || state.held ? 0.5 : 0));
    add_focus_ring(ui, rect, state);
    return *value != before;
}
