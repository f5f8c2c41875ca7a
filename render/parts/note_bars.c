/* Each sung note as a bar in the colour of its verdict, and each target as an outline. */
#include "render/parts/practice.h"

#include <math.h>
#include <stdio.h>

enum { LABEL_STEPS = 9, MOST_LABELS = 512 };

static const double TINT = 0.6;       /* Over the trace, whose vibrato would hide a bar's colour. */
static const double NEAR_RATIO = 0.9; /* A bar this little under its target takes the syllable. */
static const double THINNEST_POINTS = 5, THICKEST_POINTS = 14;

rgba_color verdict_color(cqt_verdict verdict, double cents, bool on_light) {
    static const rgba_color colors[2][5] = {{{0x4c, 0xb8, 0xff, 255},
                                             {0xff, 0xe0, 0x5c, 255},
                                             {0xff, 0xa2, 0x2e, 255},
                                             {0xf0, 0x48, 0x28, 255},
                                             {0x9a, 0x9f, 0xb3, 255}},
                                            {{0x0a, 0x72, 0xd0, 255},
                                             {0xc8, 0x90, 0x00, 255},
                                             {0xd8, 0x6c, 0x00, 255},
                                             {0x9c, 0x1c, 0x0c, 255},
                                             {0x6b, 0x70, 0x80, 255}}};
    const rgba_color *set = colors[on_light];
    if (verdict == CQT_FLAT || verdict == CQT_SHARP) {
        return color_mix(set[1], set[2], clamp((fabs(cents) - 25) / 50, 0, 1));
    }
    return set[verdict];
}

number_label label_error(const cqt_result *result) {
    return result->verdict == CQT_MISSED ? (number_label){"missed"}
                                         : label_number(result->cents, 0, true, "¢");
}

static bool is_across(const scene_layout *layout) {
    return layout->kind == LAYOUT_ACROSS;
}

static double semitone_pixels(const scene_layout *layout) {
    return layout_rows(layout) / (12 * log2(layout->view.high_hz / layout->view.low_hz));
}

static int bar_thickness(const scene_layout *layout) {
    return (int)clamp(0.5 * semitone_pixels(layout), THINNEST_POINTS * layout->scale,
                      THICKEST_POINTS * layout->scale);
}

static int target_thickness(const scene_layout *layout) {
    return (int)clamp(semitone_pixels(layout), (THINNEST_POINTS + 4) * layout->scale,
                      2 * THICKEST_POINTS * layout->scale);
}

/** Clipped to the waterfall. */
static pixel_rect note_rect(const scene_layout *layout, double start, double end, double hz,
                            int thickness) {
    const pixel_rect time =
        band_of(layout->areas[AREA_WATERFALL], is_across(layout),
                layout_time_position(layout, start), layout_time_position(layout, end));
    return line_of(time, !is_across(layout), layout_hz_position(layout, hz), thickness);
}

static pixel_rect bar_rect(const scene_layout *layout, const scene_bar *bar) {
    const cqt_measurement *sung = &bar->result.sung;
    return note_rect(layout, sung->start_seconds, sung->end_seconds, sung->hz,
                     bar_thickness(layout));
}

static pixel_rect target_rect(const scene_layout *layout, const cqt_target *note) {
    return note_rect(layout, note->start_seconds, note->end_seconds, note->hz,
                     target_thickness(layout));
}

static double view_end(const scene_layout *layout) {
    return layout->view.start_seconds + layout->view.span_seconds;
}

static size_t bar_ending_after(const scene_practice *practice, double seconds) {
    size_t low = 0, high = practice->bar_count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (practice->bars[middle].result.sung.end_seconds < seconds) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static size_t first_bar(const scene_layout *layout, const scene_practice *practice) {
    return bar_ending_after(practice, layout->view.start_seconds);
}

static bool bar_in_view(const scene_layout *layout, const scene_practice *practice, size_t index) {
    return index < practice->bar_count &&
           practice->bars[index].result.sung.start_seconds < view_end(layout);
}

static bool target_in_view(const scene_layout *layout, const cqt_target *note) {
    return note->end_seconds > layout->view.start_seconds && note->start_seconds < view_end(layout);
}

const scene_bar *note_bar_at(const scene_layout *layout, const scene_practice *practice, double x,
                             double y) {
    const int slack = layout_pixels(layout, 4);
    for (size_t i = first_bar(layout, practice); bar_in_view(layout, practice, i); i++) {
        const pixel_rect rect = bar_rect(layout, &practice->bars[i]);
        const bool across = is_across(layout);
        if (!rect_is_empty(rect) &&
            rect_contains(rect_inset(rect, across ? 0 : -slack, across ? -slack : 0), x, y)) {
            return &practice->bars[i];
        }
    }
    return NULL;
}

static rgba_color bar_color(const scene_painter *painter, const scene_bar *bar) {
    return verdict_color(bar->extra ? CQT_MISSED : bar->result.verdict, bar->result.cents,
                         color_floor_is_light(painter->scheme));
}

/** Slanted strokes, which tell a wrong note with no colour at all. */
static void hatch(const scene_painter *painter, pixel_rect rect) {
    const bool across = is_across(painter->layout);
    const int thickness = across ? rect.height : rect.width;
    canvas_clip(painter->canvas, rect);
    for (int at = 0; at < rect.width + rect.height; at += px(painter, 8)) {
        const pixel_point from = {rect.x + (across ? at : 0), rect.y + (across ? 0 : at)};
        const pixel_point to = {from.x + (across ? -thickness : thickness),
                                from.y + (across ? thickness : -thickness)};
        canvas_line(painter->canvas, from, to, px(painter, 2), color_faded(painter->floor, 0.75));
    }
    canvas_unclip(painter->canvas);
}

void draw_note_bars(const scene_painter *painter) {
    const scene_practice *practice = &painter->scene->practice;
    const scene_layout *layout = painter->layout;
    for (size_t i = 0; i < practice->target_count; i++) {
        const scene_target *target = &practice->targets[i];
        if (target_in_view(layout, &target->note)) {
            const pixel_rect rect = target_rect(layout, &target->note);
            const rgba_color color = target->missed ? painter->plot.dim_text : painter->plot.text;
            const rgba_color fill = color_mix(painter->floor, color, target->missed ? 0.08 : 0.24);
            canvas_box(painter->canvas, rect, 0,
                       color_faded(fill, painter->scene->notes.shown ? 0.3 : 0.9));
            if (painter->scene->notes.shown) { /* It must stand out from the piano roll. */
                canvas_frame(painter->canvas, rect_inset(rect, 0, -px(painter, 1)), px(painter, 3),
                             painter->plot.warning);
            } else {
                canvas_frame(painter->canvas, rect, px(painter, 1), color_faded(color, 0.8));
            }
        }
    }
    for (size_t i = first_bar(layout, practice); bar_in_view(layout, practice, i); i++) {
        const scene_bar *bar = &practice->bars[i];
        const pixel_rect rect = bar_rect(layout, bar);
        if (rect_is_empty(rect)) {
            continue;
        }
        const pixel_rect edge = rect_intersection(
            rect_inset(rect, -px(painter, 1), -px(painter, 1)), layout->areas[AREA_WATERFALL]);
        canvas_box(painter->canvas, edge, px(painter, 3), color_faded(painter->floor, 0.85));
        canvas_box(painter->canvas, rect, px(painter, 2), bar_color(painter, bar));
    }
}

/** The labels so far, of which no two touch. */
typedef struct {
    const scene_painter *painter;
    pixel_rect boxes[MOST_LABELS];
    size_t count;
} label_set;

static bool covers_label(const label_set *labels, pixel_rect box) {
    for (size_t i = 0; i < labels->count; i++) {
        if (!rect_is_empty(rect_intersection(box, labels->boxes[i]))) {
            return true;
        }
    }
    return false;
}

static bool covers_bar(const scene_painter *painter, pixel_rect box) {
    const scene_practice *practice = &painter->scene->practice;
    const scene_layout *layout = painter->layout;
    const double from = layout_time_at(layout, box.x, box.y);
    const double to = layout_time_at(layout, rect_right(box), rect_bottom(box));
    for (size_t i = bar_ending_after(practice, fmin(from, to));
         i < practice->bar_count && practice->bars[i].result.sung.start_seconds < fmax(from, to);
         i++) {
        if (!rect_is_empty(rect_intersection(box, bar_rect(layout, &practice->bars[i])))) {
            return true;
        }
    }
    return false;
}

/** Moves a label away from its note until it hides no bar and no other label. */
static pixel_rect find_room(const label_set *labels, pixel_rect box, bool higher) {
    const scene_painter *painter = labels->painter;
    const bool across = is_across(painter->layout);
    const int step = px(painter, 4) * (higher ? 1 : -1);
    pixel_rect moved = box;
    for (int i = 0; i < LABEL_STEPS; i++) {
        if (!covers_bar(painter, moved) && !covers_label(labels, moved)) {
            return moved;
        }
        moved.x += across ? 0 : step;
        moved.y -= across ? step : 0;
    }
    return box;
}

static void add_label(label_set *labels, pixel_rect note, bool higher, const char *text,
                      rgba_color color) {
    const scene_painter *painter = labels->painter;
    const bool across = is_across(painter->layout);
    if (rect_is_empty(note) || (across ? note.width : note.height) < px(painter, 9)) {
        return;
    }
    text_style style = text_style_of(painter, TEXT_SMALL, color, ALIGN_CENTRE);
    style.weight = WEIGHT_BOLD;
    const int gap = px(painter, 4);
    pixel_rect box = {0, 0, (int)ceil(canvas_text_width(painter->canvas, text, style)) + gap,
                      px(painter, 16)};
    if (across) {
        box.x = note.x + (note.width - box.width) / 2;
        box.y = higher ? note.y - box.height - gap : rect_bottom(note) + gap;
    } else {
        box.x = higher ? rect_right(note) + gap : note.x - box.width - gap;
        box.y = note.y + (note.height - box.height) / 2;
    }
    box = keep_inside(find_room(labels, box, higher), painter->layout->areas[AREA_WATERFALL]);
    if (labels->count < MOST_LABELS && !covers_label(labels, box)) {
        canvas_box(painter->canvas, box, px(painter, 4), color_faded(painter->floor, 0.9));
        canvas_text(painter->canvas, text, box, style);
        labels->boxes[labels->count++] = box;
    }
}

static void draw_target_labels(label_set *labels) {
    const scene_painter *painter = labels->painter;
    const scene_practice *practice = &painter->scene->practice;
    for (size_t i = 0; i < practice->target_count; i++) {
        const scene_target *target = &practice->targets[i];
        if (!target_in_view(painter->layout, &target->note)) {
            continue;
        }
        const pixel_rect rect = target_rect(painter->layout, &target->note);
        if (target->missed) {
            add_label(labels, rect, true, "missed", painter->plot.dim_text);
        }
        if (target->syllable) {
            const cqt_target *note = &target->note;
            const bool under =
                target->sung_hz < note->hz && target->sung_hz > NEAR_RATIO * note->hz;
            const pixel_rect above =
                note_rect(painter->layout, note->start_seconds, note->end_seconds, target->sung_hz,
                          target_thickness(painter->layout));
            add_label(labels, under ? above : rect, false, target->syllable, painter->plot.text);
        }
    }
}

void draw_note_labels(const scene_painter *painter) {
    const scene_practice *practice = &painter->scene->practice;
    const scene_layout *layout = painter->layout;
    for (size_t i = first_bar(layout, practice); bar_in_view(layout, practice, i); i++) {
        const scene_bar *bar = &practice->bars[i];
        const pixel_rect rect = bar_rect(layout, bar);
        canvas_box(painter->canvas, rect, px(painter, 2),
                   color_faded(bar_color(painter, bar), TINT));
        if (bar->result.verdict == CQT_WRONG) {
            hatch(painter, rect);
        }
    }
    if (painter->scene->bare) {
        return;
    }
    label_set labels = {.painter = painter};
    for (size_t i = first_bar(layout, practice); bar_in_view(layout, practice, i); i++) {
        const scene_bar *bar = &practice->bars[i];
        const cqt_result *result = &bar->result;
        if (!bar->extra && result->verdict != CQT_GOOD) {
            char text[64];
            snprintf(text, sizeof text, "%s %s", result->cents < 0 ? "↓" : "↑",
                     label_error(result).text);
            pixel_rect rect = bar_rect(layout, bar);
            if (result->verdict == CQT_FLAT && practice->target_count && !rect_is_empty(rect)) {
                const cqt_measurement *sung = &result->sung; /* Clear of the target's outline. */
                rect = note_rect(layout, sung->start_seconds, sung->end_seconds, result->target_hz,
                                 target_thickness(layout));
            }
            add_label(&labels, rect, true, text, bar_color(painter, bar));
        }
    }
    draw_target_labels(&labels);
}
