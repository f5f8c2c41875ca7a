/** A source at four fixed rates, an octave apart, so that pitch analysis is the same at every
 *  sample rate and costs the same at every pitch. Samples are made on demand and cached.
 *  Positions are in ticks: samples of the top level. */
#pragma once

#include <tonefall.h>

enum { PYRAMID_LEVELS = 4, PYRAMID_TICK_RATE = 32000, PYRAMID_CHUNK = 256 };

/** The part of a level's rate that is free of aliases. */
#define PYRAMID_BANDWIDTH 0.39

/** Says what a cached result is and how long it holds. All zeros never holds. */
typedef struct {
    int64_t index;
    uint64_t edition;
} pyramid_stamp;

typedef struct pyramid pyramid;

pyramid *pyramid_create(double sample_rate, cqt_error *error);
void pyramid_destroy(pyramid *audio);

/** Reading goes between these two calls. Once the source has failed, reads give zeros and
 *  pyramid_end returns false; whatever was made from them is stale from then on. */
bool pyramid_begin(pyramid *audio, const cqt_source *source, cqt_error *error);
bool pyramid_end(pyramid *audio);

double pyramid_rate(unsigned level);
double pyramid_ticks_per_sample(const pyramid *audio);

/** The source's length, and how far its filters carry a sample on a level. */
int64_t pyramid_ticks(const pyramid *audio);
int64_t pyramid_reach_ticks(const pyramid *audio, unsigned level);

/** Writes `count` samples of a level, centred on `tick`, or as near to it as lies within the
 *  source: a window that is cut short would blur the pitch. */
void pyramid_window(pyramid *audio, unsigned level, int64_t tick, size_t count, float *out);

/** Variances. */
typedef struct {
    float audible;    /**< Of the top level. */
    float above_bass; /**< The same, without what lies under about 150 Hz. */
    float source;     /**< Of the source itself, with any sound too high for the top level. */
} band_powers;

/** Those of the top level's chunk that holds `tick`. */
band_powers pyramid_power(pyramid *audio, int64_t tick);

/** Stamps a result made from the audio before `needed_tick`. If the source does not go that far
 *  yet, the stamp lapses when it grows. */
pyramid_stamp pyramid_stamp_now(const pyramid *audio, int64_t index, int64_t needed_tick);
bool pyramid_stamp_holds(const pyramid *audio, pyramid_stamp stamp, int64_t index);

/** Whether the stamp is of this result, and the source is still growing towards `needed_tick`:
 *  made again now, the result would only lapse again. */
bool pyramid_stamp_waits(const pyramid *audio, pyramid_stamp stamp, int64_t index,
                         int64_t needed_tick);
