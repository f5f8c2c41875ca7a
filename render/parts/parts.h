/** The parts of the picture that the canvas draws. Each does nothing if the scene lacks it. */
#pragma once

#include "render/painter.h"

/* axes.c */
void draw_axes(const scene_painter *painter);

/* keyboard.c */
void draw_keyboard(const scene_painter *painter);

/* lanes.c: a line at each note's exact pitch. The palette shades the lanes themselves. */
void draw_lanes(const scene_painter *painter);

/* overlays.c: gaps, selection, pitch traces and playhead, and the view's place in the overview. */
void draw_overlays(const scene_painter *painter);

/* selection.c */
pixel_rect draw_selection_measures(const scene_painter *painter); /**< Returns its card. */

/* marks.c */
void draw_marks(const scene_painter *painter);

/* piano_roll.c, bars_and_chords.c, filter_shade.c */
void draw_piano_roll(const scene_painter *painter);
void draw_bars_and_chords(const scene_painter *painter);
void draw_filter_shade(const scene_painter *painter);

/* pointer.c: cross-hair and harmonic ruler, and the readout that goes over all else. */
void draw_pointer(const scene_painter *painter);
void draw_readout(const scene_painter *painter, pixel_rect toast, pixel_rect measures);

/* bars.c */
void draw_header(const scene_painter *painter);
void draw_status(const scene_painter *painter);

/* tuner.c, chroma.c */
void draw_tuner(const scene_painter *painter);
void draw_chroma(const scene_painter *painter);

/* messages.c */
void draw_banner(const scene_painter *painter);
pixel_rect draw_toast(const scene_painter *painter); /**< Returns what it covers. */
void draw_shader_log(const scene_painter *painter, const char *log);
