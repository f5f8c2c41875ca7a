/* Cards of running text: the banner, a toast, and a broken shader's log. */
#include "render/parts/parts.h"
#include "render/widgets/draw_list.h"

#include <math.h>
#include <stdio.h>

enum { MOST_LINES = 12, LINE_POINTS = 18 };

typedef struct {
    char lines[MOST_LINES][SHAPER_LINE_BYTES];
    int count, width;
} wrapped_text;

/** The last line that fits in `room` takes the rest of the text, to be cut short when drawn. */
static void wrap(const scene_painter *painter, const char *text, text_style style, pixel_rect room,
                 wrapped_text *wrapped) {
    int most = min_int(room.height / px(painter, LINE_POINTS), MOST_LINES);
    wrapped->width = 0;
    for (wrapped->count = 0; *text && wrapped->count < most; wrapped->count++) {
        char *line = wrapped->lines[wrapped->count];
        if (wrapped->count + 1 < most) {
            text = canvas_wrap(painter->canvas, text, style, room.width, line);
        } else {
            snprintf(line, SHAPER_LINE_BYTES, "%s", text);
        }
        int width = (int)ceil(canvas_text_width(painter->canvas, line, style));
        wrapped->width = max_int(wrapped->width, min_int(width, room.width));
    }
}

static void draw_lines(const scene_painter *painter, const wrapped_text *wrapped, pixel_rect box,
                       text_style style) {
    for (int i = 0; i < wrapped->count; i++) {
        canvas_text(painter->canvas, wrapped->lines[i],
                    rect_cut(&box, SIDE_TOP, px(painter, LINE_POINTS)), style);
    }
}

/** A card just large enough for its text, at the top or the bottom of the waterfall. */
static pixel_rect draw_message(const scene_painter *painter, const char *text, rect_side side,
                               rgba_color edge) {
    int padding_x = px(painter, 14), padding_y = px(painter, 8), margin = px(painter, 10);
    pixel_rect room = rect_inset(painter->layout->areas[AREA_WATERFALL], margin, margin);
    room = rect_centred(room, px(painter, 860), room.height);
    text_style style = text_style_of(painter, 13, painter->theme.text, ALIGN_LEFT);
    wrapped_text wrapped;
    wrap(painter, text, style, rect_inset(room, padding_x, padding_y), &wrapped);
    if (wrapped.width <= 0) {
        return (pixel_rect){0};
    }
    int height = wrapped.count * px(painter, LINE_POINTS) + 2 * padding_y;
    pixel_rect rest = room;
    side =
        draw_list_covers(painter->scene->widgets, rect_cut(&rest, side, height)) ? SIDE_TOP : side;
    pixel_rect card =
        rect_centred(rect_cut(&room, side, height), wrapped.width + 2 * padding_x, height);
    draw_card(painter, card, edge);
    draw_lines(painter, &wrapped, rect_inset(card, padding_x, padding_y), style);
    return card;
}

pixel_rect draw_toast(const scene_painter *painter) {
    const scene_toast *toast = &painter->scene->toast;
    if (!toast->text || painter->scene->bare) {
        return (pixel_rect){0};
    }
    return draw_message(painter, toast->text, SIDE_BOTTOM,
                        toast->is_error ? painter->theme.danger : painter->theme.rule);
}

void draw_shader_log(const scene_painter *painter, const char *log) {
    if (log) {
        draw_message(painter, log, SIDE_TOP, painter->theme.danger);
    }
}

void draw_banner(const scene_painter *painter) {
    const scene_banner *banner = &painter->scene->banner;
    pixel_rect card = painter->layout->banner, button = painter->layout->banner_button;
    if (card.height < px(painter, 44)) {
        return;
    }
    draw_card(painter, card, painter->theme.rule);
    pixel_rect inside = rect_inset(card, px(painter, 14), px(painter, 10));
    text_style style = text_style_of(painter, 17, painter->theme.text, ALIGN_CENTRE);
    style.weight = WEIGHT_BOLD;
    canvas_text(painter->canvas, banner->heading, rect_cut(&inside, SIDE_TOP, px(painter, 32)),
                style);
    if (!rect_is_empty(button)) {
        rect_cut(&inside, SIDE_BOTTOM, rect_bottom(inside) - button.y);
    }
    style = text_style_of(painter, 13, painter->theme.dim_text, ALIGN_CENTRE);
    wrapped_text wrapped;
    wrap(painter, banner->text ? banner->text : "", style, inside, &wrapped);
    int height = wrapped.count * px(painter, LINE_POINTS);
    draw_lines(painter, &wrapped, rect_centred(inside, inside.width, height), style);
}
