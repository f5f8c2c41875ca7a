/** Layouts and arithmetic that both back ends use. This file is C and OpenCL C at once. */
#ifndef TONEFALL_KERNELS_COMMON_H
#define TONEFALL_KERNELS_COMMON_H

#ifdef __OPENCL_VERSION__
#define GLOBAL global
#define fabsf fabs
#define sqrtf sqrt
typedef long int64_t;
#else
#include <math.h>
#include <stdint.h>
#define GLOBAL
#endif

enum {
    MAX_LEVELS = 20,
    GROUP_BINS = 16,
    BAND_GROUPS = 3,
    BAND_BINS = GROUP_BINS * BAND_GROUPS,
    TAP_BLOCK = 16,     /**< Kernel tables are padded with zeros to a multiple of this. */
    POSITION_BITS = 36, /**< Positions in a level are fixed-point, with this much fraction. */
    DELAY_PHASE_BITS = 8,
    DELAY_PHASES = 1 << DELAY_PHASE_BITS,
    MAX_DELAY_TAPS = 16,
    SILENCE_DB = -200,
};

/** Up to GROUP_BINS neighbouring bins. Kernels are symmetric, so a frame is folded about its
 *  centre: sums of mirrored samples meet the cosines, differences meet the sines. */
typedef struct {
    int first_bin, bins;
    int taps;           /**< From the centre out, for the longest window. */
    int upper_taps;     /**< The same for the upper half of its lanes, whose windows are shorter. */
    int cosines, sines; /**< Where in the plan's kernels each table starts: [tap][GROUP_BINS]. */
} bin_group;

typedef enum {
    TRAIT_COSINE, /**< Of the angle that the bin turns through in one sample of its level. */
    TRAIT_SINE,
    TRAIT_INVERSE_ANGLE,
    TRAIT_SPACING, /**< From bin to bin, in units of 1 / window. */
    TRAIT_HALF,    /**< Level samples in the window on each side of its centre. */
    TRAIT_COUNT,
} bin_trait;

/** Evenly spaced frames of one band. Positions index the buffer that holds all levels. */
typedef struct {
    int64_t first, step;
    int64_t count;
} frame_run;

/** The frames of one band that one chunk of audio adds to a batch of columns. */
typedef struct {
    frame_run frames;
    int64_t per_column;
    int64_t skipped; /**< Frames of the batch that come before these. */
    /** Where the audio ends for now, or NO_EDGE. Windows that pass it are left out. */
    int64_t edge;
    /** Frames just short of the edge. Each bin holds its newest complete one in their place. */
    frame_run held;
} column_run;

#define NO_EDGE ((int64_t)-1)

/** A column's pool holds these rows of a value per bin; without sharpening, only the first. */
typedef enum {
    POOL_PEAK,    /**< The greatest power. Finished, its dB. */
    POOL_LINE,    /**< The same, of partials near the bin. */
    POOL_OFFSET,  /**< Sum of power x offset. Finished, the line's place in bins. */
    POOL_SQUARES, /**< Sum of power x (offset^2 + blur^2). Finished, half its width in bins. */
    POOL_POWER,   /**< Sum of power. */
    POOL_COUNT,
} pool_row;

/** The bins `low` up to `high` that a picture's row draws from. `place` is the weight of bin
 *  `low` + 1 in a row between bins; when sharpening, it is the row's centre in bins. */
typedef struct {
    int low, high;
    float place;
    int copied; /**< In this many of the patch's columns, the row is copied instead. */
} row_bins;

static inline float greater(float a, float b) {
    return a > b ? a : b;
}

static inline float lesser(float a, float b) {
    return a < b ? a : b;
}

/** Zero for what would spoil its neighbours, and for what would make arithmetic crawl. */
static inline float clean_sample(float sample) {
    const float size = fabsf(sample);
    return size >= 1e-20f && size <= 1e15f ? sample : 0.0f;
}

/** Tap `tap` of the filter that reads a level at the fractional part of `position`. */
static inline float delay_tap(GLOBAL const float *delays, int64_t position, int tap) {
    const int fraction = (int)(position >> (POSITION_BITS - DELAY_PHASE_BITS - 16)) & 0xffffff;
    GLOBAL const float *row = delays + (fraction >> 16) * MAX_DELAY_TAPS + tap;
    return row[0] + (row[MAX_DELAY_TAPS] - row[0]) * (float)(fraction & 0xffff) * 0x1p-16f;
}

/** How many frames, counted on from the run's first, have `half_window` samples before `edge`.
 *  It is negative where the run starts too late, and may pass the run's count. */
static inline int64_t complete_frames(frame_run run, int64_t edge, float half_window) {
    const int64_t room = (edge - (int64_t)half_window) * ((int64_t)1 << POSITION_BITS) - run.first;
    return room > 0 ? (room + run.step - 1) / run.step : room / run.step;
}

/** How many of the run's frames a bin may use. */
static inline int64_t count_complete(const column_run *run, float half_window) {
    return run->edge == NO_EDGE ? run->frames.count
                                : complete_frames(run->frames, run->edge, half_window);
}

/** One more than the index of the frame that a bin holds; zero if the run has none. */
static inline int64_t count_held(const column_run *run, float half_window) {
    const int64_t count = run->held.count ? complete_frames(run->held, run->edge, half_window) : 0;
    return count < run->held.count ? count : run->held.count;
}

/** What a bin really holds, by how its value changes over one sample. */
typedef struct {
    float power;  /**< Made good for the window's droop; zero if it belongs to a bin far off. */
    float offset; /**< From the bin to the true frequency, in bins. */
    float blur;   /**< The bandwidth, in bins, that a changing level implies. */
} partial;

/** `traits` points at the bin's place in the first of rows `bins` long. */
static inline partial find_partial(float re, float im, float next_re, float next_im,
                                   GLOBAL const float *traits, int bins, float bins_per_neper) {
    const float power = re * re + im * im, inverse = 1.0f / (power + 1e-30f);
    const float ratio_re = (next_re * re + next_im * im) * inverse;
    const float ratio_im = (next_im * re - next_re * im) * inverse;
    const float cosine = traits[TRAIT_COSINE * bins], sine = traits[TRAIT_SINE * bins];
    const float along = ratio_re * cosine + ratio_im * sine;
    const float across = ratio_im * cosine - ratio_re * sine;

    /* Pade forms of atan and log, and a series for the Hann window's main lobe. */
    const float tangent = across / greater(along, 1e-3f), square = tangent * tangent;
    const float inverse_angle = traits[TRAIT_INVERSE_ANGLE * bins];
    const float excess = tangent * (15.0f + 4.0f * square) * inverse_angle;
    const float offset = bins_per_neper * excess / (15.0f + 9.0f * square + 0.5f * excess);
    const float miss = lesser(lesser(fabsf(offset), 0.5f) * traits[TRAIT_SPACING * bins], 1.2f);
    const float m = miss * miss, droop = 1.0f + m * (-0.6449f + m * (0.1671f - m * 0.0215f));
    const float swell = 0.5f * (along * along + across * across - 1.0f);

    const int near = (along > 0.5f) & (fabsf(offset) <= 1.0f);
    const float blur = lesser(fabsf(swell) * inverse_angle * bins_per_neper, 1e3f);
    /* A tone holds its level across the window; noise and the flanks of a glide do not. */
    const float unrest = 4.0f * blur * traits[TRAIT_SPACING * bins];
    const float made_good = power / (droop * droop * (1.0f + unrest * unrest));
    const partial found = {near ? made_good : 0.0f, near ? offset : 0.0f, near ? blur : 0.0f};
    return found;
}

/** The power that a partial `distance` bins below gives to a bin. */
static inline float power_moved(float power, float offset, float distance) {
    return fabsf(offset - distance) <= 0.5f ? power : 0.0f;
}

/** `pool` points at the bin's place in the first of rows `bins` long. */
static inline void pool_partial(GLOBAL float *pool, int bins, float power, partial found) {
    const float blur_share = 0.05f;
    const float square = found.offset * found.offset + blur_share * found.blur * found.blur;
    pool[POOL_PEAK * bins] = greater(pool[POOL_PEAK * bins], power);
    pool[POOL_LINE * bins] = greater(pool[POOL_LINE * bins], found.power);
    pool[POOL_OFFSET * bins] += found.power * found.offset;
    pool[POOL_SQUARES * bins] += found.power * square;
    pool[POOL_POWER * bins] += found.power;
}

/** 10 log10, to 0.0001 dB, in a form that vectorises. */
static inline float power_to_db(float power) {
    union {
        float value;
        int bits;
    } number = {greater(power, 1e-21f)};
    const int exponent = (number.bits - 0x3f3504f3) >> 23;
    number.bits -= exponent * (1 << 23);
    const float z = (number.value - 1) / (number.value + 1), square = z * z;
    const float rest = z * (8.6858896f + square * (2.8952965f + square * 1.7371779f));
    return greater(3.0103f * (float)exponent + rest, SILENCE_DB);
}

#define MAX_LINE_HALF_BINS 0.6f

/** Turns the sums into a line: hair-thin for a steady tone, as wide as the bin for a click. */
static inline void finish_line(GLOBAL float *pool, int bins, int bin) {
    const float inverse = 1.0f / (pool[POOL_POWER * bins] + 1e-30f);
    const float mean = pool[POOL_OFFSET * bins] * inverse;
    const float variance = greater(pool[POOL_SQUARES * bins] * inverse - mean * mean, 0.0f);
    pool[POOL_OFFSET * bins] = (float)bin + mean;
    pool[POOL_SQUARES * bins] = lesser(sqrtf(3.0f * variance), MAX_LINE_HALF_BINS);
}

static inline float plain_pixel(GLOBAL const float *db, row_bins row) {
    if (row.low >= row.high) {
        return SILENCE_DB;
    }
    if (row.place > 0) {
        return db[row.low] + row.place * (db[row.low + 1] - db[row.low]);
    }
    float value = db[row.low];
    for (int bin = row.low + 1; bin < row.high; bin++) {
        value = greater(value, db[bin]);
    }
    return value;
}

/** The plain picture lies well down behind the lines, so that noise stays a haze. */
static inline float haze_pixel(GLOBAL const float *db, int bins, float place) {
    const float inside = lesser(greater(place, 0.0f), (float)(bins - 1)), down_db = 30.0f;
    const int bin = (int)inside, next = bin + (bin + 1 < bins);
    const float value = db[bin] + (inside - (float)bin) * (db[next] - db[bin]) - down_db;
    return fabsf(place - inside) <= 0.5f ? greater(value, SILENCE_DB) : SILENCE_DB;
}

/** How far from a line's middle a row's may be and still show its full level. Lines are at least
 *  `hair_bins` to each side, so that they stay visible when zoomed in. */
static inline float line_reach(GLOBAL const float *pool, int bins, float row_height,
                               float hair_bins) {
    return greater(pool[POOL_SQUARES * bins] + 0.5f * row_height, hair_bins);
}

/** One bin's line in the row at `place`. It fades over one row more, which smooths slopes. */
static inline float line_pixel(GLOBAL const float *pool, int bins, float reach, float place,
                               float row_height) {
    const float gap = fabsf(pool[POOL_OFFSET * bins] - place) - reach;
    const float db = pool[POOL_LINE * bins] - 80.0f / row_height * greater(gap, 0.0f);
    return gap < row_height ? db : SILENCE_DB;
}

#endif
