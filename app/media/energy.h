/** How loud audio is: a stretch of it, or all of a take in bounded memory. */
#pragma once

#include "app/media/take.h"

typedef struct {
    float peak;
    double energy; /**< The sum of squares. */
} level_sum;

level_sum level_measure(const float *values, size_t count);

enum { LEVEL_CELLS = 8192 };

/** Equal cells, which double in length as the audio outgrows them. Start from all zeros. */
typedef struct {
    level_sum cells[LEVEL_CELLS];
    int64_t first_cell;
    unsigned doublings;
    int64_t samples;
} level_history;

/** Appends audio, or silence if `samples` is NULL. What lies before `kept_from` may be
 *  forgotten. */
void level_history_add(level_history *history, const float *samples, size_t count,
                       unsigned channels, int64_t kept_from);

audio_level level_history_read(const level_history *history, sample_range range, unsigned channels);
