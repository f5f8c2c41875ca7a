/* The toolbar, and the tip of the control under the pointer. */
#include "render/layout/toolbar.h"
#include "render/parts/icons.h"
#include "render/parts/parts.h"

#include <math.h>

static bool is_hovered(const scene_painter *painter, pixel_rect rect) {
    const scene_pointer *pointer = &painter->scene->pointer;
    return pointer_hit(painter).on_control && rect_contains(rect, pointer->x, pointer->y);
}

static void draw_control(const scene_painter *painter, const scene_control *control,
                         layout_control placed) {
    const color_theme *theme = &painter->theme;
    bool hovered = is_hovered(painter, placed.rect);
    rgba_color ink = control->active ? theme->accent
                                     : color_mix(theme->dim_text, theme->text, hovered ? 1 : 0.5);
    double tint = (control->active ? 0.14 : 0) +
                  (hovered ? (painter->scene->pointer.pressed ? 0.18 : 0.1) : 0);
    if (tint > 0) {
        canvas_box(painter->canvas, placed.rect, px(painter, 6), color_faded(ink, tint));
    }

    pixel_rect inside = rect_inset(placed.rect, px(painter, CONTROL_PADDING), 0);
    int side = px(painter, CONTROL_ICON);
    if (!placed.labelled) {
        draw_icon(painter->canvas, control->icon, rect_centred(placed.rect, side, side), ink);
        return;
    }
    /* Icon and label are centred together, as the room kept for the label is a guess. */
    text_style style = text_style_of(painter, TEXT_NORMAL, ink, ALIGN_LEFT);
    int icon_room = control->icon == ICON_NONE ? 0 : side + px(painter, 6);
    style = shrunk_to_fit(painter, style, control->label, inside.width - icon_room);
    int label_width = (int)ceil(canvas_text_width(painter->canvas, control->label, style));
    inside = rect_centred(inside, icon_room + label_width, inside.height);
    pixel_rect icon = rect_cut(&inside, SIDE_LEFT, icon_room);
    icon.width = side;
    draw_icon(painter->canvas, control->icon, rect_centred(icon, side, side), ink);
    canvas_text(painter->canvas, control->label, inside, style);
}

void draw_toolbar(const scene_painter *painter) {
    const scene_layout *layout = painter->layout;
    const scene_control *controls = painter->scene->controls, *previous = NULL;
    pixel_rect bar = layout->areas[AREA_TOOLBAR];
    int line = px(painter, 1);
    canvas_box(painter->canvas, rect_cut(&bar, SIDE_BOTTOM, line), 0, painter->theme.rule);
    for (size_t i = 0; i < layout->control_count; i++) {
        pixel_rect rect = layout->controls[i].rect;
        if (rect_is_empty(rect)) {
            continue;
        }
        if (previous && previous->group != controls[i].group) {
            canvas_box(painter->canvas,
                       (pixel_rect){rect.x - px(painter, 7), rect.y + rect.height / 5, line,
                                    rect.height - 2 * (rect.height / 5)},
                       0, painter->theme.rule);
        }
        draw_control(painter, &controls[i], layout->controls[i]);
        previous = &controls[i];
    }
}

static void draw_tip(const scene_painter *painter, const scene_control *control,
                     pixel_rect button) {
    text_style tip = text_style_of(painter, TEXT_NORMAL, painter->theme.text, ALIGN_LEFT);
    text_style keys = text_style_of(painter, TEXT_NORMAL, painter->theme.accent, ALIGN_RIGHT);
    int padding = px(painter, 10);
    int keys_width = (int)ceil(canvas_text_width(painter->canvas, control->keys, keys));
    int keys_room = keys_width > 0 ? keys_width + padding : 0;
    int width =
        (int)ceil(canvas_text_width(painter->canvas, control->tip, tip)) + keys_room + 2 * padding;
    pixel_rect picture = {0, 0, painter->scene->width, painter->scene->height};
    pixel_rect card =
        keep_inside((pixel_rect){button.x + (button.width - width) / 2,
                                 rect_bottom(button) + padding, width, px(painter, 28)},
                    rect_inset(picture, px(painter, 4), 0));
    draw_card(painter, card, painter->theme.rule);
    pixel_rect inside = rect_inset(card, padding, 0);
    canvas_text(painter->canvas, control->keys, rect_cut(&inside, SIDE_RIGHT, keys_room), keys);
    canvas_text(painter->canvas, control->tip, inside, tip);
}

void draw_tooltip(const scene_painter *painter) {
    for (size_t i = 0; i < painter->layout->control_count; i++) {
        if (painter->scene->controls[i].tip &&
            is_hovered(painter, painter->layout->controls[i].rect)) {
            draw_tip(painter, &painter->scene->controls[i], painter->layout->controls[i].rect);
        }
    }
}
