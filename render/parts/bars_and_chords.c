#include "render/parts/bars_and_chords.h"

#include "render/parts/parts.h"

#include <math.h>
#include <stdio.h>

/** In points. */
enum { LEAST_BAR_GAP = 16, LEAST_LABEL_GAP = 34, TEXT_MARGIN = 4, LEAST_FIELD_WIDTH = 68 };

static bool runs_across(const scene_painter *painter) {
    return painter->layout->kind == LAYOUT_ACROSS;
}

static unsigned bars_to_fill(double bar_pixels, double pixels) {
    return 1U << (unsigned)clamp(ceil(log2(pixels / bar_pixels)), 0, 20);
}

beat_ticks beat_ticks_begin(const scene_painter *painter) {
    const cqt_beats beats = painter->scene->music.beats;
    const scene_view view = painter->layout->view;
    const double count = (double)beats.count;
    beat_ticks ticks = {
        .painter = painter,
        .next = (size_t)clamp(floor(cqt_beats_position(beats, view.start_seconds)), 0, count),
        .end = (size_t)clamp(
            ceil(cqt_beats_position(beats, view.start_seconds + view.span_seconds)) + 1, 0, count)};
    for (size_t i = 0; i < ticks.next; i++) {
        ticks.bar += beats.beats[i].number == 1;
    }
    /* From the whole piece's tempo, so that scrolling never changes what is drawn. */
    const double beat_seconds =
        count > 1 ? (beats.beats[beats.count - 1].seconds - beats.beats[0].seconds) / (count - 1)
                  : 1;
    const double beat_pixels = beat_seconds * layout_columns(painter->layout) / view.span_seconds;
    const double bar_pixels = beat_pixels * fmax(1, cqt_beats_per_bar(beats));
    ticks.every_beat = beat_pixels >= px(painter, LEAST_BEAT_GAP_POINTS);
    ticks.labels_every_beat = beat_pixels >= 2 * px(painter, LEAST_LABEL_GAP);
    ticks.bars_per_tick =
        ticks.every_beat ? 1 : bars_to_fill(bar_pixels, px(painter, LEAST_BAR_GAP));
    ticks.bars_per_label = bars_to_fill(bar_pixels, px(painter, LEAST_LABEL_GAP));
    return ticks;
}

bool beat_ticks_next(beat_ticks *ticks, beat_tick *tick) {
    while (ticks->next < ticks->end) {
        const cqt_beat beat = ticks->painter->scene->music.beats.beats[ticks->next++];
        const bool first = beat.number == 1;
        ticks->bar += first;
        if (first ? (ticks->bar - 1) % ticks->bars_per_tick == 0 : ticks->every_beat) {
            *tick = (beat_tick){
                layout_time_position(ticks->painter->layout, beat.seconds), ticks->bar, beat.number,
                first ? (ticks->bar - 1) % ticks->bars_per_label == 0 : ticks->labels_every_beat};
            return true;
        }
    }
    return false;
}

static void draw_bar_lines(const scene_painter *painter) {
    if (!painter->scene->music.shows_beats) {
        return;
    }
    const pixel_rect area = painter->layout->areas[AREA_WATERFALL];
    beat_ticks ticks = beat_ticks_begin(painter);
    for (beat_tick tick; beat_ticks_next(&ticks, &tick);) {
        canvas_box(painter->canvas,
                   line_of(area, runs_across(painter), tick.position, px(painter, 1)), 0,
                   color_faded(painter->plot.text, tick.number > 1    ? 0.13
                                                   : ticks.every_beat ? 0.5
                                                                      : 0.3));
    }
}

static void draw_beat(const scene_painter *painter, pixel_rect lane, beat_tick tick) {
    const bool across = runs_across(painter), first = tick.number == 1;
    const cqt_beat *pointed = painter->scene->music.pointed;
    const bool lit =
        pointed && tick.position == layout_time_position(painter->layout, pointed->seconds);
    const rgba_color color = lit     ? painter->theme.accent
                             : first ? painter->theme.text
                                     : painter->theme.dim_text;
    pixel_rect rest = lane;
    const pixel_rect stem =
        first || lit ? lane : rect_cut(&rest, across ? SIDE_BOTTOM : SIDE_LEFT, px(painter, 5));
    canvas_box(painter->canvas, line_of(stem, across, tick.position, px(painter, lit ? 3 : 1)), 0,
               color_faded(color, 0.8));
    if (first && tick.labelled) {
        char text[16];
        snprintf(text, sizeof text, "%u", tick.bar);
        const pixel_point anchor = across
                                       ? (pixel_point){tick.position + px(painter, TEXT_MARGIN),
                                                       lane.y + lane.height / 2.0}
                                       : (pixel_point){lane.x + lane.width / 2.0 - px(painter, 2),
                                                       tick.position - px(painter, 8)};
        const text_style style = text_style_of(painter, TEXT_SMALL, painter->theme.dim_text,
                                               across ? ALIGN_LEFT : ALIGN_CENTRE);
        const double width = canvas_text_width(painter->canvas, text, style),
                     half = style.size / 2.0;
        if (across ? anchor.x >= lane.x && anchor.x + width <= lane.x + lane.width
                   : anchor.y - half >= lane.y && anchor.y + half <= lane.y + lane.height) {
            canvas_label(painter->canvas, text, anchor, style);
        }
    }
}

/** A name that does not fit is made smaller, then loses its bass, and is then left out. */
static void draw_chord_name(const scene_painter *painter, cqt_chord chord, pixel_rect box) {
    const render_scene *scene = painter->scene;
    text_style style = text_style_of(painter, TEXT_NORMAL + 1, painter->theme.text, ALIGN_LEFT);
    style.weight = WEIGHT_BOLD;
    for (int attempt = 0; attempt < 3 && box.height >= px(painter, TEXT_NORMAL); attempt++) {
        const cqt_name name = cqt_chord_symbol(chord, scene->music.key, &scene->naming, CQT_UTF8);
        const double spare = box.width - canvas_text_width(painter->canvas, name.text, style);
        if (spare >= 2) {
            rect_cut(&box, SIDE_LEFT, min_int(px(painter, TEXT_MARGIN + 1), (int)spare / 2));
            canvas_text(painter->canvas, name.text, box, style);
            return;
        }
        style.size = px(painter, TEXT_SMALL - 1);
        chord.bass = attempt == 1 ? 0 : chord.bass;
    }
}

static void draw_chord(const scene_painter *painter, pixel_rect lane, cqt_chord_span span) {
    const bool across = runs_across(painter), silent = span.chord.quality == CQT_NO_CHORD;
    const pixel_rect band =
        band_of(lane, across, layout_time_position(painter->layout, span.start_seconds),
                layout_time_position(painter->layout, span.end_seconds));
    const scene_pointer *pointer = &painter->scene->pointer;
    const bool lit =
        pointer_hit(painter).area == AREA_CHORDS && rect_contains(band, pointer->x, pointer->y);
    pixel_rect box = band;
    rect_cut(&box, across ? SIDE_RIGHT : SIDE_TOP, px(painter, 1));
    if (rect_is_empty(box) || (silent && !lit)) {
        return;
    }
    const rgba_color hue =
        color_of_note((color_scheme){.colormap = COLORMAP_PITCH, .theme = painter->scene->theme},
                      written_class(painter, span.chord.root));
    canvas_box(painter->canvas, box, px(painter, 3),
               color_mix(painter->theme.raised, hue,
                         silent ? 0
                         : lit  ? 0.4
                                : 0.22));
    draw_chord_name(painter, span.chord,
                    across ? box : rect_cut(&box, SIDE_BOTTOM, px(painter, 20)));
}

static void draw_lane_status(const scene_painter *painter, pixel_rect lane) {
    if (runs_across(painter)) {
        canvas_text(painter->canvas, painter->scene->music.status, lane,
                    text_style_of(painter, TEXT_SMALL, painter->theme.dim_text, ALIGN_CENTRE));
    }
}

/** A field over the chord, with a caret. Until something is typed, it has the old name. */
static void draw_typing(const scene_painter *painter, pixel_rect lane) {
    const scene_music *music = &painter->scene->music;
    text_style style = text_style_of(painter, TEXT_NORMAL + 1, painter->theme.text, ALIGN_LEFT);
    style.weight = WEIGHT_BOLD;
    const int margin = px(painter, TEXT_MARGIN + 1),
              text_width = (int)ceil(canvas_text_width(painter->canvas, music->typed, style));
    pixel_rect box = band_of(lane, runs_across(painter),
                             layout_time_position(painter->layout, music->renamed.start_seconds),
                             layout_time_position(painter->layout, music->renamed.end_seconds));
    const cqt_name old =
        cqt_chord_symbol(music->renamed.chord, music->key, &painter->scene->naming, CQT_UTF8);
    box.width =
        max_int(box.width, max_int(px(painter, LEAST_FIELD_WIDTH), text_width + 4 * margin));
    box.height = max_int(box.height, px(painter, 20));
    box = keep_inside(box, lane);
    canvas_box(painter->canvas, box, px(painter, 3), painter->theme.background);
    canvas_outline(painter->canvas, box, px(painter, 3), px(painter, 1), painter->theme.accent);
    rect_cut(&box, SIDE_LEFT, margin);
    if (*music->typed) {
        canvas_text(painter->canvas, music->typed, box, style);
    } else {
        style.color = color_faded(painter->theme.dim_text, 0.6);
        canvas_text(painter->canvas, old.text, box, style);
    }
    canvas_box(painter->canvas,
               line_of(rect_centred(box, box.width, px(painter, 14)), true,
                       box.x + text_width + 1.5, px(painter, 1)),
               0, painter->theme.text);
}

/** In the corner after a lane's end, over the spectrum and the scales, if it fits. */
static bool draw_after_lane(const scene_painter *painter, pixel_rect lane, const char *text,
                            text_style style) {
    const area_kind beside[] = {AREA_SPECTRUM, AREA_HZ_AXIS, AREA_COLOR_BAR};
    int right = 0;
    for (size_t i = 0; i < sizeof beside / sizeof *beside; i++) {
        const pixel_rect area = painter->layout->areas[beside[i]];
        right = rect_is_empty(area) ? right : max_int(right, area.x + area.width);
    }
    const int left = lane.x + lane.width + px(painter, 2 * TEXT_MARGIN);
    const bool fits =
        !rect_is_empty(lane) && left + canvas_text_width(painter->canvas, text, style) <= right;
    if (fits) {
        canvas_label(painter->canvas, text, (pixel_point){left, lane.y + lane.height / 2.0}, style);
    }
    return fits;
}

static void draw_key_and_tempo(const scene_painter *painter) {
    const scene_music *music = &painter->scene->music;
    const pixel_rect *areas = painter->layout->areas;
    char text[64];
    if (music->key.degrees) {
        snprintf(text, sizeof text, "%s%s", cqt_key_name(music->key, CQT_UTF8).text,
                 painter->scene->naming.transpose_semitones ? ", concert" : "");
        draw_after_lane(painter, areas[AREA_CHORDS], text,
                        text_style_of(painter, TEXT_NORMAL, painter->theme.text, ALIGN_LEFT));
    }
    if (music->beats.count > 1) {
        const text_style style =
            text_style_of(painter, TEXT_SMALL, painter->theme.dim_text, ALIGN_LEFT);
        const double tempo = cqt_beats_tempo(music->beats);
        snprintf(text, sizeof text, "%.0f a minute, in %u", tempo, cqt_beats_per_bar(music->beats));
        if (!draw_after_lane(painter, areas[AREA_BEATS], text, style)) {
            snprintf(text, sizeof text, "%.0f a minute", tempo);
            draw_after_lane(painter, areas[AREA_BEATS], text, style);
        }
    }
}

void draw_bars_and_chords(const scene_painter *painter) {
    draw_bar_lines(painter);
    if (runs_across(painter)) {
        draw_key_and_tempo(painter);
    }
    const scene_music *music = &painter->scene->music;
    const scene_view view = painter->layout->view;
    const pixel_rect beats = painter->layout->areas[AREA_BEATS],
                     chords = painter->layout->areas[AREA_CHORDS];
    if (!rect_is_empty(beats)) {
        canvas_clip(painter->canvas, beats);
        beat_ticks ticks = beat_ticks_begin(painter);
        for (beat_tick tick; beat_ticks_next(&ticks, &tick);) {
            draw_beat(painter, beats, tick);
        }
        canvas_unclip(painter->canvas);
    }
    for (size_t i = 0; !rect_is_empty(chords) && i < music->chords.count; i++) {
        const cqt_chord_span span = music->chords.spans[i];
        if (span.end_seconds > view.start_seconds &&
            span.start_seconds < view.start_seconds + view.span_seconds) {
            draw_chord(painter, chords, span);
        }
    }
    if (music->typed && !rect_is_empty(chords)) {
        draw_typing(painter, chords);
    } else if (!rect_is_empty(chords) && !music->chords.count) {
        draw_lane_status(painter, chords);
    } else if (!rect_is_empty(beats) && !music->beats.count) {
        draw_lane_status(painter, beats);
    }
}
