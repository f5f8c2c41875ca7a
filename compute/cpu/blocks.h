/** The methods of plan/blocks.h, for routines.c. Each lane of a vector works on a block of its own,
 *  so a block's results are the same whichever others are made beside it. */
#pragma once

#include "compute/cpu/fft.h"
#include "compute/cpu/routines.h"
#include "compute/memory.h"

/** Where a set's results go. Its first frame is row `first`; rows from `count` on, or below 0, are
 *  not wanted. */
typedef struct {
    frame_sink sink;
    int64_t first, count;
    size_t columns;
} result_rows;

/** Blocks side by side, and the results for some of their bins. */
typedef struct {
    const block_plan *blocks;
    const block_level *level;
    const float *centres[LANES]; /**< Of each block's first frame. */
    vector *scratch;
    vector *results; /**< [column / 4][frame][column % 4] */
    bool complex_values;
    result_rows to;
    int64_t prefetched, rows_per_prefetch;
} block_set;

/** Asks the memory for the next few rows that the set will write, and for the audio of as many of
 *  the next set's frames. The long loops call this, so that they run while it comes. */
static ALWAYS_INLINE void prefetch_some(block_set *set) {
    const int64_t rows = LANES * set->level->frames, hop = set->level->hop;
    const int64_t end = clamp_index(set->prefetched + set->rows_per_prefetch, 0, rows);
    for (int64_t i = set->prefetched, row = set->to.first + i; i < end; i++, row++) {
        if (row >= 0 && row < set->to.count) {
            prefetch_floats(set->to.sink.values + (size_t)row * set->to.sink.stride,
                            set->to.columns);
        }
        if (row + rows < set->to.count && hop >= LINE_FLOATS) {
            const int64_t samples = clamp_index(2 * set->level->half, 0, hop);
            prefetch_floats(set->centres[0] + (rows + i) * hop + set->level->half - samples,
                            (size_t)samples);
        }
    }
    set->prefetched = end;
}

/** Lays `count` samples of each block, from sample `first`, in lanes. May write three too many. */
static void interleave(const block_set *restrict set, int first, int count, vector *restrict out) {
    for (int i = 0; i < count; i += 4) {
        load_transposed(set->centres, first + i, out + i);
    }
}

/** Where a bin's result for the first frame goes. Frames are four vectors apart. */
static ALWAYS_INLINE vector *results_of(const block_set *set, size_t bin) {
    const size_t column = set->complex_values ? 2 * bin : bin;
    return set->results + column / 4 * 4 * (size_t)set->level->frames + column % 4;
}

static ALWAYS_INLINE void keep_result(vector *results, bool complex_values, int frame,
                                      complex_vector value) {
    if (complex_values) {
        results[4 * frame] = value.re;
        results[4 * frame + 1] = value.im;
    } else {
        results[4 * frame] = square_root(value.re * value.re + value.im * value.im);
    }
}

/* ---- Directly. The scratch holds the sums of mirrored samples, then their differences. ----- */

typedef struct {
    vector frames[DIRECT_FRAMES];
} folded_tap;

static folded_tap *folded_part(const block_set *set, int part) {
    return (folded_tap *)set->scratch + part * (set->level->half + 4);
}

static void fold_blocks(const block_set *restrict set) {
    folded_tap *restrict sums = folded_part(set, 0), *restrict differences = folded_part(set, 1);
    const int half = set->level->half, hop = set->level->hop;
    for (int frame = 0; frame < DIRECT_FRAMES; frame++) {
        for (int tap = 0; tap <= half; tap += 4) {
            vector late[4], early[4];
            load_transposed(set->centres, frame * hop + tap, late);
            load_transposed(set->centres, frame * hop - tap - 3, early);
            UNROLL for (int i = 0; i < 4; i++) {
                sums[tap + i].frames[frame] = late[i] + early[3 - i];
                differences[tap + i].frames[frame] = late[i] - early[3 - i];
            }
        }
    }
}

static NEVER_INLINE void sum_tile(const folded_tap *folded, const float *weights, int taps,
                                  folded_tap out[DIRECT_BINS]) {
    vector sums[DIRECT_BINS][DIRECT_FRAMES] = {{{0}}};
    UNROLL_A_LITTLE for (int tap = 0; tap < taps; tap++) {
        vector samples[DIRECT_FRAMES];
        UNROLL for (int frame = 0; frame < DIRECT_FRAMES; frame++) {
            samples[frame] = in_register(folded[tap].frames[frame]);
        }
        UNROLL for (int bin = 0; bin < DIRECT_BINS; bin++) {
            UNROLL for (int frame = 0; frame < DIRECT_FRAMES; frame++) {
                sums[bin][frame] += samples[frame] * weights[tap * DIRECT_BINS + bin];
            }
        }
    }
    UNROLL for (int i = 0; i < DIRECT_BINS * DIRECT_FRAMES; i++) {
        out[i / DIRECT_FRAMES].frames[i % DIRECT_FRAMES] =
            sums[i / DIRECT_FRAMES][i % DIRECT_FRAMES];
    }
}

/** The tile that starts at the level's bin `first`, to the results from bin `place` on. */
static void frames_directly(block_set *set, size_t first, size_t place) {
    const block_kernel *tile = &set->level->kernels[first / DIRECT_BINS];
    const int taps = tile->half + 1;
    folded_tap sums[2][DIRECT_BINS];
    for (int i = 0; i < 2; i++) {
        prefetch_some(set);
        /* Starting with the part that was used last finds it still in the cache. */
        const int part = (i + (int)(first / DIRECT_BINS)) % 2;
        sum_tile(folded_part(set, part),
                 set->blocks->weights + tile->weights + part * taps * DIRECT_BINS, taps,
                 sums[part]);
    }
    for (size_t bin = 0; bin < DIRECT_BINS; bin++) {
        vector *results = results_of(set, place + bin);
        for (int frame = 0; frame < DIRECT_FRAMES; frame++) {
            keep_result(results, set->complex_values, frame,
                        (complex_vector){sums[0][bin].frames[frame], sums[1][bin].frames[frame]});
        }
    }
}

/* ---- By spectrum. The scratch holds a tile's sums, then the audio or its spectrum. --------- */

static complex_vector *spectrum_of(const block_set *set) {
    return (complex_vector *)set->scratch + set->level->rows * SPECTRUM_BINS;
}

/** Turns the FFT of pairs of samples into twice the spectrum of the samples themselves. Values k
 *  and `count` - k go together, and lie mirrored between two powers of two. */
static void separate_pairs(const block_plan *blocks, complex_vector *values, int count) {
    const int step = blocks->fft_size / count;
    const complex_vector zero = values[0];
    values[0] = (complex_vector){2 * (zero.re + zero.im), {0}};
    values[count] = (complex_vector){2 * (zero.re - zero.im), {0}};
    for (int start = 1; start < count; start *= 2) {
        for (int low = start, high = 2 * start - 1; low <= high; low++, high--) {
            const float *turn = blocks->turns + blocks->reversed[low * step] * step;
            const complex_vector a = values[low], b = values[high];
            const complex_vector even = {a.re + b.re, a.im - b.im};
            const complex_vector odd =
                times((complex_vector){a.im + b.im, b.re - a.re}, turn[0], turn[1]);
            values[high] = (complex_vector){even.re - odd.re, odd.im - even.im};
            values[low] = plus(even, odd);
        }
    }
}

static void make_spectrum(const block_set *set) {
    const block_level *level = set->level;
    const int size = level->fft_size, ahead = block_samples(level) - level->half;
    complex_vector *spectrum = spectrum_of(set), *mirror = spectrum + size / 2 + 1;
    vector *audio = (vector *)spectrum;
    /* The first frame's centre goes first, so the samples before it wrap round to the end. */
    interleave(set, 0, ahead, audio);
    memset(audio + ahead, 0, (size_t)(size - level->half - ahead) * sizeof(vector));
    interleave(set, -level->half, level->half, audio + size - level->half);
    fft(set->blocks, spectrum, size / 2, size / 2);
    separate_pairs(set->blocks, spectrum, size / 2);

    const int lower = block_lower_mirrors(level), upper = block_upper_mirrors(level);
    for (int i = 1; i <= lower + upper; i++) {
        const int k = i <= lower ? i : size / 2 - (i - lower);
        const complex_vector value = spectrum[block_spectrum_place(set->blocks, level, k)];
        *mirror++ = (complex_vector){value.re, -value.im};
    }
}

/** Rows go in backwards, which makes the FFT that follows an inverse one. */
static NEVER_INLINE void weight_spectrum(block_set *set, const block_kernel *tile,
                                         complex_vector *out) {
    const int rows = set->level->rows, stride = set->level->columns, columns = tile->columns;
    const complex_vector *spectrum = spectrum_of(set);
    const int *places = set->level->places + tile->first_column - set->level->first_column;
    const float *weights = set->blocks->weights + tile->weights;
    for (int row = 0; row < rows; row++, places += stride) {
        prefetch_some(set);
        vector re[SPECTRUM_BINS] = {{0}}, im[SPECTRUM_BINS] = {{0}};
        UNROLL_A_LITTLE for (int column = 0; column < columns; column++, weights += SPECTRUM_BINS) {
            __builtin_prefetch(weights + WEIGHTS_AHEAD);
            const complex_vector value = spectrum[places[column]];
            UNROLL for (int bin = 0; bin < SPECTRUM_BINS; bin++) {
                re[bin] += value.re * weights[bin];
                im[bin] += value.im * weights[bin];
            }
        }
        UNROLL for (int bin = 0; bin < SPECTRUM_BINS; bin++) {
            out[bin * rows + (-row & (rows - 1))] = (complex_vector){re[bin], im[bin]};
        }
    }
}

/** As frames_directly. */
static void frames_by_spectrum(block_set *set, size_t first, size_t place) {
    const int rows = set->level->rows, frames = set->level->frames,
              step = set->blocks->fft_size / rows;
    complex_vector *sums = (complex_vector *)set->scratch;
    weight_spectrum(set, &set->level->kernels[first / SPECTRUM_BINS], sums);
    fft(set->blocks, sums, rows, rows * SPECTRUM_BINS);
    const int *reversed = set->blocks->reversed;
    const bool complex_values = set->complex_values;
    for (size_t bin = 0; bin < SPECTRUM_BINS; bin++, sums += rows) {
        vector *results = results_of(set, place + bin);
        for (int frame = 0; frame < frames; frame++) {
            keep_result(results, complex_values, frame, sums[reversed[frame * step]]);
        }
    }
}

/* ---- By sliding. The scratch holds each step's changes, then the audio. -------------------- */

typedef struct {
    vector parts[2][HANN_WAVES]; /**< Real, then imaginary. */
} wave_sums;

static vector *sliding_audio(const block_set *set) {
    return set->scratch + set->level->frames * WAVE_FLOATS;
}

/** One part of what SLIDE_STEPS steps change. The samples that enter run on from `late`, and their
 *  mirror images, which leave, run back from `early`. */
static ALWAYS_INLINE void sum_ends(const vector *late, const vector *early, const float *weights,
                                   int hop, int part, wave_sums *changes) {
    vector sums[SLIDE_STEPS][HANN_WAVES] = {{{0}}};
    for (int tap = 0; tap < hop; tap++) {
        UNROLL for (int step = 0; step < SLIDE_STEPS; step++) {
            const vector enters = late[step * hop + tap], leaves = early[step * hop - tap];
            const vector folded = part ? enters + leaves : enters - leaves;
            UNROLL for (int wave = 0; wave < HANN_WAVES; wave++) {
                sums[step][wave] += folded * weights[tap * WAVE_FLOATS + part * HANN_WAVES + wave];
            }
        }
    }
    UNROLL for (int step = 0; step < SLIDE_STEPS; step++) {
        UNROLL for (int wave = 0; wave < HANN_WAVES; wave++) {
            changes[step].parts[part][wave] = sums[step][wave];
        }
    }
}

static NEVER_INLINE void sum_changes(block_set *set, const vector *centre, int half,
                                     const float *weights) {
    const int hop = set->level->hop, steps = set->level->frames;
    wave_sums *changes = (wave_sums *)set->scratch;
    for (int step = 0; step < steps; step += SLIDE_STEPS, centre += SLIDE_STEPS * hop) {
        prefetch_some(set);
        sum_ends(centre + half + 1, centre - half + hop - 1, weights, hop, 0, changes + step);
        sum_ends(centre + half + 1, centre - half + hop - 1, weights, hop, 1, changes + step);
    }
}

static NEVER_INLINE wave_sums sum_window(const vector *centre, int half, const float *weights) {
    wave_sums sums = {{{{0}}}};
    for (int tap = 0; tap <= half; tap++, weights += WAVE_FLOATS) {
        const vector sum = centre[tap] + centre[-tap], difference = centre[tap] - centre[-tap];
        UNROLL for (int wave = 0; wave < HANN_WAVES; wave++) {
            sums.parts[0][wave] += sum * weights[wave];
            sums.parts[1][wave] += difference * weights[HANN_WAVES + wave];
        }
    }
    return sums;
}

/** Makes the frames from the middle one on, or those before it. The waves are held half a hop
 *  behind in phase, where the changes are symmetric. */
static ALWAYS_INLINE void slide(const block_set *set, const wave_sums *window,
                                const float *restrict turns, bool forwards, bool complex_values,
                                vector *restrict results) {
    const float *half_re = turns + WAVE_FLOATS, *half_im = half_re + HANN_WAVES;
    complex_vector waves[HANN_WAVES];
    UNROLL for (int i = 0; i < HANN_WAVES; i++) {
        waves[i] = times((complex_vector){window->parts[0][i], window->parts[1][i]}, half_re[1],
                         -half_im[1]);
        waves[i] = i == 1 ? waves[i] : times(waves[i], half_re[i], -half_im[i]);
    }
    const wave_sums *changes = (const wave_sums *)set->scratch;
    const int middle = set->level->frames / 2;
    for (int step = 0; step < middle; step++) {
        const int frame = forwards ? middle + step : middle - 1 - step;
        const vector *re = changes[frame].parts[0], *im = changes[frame].parts[1];
        if (!forwards) {
            UNROLL for (int i = 0; i < HANN_WAVES; i++) {
                waves[i] = times(minus(waves[i], (complex_vector){re[i], im[i]}), turns[i],
                                 -turns[HANN_WAVES + i]);
            }
        }
        const complex_vector sum = plus(waves[2], waves[0]), difference = minus(waves[2], waves[0]);
        const complex_vector value = {
            waves[1].re + sum.re * half_re[2] - difference.im * half_im[2],
            waves[1].im + sum.im * half_re[2] + difference.re * half_im[2]};
        keep_result(results, complex_values, frame,
                    complex_values ? times(value, half_re[1], half_im[1]) : value);
        if (forwards) {
            UNROLL for (int i = 0; i < HANN_WAVES; i++) {
                waves[i] = times_plus(waves[i], turns[i], turns[HANN_WAVES + i],
                                      (complex_vector){re[i], im[i]});
            }
        }
    }
}

/** The level's bin `bin`, to the results as bin `place`. */
static void frames_by_sliding(block_set *set, size_t bin, size_t place) {
    const block_kernel *kernel = &set->level->kernels[bin];
    const int hop = set->level->hop, frames = set->level->frames;
    const float *turns = set->blocks->weights + kernel->weights, *ends = turns + 2 * WAVE_FLOATS;
    const vector *centre = sliding_audio(set) + set->level->half;
    sum_changes(set, centre, kernel->half, ends);
    const wave_sums window =
        sum_window(centre + frames / 2 * hop, kernel->half, ends + hop * WAVE_FLOATS);
    slide(set, &window, turns, true, set->complex_values, results_of(set, place));
    slide(set, &window, turns, false, set->complex_values, results_of(set, place));
}

/* ---- Any method --------------------------------------------------------------------------- */

static NEVER_INLINE void write_results(const vector *results, int frames, result_rows to) {
    float unwanted[BLOCK_RESULT_COLUMNS];
    for (int frame = 0; frame < frames; frame++) {
        float *rows[LANES];
        UNROLL for (int lane = 0; lane < LANES; lane++) {
            const int64_t row = to.first + lane * frames + frame;
            rows[lane] = (uint64_t)row < (uint64_t)to.count
                             ? to.sink.values + (size_t)row * to.sink.stride
                             : unwanted;
        }
        const vector *values = results + 4 * frame;
        size_t column = 0;
        for (; column + 4 <= to.columns; column += 4, values += 4 * frames) {
            store_transposed(rows, column, values);
        }
        for (; column < to.columns; column++, values++) {
            for (int lane = 0; lane < LANES; lane++) {
                rows[lane][column] = (*values)[lane];
            }
        }
    }
}

static void prepare_sliding(const block_set *set) {
    interleave(set, -set->level->half, block_samples(set->level), sliding_audio(set));
}

static const struct {
    void (*prepare)(const block_set *set);
    void (*make_frames)(block_set *set, size_t first, size_t place);
} METHODS[] = {[BLOCK_DIRECT] = {fold_blocks, frames_directly},
               [BLOCK_SPECTRUM] = {make_spectrum, frames_by_spectrum},
               [BLOCK_SLIDING] = {prepare_sliding, frames_by_sliding}};

static size_t prefetches_per_tile(const block_level *level) {
    return (size_t)(level->method == BLOCK_DIRECT     ? 2
                    : level->method == BLOCK_SPECTRUM ? level->rows
                                                      : level->frames / SLIDE_STEPS);
}

static void frames_of_blocks(block_set *set) {
    const block_level *level = set->level;
    METHODS[level->method].prepare(set);
    const size_t floats = set->complex_values ? 2 : 1, most_bins = BLOCK_RESULT_COLUMNS / floats;
    const size_t tile = block_tile_bins(level);
    for (size_t done = 0; done < level->bins; done += most_bins) {
        const size_t bins = smaller_size(most_bins, level->bins - done);
        const size_t prefetches = round_up(bins, tile) / tile * prefetches_per_tile(level);
        set->to.columns = bins * floats;
        set->prefetched = 0;
        set->rows_per_prefetch =
            (int64_t)(round_up((size_t)level->frames * LANES, prefetches) / prefetches);
        for (size_t i = 0; i < bins; i += tile) {
            METHODS[level->method].make_frames(set, done + i, i);
        }
        write_results(set->results, level->frames, set->to);
        set->to.sink.values += set->to.columns;
    }
}

static void block_frames(const block_plan *blocks, const block_level *level, const float *centre,
                         int64_t first, size_t count, float *scratch, frame_sink sink) {
    vector *vectors = (vector *)scratch;
    block_set set = {blocks, level, .scratch = vectors, .complex_values = sink.complex_values};
    set.results = set.scratch + blocks->scratch_vectors;
    const int64_t end = (int64_t)count, frames = level->frames;
    for (int64_t start = block_start(first, frames) - first; start < end; start += LANES * frames) {
        for (int lane = 0; lane < LANES; lane++) {
            const int64_t frame = start + lane * frames;
            set.centres[lane] = centre + (frame < end ? frame : start) * level->hop;
        }
        set.to = (result_rows){sink, start, .count = end};
        frames_of_blocks(&set);
    }
}
