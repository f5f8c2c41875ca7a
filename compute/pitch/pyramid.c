#include "compute/pitch/pyramid.h"

#include <math.h>
#include <stdlib.h>

#include "compute/kernels/common.h"
#include "compute/memory.h"
#include "compute/pitch/dot.h"

enum {
    CHUNKS_KEPT = 64,
    POWERS_KEPT = 512,
    HALVING_TAPS = 48,
    TRENDS = 2,
    RESAMPLING_TAPS = 32,    /* At rates up to 44100; more above. */
    RESAMPLING_PHASES = 512, /* Likewise; fewer above. */
};

#define MOST_SECONDS 1e9

typedef struct {
    pyramid_stamp stamp;
    float samples[PYRAMID_CHUNK];
    float source_power; /* On the top level only. */
} chunk;

typedef struct {
    pyramid_stamp stamp;
    band_powers power;
} chunk_power;

struct pyramid {
    double samples_per_tick;
    size_t taps, phases;
    float *resampling; /* A filter for each fraction of a sample, from 0 to 1 inclusive. */
    float *input;      /* The source under one chunk. */
    size_t input_count;
    float halving[HALVING_TAPS];
    float trends[TRENDS][PYRAMID_CHUNK]; /* Legendre polynomials from degree 1, of unit norm. */

    cqt_source source;
    cqt_error *error;
    bool failed;
    /* Stamps carry one of these. The first changes with the source's length; both, if it fails. */
    uint64_t passing_edition, settled_edition;

    chunk chunks[PYRAMID_LEVELS][CHUNKS_KEPT];
    chunk_power powers[POWERS_KEPT];
};

/** A Blackman-windowed sinc, centred `fraction` of a sample after tap `taps` / 2 - 1. */
static void design_low_pass(float *filter, size_t taps, double cutoff, double fraction) {
    float sum = 0;
    for (size_t i = 0; i < taps; i++) {
        float angle = (float)(2 * M_PI * ((double)i - ((double)taps / 2 - 1) - fraction));
        float turn = cosf(angle / (float)taps);
        float sinc = angle == 0 ? (float)cutoff : sinf(angle * (float)cutoff) / angle;
        filter[i] = sinc * (0.34F + 0.5F * turn + 0.16F * turn * turn);
        sum += filter[i];
    }
    for (size_t i = 0; i < taps; i++) {
        filter[i] /= sum;
    }
}

static void design_trends(float trends[TRENDS][PYRAMID_CHUNK]) {
    const float size = PYRAMID_CHUNK;
    for (size_t i = 0; i < PYRAMID_CHUNK; i++) {
        float x = (2 * (float)i + 1) / size - 1;
        trends[0][i] = sqrtf(3 / size) * x;
        trends[1][i] = sqrtf(5 / size) * (1.5F * x * x - 0.5F);
    }
}

pyramid *pyramid_create(double sample_rate, cqt_error *error) {
    if (!(sample_rate >= CQT_MIN_SAMPLE_RATE && sample_rate <= CQT_MAX_SAMPLE_RATE)) {
        cqt_fail(error, CQT_ERROR_ARGUMENT, "a sample rate of %g Hz is outside %d to %d Hz",
                 sample_rate, CQT_MIN_SAMPLE_RATE, CQT_MAX_SAMPLE_RATE);
        return NULL;
    }
    pyramid *audio = calloc(1, sizeof *audio);
    if (audio) {
        double excess = fmax(1, sample_rate / 44100);
        audio->samples_per_tick = sample_rate / PYRAMID_TICK_RATE;
        audio->taps = dot_length(RESAMPLING_TAPS * excess - 1);
        audio->phases = (size_t)(RESAMPLING_PHASES / excess);
        audio->input_count = (size_t)(PYRAMID_CHUNK * audio->samples_per_tick) + audio->taps + 2;
        audio->resampling = calloc((audio->phases + 1) * audio->taps, sizeof(float));
        audio->input = calloc(audio->input_count, sizeof(float));
    }
    if (!audio || !audio->resampling || !audio->input) {
        pyramid_destroy(audio);
        cqt_out_of_memory(error);
        return NULL;
    }
    for (size_t phase = 0; phase <= audio->phases; phase++) {
        design_low_pass(audio->resampling + phase * audio->taps, audio->taps,
                        0.5 / fmax(1, audio->samples_per_tick),
                        (double)phase / (double)audio->phases);
    }
    design_low_pass(audio->halving, HALVING_TAPS, 0.25, 0);
    design_trends(audio->trends);
    audio->settled_edition = 1;
    audio->passing_edition = 2;
    return audio;
}

void pyramid_destroy(pyramid *audio) {
    if (audio) {
        free(audio->resampling);
        free(audio->input);
        free(audio);
    }
}

bool pyramid_begin(pyramid *audio, const cqt_source *source, cqt_error *error) {
    if (!source || !source->read || source->samples < 0 ||
        (double)source->samples / audio->samples_per_tick > MOST_SECONDS * PYRAMID_TICK_RATE) {
        return cqt_fail(error, CQT_ERROR_ARGUMENT,
                        "a source needs a read function and a length from 0 to %g seconds",
                        MOST_SECONDS);
    }
    if (audio->failed || source->samples < audio->source.samples) {
        audio->settled_edition = ++audio->passing_edition;
    }
    if (audio->failed || source->samples != audio->source.samples ||
        source->growing != audio->source.growing) {
        audio->passing_edition++;
    }
    audio->source = *source;
    audio->error = error;
    audio->failed = false;
    return true;
}

bool pyramid_end(pyramid *audio) {
    audio->error = NULL;
    return !audio->failed;
}

double pyramid_rate(unsigned level) {
    return PYRAMID_TICK_RATE >> level;
}

double pyramid_ticks_per_sample(const pyramid *audio) {
    return 1 / audio->samples_per_tick;
}

int64_t pyramid_ticks(const pyramid *audio) {
    return (int64_t)((double)audio->source.samples / audio->samples_per_tick);
}

int64_t pyramid_reach_ticks(const pyramid *audio, unsigned level) {
    return (int64_t)(((double)audio->taps / 2 + 2) / audio->samples_per_tick) + 1 +
           (HALVING_TAPS / 2 << level);
}

pyramid_stamp pyramid_stamp_now(const pyramid *audio, int64_t index, int64_t needed_tick) {
    bool settled = needed_tick <= pyramid_ticks(audio);
    return (pyramid_stamp){index, settled ? audio->settled_edition : audio->passing_edition};
}

bool pyramid_stamp_holds(const pyramid *audio, pyramid_stamp stamp, int64_t index) {
    return stamp.index == index &&
           (stamp.edition == audio->settled_edition || stamp.edition == audio->passing_edition);
}

bool pyramid_stamp_waits(const pyramid *audio, pyramid_stamp stamp, int64_t index,
                         int64_t needed_tick) {
    return stamp.index == index && stamp.edition > audio->settled_edition &&
           audio->source.growing && needed_tick > pyramid_ticks(audio);
}

/** Fills `input` from sample `first`, with zeros for whatever is not audio. */
static void read_source(pyramid *audio, int64_t first) {
    int64_t from = clamp_index(first, 0, audio->source.samples);
    int64_t to = clamp_index(first + (int64_t)audio->input_count, 0, audio->source.samples);
    memset(audio->input, 0, audio->input_count * sizeof(float));
    if (from < to && !audio->failed) {
        audio->failed = !audio->source.read(audio->source.context, from, (size_t)(to - from),
                                            audio->input + (from - first), audio->error);
    }
    for (size_t i = 0; i < audio->input_count; i++) {
        audio->input[i] = clean_sample(audio->input[i]);
    }
}

/** Subtracts the mean, and returns the variance. `count` is a multiple of DOT_STEP. */
static float centre(float *samples, size_t count) {
    float sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t i = 0; i < count; i++) {
        sum += samples[i];
    }
    for (size_t i = 0; i < count; i++) {
        samples[i] -= sum / (float)count;
    }
    return dot(samples, samples, count) / (float)count;
}

static void resample(pyramid *audio, int64_t first_tick, chunk *out) {
    double start = (double)first_tick * audio->samples_per_tick, whole = floor(start);
    read_source(audio, (int64_t)whole - ((int64_t)audio->taps / 2 - 1));
    /* Four outputs at a time, so that they share a loop. */
    for (int first = 0; first < PYRAMID_CHUNK; first += DOT_LANES) {
        const float *inputs[DOT_LANES], *filters[DOT_LANES];
        for (int i = 0; i < DOT_LANES; i++) {
            double position = start - whole + (first + i) * audio->samples_per_tick;
            int sample = (int)position;
            int phase = (int)((position - sample) * (double)audio->phases + 0.5);
            inputs[i] = audio->input + sample;
            filters[i] = audio->resampling + (size_t)phase * audio->taps;
        }
        dot_four(inputs, filters, audio->taps, out->samples + first);
    }
    out->source_power = centre(audio->input, audio->input_count / DOT_STEP * DOT_STEP);
}

static void read_level(pyramid *audio, unsigned level, int64_t first, size_t count, float *out);

/** The filter is symmetric, and zero at every second tap from its middle. */
static void halve(pyramid *audio, unsigned level, int64_t first, float out[PYRAMID_CHUNK]) {
    float above[2 * PYRAMID_CHUNK + HALVING_TAPS];
    read_level(audio, level - 1, 2 * first - (HALVING_TAPS / 2 - 1), sizeof above / sizeof *above,
               above);
    enum { MIDDLE = HALVING_TAPS / 2 - 1, PAIRS = HALVING_TAPS / 4 };
    float even[PYRAMID_CHUNK + 2 * PAIRS], taps[PAIRS];
    for (size_t i = 0; i < sizeof even / sizeof *even; i++) {
        even[i] = above[2 * i];
    }
    for (size_t pair = 0; pair < PAIRS; pair++) {
        taps[pair] = audio->halving[2 * pair];
    }
    const float middle_tap = audio->halving[MIDDLE];
    for (size_t i = 0; i < PYRAMID_CHUNK; i++) {
        float sum = middle_tap * above[2 * i + MIDDLE];
#pragma GCC unroll 12
        for (size_t pair = 0; pair < PAIRS; pair++) {
            sum += taps[pair] * (even[i + pair] + even[i + MIDDLE - pair]);
        }
        out[i] = sum;
    }
}

static pyramid_stamp stamp_chunk(const pyramid *audio, unsigned level, int64_t index) {
    int64_t end_tick = (index + 1) * (PYRAMID_CHUNK << level);
    return pyramid_stamp_now(audio, index, end_tick + pyramid_reach_ticks(audio, level));
}

static const chunk *chunk_at(pyramid *audio, unsigned level, int64_t index) {
    chunk *slot = &audio->chunks[level][(uint64_t)index % CHUNKS_KEPT];
    if (!pyramid_stamp_holds(audio, slot->stamp, index)) {
        if (level == 0) {
            resample(audio, index * PYRAMID_CHUNK, slot);
        } else {
            halve(audio, level, index * PYRAMID_CHUNK, slot->samples);
        }
        slot->stamp = stamp_chunk(audio, level, index);
    }
    return slot;
}

static void read_level(pyramid *audio, unsigned level, int64_t first, size_t count, float *out) {
    for (size_t done = 0; done < count;) {
        int64_t position = first + (int64_t)done;
        size_t offset = (uint64_t)position % PYRAMID_CHUNK;
        size_t run = smaller_size(PYRAMID_CHUNK - offset, count - done);
        int64_t index = (position - (int64_t)offset) / PYRAMID_CHUNK;
        memcpy(out + done, chunk_at(audio, level, index)->samples + offset, run * sizeof *out);
        done += run;
    }
}

void pyramid_window(pyramid *audio, unsigned level, int64_t tick, size_t count, float *out) {
    int64_t reach = pyramid_reach_ticks(audio, level), ticks = 1 << level;
    int64_t earliest = reach / ticks;
    int64_t latest = (pyramid_ticks(audio) - reach) / ticks - (int64_t)count;
    int64_t first = tick / ticks - (int64_t)count / 2;
    if (latest < earliest) {
        first = (earliest + latest) / 2;
    } else {
        first = clamp_index(first, earliest, latest);
    }
    read_level(audio, level, first, count, out);
}

static band_powers measure_chunk(const pyramid *audio, chunk measured) {
    float audible = centre(measured.samples, PYRAMID_CHUNK), above_bass = audible;
    for (size_t i = 0; i < TRENDS; i++) {
        float trend = dot(measured.samples, audio->trends[i], PYRAMID_CHUNK);
        above_bass -= trend * trend / PYRAMID_CHUNK;
    }
    return (band_powers){audible, greater(above_bass, 0), measured.source_power};
}

band_powers pyramid_power(pyramid *audio, int64_t tick) {
    if (tick < 0 || tick > pyramid_ticks(audio)) {
        return (band_powers){0};
    }
    int64_t index = tick / PYRAMID_CHUNK;
    chunk_power *slot = &audio->powers[index % POWERS_KEPT];
    if (!pyramid_stamp_holds(audio, slot->stamp, index)) {
        *slot = (chunk_power){stamp_chunk(audio, 0, index),
                              measure_chunk(audio, *chunk_at(audio, 0, index))};
    }
    return slot->power;
}
