#include "render/layout/events.h"

#include <math.h>

enum {
    CROWDED_POINTS = 6,
    BOXES_PER_LINE = 8, /**< Boxes spread out in pitch as well as in time. */
    REACH_POINTS = 4,
    LABEL_POINTS = 18,
    LETTER_POINTS = 7,
    LONGEST_LABEL_POINTS = 240
};

static bool is_across(const scene_layout *layout) {
    return layout->kind == LAYOUT_ACROSS;
}

pixel_rect layout_event_rect(const scene_layout *layout, const timed_event *event) {
    const bool across = is_across(layout), pitched = event->high_hz > 0;
    const pixel_rect area = layout->areas[AREA_WATERFALL];
    const int margin = 2 * layout_pixels(layout, REACH_POINTS);
    const double times[] = {layout_time_position(layout, event->start_seconds),
                            layout_time_position(layout, event->end_seconds)};
    const double pitches[] = {
        layout_hz_position(layout, pitched ? fmax(event->low_hz, 1e-6) : 1e-6),
        layout_hz_position(layout, pitched ? event->high_hz : 1e12)};
    const double *xs = across ? times : pitches, *ys = across ? pitches : times;
    const pixel_rect room = rect_inset(area, -margin, -margin);
    const int left = (int)floor(clamp(fmin(xs[0], xs[1]), room.x, rect_right(room)));
    const int right = (int)floor(clamp(fmax(xs[0], xs[1]), room.x, rect_right(room)));
    const int top = (int)floor(clamp(fmin(ys[0], ys[1]), room.y, rect_bottom(room)));
    const int bottom = (int)floor(clamp(fmax(ys[0], ys[1]), room.y, rect_bottom(room)));
    const pixel_rect rect = {left, top, right - left + 1, bottom - top + 1};
    return rect_is_empty(rect_intersection(rect, rect_inset(area, -1, -1))) ? (pixel_rect){0}
                                                                            : rect;
}

pixel_rect layout_event_label(const scene_layout *layout, const timed_event *event, int width) {
    const pixel_rect area = layout->areas[AREA_WATERFALL], rect = layout_event_rect(layout, event);
    if (rect_is_empty(rect)) {
        return rect;
    }
    const int height = layout_pixels(layout, LABEL_POINTS);
    width = min_int(min_int(width, layout_pixels(layout, LONGEST_LABEL_POINTS)), area.width);
    const int top = max_int(rect.y - (event->high_hz > 0 ? height : 0), area.y);
    return (pixel_rect){min_int(max_int(rect.x, area.x), rect_right(area) - width),
                        min_int(top, rect_bottom(area) - height), width, height};
}

/** `first` if `place` is near `from`, `second` if it is nearer `to`, else 0. */
static unsigned nearer_edge(double place, double from, double to, double reach, unsigned first,
                            unsigned second) {
    const double near = fmin(fabs(place - from), fabs(place - to));
    return near > reach ? 0 : near == fabs(place - to) ? second : first;
}

unsigned layout_event_edges(const scene_layout *layout, const timed_event *event, double x,
                            double y) {
    const int reach = layout_pixels(layout, REACH_POINTS);
    const pixel_rect rect = layout_event_rect(layout, event);
    if (rect_is_empty(rect) || !rect_contains(rect_inset(rect, -reach, -reach), x, y)) {
        return 0;
    }
    unsigned edges =
        nearer_edge(is_across(layout) ? x : y, layout_time_position(layout, event->start_seconds),
                    layout_time_position(layout, event->end_seconds), reach, EDGE_START, EDGE_END);
    if (edges && event->start_seconds == event->end_seconds) {
        return EDGE_ALL;
    }
    if (event->high_hz > event->low_hz) {
        edges |= nearer_edge(
            is_across(layout) ? y : x, layout_hz_position(layout, fmax(event->low_hz, 1e-6)),
            layout_hz_position(layout, event->high_hz), reach, EDGE_LOW, EDGE_HIGH);
    }
    return edges;
}

bool layout_shows_each_mark(const scene_layout *layout, event_span marks) {
    const scene_view *view = &layout->view;
    int room = BOXES_PER_LINE * layout_columns(layout) / layout_pixels(layout, CROWDED_POINTS);
    for (size_t i = marks.count; i-- > 0 && room >= 0;) {
        if (marks.events[i].end_seconds >= view->start_seconds &&
            marks.events[i].start_seconds <= view->start_seconds + view->span_seconds) {
            room -= marks.events[i].high_hz > 0 ? 1 : BOXES_PER_LINE;
        }
    }
    return room >= 0;
}

unsigned layout_mark_hit(const scene_layout *layout, const timed_event *mark, double x, double y) {
    size_t letters = 2;
    for (const char *byte = mark->text; byte && *byte && letters < LONGEST_LABEL_POINTS; byte++) {
        letters += (*byte & 0xc0) != 0x80;
    }
    const pixel_rect label =
        layout_event_label(layout, mark, layout_pixels(layout, (double)letters * LETTER_POINTS));
    return rect_contains(label, x, y) ? EDGE_ALL : layout_event_edges(layout, mark, x, y);
}

timed_event event_dragged(timed_event event, unsigned edges, double seconds, double factor) {
    seconds = fmax(seconds, -(edges & EDGE_START ? event.start_seconds : event.end_seconds));
    const double start = event.start_seconds + (edges & EDGE_START ? seconds : 0);
    const double end = event.end_seconds + (edges & EDGE_END ? seconds : 0);
    const double low = event.low_hz * (edges & EDGE_LOW ? factor : 1),
                 high = event.high_hz * (edges & EDGE_HIGH ? factor : 1);
    event.start_seconds = fmin(start, end);
    event.end_seconds = fmax(start, end);
    event.low_hz = fmin(low, high);
    event.high_hz = fmax(low, high);
    return event;
}
