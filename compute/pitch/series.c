#include "compute/pitch/series.h"

#include <math.h>

#include "compute/kernels/common.h"
#include "compute/pitch/dot.h"
#include "compute/pitch/ramp.h"

enum {
    SEED_PARTIALS = 4,
    SEED_HARMONICS = 10,
    MOST_SEEDS = SEED_PARTIALS * SEED_HARMONICS + 1,
    PAIRED_HARMONICS = 16,
    LISTED_HARMONICS = 24,
};

/* In a window. With fewer, neighbouring harmonics merge; with more, the next level up serves. */
#define FEWEST_PERIODS 4.5F
#define MOST_PERIODS 10

/* Ratios within which two seeds, or two proposals, are the same. */
#define SAME_SEED 0.01F
#define SAME_PITCH 0.03F

/* High harmonics lie so far apart that much noise would pass for them by `agreement` alone. */
#define NEAR_HZ 30
#define NEAR_RATIO 0.008F

/* Of the pitch. Under a half, so that a partial an octave below always counts against it. */
#define LOWEST_COMPARED 0.45F

/* Amplitudes, as parts of the strongest harmonic's. */
#define WEAK_HARMONIC 0.15F
#define ABSENT_HARMONIC 0.05F
#define HIGHEST_ROOT_HZ 500

typedef struct {
    float harmonic[PARTIALS_MOST];  /* The nearest to each partial, or 0. */
    float agreement[PARTIALS_MOST]; /* From 1 on that harmonic to -1 halfway to the next. */
} comparison;

static void compare(const partial_list *restrict partials, float hz, comparison *restrict out) {
    float period = 1 / hz;
    for (size_t i = 0; i < PARTIALS_MOST; i++) {
        float ratio = partials->hz[i] * period;
        int nearest = (int)(ratio + 0.5F);
        nearest += (ratio > LOWEST_COMPARED) & (nearest == 0);
        float miss = lesser(2 * fabsf(ratio - (float)nearest), 1);
        out->harmonic[i] = (float)nearest;
        out->agreement[i] = (float)(nearest > 0) * (1 - miss * miss * (6 - 4 * miss));
    }
}

float series_fit(const partial_list *partials, float hz) {
    comparison match;
    compare(partials, hz, &match);
    return dot(match.agreement, partials->weight, PARTIALS_MOST);
}

/** Moves a seed to where its harmonics put it, trusting low ones: a stiff string's run sharp. */
static series grow(const partial_list *partials, float hz) {
    comparison match;
    float weight[PARTIALS_MOST];
    compare(partials, hz, &match);
    for (size_t i = 0; i < PARTIALS_MOST; i++) {
        float counted = (float)(match.agreement[i] > 0.5F) * partials->weight[i];
        weight[i] = counted * counted / (match.harmonic[i] + 1);
    }
    float harmonics = dot(weight, match.harmonic, PARTIALS_MOST);
    if (harmonics > 0) {
        hz = dot(weight, partials->hz, PARTIALS_MOST) / harmonics;
    }
    compare(partials, hz, &match);
    for (size_t i = 0; i < PARTIALS_MOST; i++) {
        weight[i] = partials->weight[i] * 3 / (2 + match.harmonic[i]);
    }
    return (series){.hz = hz, .salience = dot(match.agreement, weight, PARTIALS_MOST)};
}

/** The sum of `amplitudes` over the harmonics numbered by a multiple of `a` or of `b`. */
static float sum_of_multiples(const float amplitudes[LISTED_HARMONICS + 1], int a, int b) {
    float sum = 0;
    for (int number = a; number <= LISTED_HARMONICS; number += a) {
        sum += amplitudes[number];
    }
    for (int number = b; number <= LISTED_HARMONICS; number += b) {
        sum += number % a ? amplitudes[number] : 0;
    }
    return sum;
}

/** The most of `amplitudes` that two multiples of the pitch explain, from the third up. */
static float sum_of_best_pair(const float amplitudes[LISTED_HARMONICS + 1]) {
    float most = 0;
    for (int a = 3; a <= 6; a++) {
        for (int b = a + 1; b <= 8; b++) {
            most = greater(sum_of_multiples(amplitudes, a, b), most);
        }
    }
    return most;
}

/** Sets `undertone` and `root` from the weights of the harmonics. */
static void find_gaps(const float weights[LISTED_HARMONICS + 1], series *proposal) {
    float amplitudes[LISTED_HARMONICS + 1], total = 0, strongest = 0;
    for (size_t number = 0; number <= LISTED_HARMONICS; number++) {
        amplitudes[number] = weights[number] * weights[number];
        total += amplitudes[number];
        strongest = greater(amplitudes[number], strongest);
    }
    if (amplitudes[1] >= WEAK_HARMONIC * strongest) {
        return;
    }
    const float first = amplitudes[1] / strongest, second = amplitudes[2] / strongest;
    float single = 0;
    for (int multiple = 3; multiple <= 6; multiple++) {
        single = greater(sum_of_multiples(amplitudes, multiple, multiple), single);
    }
    proposal->undertone =
        ramp(first, WEAK_HARMONIC, ABSENT_HARMONIC) * ramp(single / total, 0.4F, 0.7F);
    if (first + second < WEAK_HARMONIC) {
        proposal->root = ramp(first + second, WEAK_HARMONIC, ABSENT_HARMONIC) *
                         ramp(sum_of_best_pair(amplitudes) / total, 0.75F, 0.92F);
    }
    /* Two notes a fifth apart differ from one with no fundamental only in harmonics 5 and 7. */
    const float fifth = sum_of_multiples(amplitudes, 2, 3) / total;
    const float upper_note = fifth - sum_of_multiples(amplitudes, 2, 2) / total;
    if (proposal->hz < HIGHEST_ROOT_HZ && first < ABSENT_HARMONIC && upper_note > 0.07F) {
        proposal->root = greater(proposal->root, 0.6F * ramp(fifth, 0.92F, 0.98F));
    }
}

static void describe(const partial_list *partials, series *proposal) {
    comparison match;
    compare(partials, proposal->hz, &match);
    float harmonics[LISTED_HARMONICS + 1] = {0};
    float explained = 0, by_octave = 0, by_twelfth = 0, by_seventeenth = 0;
    for (size_t i = 0; i < partials->count; i++) {
        int number = (int)match.harmonic[i];
        float miss_hz = fabsf(partials->hz[i] - match.harmonic[i] * proposal->hz);
        bool belongs =
            (match.agreement[i] > 0.3F) & (miss_hz < NEAR_HZ + NEAR_RATIO * partials->hz[i]);
        float weight = (float)belongs * match.agreement[i] * partials->weight[i];
        if (number <= LISTED_HARMONICS) {
            harmonics[number] += weight;
        }
        explained += weight;
        by_octave += (float)(number % 2 == 0) * weight;
        by_twelfth += (float)(number % 3 == 0) * weight;
        by_seventeenth += (float)(number % 5 == 0) * weight;
    }
    for (size_t number = 1; number < PAIRED_HARMONICS; number++) {
        proposal->paired += lesser(harmonics[number], harmonics[number + 1]);
    }
    find_gaps(harmonics, proposal);
    if (explained > 0) {
        proposal->own = 1 - fmaxf(by_octave, fmaxf(by_twelfth, by_seventeenth)) / explained;
    }
}

static void keep_if_salient(series_list *list, series candidate) {
    size_t place = 0;
    while (place < list->count && fabsf(list->found[place].hz / candidate.hz - 1) > SAME_PITCH) {
        place++;
    }
    if (place == list->count && list->count < SERIES_MOST) {
        list->found[list->count++] = (series){0};
    }
    place -= place == SERIES_MOST;
    if (candidate.salience <= list->found[place].salience) {
        return;
    }
    for (; place > 0 && list->found[place - 1].salience < candidate.salience; place--) {
        list->found[place] = list->found[place - 1];
    }
    list->found[place] = candidate;
}

typedef struct {
    float lowest_hz, highest_hz;
    size_t count;
    float hz[MOST_SEEDS];
} seed_list;

static void add_seed(seed_list *seeds, float hz) {
    if (hz < seeds->lowest_hz || hz > seeds->highest_hz) {
        return;
    }
    for (size_t i = 0; i < seeds->count; i++) {
        if (fabsf(seeds->hz[i] - hz) < SAME_SEED * hz) {
            return;
        }
    }
    seeds->hz[seeds->count++] = hz;
}

/** A strong partial is most likely a low harmonic. If not, the gap to its neighbour says which. */
static void sow(const partial_list *partials, seed_list *seeds) {
    for (size_t i = 0; i < partials->count && i < SEED_PARTIALS; i++) {
        for (int harmonic = 1; harmonic <= SEED_HARMONICS; harmonic++) {
            add_seed(seeds, partials->hz[i] / (float)harmonic);
        }
    }
    float gap_hz = partials->hz[0];
    for (size_t i = 1; i < partials->count; i++) {
        gap_hz = lesser(gap_hz, fabsf(partials->hz[i] - partials->hz[0]));
    }
    if (gap_hz > 0) {
        add_seed(seeds, partials->hz[0] / roundf(partials->hz[0] / gap_hz));
    }
}

void series_propose(const partial_list *partials, unsigned level, series_list *proposals) {
    float bin_hz = (float)pyramid_rate(level) / PARTIALS_WINDOW;
    seed_list seeds = {.lowest_hz = fmaxf(FEWEST_PERIODS * bin_hz, CQT_LOWEST_PITCH_HZ),
                       .highest_hz = level == 0 ? INFINITY : MOST_PERIODS * bin_hz};
    sow(partials, &seeds);
    proposals->count = 0;
    for (size_t i = 0; i < seeds.count; i++) {
        series candidate = grow(partials, seeds.hz[i]);
        if (candidate.salience > 0 && candidate.hz >= CQT_LOWEST_PITCH_HZ) {
            keep_if_salient(proposals, candidate);
        }
    }
    for (size_t i = 0; i < proposals->count; i++) {
        describe(partials, &proposals->found[i]);
    }
}
