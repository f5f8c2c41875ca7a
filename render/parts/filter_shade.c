/* Dims what is not heard, and frames the boxes that decide it. */
#include "render/layout/events.h"
#include "render/parts/parts.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SHOWN_OVERTONES = 12 };

/* A bound in seconds or hertz that is this large is no bound. */
static const double OPEN = 1e8;
static const double DIM_OPACITY = 0.7;
/* How much of the picture an overtone is shown to take, to each side. */
static const double OVERTONE_RATIO = 1.03;

/** One column of the waterfall: a flag for each of its pixels along pitch. */
typedef struct {
    const scene_layout *layout;
    int first, count; /**< Its pixels, as x or y. */
    double seconds;
    double until_seconds; /**< When what is heard next changes. */
    unsigned char *flags;
} column;

enum { IN_KEPT = 1, IN_REMOVED = 2, IN_SOLOED = 4, IN_MUTED = 8 };

static void flag_band(column *at, double low_hz, double high_hz, unsigned char flag) {
    const double a = layout_hz_position(at->layout, fmax(low_hz, 1e-6)) - at->first;
    const double b = layout_hz_position(at->layout, high_hz > 0 ? high_hz : 1e9) - at->first;
    const long end = lround(clamp(fmax(a, b), 0, at->count));
    for (long i = lround(clamp(fmin(a, b), 0, at->count)); i < end; i++) {
        at->flags[i] |= flag;
    }
}

/** `events` loses those at its head that are over, as columns come in order of time. */
static void flag_events(column *at, event_span *events, unsigned char flag) {
    while (events->count > 0 && events->events->end_seconds <= at->seconds) {
        *events = (event_span){events->events + 1, events->count - 1};
    }
    for (size_t i = 0; i < events->count; i++) {
        const timed_event *event = &events->events[i];
        if (event->start_seconds > at->seconds) {
            at->until_seconds = fmin(at->until_seconds, event->start_seconds);
            return;
        }
        if (event->end_seconds <= at->seconds) {
            continue;
        }
        at->until_seconds = fmin(at->until_seconds, event->end_seconds);
        if (flag < IN_SOLOED) {
            flag_band(at, event->low_hz, event->high_hz, flag);
        }
        for (int k = 1; flag >= IN_SOLOED && k <= SHOWN_OVERTONES; k++) {
            flag_band(at, k * event->low_hz / OVERTONE_RATIO, k * event->high_hz * OVERTONE_RATIO,
                      flag);
        }
    }
}

static void dim_runs(const scene_painter *painter, const column *at, pixel_rect strip) {
    const scene_listening *listening = &painter->scene->listening;
    const bool across = painter->layout->kind == LAYOUT_ACROSS;
    const int heard =
        (listening->kept.count ? IN_KEPT : 0) | (listening->soloed.count ? IN_SOLOED : 0);
    for (int i = 0; i < at->count; i++) {
        const int first = i;
        while (i < at->count && at->flags[i] != heard) {
            i++;
        }
        if (i > first) {
            const pixel_rect run =
                across ? (pixel_rect){strip.x, at->first + first, strip.width, i - first}
                       : (pixel_rect){at->first + first, strip.y, i - first, strip.height};
            canvas_box(painter->canvas, run, 0, color_faded(painter->floor, DIM_OPACITY));
        }
    }
}

static void dim_unheard(const scene_painter *painter) {
    const scene_layout *layout = painter->layout;
    const pixel_rect area = layout->areas[AREA_WATERFALL];
    const bool across = layout->kind == LAYOUT_ACROSS;
    scene_listening rest = painter->scene->listening;
    column at = {layout, across ? area.y : area.x, layout_rows(layout),
                 .flags = malloc((size_t)layout_rows(layout))};
    const int columns = layout_columns(layout);
    const double start = layout->view.start_seconds, step = layout->view.span_seconds / columns;
    for (int x = 0; at.flags && x < columns;) {
        at.seconds = fmax(0, start + (x + 0.5) * step);
        at.until_seconds = INFINITY;
        memset(at.flags, 0, (size_t)at.count);
        flag_events(&at, &rest.kept, IN_KEPT);
        flag_events(&at, &rest.removed, IN_REMOVED);
        flag_events(&at, &rest.soloed, IN_SOLOED);
        flag_events(&at, &rest.muted, IN_MUTED);
        const int next = (int)clamp(ceil((at.until_seconds - start) / step - 0.5), x + 1, columns);
        const int from = (int)lround(layout_time_position(layout, start + x * step));
        const int to = (int)lround(layout_time_position(layout, start + next * step));
        const int first = min_int(from, to), thickness = abs(to - from);
        dim_runs(painter, &at,
                 across ? (pixel_rect){first, area.y, thickness, area.height}
                        : (pixel_rect){area.x, first, area.width, thickness});
        x = next;
    }
    free(at.flags);
}

/** At the top left or the top right of what is in view of `rect`, if it fits. */
static void draw_tag(const scene_painter *painter, const char *text, pixel_rect rect,
                     rect_side side, rgba_color color) {
    const text_style style = text_style_of(painter, TEXT_SMALL, color, ALIGN_CENTRE);
    pixel_rect room = rect_inset(rect_intersection(rect, painter->layout->areas[AREA_WATERFALL]),
                                 px(painter, 4), px(painter, 4));
    const int width = (int)canvas_text_width(painter->canvas, text, style) + px(painter, 10);
    const int height = px(painter, 17);
    if (width <= room.width && height <= room.height) {
        room.height = height;
        const pixel_rect tag = rect_cut(&room, side, width);
        canvas_box(painter->canvas, tag, px(painter, 3), color_faded(painter->floor, 0.75));
        canvas_text(painter->canvas, text, tag, style);
    }
}

static void draw_caption(const scene_painter *painter, const timed_event *box, const char *verb,
                         pixel_rect rect, rgba_color color) {
    const cqt_naming *naming = &painter->layout->naming;
    const cqt_name low =
        cqt_note_name(cqt_nearest_note(box->low_hz, naming->a4_hz).number, naming, CQT_UTF8);
    const cqt_name high =
        cqt_note_name(cqt_nearest_note(box->high_hz, naming->a4_hz).number, naming, CQT_UTF8);
    const bool has_low = box->low_hz > 0, has_high = box->high_hz > 0 && box->high_hz < OPEN;
    char text[96];
    snprintf(text, sizeof text, "%s %s%s%s", verb,
             has_low && has_high ? low.text
             : has_low           ? "above"
             : has_high          ? "below"
                                 : "",
             has_low && has_high ? "\u2013" : " ",
             has_high  ? high.text
             : has_low ? low.text
                       : "");
    draw_tag(painter, text, rect, SIDE_LEFT, color);
}

static void draw_boxes(const scene_painter *painter, event_span boxes, const char *verb,
                       rgba_color color) {
    for (size_t i = 0; i < boxes.count; i++) {
        const timed_event *box = &boxes.events[i];
        timed_event drawn = *box; /* A box of all time has no edge at the start. */
        drawn.start_seconds =
            box->start_seconds == 0 && box->end_seconds >= OPEN ? -OPEN : box->start_seconds;
        const pixel_rect rect = layout_event_rect(painter->layout, &drawn);
        if (rect_is_empty(rect) || box == painter->scene->listening.selected) {
            continue;
        }
        const bool active = box == painter->scene->listening.active;
        canvas_frame(painter->canvas, rect, px(painter, active ? 2 : 1), color);
        draw_caption(painter, box, verb, rect, color);
        for (int corner = 0; active && corner < 4; corner++) {
            const int half = px(painter, 3);
            const pixel_rect handle = {(corner % 2 ? rect_right(rect) - 1 : rect.x + 1) - half,
                                       (corner / 2 ? rect_bottom(rect) - 1 : rect.y + 1) - half,
                                       2 * half, 2 * half};
            canvas_box(painter->canvas, handle, 0, color);
        }
    }
}

void draw_filter_shade(const scene_painter *painter) {
    const scene_listening *listening = &painter->scene->listening;
    const scene_layout *layout = painter->layout;
    const pixel_rect area = layout->areas[AREA_WATERFALL];
    if (listening->kept.count + listening->removed.count + listening->soloed.count +
            listening->muted.count >
        0) {
        canvas_clip(painter->canvas, area);
        dim_unheard(painter);
        draw_boxes(painter, listening->kept, "Only", painter->plot.warning);
        draw_boxes(painter, listening->removed, "Silent", painter->plot.danger);
        canvas_unclip(painter->canvas);
    }
    if (listening->summary && listening->summary[0]) {
        draw_tag(painter, listening->summary, area, SIDE_RIGHT, painter->plot.good);
    }
    if (listening->sustaining) {
        canvas_box(painter->canvas,
                   line_of(area, layout->kind == LAYOUT_ACROSS,
                           layout_time_position(layout, listening->sustained_seconds),
                           px(painter, 5)),
                   0, color_faded(painter->plot.good, 0.5));
    }
}
