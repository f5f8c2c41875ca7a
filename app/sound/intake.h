/** The take of a capture, with what is known about its newest audio: when it came and how loud. */
#pragma once

#include "app/media/converter.h"
#include "app/sound/capture.h"
#include "app/sound/wire.h"

#include <pthread.h>

enum { INTAKE_STAMPS = 1024 };

typedef struct {
    sample_range range;
    double called_seconds, sounded_seconds;
} intake_stamp;

/** One thread adds; any may read. The fields are intake.c's. */
typedef struct {
    double keep_seconds;
    _Atomic(take *) audio;
    converter to_take;
    double end_seconds; /**< The clock time of the take's end. */

    pthread_mutex_t lock;
    intake_stamp stamps[INTAKE_STAMPS];
    size_t stamp_count;
    int64_t samples_dropped;
    float peak;
    double peak_seconds, clipped_until_seconds;
} intake;

void intake_init(intake *in, double keep_seconds);
void intake_destroy(intake *in);

/** NULL until the first block, which sets its format. */
take *intake_take(intake *in);

bool intake_add(intake *in, const input_block *block, cqt_error *error);

/** Adds a gap of this length, if there is a take. Only one that was `lost` counts as dropped. */
bool intake_skip(intake *in, double seconds, bool lost, cqt_error *error);

/** Likewise, up to this clock time. */
bool intake_skip_until(intake *in, double clock, bool lost, cqt_error *error);

/** Fills in the counts and levels. */
void intake_describe(intake *in, capture_status *status);

/** When the callback had this sample, and when it sounded; both NAN if that is not known. */
intake_stamp intake_find(intake *in, int64_t sample);
