#include "app/media/level.h"

#include <libavutil/macros.h>
#include <math.h>
#include <string.h>

enum { SHORTEST_CELL_SAMPLES = 64 };

typedef float float_lanes __attribute__((vector_size(16)));
typedef int32_t int_lanes __attribute__((vector_size(16)));
enum { LANES = sizeof(float_lanes) / sizeof(float) };

static level_sum join(level_sum a, level_sum b) {
    return (level_sum){FFMAX(a.peak, b.peak), a.energy + b.energy};
}

/* Every sample of every file passes through here, and compilers do not vectorise float sums. */
level_sum level_measure(const float *values, size_t count) {
    float_lanes energy = {0}, top = {0};
    size_t i = 0;
    for (; i + LANES <= count; i += LANES) {
        float_lanes square;
        memcpy(&square, values + i, sizeof square);
        square *= square;
        energy += square;
        const int_lanes higher = square > top;
        top = (float_lanes)(((int_lanes)square & higher) | ((int_lanes)top & ~higher));
    }
    level_sum sum = {0};
    for (int lane = 0; lane < LANES; lane++) {
        sum = join(sum, (level_sum){sqrtf(top[lane]), energy[lane]});
    }
    for (; i < count; i++) {
        sum = join(sum, (level_sum){fabsf(values[i]), (double)values[i] * values[i]});
    }
    return sum;
}

static int64_t cell_samples(const level_history *history) {
    return (int64_t)SHORTEST_CELL_SAMPLES << history->doublings;
}

/** Frees cells: those no longer kept if that is a fair share, else half of them by merging. */
static void make_room(level_history *history, int64_t kept_from) {
    const int64_t old_first = history->first_cell;
    const int64_t kept_cell = kept_from / cell_samples(history);
    const unsigned doubling = kept_cell - old_first < LEVEL_CELLS / 4;
    history->doublings += doubling;
    history->first_cell = doubling ? old_first / 2 : FFMIN(kept_cell, old_first + LEVEL_CELLS);
    for (int64_t i = 0; i < LEVEL_CELLS; i++) {
        const level_sum moved = history->cells[i];
        const int64_t to = ((old_first + i) >> doubling) - history->first_cell;
        history->cells[i] = (level_sum){0};
        if (to >= 0) {
            history->cells[to] = join(history->cells[to], moved);
        }
    }
}

void level_history_add(level_history *history, const float *samples, size_t count,
                       unsigned channels, int64_t kept_from) {
    while (count > 0) {
        if (history->samples / cell_samples(history) - history->first_cell == LEVEL_CELLS) {
            make_room(history, kept_from);
        }
        const int64_t length = cell_samples(history);
        const size_t step = FFMIN(count, (size_t)(length - history->samples % length));
        level_sum *cell = &history->cells[history->samples / length - history->first_cell];
        if (samples) {
            *cell = join(*cell, level_measure(samples, step * channels));
            samples += step * channels;
        }
        history->samples += (int64_t)step;
        count -= step;
    }
}

audio_level level_history_read(const level_history *history, sample_range range,
                               unsigned channels) {
    const int64_t length = cell_samples(history);
    const int64_t first = FFMAX(range.first, history->first_cell * length);
    const int64_t end = FFMIN(range.end, history->samples);
    if (first >= end) {
        return (audio_level){0};
    }
    level_sum sum = {0};
    int64_t cell = first / length;
    for (; cell * length < end; cell++) {
        sum = join(sum, history->cells[cell - history->first_cell]);
    }
    const int64_t covered = FFMIN(cell * length, history->samples) - first / length * length;
    return (audio_level){sum.peak, (float)sqrt(sum.energy / (double)(covered * channels))};
}
