/** The parts of the picture that judge singing, and the colours and words that they share. */
#pragma once

#include "render/painter.h"
#include "render/ticks.h"

/** Blue for good, yellow to orange for flat or sharp, and dark red for wrong: they differ in
 *  lightness and in blueness, so that none depends on telling red from green. */
rgba_color verdict_color(cqt_verdict verdict, double cents, bool on_light);

/** "−64¢", or "missed". */
number_label label_error(const cqt_result *result);

/* note_bars.c: targets and sung notes, under the trace; a tint of them and their labels, over it.
 */
void draw_note_bars(const scene_painter *painter);
void draw_note_labels(const scene_painter *painter);

/** The bar at this point of the waterfall, or NULL. */
const scene_bar *note_bar_at(const scene_layout *layout, const scene_practice *practice, double x,
                             double y);

/* practice_cards.c: the line being sung, the figures of one note, and the legend. */
void draw_practice_cards(const scene_painter *painter);

/* strobe.c */
void draw_strobe(const scene_painter *painter, pixel_rect rect);
