#include "app/sound/playback/hearing.h"

#include <math.h>
#include <string.h>

bool hearing_equal(const hearing *a, const hearing *b) {
    return a->speed == b->speed && a->shift_semitones == b->shift_semitones && a->tape == b->tape &&
           a->channel.kind == b->channel.kind && a->channel.number == b->channel.number &&
           memcmp(a->lists, b->lists, sizeof a->lists) == 0;
}

void hearing_retain(const hearing *how) {
    for (size_t i = 0; i < HEARING_LISTS; i++) {
        if (how->lists[i]) {
            event_list_retain(how->lists[i]);
        }
    }
}

void hearing_release(const hearing *how) {
    for (size_t i = 0; i < HEARING_LISTS; i++) {
        event_list_destroy(how->lists[i]);
    }
}

bool hearing_has(const hearing *how, hearing_list list) {
    return event_list_all(how->lists[list]).count > 0;
}

double hearing_pitch_ratio(const hearing *how) {
    return exp2(how->shift_semitones / 12) * (how->tape ? how->speed : 1);
}

bool hearing_check(const hearing *how, cqt_error *error) {
    const double slowest = how->tape ? HEARING_MIN_TAPE_SPEED : HEARING_MIN_SPEED;
    if (!(how->speed >= slowest && how->speed <= HEARING_MAX_SPEED)) {
        return cqt_fail(error, CQT_ERROR_ARGUMENT,
                        "--speed must be from %g to %d, or from %g with --tape, not %g",
                        HEARING_MIN_SPEED, HEARING_MAX_SPEED, HEARING_MIN_TAPE_SPEED, how->speed);
    }
    return fabs(how->shift_semitones) <= HEARING_MAX_SHIFT_SEMITONES ||
           cqt_fail(error, CQT_ERROR_ARGUMENT, "--shift must be from -%d to %d semitones, not %g",
                    HEARING_MAX_SHIFT_SEMITONES, HEARING_MAX_SHIFT_SEMITONES, how->shift_semitones);
}
