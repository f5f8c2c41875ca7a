/* The widgets that are only read, and the shapes that all of them are drawn with. */
#include "render/widgets/context.h"

#include <assert.h>
#include <limits.h>
#include <math.h>

static const double METER_FLOOR_DB = -60, METER_HIGH_DB = -6, METER_CLIPPING_DB = -0.5;

void add_item(ui_context *ui, draw_item item, const char *text) {
    const ui_container *container = current_container(ui);
    item.layer = container->layer;
    item.clip = container->clip;
    if (!rect_is_empty(rect_intersection(item.rect, item.clip))) {
        draw_list_add(&ui->drawing, item, text);
    }
}

rgba_color tint(const ui_context *ui, double opacity) {
    return color_faded(ui->theme.text, opacity);
}

void ui_box(ui_context *ui, pixel_rect rect, double radius_points, rgba_color color) {
    if (color.alpha > 0) {
        add_item(
            ui,
            (draw_item){DRAW_BOX, .rect = rect, .color = color, .radius = ui_px(ui, radius_points)},
            NULL);
    }
}

void ui_icon(ui_context *ui, pixel_rect rect, icon_kind icon, rgba_color color) {
    const int side = min_int(ui_px(ui, UI_ICON), min_int(rect.width, rect.height));
    add_item(ui,
             (draw_item){DRAW_ICON, .rect = rect_centred(rect, side, side), .color = color,
                         .icon = icon},
             NULL);
}

void add_outline(ui_context *ui, pixel_rect rect, rgba_color color) {
    add_item(ui,
             (draw_item){DRAW_OUTLINE, .rect = rect, .color = color, .radius = ui_px(ui, UI_RADIUS),
                         .thickness = ui_px(ui, 1)},
             NULL);
}

void add_focus_ring(ui_context *ui, pixel_rect rect, widget_state state) {
    if (state.focused && ui->focus.visible) {
        add_item(ui,
                 (draw_item){DRAW_OUTLINE, .rect = rect, .color = ui->theme.accent,
                             .radius = ui_px(ui, UI_RADIUS), .thickness = ui_px(ui, 2)},
                 NULL);
    }
}

static void add_fill(ui_context *ui, pixel_rect rect, rgba_color color) {
    add_item(ui, (draw_item){DRAW_FILL, .rect = rect, .color = color}, NULL);
}

/** Only its rounded ends are blended, as blending a large area is slow without a GPU. */
void add_card(ui_context *ui, pixel_rect rect) {
    enum { RADIUS = 8 };
    const int line = ui_px(ui, 1), radius = ui_px(ui, RADIUS);
    const rgba_color edge = color_mix(ui->theme.rule, ui->theme.dim_text, 0.2);
    for (rect_side side = SIDE_TOP; side < SIDE_COUNT; side += 2) {
        pixel_rect rest = rect;
        const pixel_rect end = rect_cut(&rest, side, 2 * radius);
        ui_box(ui, end, RADIUS, edge);
        ui_box(ui, rect_inset(end, line, line), RADIUS - 1, ui->theme.raised);
    }
    pixel_rect middle = rect_inset(rect, 0, radius);
    ui_box(ui, rect_cut(&middle, SIDE_LEFT, line), 0, edge);
    ui_box(ui, rect_cut(&middle, SIDE_RIGHT, line), 0, edge);
    add_fill(ui, middle, ui->theme.raised);
}

void ui_surface(ui_context *ui, pixel_rect rect, ui_surface_kind kind) {
    ui->result.has_pointer |= is_pointed_at(ui, rect);
    if (kind == UI_SURFACE_FLAT) {
        add_fill(ui, rect, ui->theme.background);
    } else if (kind == UI_SURFACE_CARD) {
        add_card(ui, rect);
    }
}

void begin_overlay(ui_context *ui, draw_layer layer, pixel_rect clip) {
    assert(ui->depth + 1 < MAX_CONTAINERS);
    const ui_container *outer = current_container(ui);
    ui->containers[++ui->depth] =
        (ui_container){outer->id, outer->scope, outer->dialog, layer, .rect = clip, .clip = clip};
}

void end_overlay(ui_context *ui) {
    ui->depth--;
}

static double text_size(const ui_context *ui, ui_text_style style) {
    return (style.points > 0 ? style.points : UI_TEXT) * ui->screen.scale;
}

line_format line_format_of(const ui_context *ui, ui_text_style style) {
    return (line_format){(int)lround(text_size(ui, style) * 64),
                         style.bold ? WEIGHT_BOLD : WEIGHT_REGULAR, false, INT_MAX};
}

int ui_text_width(ui_context *ui, const char *text, ui_text_style style) {
    return text && *text
               ? (int)ceil(shaper_shape(ui->shaper, text, line_format_of(ui, style))->width)
               : 0;
}

void ui_label(ui_context *ui, pixel_rect rect, const char *text, ui_text_style style) {
    const text_alignment side = style.right ? ALIGN_RIGHT : ALIGN_LEFT;
    if (text && *text) {
        add_item(ui,
                 (draw_item){DRAW_TEXT, .rect = rect,
                             .color = style.color.alpha ? style.color : ui->theme.text,
                             .text_size = text_size(ui, style),
                             .weight = style.bold ? WEIGHT_BOLD : WEIGHT_REGULAR,
                             .alignment = style.centred ? ALIGN_CENTRE : side},
                 text);
    }
}

void ui_key_cap(ui_context *ui, pixel_rect *row, const char *key, rgba_color color) {
    enum { SIDE = 18, PADDING = 5 };
    if (key && *key) {
        const ui_text_style style = {UI_TEXT - 1, color, .bold = !key[1], .centred = true};
        const int width =
            max_int(ui_text_width(ui, key, style) + 2 * ui_px(ui, PADDING), ui_px(ui, SIDE));
        const pixel_rect cap =
            rect_centred(rect_cut(row, SIDE_RIGHT, width), width, ui_px(ui, SIDE));
        ui_box(ui, cap, 4, tint(ui, 0.07));
        ui_label(ui, cap, key, style);
    }
}

/** Returns the whole track. */
static pixel_rect add_bar(ui_context *ui, pixel_rect rect, double share, rgba_color color) {
    const pixel_rect track = rect_centred(rect, rect.width, ui_px(ui, 6));
    pixel_rect filled = track;
    filled.width = share > 0 ? (int)lround(fmin(share, 1) * track.width) : 0;
    ui_box(ui, track, 3, tint(ui, 0.13));
    ui_box(ui, filled, 3, color);
    return track;
}

void ui_progress_bar(ui_context *ui, pixel_rect rect, double share) {
    add_bar(ui, rect, share, ui->theme.accent);
}

void ui_level_meter(ui_context *ui, pixel_rect rect, double level_db, double peak_db) {
    const rgba_color usual = peak_db > METER_HIGH_DB ? ui->theme.warning : ui->theme.good;
    const rgba_color color = peak_db > METER_CLIPPING_DB ? ui->theme.danger : usual;
    pixel_rect peak = add_bar(ui, rect, 1 - level_db / METER_FLOOR_DB, color);
    if (peak_db > METER_FLOOR_DB) {
        const int width = ui_px(ui, 2);
        peak.x += (int)lround(fmin(1 - peak_db / METER_FLOOR_DB, 1) * (peak.width - width));
        peak.width = width;
        ui_box(ui, peak, 0, color);
    }
}

void ui_tooltip(ui_context *ui, const char *text, const char *keys) {
    if (!ui->last.pointed_at || !text) {
        return;
    }
    const ui_text_style plain = {0}, accented = {.color = ui->theme.accent, .right = true};
    const int padding = ui_px(ui, 10), height = ui_px(ui, UI_ROW_POINTS);
    const int keys_room = keys && *keys ? ui_text_width(ui, keys, accented) + padding : 0;
    const int width = ui_text_width(ui, text, plain) + keys_room + 2 * padding;
    const pixel_rect widget = ui->last.rect, screen = whole_screen(ui);
    pixel_rect card = {widget.x + (widget.width - width) / 2, rect_bottom(widget) + padding, width,
                       height};
    if (rect_bottom(card) > screen.height) {
        card.y = widget.y - padding - height;
    }
    card = keep_inside(card, rect_inset(screen, ui_px(ui, 4), 0));
    begin_overlay(ui, LAYER_TIP, screen);
    add_card(ui, card);
    pixel_rect inside = rect_inset(card, padding, 0);
    ui_label(ui, rect_cut(&inside, SIDE_RIGHT, keys_room), keys, accented);
    ui_label(ui, inside, text, plain);
    end_overlay(ui);
}
