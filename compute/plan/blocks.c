#include "compute/plan/blocks.h"

#include "compute/memory.h"

#include <complex.h>
#include <stdlib.h>

/** In units of 1 / window: from here on, the Hann window's side lobes are under -124 dB. */
static const double SPECTRUM_SKIRT = 80;

enum {
    FEWEST_ROWS = 8,
    MOST_ROWS = LONGEST_BLOCK_FRAMES * 4 / 3,
    LARGEST_FFT = 8192,
    /* Rounding errors grow with the length of a sum. */
    LONGEST_SUMMED_HALF = 1024,
    MOST_WEIGHTS = 1 << 22,
};

static size_t larger_size(size_t a, size_t b) {
    return a > b ? a : b;
}

/* ---- Choosing ---------------------------------------------------------------------------- */

/** A way to make a level's frames. Costs are processor cycles for a vector of frames, as measured
 *  with AVX2; only their order matters. */
typedef struct {
    block_level level;
    double cost;
    size_t weights;
} candidate;

static size_t count_kernels(const block_level *level) {
    return round_up(level->bins, block_tile_bins(level)) / block_tile_bins(level);
}

/** Kernel `index` of a level, apart from where its weights start. */
static block_kernel shape_kernel(const cqt_plan *plan, int depth, const block_level *level,
                                 size_t index) {
    const size_t first = index * block_tile_bins(level),
                 last = smaller_size(first + SPECTRUM_BINS, level->bins) - 1;
    const bin_kernel low = plan_bin_kernel(plan, level->first_bin + first, depth);
    const bin_kernel high = plan_bin_kernel(plan, level->first_bin + last, depth);
    if (level->method != BLOCK_SPECTRUM) {
        return (block_kernel){.half = low.half};
    }
    /* A column is 1 / hop of the level's rate wide. */
    const double skirt = fmin(SPECTRUM_SKIRT / high.window, 0.5);
    const int from = (int)floor((low.angle / (2 * M_PI) - skirt) * level->hop);
    const int to = (int)ceil((high.angle / (2 * M_PI) + skirt) * level->hop);
    return (block_kernel){from, .columns = to - from < level->hop ? to - from : level->hop};
}

static size_t count_weights(const block_level *level, block_kernel kernel) {
    if (level->method == BLOCK_DIRECT) {
        return (size_t)(kernel.half + 1) * 2 * DIRECT_BINS;
    }
    return (size_t)(level->method == BLOCK_SLIDING
                        ? (2 + level->hop + kernel.half + 1) * WAVE_FLOATS
                        : level->rows * kernel.columns * SPECTRUM_BINS);
}

static candidate weigh(const cqt_plan *plan, int depth, block_level level) {
    size_t weights = 0;
    int first_column = INT32_MAX, end_column = INT32_MIN;
    for (size_t i = 0; i < count_kernels(&level); i++) {
        const block_kernel kernel = shape_kernel(plan, depth, &level, i);
        const int end = kernel.first_column + kernel.columns;
        first_column = kernel.first_column < first_column ? kernel.first_column : first_column;
        end_column = end > end_column ? end : end_column;
        weights += count_weights(&level, kernel);
    }
    level.first_column = first_column;
    level.columns = end_column - first_column;
    if (level.method == BLOCK_DIRECT) {
        return (candidate){
            level, 4.0 * level.half + 0.5 * (double)weights + 8.0 * (double)level.bins, weights};
    }
    const bool sliding = level.method == BLOCK_SLIDING;
    const double per_block = sliding ? 2.0 * block_samples(&level) + 1.2 * (double)weights
                                     : 13.0 * level.fft_size + (double)weights;
    const double per_bin = sliding ? 3.3 * level.hop + 24 : 1.5 * log2(level.rows) + 8;
    return (candidate){level, per_block / level.frames + per_bin * (double)level.bins, weights};
}

/** The cost of summing the level frame by frame. Also finds its bins. */
static double direct_cost(const cqt_plan *plan, int depth, block_level *level) {
    double cost = 0;
    for (const bin_band *band = plan->bands; band < plan->bands + plan->band_count; band++) {
        if (band->level != depth) {
            continue;
        }
        const bin_group *groups = plan->groups + band->first_group;
        level->first_bin = level->bins ? level->first_bin : band->first_bin;
        level->bins += band->bins;
        cost += 3.0 * groups->taps + 10.0 * (double)band->bins;
        for (size_t i = 0; i < band->groups; i++) {
            cost += GROUP_BINS / 2.0 * (groups[i].taps + groups[i].upper_taps);
        }
    }
    return cost;
}

static candidate cheaper(candidate best, candidate other, size_t spare_weights) {
    return other.cost < best.cost && other.weights <= spare_weights ? other : best;
}

static candidate choose_method(const cqt_plan *plan, int depth, size_t spare_weights) {
    block_level level = {.hop = (int)(plan->params.hop_samples >> depth)};
    candidate best = {.cost = direct_cost(plan, depth, &level)};
    if (!level.bins || plan_needs_delay(plan, depth) || level.hop > LARGEST_FFT) {
        return best;
    }
    level.half = plan_bin_kernel(plan, level.first_bin, depth).half;
    /* How much further than its window a frame may read. */
    const int room =
        (int)(cqt_plan_reach_samples(plan) >> depth) - plan->half_band_taps - level.half;

    level.method = BLOCK_DIRECT;
    level.frames = DIRECT_FRAMES;
    if (level.half <= LONGEST_SUMMED_HALF) {
        best = cheaper(best, weigh(plan, depth, level), spare_weights);
    }
    level.method = BLOCK_SLIDING;
    for (level.frames = LONGEST_BLOCK_FRAMES; level.frames > 0; level.frames -= SLIDE_STEPS) {
        if (LONGEST_BLOCK_FRAMES % level.frames == 0 && level.frames / 2 * level.hop <= room &&
            level.half <= LONGEST_SUMMED_HALF) {
            best = cheaper(best, weigh(plan, depth, level), spare_weights);
        }
    }
    level.method = BLOCK_SPECTRUM;
    const bool power_of_two = level.hop > 1 && (level.hop & (level.hop - 1)) == 0;
    for (level.rows = FEWEST_ROWS; power_of_two && level.rows <= MOST_ROWS; level.rows *= 2) {
        level.frames = level.rows * 3 / 4;
        level.fft_size = level.rows * level.hop;
        if (block_samples(&level) <= level.fft_size && level.fft_size <= LARGEST_FFT &&
            (level.frames - 1) * level.hop <= room) {
            best = cheaper(best, weigh(plan, depth, level), spare_weights);
        }
    }
    return best;
}

/* ---- Tables ------------------------------------------------------------------------------ */

static const double WAVE_SHARES[HANN_WAVES] = {0.25, 0.5, 0.25};

/** In radians a sample. */
static double wave_angle(bin_kernel bin, int wave) {
    return bin.angle + (wave - 1) * 2 * M_PI / bin.window;
}

/** Writes `count` rows of one wave: `value`, and then that times `turn` again and again. */
static float *write_wave(float *rows, int count, double complex value, double complex turn) {
    for (int i = 0; i < count; i++, rows += WAVE_FLOATS) {
        rows[0] = (float)creal(value);
        rows[HANN_WAVES] = (float)cimag(value);
        value *= turn;
    }
    return rows;
}

static void tabulate_direct(bin_kernel bin, const block_kernel *tile, float *weights) {
    plan_write_kernel(bin, DIRECT_BINS, weights, weights + (tile->half + 1) * DIRECT_BINS);
}

static void tabulate_sliding(bin_kernel bin, int hop, float *weights) {
    for (int wave = 0; wave < HANN_WAVES; wave++) {
        const double angle = wave_angle(bin, wave), gain = bin.gain * WAVE_SHARES[wave];
        const double complex turn = cexp(-I * angle);
        float *rows = write_wave(weights + wave, 1, cexp(I * angle * hop), 1);
        rows = write_wave(rows, 1, cexp(I * (wave == 1 ? angle : angle - bin.angle) * hop / 2), 1);
        rows = write_wave(rows, hop, gain * cexp(-I * angle * (bin.half + 1 - hop / 2.0)), turn);
        /* Folding counts the centre sample twice. */
        rows = write_wave(rows, 1, gain / 2, 1);
        write_wave(rows, bin.half, gain * turn, turn);
    }
}

/** The kernel's spectrum is real: a sum of three Dirichlet kernels, sin(count x) / sin(x). */
static void tabulate_spectrum(bin_kernel bin, const block_level *level, const block_kernel *tile,
                              float *weights) {
    const double count = 2 * bin.half + 1, step = M_PI / level->fft_size;
    /* The routine that follows the FFT leaves the spectrum doubled. */
    const double gain = bin.gain / level->fft_size / 2;
    const double complex slow_turn = cexp(I * step), fast_turn = cexp(I * step * count);
    double complex slow[HANN_WAVES], fast[HANN_WAVES];
    for (int wave = 0; wave < HANN_WAVES; wave++) {
        const double x = step * tile->first_column * level->rows - wave_angle(bin, wave) / 2;
        slow[wave] = cexp(I * x);
        fast[wave] = cexp(I * x * count);
    }
    for (int column = 0; column < tile->columns; column++) {
        for (int row = 0; row < level->rows; row++) {
            double sum = 0;
            for (int wave = 0; wave < HANN_WAVES; wave++) {
                const double sine = cimag(slow[wave]), near = count * sine;
                sum += WAVE_SHARES[wave] * (fabs(near) < 1e-3 ? count * (1 - near * near / 6)
                                                              : cimag(fast[wave]) / sine);
                slow[wave] *= slow_turn;
                fast[wave] *= fast_turn;
            }
            weights[(row * tile->columns + column) * SPECTRUM_BINS] = (float)(gain * sum);
        }
    }
}

static void tabulate_levels(const cqt_plan *plan, block_plan *blocks) {
    block_kernel *next = blocks->kernels;
    size_t used = 0;
    for (int depth = 0; depth < plan->levels; depth++) {
        block_level *level = &blocks->levels[depth];
        level->kernels = next;
        for (size_t i = 0; i < count_kernels(level); i++, next++) {
            *next = shape_kernel(plan, depth, level, i);
            next->weights = used;
            used += count_weights(level, *next);
        }
        for (size_t i = 0; i < level->bins; i++) {
            const bin_kernel bin = plan_bin_kernel(plan, level->first_bin + i, depth);
            const block_kernel *tile = &level->kernels[i / block_tile_bins(level)];
            float *weights = blocks->weights + tile->weights + i % block_tile_bins(level);
            if (level->method == BLOCK_SLIDING) {
                tabulate_sliding(bin, level->hop, weights);
            } else if (level->method == BLOCK_DIRECT) {
                tabulate_direct(bin, tile, weights);
            } else {
                tabulate_spectrum(bin, level, tile, weights);
            }
        }
    }
}

static void tabulate_fft(block_plan *blocks) {
    const int size = blocks->fft_size;
    for (int i = 0; i < size; i++) {
        blocks->turns[2 * i] = (float)cos(2 * M_PI * i / size);
        blocks->turns[2 * i + 1] = (float)-sin(2 * M_PI * i / size);
        blocks->reversed[i] = blocks->reversed[i / 2] / 2 + i % 2 * size / 2;
    }
}

static bool tabulate_places(const block_plan *blocks, block_level *level) {
    const int half_size = level->fft_size / 2, lower = block_lower_mirrors(level);
    int *next = level->places = calloc((size_t)level->rows, (size_t)level->columns * sizeof *next);
    for (int row = 0; next && row < level->rows; row++) {
        for (int column = 0; column < level->columns; column++) {
            const int k = (level->first_column + column) * level->rows + row;
            *next++ = k < 0           ? half_size - k
                      : k > half_size ? lower + k
                                      : block_spectrum_place(blocks, level, k);
        }
    }
    return level->places != NULL;
}

/** See the routines in cpu/blocks.h for what each part holds. */
static int count_scratch(const block_level *level) {
    const int slack = 4, mirrors = block_lower_mirrors(level) + block_upper_mirrors(level);
    switch (level->method) {
    case BLOCK_SPECTRUM:
        return level->fft_size + slack + 2 * (mirrors + level->rows * SPECTRUM_BINS);
    case BLOCK_SLIDING:
        return block_samples(level) + level->hop + slack + level->frames * WAVE_FLOATS;
    default:
        return (level->half + slack) * 2 * DIRECT_FRAMES;
    }
}

block_plan *block_plan_create(const cqt_plan *plan, size_t lanes, cqt_error *error) {
    block_plan *blocks = malloc(sizeof *blocks);
    if (!blocks) {
        cqt_out_of_memory(error);
        return NULL;
    }
    *blocks = (block_plan){.span_frames = 1};
    size_t weights = 0;
    for (int depth = 0; depth < plan->levels; depth++) {
        const candidate best = choose_method(plan, depth, MOST_WEIGHTS - weights);
        const block_level *level = &best.level;
        blocks->levels[depth] = *level;
        weights += best.weights;
        blocks->span_frames = larger_size(blocks->span_frames, (size_t)level->frames * lanes);
        blocks->scratch_vectors =
            larger_size(blocks->scratch_vectors, (size_t)count_scratch(level));
        blocks->fft_size = (int)larger_size((size_t)blocks->fft_size, (size_t)level->fft_size);
    }
    const size_t fft_size = larger_size((size_t)blocks->fft_size, 1);
    blocks->turns = calloc(fft_size, 2 * sizeof *blocks->turns);
    blocks->reversed = calloc(fft_size, sizeof *blocks->reversed);
    blocks->kernels = calloc(plan->params.bins, sizeof *blocks->kernels);
    blocks->weights = calloc(weights + WEIGHTS_AHEAD, sizeof *blocks->weights);
    if (!blocks->turns || !blocks->reversed || !blocks->kernels || !blocks->weights) {
        block_plan_destroy(blocks);
        cqt_out_of_memory(error);
        return NULL;
    }
    tabulate_fft(blocks);
    tabulate_levels(plan, blocks);
    for (block_level *level = blocks->levels; level < blocks->levels + plan->levels; level++) {
        if (level->method == BLOCK_SPECTRUM && !tabulate_places(blocks, level)) {
            block_plan_destroy(blocks);
            cqt_out_of_memory(error);
            return NULL;
        }
    }
    return blocks;
}

void block_plan_destroy(block_plan *blocks) {
    if (blocks) {
        for (size_t i = 0; i < MAX_LEVELS; i++) {
            free(blocks->levels[i].places);
        }
        free(blocks->turns);
        free(blocks->reversed);
        free(blocks->kernels);
        free(blocks->weights);
        free(blocks);
    }
}
