#include "compute/pitch/melody.h"

#include <math.h>
#include <string.h>

#include "compute/kernels/common.h"

enum { UNPITCHED = FRAME_CANDIDATES, STATES = FRAME_CANDIDATES + 1 };

/* Costs are in the units of a candidate's evidence. */
#define SWITCH_COST 6
#define SWITCH_COST_HZ 300 /* The pitch at which a start or stop costs 1 more. */
#define FREE_SEMITONES 0.3F
#define SEMITONE_COST 2.3F
#define LEAP_COST 14

#define DOUBTFUL_VOICING 2.8F
#define RUN_COST_PER_SWITCH 1.3F

static bool exists(const pitch_frame *frame, size_t state) {
    return state < frame->count || state == UNPITCHED;
}

/** Low pitches are seen through long windows, so their frames repeat each other's evidence. */
static float switch_cost(const pitch_candidate *candidate) {
    return SWITCH_COST + SWITCH_COST_HZ / candidate->hz;
}

static float step_cost(const pitch_frame *from, size_t was, const pitch_frame *to, size_t is) {
    if (was == UNPITCHED) {
        return is == UNPITCHED ? 0 : switch_cost(&to->candidates[is]);
    }
    if (is == UNPITCHED) {
        return switch_cost(&from->candidates[was]);
    }
    float semitones = fabsf(to->candidates[is].note - from->candidates[was].note) - FREE_SEMITONES;
    return lesser(SEMITONE_COST * greater(semitones, 0), LEAP_COST);
}

static float state_evidence(const pitch_frame *frame, size_t state) {
    return state == UNPITCHED ? 0 : frame->candidates[state].evidence;
}

/** Doubtful frames may lengthen a run of pitched ones, but noise has them too. So a run stands only
 *  if some stretch of it pays for a start with what its frames have beyond doubt. */
static void drop_doubtful_runs(const pitch_frame *const *frames, size_t count, uint8_t *choices) {
    for (size_t first = 0, end = 0; first < count; first = end + 1) {
        float credit = 0;
        bool stands = false;
        for (end = first; end < count && choices[end] != UNPITCHED; end++) {
            const pitch_candidate *chosen = &frames[end]->candidates[choices[end]];
            const float gain = lesser(chosen->evidence, chosen->voicing - DOUBTFUL_VOICING);
            credit = greater(credit + gain, 0);
            stands |= credit > RUN_COST_PER_SWITCH * switch_cost(chosen);
        }
        if (!stands) {
            memset(choices + first, UNPITCHED, end - first);
        }
    }
}

/** Viterbi's algorithm. */
void melody_choose(const pitch_frame *const *frames, size_t count, uint8_t *choices) {
    static const pitch_frame silence;
    uint8_t came_from[MELODY_MOST_FRAMES][STATES];
    float scores[2][STATES] = {{0}};
    for (size_t t = 0; t < count; t++) {
        const pitch_frame *from = t ? frames[t - 1] : &silence, *to = frames[t];
        for (size_t is = 0; is < STATES; is++) {
            float best = -INFINITY;
            for (size_t was = 0; was < STATES && exists(to, is); was++) {
                if (!exists(from, was)) {
                    continue;
                }
                float score = scores[t % 2][was] - step_cost(from, was, to, is);
                if (score > best) {
                    best = score;
                    came_from[t][is] = (uint8_t)was;
                }
            }
            scores[1 - t % 2][is] = exists(to, is) ? best + state_evidence(to, is) : best;
        }
    }
    size_t state = UNPITCHED;
    for (size_t is = 0; is < STATES; is++) {
        state = scores[count % 2][is] > scores[count % 2][state] ? is : state;
    }
    for (size_t t = count; t-- > 0;) {
        choices[t] = (uint8_t)state;
        state = came_from[t][state];
    }
    drop_doubtful_runs(frames, count, choices);
}
