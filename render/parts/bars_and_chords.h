/** The beats in view, for the bar lines, their lane and the time axis. */
#pragma once

#include "render/painter.h"

/** A beat in view that has room to be drawn. */
typedef struct {
    double position;
    unsigned bar, number; /**< A pick-up is bar 0. */
    bool labelled;        /**< It has room for a label too. */
} beat_tick;

typedef struct {
    const scene_painter *painter;
    size_t next, end;
    unsigned bar, bars_per_tick, bars_per_label;
    bool every_beat, labels_every_beat;
} beat_ticks;

/** Goes through the beats in view, thinned to every bar, or every few, as they crowd together. */
beat_ticks beat_ticks_begin(const scene_painter *painter);
bool beat_ticks_next(beat_ticks *ticks, beat_tick *tick);
