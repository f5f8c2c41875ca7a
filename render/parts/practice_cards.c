/* What floats over the waterfall in practice: the words, one note's figures, and the legend. */
#include "render/parts/practice.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { SHORT_LINE_SYLLABLES = 8, LINE_SYLLABLES = 14, LINE_BYTES = 512, MARGIN_POINTS = 8 };

static const double BREATH_SECONDS = 0.4, LINE_PAUSE_SECONDS = 1, LINE_AHEAD_SECONDS = 4;

static int text_width(const scene_painter *painter, const char *text, text_style style) {
    return (int)ceil(canvas_text_width(painter->canvas, text, style));
}

static void draw_figures(const scene_painter *painter, pixel_rect room, const char *heading,
                         rgba_color color, const char *details) {
    text_style strong = text_style_of(painter, 13, color, ALIGN_LEFT);
    strong.weight = WEIGHT_BOLD;
    const text_style plain = text_style_of(painter, TEXT_NORMAL, painter->theme.text, ALIGN_LEFT);
    const int padding = px(painter, 10);
    const int width =
        max_int(text_width(painter, heading, strong), text_width(painter, details, plain));
    pixel_rect card = rect_cut(&room, SIDE_TOP, px(painter, 50));
    card = rect_centred(card, min_int(width + 2 * padding, card.width), card.height);
    draw_card(painter, card, painter->theme.rule);
    card = rect_inset(card, padding, px(painter, 6));
    canvas_text(painter->canvas, heading, rect_cut(&card, SIDE_TOP, card.height / 2), strong);
    canvas_text(painter->canvas, details, card, shrunk_to_fit(painter, plain, details, card.width));
}

static void draw_note_card(const scene_painter *painter, pixel_rect room, const scene_bar *bar) {
    const render_scene *scene = painter->scene;
    const cqt_result *result = &bar->result;
    const cqt_measurement *sung = &result->sung;
    const double speed = scene->practice.speed > 0 ? scene->practice.speed : 1;
    char heading[128], details[160], vibrato[64] = "no vibrato";
    snprintf(heading, sizeof heading, "%s  %s  %s",
             cqt_note_name(result->note, &scene->naming, CQT_UTF8).text,
             label_number(result->cents, 1, true, "¢").text,
             bar->extra ? "not in the target" : cqt_verdict_name(result->verdict));
    if (sung->vibrato_hz > 0) {
        snprintf(vibrato, sizeof vibrato, "vibrato %.1f Hz ±%.0f¢", sung->vibrato_hz * speed,
                 sung->vibrato_cents);
    }
    snprintf(details, sizeof details, "drift %.24s  ·  %.2f s  ·  %.24s  ·  %s",
             label_number(sung->drift_cents_per_second * speed, 0, true, "¢/s").text,
             (sung->end_seconds - sung->start_seconds) / speed,
             label_number(sung->db, 0, false, " dB").text, vibrato);
    draw_figures(painter, room, heading,
                 verdict_color(bar->extra ? CQT_MISSED : result->verdict, result->cents,
                               scene->theme == THEME_LIGHT),
                 details);
}

static void draw_passage_card(const scene_painter *painter, pixel_rect room) {
    const cqt_summary *passage = &painter->scene->practice.passage;
    char heading[64], details[128];
    snprintf(heading, sizeof heading, "%zu of %zu notes in tune", passage->verdicts[CQT_GOOD],
             passage->notes);
    snprintf(details, sizeof details, "centre %.24s  ·  mean error %.0f¢  ·  drift %.24s",
             label_number(passage->mean_cents, 0, true, "¢").text, passage->mean_error_cents,
             label_number(passage->drift_cents, 0, true, "¢").text);
    draw_figures(painter, room, heading, painter->theme.text, details);
}

/** In an introduction or a long rest, when the next note is not yet in view. */
static void draw_next_entry(const scene_painter *painter, pixel_rect room) {
    const render_scene *scene = painter->scene;
    const scene_target *next = scene->practice.targets;
    size_t left = scene->practice.target_count;
    for (; left && next->note.end_seconds < scene->playhead_seconds; left--) {
        next++;
    }
    if (!left || next->note.start_seconds < scene->view.start_seconds + scene->view.span_seconds ||
        scene->playhead_seconds < scene->view.start_seconds ||
        scene->playhead_seconds > scene->view.start_seconds + scene->view.span_seconds) {
        return;
    }
    char heading[96], details[96];
    snprintf(heading, sizeof heading, "Next: %s",
             cqt_note_name(next->note.note, &scene->naming, CQT_UTF8).text);
    snprintf(details, sizeof details, "at %s",
             label_time(floor(next->note.start_seconds), 1, true).text);
    draw_figures(painter, room, heading, painter->theme.text, details);
}

static bool ends_word(const scene_syllable *syllable) {
    const size_t length = strlen(syllable->text);
    return syllable[1].text[0] == ' ' || (length && syllable->text[length - 1] == ' ');
}

/** A line ends where the file says, or at a pause. Once it has some length it also ends at
 *  punctuation or a breath, and at last at any word's end. */
static size_t line_end(const scene_practice *practice, size_t first) {
    size_t end = first + 1;
    for (; end < practice->syllable_count && end - first < 2 * LINE_SYLLABLES; end++) {
        const scene_syllable *next = &practice->syllables[end], *last = next - 1;
        const double rest_seconds = next->seconds - last->end_seconds;
        const bool ends_phrase = strpbrk(last->text, ".,;:!?") || rest_seconds > BREATH_SECONDS;
        if (next->starts_line || (ends_word(last) && rest_seconds > LINE_PAUSE_SECONDS) ||
            rest_seconds > LINE_AHEAD_SECONDS ||
            (end - first >= (ends_phrase ? SHORT_LINE_SYLLABLES : LINE_SYLLABLES) &&
             ends_word(last))) {
            break;
        }
    }
    return end;
}

/** The line is shaped whole, so that scripts join. What has been sung is then drawn over it. */
static void draw_words(const scene_painter *painter, pixel_rect room) {
    const scene_practice *practice = &painter->scene->practice;
    const double now = painter->scene->playhead_seconds;
    size_t first = 0, end = 0;
    while (end < practice->syllable_count &&
           (!end || practice->syllables[end - 1].end_seconds < now)) {
        first = end;
        end = line_end(practice, first);
    }
    if (!end || practice->syllables[end - 1].end_seconds + LINE_PAUSE_SECONDS < now ||
        practice->syllables[first].seconds > now + LINE_AHEAD_SECONDS) {
        return;
    }
    char line[LINE_BYTES] = "", sung[LINE_BYTES] = "";
    for (size_t i = first, length = 0; i < end; i++) {
        const size_t size = strlen(practice->syllables[i].text);
        if (length + size < sizeof line) {
            memcpy(line + length, practice->syllables[i].text, size + 1);
            length += size;
        }
        if (practice->syllables[i].seconds <= now) {
            memcpy(sung, line, length + 1);
        }
    }
    const int padding = px(painter, 14);
    text_style style = text_style_of(painter, 20, painter->theme.text, ALIGN_LEFT);
    style.weight = WEIGHT_BOLD;
    style = shrunk_to_fit(painter, style, line, room.width - 2 * padding - 2);
    pixel_rect card =
        rect_centred(room, text_width(painter, line, style) + 2 * padding + 1, room.height);
    draw_card(painter, card, painter->theme.rule);
    card = rect_inset(card, padding, 0);
    canvas_text(painter->canvas, line, card, style);
    pixel_rect rest = card;
    const pixel_rect done = rect_cut(&rest, practice->right_to_left ? SIDE_RIGHT : SIDE_LEFT,
                                     text_width(painter, sung, style));
    style.color = painter->theme.accent;
    canvas_clip(painter->canvas, done);
    canvas_text(painter->canvas, line, card, style);
    canvas_unclip(painter->canvas);
}

static void draw_legend(const scene_painter *painter, pixel_rect room) {
    const scene_practice *practice = &painter->scene->practice;
    char good[48];
    snprintf(good, sizeof good, "within %g¢", practice->tolerance_cents);
    const char *const labels[] = {good, "flat ↓ or sharp ↑", "wrong note", "target"};
    const cqt_verdict verdicts[] = {CQT_GOOD, CQT_FLAT, CQT_WRONG};
    const size_t count = practice->target_count ? 4 : 2;
    const text_style style = text_style_of(painter, TEXT_NORMAL, painter->theme.text, ALIGN_LEFT);
    const int swatch = px(painter, 18), gap = px(painter, 6), space = 2 * gap;
    int width = space;
    for (size_t i = 0; i < count; i++) {
        width += swatch + gap + text_width(painter, labels[i], style) + space;
    }
    if (width > room.width) {
        return;
    }
    pixel_rect card = rect_cut(&room, SIDE_BOTTOM, px(painter, 26));
    card = rect_cut(&card, SIDE_RIGHT, width);
    draw_card(painter, card, painter->theme.rule);
    for (size_t i = 0; i < count; i++) {
        rect_cut(&card, SIDE_LEFT, space);
        const pixel_rect box =
            rect_centred(rect_cut(&card, SIDE_LEFT, swatch), swatch, px(painter, 9));
        if (i < sizeof verdicts / sizeof *verdicts) {
            canvas_box(painter->canvas, box, px(painter, 2),
                       verdict_color(verdicts[i], 50, color_floor_is_light(painter->scheme)));
        } else {
            canvas_frame(painter->canvas, box, px(painter, 1), painter->theme.text);
        }
        rect_cut(&card, SIDE_LEFT, gap);
        canvas_text(painter->canvas, labels[i],
                    rect_cut(&card, SIDE_LEFT, text_width(painter, labels[i], style)), style);
    }
}

static void draw_count_in(const scene_painter *painter, pixel_rect room) {
    char number[16];
    snprintf(number, sizeof number, "%u", painter->scene->practice.count_in_beat);
    text_style style = text_style_of(painter, 52, painter->theme.accent, ALIGN_CENTRE);
    style.weight = WEIGHT_BOLD;
    const pixel_rect card = rect_centred(room, px(painter, 84), px(painter, 84));
    draw_card(painter, card, painter->theme.rule);
    canvas_text(painter->canvas, number, card, style);
}

void draw_practice_cards(const scene_painter *painter) {
    const render_scene *scene = painter->scene;
    const int margin = px(painter, MARGIN_POINTS);
    pixel_rect room = rect_inset(painter->layout->areas[AREA_WATERFALL], margin, margin);
    if (scene->bare || room.height < px(painter, 100)) {
        return;
    }
    if (scene->practice.count_in_beat) {
        draw_count_in(painter, room);
    }
    if (scene->has_playhead && scene->practice.syllable_count) {
        draw_words(painter, rect_cut(&room, SIDE_TOP, px(painter, 40)));
        rect_cut(&room, SIDE_TOP, margin);
    }
    const scene_bar *pointed =
        scene->pointer.shown
            ? note_bar_at(painter->layout, &scene->practice, scene->pointer.x, scene->pointer.y)
            : NULL;
    if (pointed || scene->practice.selection) {
        draw_note_card(painter, room, pointed ? pointed : scene->practice.selection);
    } else if (scene->practice.passage.notes) {
        draw_passage_card(painter, room);
    } else if (scene->practice.legend && scene->practice.bar_count) {
        draw_legend(painter, room);
    } else if (scene->has_playhead) {
        draw_next_entry(painter, room);
    }
}
