/* A state is a length of bar and a place in it. A path gains the odds of each first beat, and pays
 * to change the length or to cut a bar short. */
#include "compute/rhythm/decode.h"

#include <math.h>
#include <stdlib.h>

#define METRE_COST 10.0F
#define SHORT_BAR_COST 9.0F
#define MOST_FIRST_ODDS 4.0F
#define FOUR_GAIN 0.08F  /* For each beat in a bar of four, the commonest. */
#define OTHER_COST 0.08F /* And in a bar of two or six, the rarest. */
#define FIRST_BIAS 1.0F  /* Takes out of the odds that about one beat in four is a first. */

static const struct {
    uint8_t length, number;
} states[] = {{4, 1}, {4, 2}, {4, 3}, {4, 4}, {3, 1}, {3, 2}, {3, 3}, {2, 1},
              {2, 2}, {6, 1}, {6, 2}, {6, 3}, {6, 4}, {6, 5}, {6, 6}};

enum { STATES = sizeof states / sizeof *states };

typedef struct {
    uint8_t previous[STATES];
} beat_choices;

static double step_cost(int from, int to) {
    if (states[to].number > 1) {
        return from + 1 == to ? 0 : INFINITY;
    }
    return (states[from].number == states[from].length ? 0 : SHORT_BAR_COST) +
           (states[from].length == states[to].length ? 0 : METRE_COST);
}

static void step(double scores[STATES], double first_odds, beat_choices *choices) {
    double next[STATES];
    for (int to = 0; to < STATES; to++) {
        next[to] = -INFINITY;
        for (int from = 0; from < STATES; from++) {
            if (scores[from] - step_cost(from, to) > next[to]) {
                next[to] = scores[from] - step_cost(from, to);
                choices->previous[to] = (uint8_t)from;
            }
        }
    }
    for (int to = 0; to < STATES; to++) {
        scores[to] = next[to] + (states[to].number == 1 ? first_odds : 0) +
                     (states[to].length == 4   ? FOUR_GAIN
                      : states[to].length == 3 ? 0
                                               : -OTHER_COST);
    }
}

bool beat_decode_bars(const beat_odds *odds, cqt_beat *beats, size_t beat_count, cqt_error *error) {
    beat_choices *choices = calloc(beat_count + 1, sizeof *choices);
    if (!choices) {
        return cqt_out_of_memory(error);
    }
    double scores[STATES];
    for (int state = 0; state < STATES; state++) {
        /* Music more often starts with a bar, and more often has four beats to it. */
        scores[state] =
            (states[state].number == states[state].length) + (states[state].length == 4);
    }
    for (size_t i = 0; i < beat_count; i++) {
        const float first = odds[lround(beats[i].seconds * BEAT_FRAMES_PER_SECOND)].first;
        step(scores, fminf(MOST_FIRST_ODDS, fmaxf(-MOST_FIRST_ODDS, first)) + FIRST_BIAS,
             &choices[i]);
    }
    int state = 0;
    for (int other = 1; other < STATES; other++) {
        state = scores[other] > scores[state] ? other : state;
    }
    for (size_t i = beat_count; i-- > 0;) {
        beats[i].number = states[state].number;
        state = choices[i].previous[state];
    }
    free(choices);
    return true;
}
