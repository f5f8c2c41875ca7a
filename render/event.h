/** One kind of event serves marks, notes, chords and beats, in a project and in a scene alike. */
#pragma once

#include <stddef.h>

typedef struct {
    double start_seconds, end_seconds; /**< Equal for a moment. */
    double low_hz, high_hz;            /**< Both 0 for no pitch, and equal for a single one. */
    float strength, confidence;        /**< From 0 to 1, for the kinds that have them. */
    const char *text;                  /**< UTF-8. In a list it is never NULL. */
} timed_event;

/** Events in order of their starts. It owns nothing. */
typedef struct {
    const timed_event *events;
    size_t count;
} event_span;
