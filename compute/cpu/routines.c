/** Built once per instruction set, with ROUTINES naming the table at the end. */
#include "compute/cpu/routines.h"

#include "compute/cpu/blocks.h"
#include "compute/cpu/dense.h"
#include "compute/cpu/vector.h"
#include "compute/engine/backend.h"
#include "compute/memory.h"

enum {
    GROUP_VECTORS = GROUP_BINS / LANES,
    LOWER_VECTORS = (GROUP_VECTORS + 1) / 2,
    /** Frames summed together: enough to fill the registers, with a few left for operands. */
    TILE = SUM_REGISTERS / GROUP_VECTORS,
    /** Runs this short, as at a live edge, fill the registers with cosines and sines together. */
    SHORT_TILE = TILE / 2,
    /** Taps folded at a time, so that a tile stays in the first-level cache. */
    SEGMENT = 256,
    FILTER_VECTORS = 8,
};

static void clean(const float *restrict samples, size_t count, float *restrict out) {
    for (size_t i = 0; i < count; i++) {
        out[i] = clean_sample(samples[i]);
    }
}

/** out[i] += the sum of taps[j] x in[i + j], for i up to `vectors` x LANES. Taps FILTER_ROW apart
 *  share their loads, which are unaligned and would otherwise set the pace. `symmetric` taps are
 *  applied to the sums of mirrored samples. */
static ALWAYS_INLINE void filter_block(const float *in, const float *taps, int rows, bool symmetric,
                                       int vectors, vector *sums) {
    const int count = symmetric ? FILTER_ROW / 2 : FILTER_ROW;
    NO_UNROLL for (int tap = 0; tap < count; tap++) {
        UNROLL for (int i = 0; i < vectors; i++) {
            UNROLL for (int row = 0; row < rows; row++) {
                vector samples = in_register(load_stepped(in + tap, i * LANES + row * FILTER_ROW));
                if (symmetric) {
                    samples += in_register(load_stepped(in + FILTER_ROW - 1 - tap,
                                                        i * LANES + (rows - 1 - row) * FILTER_ROW));
                }
                sums[i] += taps[tap + row * FILTER_ROW] * samples;
            }
        }
    }
}

/** What a half-band filter has beside the taps of any other. */
typedef struct {
    const float *centres; /**< The samples under its centre tap. */
    upcoming_audio upcoming;
} half_band_input;

/** Filters `count` samples, a whole number of vectors. `half_band` is NULL for another filter. */
static ALWAYS_INLINE void filter_rows(const float *in, const float *taps, int rows,
                                      half_band_input *half_band, int count, float *out) {
    /* Three rows of taps and their samples leave registers for fewer sums. */
    const int most = rows < 3 ? FILTER_VECTORS : 6;
    int done = 0;
    UNROLL for (int vectors = most; vectors > 0; vectors /= 2) {
        for (; count - done >= vectors * LANES; done += vectors * LANES) {
            vector sums[FILTER_VECTORS];
            UNROLL for (int i = 0; i < vectors; i++) {
                sums[i] =
                    half_band ? 0.5f * load(half_band->centres + done + i * LANES) : (vector){0};
            }
            /* A few lines at a time, as a processor ignores a long burst of prefetches. */
            upcoming_audio *upcoming = half_band ? &half_band->upcoming : NULL;
            if (upcoming && upcoming->next + (size_t)vectors * LANES <= upcoming->count) {
                UNROLL for (int i = 0; i < vectors * LANES; i += LINE_FLOATS) {
                    __builtin_prefetch(upcoming->samples + upcoming->next + i);
                }
                upcoming->next += (size_t)vectors * LANES;
            }
            filter_block(in + done, taps, rows, half_band != NULL, vectors, sums);
            UNROLL for (int i = 0; i < vectors; i++) {
                store(out + done + i * LANES, sums[i]);
            }
        }
    }
}

static void filter_delay(const float *in, const float *taps, int tap_count, int count, float *out) {
    if (tap_count == FILTER_ROW) {
        filter_rows(in, taps, 1, NULL, count, out);
    } else {
        filter_rows(in, taps, 2, NULL, count, out);
    }
}

static NEVER_INLINE void filter_half_band(const cqt_plan *plan, const float *even, const float *odd,
                                          int count, float *out, upcoming_audio *upcoming) {
    half_band_input input = {even + plan->half_band_taps / 2, *upcoming};
    if (plan->half_band_taps == FILTER_ROW) {
        filter_rows(odd, plan->half_band, 1, &input, count, out);
    } else if (plan->half_band_taps == 2 * FILTER_ROW) {
        filter_rows(odd, plan->half_band, 2, &input, count, out);
    } else {
        filter_rows(odd, plan->half_band, 3, &input, count, out);
    }
    *upcoming = input.upcoming;
}

static void decimate(const cqt_plan *plan, const float *centre, size_t count, float *out,
                     upcoming_audio *upcoming) {
    enum { PADDED = DECIMATE_SAMPLES + MAX_HALF_BAND_TAPS + 2 * LANES };
    const int taps = plan->half_band_taps;
    _Alignas(vector) float even[PADDED];
    _Alignas(vector) float odd[PADDED];
    for (size_t done = 0; done < count; done += DECIMATE_SAMPLES) {
        const int length = (int)round_up(smaller_size(DECIMATE_SAMPLES, count - done), LANES);
        const float *in = centre + 2 * done - taps;
        UNROLL_A_LITTLE for (int i = 0; i < length + taps; i += LANES) {
            load_apart(in + 2 * i, (vector *)(even + i), (vector *)(odd + i));
        }
        filter_half_band(plan, even, odd, length, out + done, upcoming);
    }
}

/** A segment of a tile's frames, folded. Rows are padded so that they share no cache sets. */
typedef struct {
    _Alignas(vector) float rows[TILE][SEGMENT + 16];
} folded_tile;

/** Sums and differences of the samples `from` to `from + count - 1` to each side of `position`. */
static void fold(const cqt_plan *plan, const float *levels, int64_t position, bool delay, int from,
                 int count, float *sums, float *differences) {
    const float *centre = levels + (position >> POSITION_BITS);
    const float *after = centre + from, *before = centre - from - count + 1;
    _Alignas(vector) float delayed[2][SEGMENT];
    if (delay && position % ((int64_t)1 << POSITION_BITS) != 0) {
        float taps[MAX_DELAY_TAPS];
        for (int tap = 0; tap < MAX_DELAY_TAPS; tap++) {
            taps[tap] = delay_tap(plan->delays[0], position, tap);
        }
        const int lead = plan->delay_taps / 2 - 1;
        filter_delay(after - lead, taps, plan->delay_taps, count, delayed[0]);
        filter_delay(before - lead, taps, plan->delay_taps, count, delayed[1]);
        after = delayed[0];
        before = delayed[1];
    }
    UNROLL_A_LITTLE for (int i = 0; i < count; i += LANES) {
        const vector late = load(after + i), early = reverse(load(before + count - LANES - i));
        store(sums + i, late + early);
        store(differences + i, late - early);
    }
}

typedef struct {
    vector frames[TILE][GROUP_VECTORS];
} tile_sums;

/** The matrix product at the heart of the transform: taps `from` up to `to` of the first `frames`
 *  frames, `vectors` vectors of bins, and `parts` of the cosines and the sines. Each sum is made in
 *  the same order whatever these are. */
static ALWAYS_INLINE void multiply(const folded_tile *tiles, const float *const *kernels, int from,
                                   int to, int parts, int frames, int vectors, bool add,
                                   tile_sums *totals) {
    vector sums[2 * TILE][GROUP_VECTORS] = {{{0}}};
    UNROLL_A_LITTLE for (int tap = from; tap < to; tap++) {
        UNROLL for (int row = 0; row < parts * frames; row++) {
            UNROLL for (int i = 0; i < vectors; i++) {
                sums[row][i] += tiles[row / frames].rows[row % frames][tap] *
                                load(kernels[row / frames] + tap * GROUP_BINS + i * LANES);
            }
        }
    }
    UNROLL for (int row = 0; row < parts * frames; row++) {
        UNROLL for (int i = 0; i < vectors; i++) {
            vector *total = &totals[row / frames].frames[row % frames][i];
            *total = add ? *total + sums[row][i] : sums[row][i];
        }
    }
}

static NEVER_INLINE void multiply_part(const folded_tile *tile, const float *kernels, int taps,
                                       bool add, tile_sums *totals) {
    multiply(tile, &kernels, 0, taps, 1, TILE, GROUP_VECTORS, add, totals);
}

/** Adds taps that only the lower half of the lanes has. Taking the cosines and the sines together
 *  keeps as many sums in flight as `multiply_part` does. */
static NEVER_INLINE void multiply_lower(const folded_tile tiles[2], const float *const kernels[2],
                                        int from, int to, tile_sums totals[2]) {
    multiply(tiles, kernels, from, to, 2, TILE, LOWER_VECTORS, true, totals);
}

static NEVER_INLINE void multiply_short(const folded_tile tiles[2], const float *const kernels[2],
                                        int full, int taps, bool add, tile_sums totals[2]) {
    multiply(tiles, kernels, 0, full, 2, SHORT_TILE, GROUP_VECTORS, add, totals);
    if (full < taps) {
        multiply(tiles, kernels, full, taps, 2, SHORT_TILE, LOWER_VECTORS, true, totals);
    }
}

/** Adds a segment of `count` taps, from tap `from`, to a group's real and imaginary totals. */
static void multiply_segment(const cqt_plan *plan, const bin_group *group,
                             const folded_tile tiles[2], int frames, int from, int count,
                             tile_sums totals[2]) {
    const float *const kernels[] = {plan->kernels + group->cosines + from * GROUP_BINS,
                                    plan->kernels + group->sines + from * GROUP_BINS};
    const int taps = (int)clamp_index(group->taps - from, 0, count);
    const int full =
        GROUP_VECTORS > 1 ? (int)clamp_index(group->upper_taps - from, 0, count) : taps;
    if (frames == SHORT_TILE) {
        multiply_short(tiles, kernels, full, taps, from > 0, totals);
        return;
    }
    for (int part = 0; part < 2; part++) {
        multiply_part(&tiles[part], kernels[part], full, from > 0, &totals[part]);
    }
    if (full < taps) {
        multiply_lower(tiles, kernels, full, taps, totals);
    }
}

static void write_group(const vector *real, const vector *imaginary, int bins, bool complex_values,
                        float *out) {
    const float *re = (const float *)real, *im = (const float *)imaginary;
    float values[2 * GROUP_BINS];
    // NOLINTBEGIN(clang-analyzer-core.*): every group has a tap, so its sums are set.
    if (complex_values) {
        for (int i = 0; i < GROUP_BINS; i++) {
            values[2 * i] = re[i];
            values[2 * i + 1] = im[i];
        }
        copy_up_to(out, values, 2 * bins, 2 * GROUP_BINS);
    } else {
        for (int i = 0; i < GROUP_BINS; i++) {
            values[i] = sqrtf(re[i] * re[i] + im[i] * im[i]);
        }
        copy_up_to(out, values, bins, GROUP_BINS);
    }
    // NOLINTEND(clang-analyzer-core.*)
}

static void frames_of_tile(const cqt_plan *plan, const bin_band *band, const float *levels,
                           frame_run run, bool delay, frame_sink sink) {
    const bin_group *groups = plan->groups + band->first_group;
    const int longest = (int)round_up((size_t)groups->taps, LANES);
    const int frames = run.count > SHORT_TILE ? TILE : SHORT_TILE;
    folded_tile tiles[2]; /* Sums, for the real part; differences, for the imaginary. */
    tile_sums totals[BAND_GROUPS][2];
    /* Frames lie far apart in the result, so their stores would each wait for memory. */
    for (size_t frame = 0; frame < (size_t)run.count; frame++) {
        prefetch_floats(sink.values + frame * sink.stride,
                        band->bins * (sink.complex_values ? 2 : 1));
    }
    for (int from = 0; from < longest; from += SEGMENT) {
        const int count = longest - from < SEGMENT ? longest - from : SEGMENT;
        for (int frame = 0; frame < frames; frame++) {
            const int64_t position = run.first + (frame < run.count ? frame : 0) * run.step;
            fold(plan, levels, position, delay, from, count, tiles[0].rows[frame],
                 tiles[1].rows[frame]);
        }
        for (size_t i = 0; i < band->groups && groups[i].taps > from; i++) {
            multiply_segment(plan, &groups[i], tiles, frames, from, count, totals[i]);
        }
    }
    for (size_t frame = 0; frame < (size_t)run.count; frame++) {
        float *out = sink.values + frame * sink.stride;
        for (size_t i = 0; i < band->groups; i++) {
            write_group(totals[i][0].frames[frame], totals[i][1].frames[frame], groups[i].bins,
                        sink.complex_values, out);
            out += groups[i].bins * (sink.complex_values ? 2 : 1);
        }
    }
}

static void frames(const cqt_plan *plan, const bin_band *band, const float *levels, frame_run run,
                   bool delay, frame_sink sink) {
    for (int64_t done = 0; done < run.count; done += TILE) {
        const frame_run tile = {run.first + done * run.step, run.step,
                                clamp_index(run.count - done, 0, TILE)};
        frame_sink part = sink;
        part.values += (size_t)done * sink.stride;
        frames_of_tile(plan, band, levels, tile, delay, part);
    }
}

static void sharpen(const cqt_plan *plan, const float *frame, const float *next, float *scratch,
                    float *out) {
    const int bins = (int)plan->params.bins;
    const float bins_per_neper = plan_bins_per_neper(plan), *traits = plan->traits;
    float *power = scratch + 1, *offset = power + bins + 2;
    INDEPENDENT for (int i = 0; i < bins; i++) {
        const partial found = find_partial(frame[2 * i], frame[2 * i + 1], next[2 * i],
                                           next[2 * i + 1], traits + i, bins, bins_per_neper);
        power[i] = found.power;
        offset[i] = found.offset;
    }
    INDEPENDENT for (int i = 0; i < bins; i++) {
        const float moved = greater(power_moved(power[i - 1], offset[i - 1], 1),
                                    power_moved(power[i + 1], offset[i + 1], -1));
        out[i] = sqrtf(greater(moved, power_moved(power[i], offset[i], 0)));
    }
}

static void pool(const cqt_plan *plan, size_t first_bin, size_t count, const float *frame,
                 const float *next, float *column) {
    const int bins = (int)plan->params.bins;
    const float bins_per_neper = plan_bins_per_neper(plan), *traits = plan->traits + first_bin;
    column += first_bin;
    if (next) {
        INDEPENDENT for (size_t i = 0; i < count; i++) {
            const float re = frame[2 * i], im = frame[2 * i + 1];
            pool_partial(column + i, bins, re * re + im * im,
                         find_partial(re, im, next[2 * i], next[2 * i + 1], traits + i, bins,
                                      bins_per_neper));
        }
    } else {
        INDEPENDENT for (size_t i = 0; i < count; i++) {
            const float re = frame[2 * i], im = frame[2 * i + 1];
            column[i] = greater(column[i], re * re + im * im);
        }
    }
}

static void finish(const cqt_plan *plan, bool sharpened, float *column) {
    const int bins = (int)plan->params.bins;
    for (int i = 0; i < bins * (sharpened ? POOL_LINE + 1 : 1); i++) {
        column[i] = power_to_db(column[i]);
    }
    if (sharpened) {
        INDEPENDENT for (int i = 0; i < bins; i++) {
            finish_line(column + i, bins, i);
        }
    }
}

const cpu_routines ROUTINES = {VECTOR_NAME,  LANES,   clean, decimate, frames,
                               block_frames, sharpen, pool,  finish,   dense};
