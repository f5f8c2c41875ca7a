/* The header, with title and legend, and the status line, with level meter and progress. */
#include "render/parts/parts.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static const double METER_FLOOR_DB = -60;

/** Writes at one end of `row`, in at most `most` pixels, and takes the room used and a gap. */
static void write_and_cut(const scene_painter *painter, pixel_rect *row, const char *text, int most,
                          text_style style) {
    rect_side side = style.alignment == ALIGN_RIGHT ? SIDE_RIGHT : SIDE_LEFT;
    pixel_rect rest = *row;
    double width = canvas_text(painter->canvas, text, rect_cut(&rest, side, most), style);
    if (width > 0) {
        rect_cut(row, side, (int)ceil(width) + px(painter, 14));
    }
}

static void draw_legend(const scene_painter *painter, pixel_rect *row) {
    int most = row->width / (1 + (int)layer_count(painter->scene)), gap = px(painter, 14);
    for (size_t layer = layer_count(painter->scene); layer-- > 0;) {
        write_and_cut(painter, row, painter->scene->layers[layer].name, most,
                      text_style_of(painter, TEXT_NORMAL, painter->theme.text, ALIGN_RIGHT));
        pixel_point dot = {rect_right(*row) + 0.2 * gap, row->y + row->height / 2.0};
        canvas_line(painter->canvas, dot, dot, px(painter, 9), painter->theme.layers[layer]);
        rect_cut(row, SIDE_RIGHT, px(painter, 18));
    }
}

static void draw_subtitle(const scene_painter *painter, pixel_rect row, text_style style) {
    char items[256];
    snprintf(items, sizeof items, "%s", painter->scene->subtitle);
    while (canvas_text_width(painter->canvas, items, style) > row.width) {
        char *last = items;
        for (char *next = items; (next = strstr(next, SUBTITLE_SEPARATOR)); next++) {
            last = next;
        }
        *last = '\0';
    }
    canvas_text(painter->canvas, items, row, style);
}

void draw_header(const scene_painter *painter) {
    const scene_layout *layout = painter->layout;
    pixel_rect row = layout->areas[AREA_HEADER];
    if (rect_is_empty(row)) {
        return;
    }
    /* It spans the plots rather than their scales. */
    pixel_rect keys = layout_keys(layout), waterfall = layout->areas[AREA_WATERFALL];
    pixel_rect spectrum = layout->areas[AREA_SPECTRUM];
    row = band_of(row, true, rect_is_empty(keys) ? waterfall.x : keys.x,
                  max_int(rect_right(waterfall), rect_right(spectrum)));
    if (painter->scheme.layered && !painter->scene->practice.target_count) {
        draw_legend(painter, &row);
    }

    bool low = row.height < px(painter, 36);
    text_style title =
        text_style_of(painter, low ? 13 : TEXT_LARGE, painter->theme.text, ALIGN_LEFT);
    title.weight = WEIGHT_BOLD;
    if (row.width >= px(painter, 60) || !painter->scheme.layered) {
        write_and_cut(painter, &row, painter->scene->title, row.width, title);
    }
    if (painter->scene->subtitle && !rect_is_empty(row)) {
        draw_subtitle(painter, row,
                      text_style_of(painter, low ? 10 : TEXT_NORMAL, painter->theme.dim_text,
                                    painter->scheme.layered ? ALIGN_LEFT : ALIGN_RIGHT));
    }
}

static double meter_position(pixel_rect track, double db) {
    return track.x + clamp(1 - db / METER_FLOOR_DB, 0, 1) * track.width;
}

static rgba_color meter_color(const color_theme *theme, double db) {
    return db > -3 ? theme->danger : db > -12 ? theme->warning : theme->good;
}

static void draw_meter(const scene_painter *painter, pixel_rect area) {
    const scene_meter *meter = &painter->scene->meter;
    const color_theme *theme = &painter->theme;
    pixel_rect light = rect_cut(&area, SIDE_RIGHT, px(painter, 32));
    light = rect_centred(light, light.width, px(painter, 14));
    canvas_box(painter->canvas, light, px(painter, 4),
               meter->clipped ? theme->danger : theme->raised);
    text_style style = text_style_of(
        painter, 9, meter->clipped ? theme->background : color_faded(theme->dim_text, 0.6),
        ALIGN_CENTRE);
    style.weight = WEIGHT_BOLD;
    canvas_text(painter->canvas, "CLIP", light, style);

    rect_cut(&area, SIDE_RIGHT, px(painter, 6));
    pixel_rect track = rect_centred(area, area.width, px(painter, 6));
    canvas_box(painter->canvas, track, track.height, theme->rule);
    if (meter->level_db > METER_FLOOR_DB) {
        canvas_box(painter->canvas,
                   band_of(track, true, track.x, meter_position(track, meter->level_db)),
                   track.height, meter_color(theme, meter->level_db));
    }
    if (meter->peak_db > METER_FLOOR_DB) {
        canvas_box(painter->canvas,
                   line_of(track, true, meter_position(track, meter->peak_db), px(painter, 2)), 0,
                   meter_color(theme, meter->peak_db));
    }
}

void draw_status(const scene_painter *painter) {
    const render_scene *scene = painter->scene;
    pixel_rect row = painter->layout->areas[AREA_STATUS];
    if (rect_is_empty(row)) {
        return;
    }
    canvas_box(painter->canvas, line_of(row, false, row.y + 0.5, px(painter, 1)), 0,
               painter->theme.rule);
    if (scene->progress > 0 && scene->progress < 1) {
        canvas_box(
            painter->canvas,
            (pixel_rect){row.x, row.y, (int)(scene->progress * (float)row.width), px(painter, 2)},
            0, painter->theme.accent);
    }
    row = rect_inset(row, px(painter, 12), 0);
    if (scene->meter.shown && row.width >= px(painter, 260)) {
        draw_meter(painter, rect_cut(&row, SIDE_LEFT,
                                     min_int(px(painter, 150), row.width / 6 + px(painter, 10))));
        rect_cut(&row, SIDE_LEFT, px(painter, 12));
    }
    /* The right gives way to the left, down to half of the line. */
    text_style left = text_style_of(painter, TEXT_SMALL, painter->theme.text, ALIGN_LEFT);
    text_style right = text_style_of(painter, TEXT_SMALL, painter->theme.dim_text, ALIGN_RIGHT);
    right.tabular = left.tabular = true;
    int needed =
        (int)canvas_text_width(painter->canvas, scene->status_left, left) + px(painter, 16);
    write_and_cut(painter, &row, scene->status_right, max_int(row.width - needed, row.width / 2),
                  right);
    canvas_text(painter->canvas, scene->status_left, row, left);
}
