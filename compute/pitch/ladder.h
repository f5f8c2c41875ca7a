/** A source at four fixed rates, an octave apart, so that pitch analysis is the same at every
 *  sample rate and costs the same at every pitch. Samples are made on demand and cached.
 *  Positions are in ticks: samples of the top rung. */
#pragma once

#include <tonefall.h>

enum { LADDER_RUNGS = 4, LADDER_TICK_RATE = 32000, LADDER_CHUNK = 256 };

/** The part of a rung's rate that is free of aliases. */
#define LADDER_BANDWIDTH 0.39

/** Says what a cached result is and how long it holds. All zeros never holds. */
typedef struct {
    int64_t index;
    uint64_t edition;
} ladder_stamp;

typedef struct ladder ladder;

ladder *ladder_create(double sample_rate, cqt_error *error);
void ladder_destroy(ladder *audio);

/** Reading goes between these two calls. Once the source has failed, reads give zeros and
 *  ladder_end returns false; whatever was made from them is stale from then on. */
bool ladder_begin(ladder *audio, const cqt_source *source, cqt_error *error);
bool ladder_end(ladder *audio);

double ladder_rate(unsigned rung);
double ladder_ticks_per_sample(const ladder *audio);

/** The source's length, and how far its filters carry a sample on a rung. */
int64_t ladder_ticks(const ladder *audio);
int64_t ladder_reach_ticks(const ladder *audio, unsigned rung);

/** Writes `count` samples of a rung, centred on `tick`, or as near to it as lies within the
 *  source: a window that is cut short would blur the pitch. */
void ladder_window(ladder *audio, unsigned rung, int64_t tick, size_t count, float *out);

/** The variance of the top rung's chunk that holds `tick`. */
float ladder_power(ladder *audio, int64_t tick);

/** Stamps a result made from the audio before `needed_tick`. If the source does not go that far
 *  yet, the stamp lapses when it grows. */
ladder_stamp ladder_stamp_now(const ladder *audio, int64_t index, int64_t needed_tick);
bool ladder_stamp_holds(const ladder *audio, ladder_stamp stamp, int64_t index);

/** Whether the stamp is of this result, and the source is still growing towards `needed_tick`:
 *  made again now, the result would only lapse again. */
bool ladder_stamp_waits(const ladder *audio, ladder_stamp stamp, int64_t index,
                        int64_t needed_tick);
