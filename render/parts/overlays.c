/* What is drawn on the waterfall and the overview at a time, or along one. */
#include "render/layout/events.h"
#include "render/parts/parts.h"

#include <math.h>

/** A larger step between two points of a trace is a new note, and is not joined. */
static const double LARGEST_GLIDE_OCTAVES = 2.0 / 12;

/** The waterfall or the overview. */
typedef struct {
    pixel_rect area;
    bool along_x;
    double (*position)(const scene_layout *layout, double time_seconds);
} time_track;

static pixel_rect interval_rect(const scene_painter *painter, time_track track,
                                scene_interval time) {
    return band_of(track.area, track.along_x, track.position(painter->layout, time.start_seconds),
                   track.position(painter->layout, time.end_seconds));
}

static void draw_instant(const scene_painter *painter, time_track track, double time_seconds,
                         double points, rgba_color color) {
    canvas_box(painter->canvas,
               line_of(track.area, track.along_x, track.position(painter->layout, time_seconds),
                       px(painter, points)),
               0, color);
}

/** A stretch for which there is no audio, with the reason if there is room. */
static void draw_absence(const scene_painter *painter, time_track track, scene_interval time,
                         const char *reason, rgba_color color) {
    pixel_rect band = interval_rect(painter, track, time);
    if (rect_is_empty(band) || time.end_seconds <= time.start_seconds) {
        return;
    }
    canvas_box(painter->canvas, band, 0, color_faded(color_mix(painter->floor, color, 0.25), 0.7));
    draw_instant(painter, track, time.start_seconds, 1, color_faded(color, 0.8));
    draw_instant(painter, track, time.end_seconds, 1, color_faded(color, 0.8));
    text_style style = text_style_of(painter, TEXT_SMALL, color, ALIGN_CENTRE);
    if (band.width >= canvas_text_width(painter->canvas, reason, style) + px(painter, 10) &&
        band.height >= px(painter, 16)) {
        canvas_text(painter->canvas, reason, band, style);
    }
}

static void draw_intervals(const scene_painter *painter, time_track track) {
    const render_scene *scene = painter->scene;
    for (const scene_layer *layer = scene->layers; layer < scene->layers + SCENE_LAYERS; layer++) {
        draw_absence(painter, track, (scene_interval){0, layer->kept_from_seconds},
                     "no longer kept", painter->plot.dim_text);
        for (size_t i = 0; i < layer->gap_count; i++) {
            draw_absence(painter, track, layer->gaps[i], "input lost", painter->plot.danger);
        }
    }
    const scene_selection chosen = scene->selection;
    if (chosen.high_hz > 0 && track.position == layout_time_position) {
        const pixel_rect box = layout_event_rect(
            painter->layout, &(timed_event){chosen.start_seconds, chosen.end_seconds, chosen.low_hz,
                                            chosen.high_hz, .text = NULL});
        canvas_clip(painter->canvas, track.area);
        canvas_box(painter->canvas, box, 0, color_faded(painter->plot.accent, 0.15));
        canvas_frame(painter->canvas, box, px(painter, 1), painter->plot.accent);
        canvas_unclip(painter->canvas);
    } else if (chosen.end_seconds > chosen.start_seconds) {
        canvas_box(painter->canvas,
                   interval_rect(painter, track,
                                 (scene_interval){chosen.start_seconds, chosen.end_seconds}),
                   0, color_faded(painter->plot.accent, 0.15));
        draw_instant(painter, track, scene->selection.start_seconds, 1, painter->plot.accent);
        draw_instant(painter, track, scene->selection.end_seconds, 1, painter->plot.accent);
    }
    if (scene->has_playhead) {
        draw_instant(painter, track, scene->playhead_seconds, 3, color_faded(painter->floor, 0.5));
        draw_instant(painter, track, scene->playhead_seconds, 1, painter->plot.text);
    }
}

static pixel_point trace_point(const scene_layout *layout, scene_pitch pitch) {
    double time = layout_time_position(layout, pitch.time_seconds);
    double height = layout_hz_position(layout, pitch.hz);
    return layout->kind == LAYOUT_ACROSS ? (pixel_point){time, height}
                                         : (pixel_point){height, time};
}

static bool glides(scene_pitch from, scene_pitch to) {
    return to.hz > 0 && fabs(log2((double)to.hz / from.hz)) < LARGEST_GLIDE_OCTAVES;
}

/** Points that crowd together are passed over, which bounds the work by the picture's size. */
static void stroke_trace(const scene_painter *painter, const scene_layer *layer, double width,
                         rgba_color color) {
    pixel_point pen = {0};
    bool pen_down = false;
    for (size_t i = 0; i < layer->trace_count; i++) {
        if (!(layer->trace[i].hz > 0)) {
            continue;
        }
        pixel_point point = trace_point(painter->layout, layer->trace[i]);
        bool goes_on = i + 1 < layer->trace_count && glides(layer->trace[i], layer->trace[i + 1]);
        if (!pen_down) {
            pen = point;
        }
        if (!goes_on || hypot(point.x - pen.x, point.y - pen.y) >= 2) {
            canvas_line(painter->canvas, pen, point, width, color);
            pen = point;
        }
        pen_down = goes_on;
    }
}

static void draw_traces(const scene_painter *painter) {
    double scale = painter->layout->scale;
    for (size_t i = 0; i < SCENE_LAYERS; i++) {
        const scene_layer *layer = &painter->scene->layers[i];
        if (layer->trace_count == 0) {
            continue;
        }
        rgba_color color = painter->plot.accent;
        if (painter->scheme.layered) {
            color = color_mix(painter->plot.layers[i], painter->plot.text, 0.45);
        } else if (painter->scheme.colormap == COLORMAP_PRINT ||
                   painter->scheme.colormap == COLORMAP_VIRIDIS) {
            color = painter->plot.danger;
        } else if (painter->scheme.colormap == COLORMAP_PITCH) {
            color = painter->plot.text;
        }
        canvas_clip(painter->canvas, painter->layout->areas[AREA_WATERFALL]);
        if (painter->scene->practice.shown) { /* It must not hide the bars, or look like one. */
            const bool other_take = painter->scheme.layered && i == 0;
            stroke_trace(painter, layer, 1.3 * scale, other_take ? color : painter->plot.text);
        } else {
            stroke_trace(painter, layer, 4.6 * scale, color_faded(painter->floor, 0.6));
            stroke_trace(painter, layer, 2.2 * scale, color);
        }
        canvas_unclip(painter->canvas);
    }
}

static void draw_view_in_overview(const scene_painter *painter, time_track track) {
    scene_view view = painter->scene->view;
    pixel_rect seen =
        interval_rect(painter, track,
                      (scene_interval){view.start_seconds, view.start_seconds + view.span_seconds});
    if (rect_is_empty(seen)) {
        return;
    }
    int lacking = max_int(px(painter, 4) - seen.width, 0);
    seen = keep_inside(rect_inset(seen, -(lacking + 1) / 2, 0), track.area);
    pixel_rect after = track.area, before = rect_cut(&after, SIDE_LEFT, seen.x - after.x);
    rect_cut(&after, SIDE_LEFT, seen.width);
    canvas_box(painter->canvas, before, 0, color_faded(painter->floor, 0.5));
    canvas_box(painter->canvas, after, 0, color_faded(painter->floor, 0.5));
    canvas_frame(painter->canvas, seen, px(painter, 1), color_faded(painter->plot.text, 0.8));
}

void draw_overlays(const scene_painter *painter) {
    const scene_layout *layout = painter->layout;
    draw_traces(painter);
    if (!painter->scene->bare) {
        draw_intervals(painter, (time_track){layout->areas[AREA_WATERFALL],
                                             layout->kind == LAYOUT_ACROSS, layout_time_position});
    }
    time_track overview = {layout->areas[AREA_OVERVIEW], true, layout_overview_position};
    if (!rect_is_empty(overview.area) &&
        layout->overview_time.end_seconds > layout->overview_time.start_seconds) {
        draw_view_in_overview(painter, overview);
        draw_intervals(painter, overview);
    }
}
