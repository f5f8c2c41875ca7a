#include "compute/pitch/ladder.h"

#include <math.h>
#include <stdlib.h>

#include "compute/kernels/common.h"
#include "compute/memory.h"
#include "compute/pitch/dot.h"

enum {
    CHUNKS_KEPT = 64,
    POWERS_KEPT = 512,
    HALVING_TAPS = 48,
    RESAMPLING_TAPS = 32,    /* At rates up to 44100; more above. */
    RESAMPLING_PHASES = 512, /* Likewise; fewer above. */
};

#define MOST_SECONDS 1e9

typedef struct {
    ladder_stamp stamp;
    float samples[LADDER_CHUNK];
} chunk;

typedef struct {
    ladder_stamp stamp;
    float power;
} chunk_power;

struct ladder {
    double samples_per_tick;
    size_t taps, phases;
    float *resampling; /* A filter for each fraction of a sample, from 0 to 1 inclusive. */
    float *input;      /* The source under one chunk. */
    size_t input_count;
    float halving[HALVING_TAPS];

    cqt_source source;
    cqt_error *error;
    bool failed;
    /* Stamps carry one of these. The first changes with the source's length; both, if it fails. */
    uint64_t passing_edition, settled_edition;

    chunk chunks[LADDER_RUNGS][CHUNKS_KEPT];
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

ladder *ladder_create(double sample_rate, cqt_error *error) {
    if (!(sample_rate >= CQT_MIN_SAMPLE_RATE && sample_rate <= CQT_MAX_SAMPLE_RATE)) {
        cqt_fail(error, CQT_ERROR_ARGUMENT, "a sample rate of %g Hz is outside %d to %d Hz",
                 sample_rate, CQT_MIN_SAMPLE_RATE, CQT_MAX_SAMPLE_RATE);
        return NULL;
    }
    ladder *audio = calloc(1, sizeof *audio);
    if (audio) {
        double excess = fmax(1, sample_rate / 44100);
        audio->samples_per_tick = sample_rate / LADDER_TICK_RATE;
        audio->taps = dot_length(RESAMPLING_TAPS * excess - 1);
        audio->phases = (size_t)(RESAMPLING_PHASES / excess);
        audio->input_count = (size_t)(LADDER_CHUNK * audio->samples_per_tick) + audio->taps + 2;
        audio->resampling = calloc((audio->phases + 1) * audio->taps, sizeof(float));
        audio->input = calloc(audio->input_count, sizeof(float));
    }
    if (!audio || !audio->resampling || !audio->input) {
        ladder_destroy(audio);
        cqt_out_of_memory(error);
        return NULL;
    }
    for (size_t phase = 0; phase <= audio->phases; phase++) {
        design_low_pass(audio->resampling + phase * audio->taps, audio->taps,
                        0.5 / fmax(1, audio->samples_per_tick),
                        (double)phase / (double)audio->phases);
    }
    design_low_pass(audio->halving, HALVING_TAPS, 0.25, 0);
    audio->settled_edition = 1;
    audio->passing_edition = 2;
    return audio;
}

void ladder_destroy(ladder *audio) {
    if (audio) {
        free(audio->resampling);
        free(audio->input);
        free(audio);
    }
}

bool ladder_begin(ladder *audio, const cqt_source *source, cqt_error *error) {
    if (!source || !source->read || source->samples < 0 ||
        (double)source->samples / audio->samples_per_tick > MOST_SECONDS * LADDER_TICK_RATE) {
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

bool ladder_end(ladder *audio) {
    audio->error = NULL;
    return !audio->failed;
}

double ladder_rate(unsigned rung) {
    return LADDER_TICK_RATE >> rung;
}

double ladder_ticks_per_sample(const ladder *audio) {
    return 1 / audio->samples_per_tick;
}

int64_t ladder_ticks(const ladder *audio) {
    return (int64_t)((double)audio->source.samples / audio->samples_per_tick);
}

int64_t ladder_reach_ticks(const ladder *audio, unsigned rung) {
    return (int64_t)(((double)audio->taps / 2 + 2) / audio->samples_per_tick) + 1 +
           (HALVING_TAPS / 2 << rung);
}

ladder_stamp ladder_stamp_now(const ladder *audio, int64_t index, int64_t needed_tick) {
    bool settled = needed_tick <= ladder_ticks(audio);
    return (ladder_stamp){index, settled ? audio->settled_edition : audio->passing_edition};
}

bool ladder_stamp_holds(const ladder *audio, ladder_stamp stamp, int64_t index) {
    return stamp.index == index &&
           (stamp.edition == audio->settled_edition || stamp.edition == audio->passing_edition);
}

bool ladder_stamp_waits(const ladder *audio, ladder_stamp stamp, int64_t index,
                        int64_t needed_tick) {
    return stamp.index == index && stamp.edition > audio->settled_edition &&
           audio->source.growing && needed_tick > ladder_ticks(audio);
}

/** Fills `input` from sample `first`, with zeros for whatever is not audio. */
static void read_source(ladder *audio, int64_t first) {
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

static void resample(ladder *audio, int64_t first_tick, float out[LADDER_CHUNK]) {
    double start = (double)first_tick * audio->samples_per_tick, whole = floor(start);
    read_source(audio, (int64_t)whole - ((int64_t)audio->taps / 2 - 1));
    for (int i = 0; i < LADDER_CHUNK; i++) {
        double position = start - whole + i * audio->samples_per_tick;
        int sample = (int)position;
        int phase = (int)((position - sample) * (double)audio->phases + 0.5);
        out[i] = dot(audio->input + sample, audio->resampling + (size_t)phase * audio->taps,
                     audio->taps);
    }
}

static void read_rung(ladder *audio, unsigned rung, int64_t first, size_t count, float *out);

static void halve(ladder *audio, unsigned rung, int64_t first, float out[LADDER_CHUNK]) {
    float above[2 * LADDER_CHUNK + HALVING_TAPS];
    read_rung(audio, rung - 1, 2 * first - (HALVING_TAPS / 2 - 1), sizeof above / sizeof *above,
              above);
    for (size_t i = 0; i < LADDER_CHUNK; i++) {
        out[i] = dot(above + 2 * i, audio->halving, HALVING_TAPS);
    }
}

static ladder_stamp stamp_chunk(const ladder *audio, unsigned rung, int64_t index) {
    int64_t end_tick = (index + 1) * (LADDER_CHUNK << rung);
    return ladder_stamp_now(audio, index, end_tick + ladder_reach_ticks(audio, rung));
}

static const float *chunk_samples(ladder *audio, unsigned rung, int64_t index) {
    chunk *slot = &audio->chunks[rung][(uint64_t)index % CHUNKS_KEPT];
    if (!ladder_stamp_holds(audio, slot->stamp, index)) {
        if (rung == 0) {
            resample(audio, index * LADDER_CHUNK, slot->samples);
        } else {
            halve(audio, rung, index * LADDER_CHUNK, slot->samples);
        }
        slot->stamp = stamp_chunk(audio, rung, index);
    }
    return slot->samples;
}

static void read_rung(ladder *audio, unsigned rung, int64_t first, size_t count, float *out) {
    for (size_t done = 0; done < count;) {
        int64_t position = first + (int64_t)done;
        size_t offset = (uint64_t)position % LADDER_CHUNK;
        size_t run = smaller_size(LADDER_CHUNK - offset, count - done);
        int64_t index = (position - (int64_t)offset) / LADDER_CHUNK;
        memcpy(out + done, chunk_samples(audio, rung, index) + offset, run * sizeof *out);
        done += run;
    }
}

void ladder_window(ladder *audio, unsigned rung, int64_t tick, size_t count, float *out) {
    int64_t reach = ladder_reach_ticks(audio, rung), ticks = 1 << rung;
    int64_t earliest = reach / ticks;
    int64_t latest = (ladder_ticks(audio) - reach) / ticks - (int64_t)count;
    int64_t first = tick / ticks - (int64_t)count / 2;
    if (latest < earliest) {
        first = (earliest + latest) / 2;
    } else {
        first = clamp_index(first, earliest, latest);
    }
    read_rung(audio, rung, first, count, out);
}

float ladder_power(ladder *audio, int64_t tick) {
    if (tick < 0 || tick > ladder_ticks(audio)) {
        return 0;
    }
    int64_t index = tick / LADDER_CHUNK;
    chunk_power *slot = &audio->powers[index % POWERS_KEPT];
    if (!ladder_stamp_holds(audio, slot->stamp, index)) {
        const float *samples = chunk_samples(audio, 0, index);
        float centred[LADDER_CHUNK], mean = 0;
        for (size_t i = 0; i < LADDER_CHUNK; i++) {
            mean += samples[i] / LADDER_CHUNK;
        }
        for (size_t i = 0; i < LADDER_CHUNK; i++) {
            centred[i] = samples[i] - mean;
        }
        *slot = (chunk_power){stamp_chunk(audio, 0, index),
                              dot(centred, centred, LADDER_CHUNK) / LADDER_CHUNK};
    }
    return slot->power;
}
