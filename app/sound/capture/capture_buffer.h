/** The take of a capture, with what is known about its newest audio: when it came and how loud. */
#pragma once

#include "app/formats/converter.h"
#include "app/sound/capture/capture.h"
#include "app/sound/device/callback_queue.h"

#include <pthread.h>

enum { CAPTURE_BUFFER_STAMPS = 1024 };

typedef struct {
    sample_range range;
    double called_seconds, sounded_seconds;
} capture_buffer_stamp;

/** One thread adds; any may read. The fields are capture_buffer.c's. */
typedef struct {
    double keep_seconds;
    _Atomic(take *) audio;
    converter to_take;
    double end_seconds; /**< The clock time of the take's end. */

    pthread_mutex_t lock;
    capture_buffer_stamp stamps[CAPTURE_BUFFER_STAMPS];
    size_t stamp_count;
    int64_t samples_dropped;
    float peak;
    double peak_seconds, clipped_until_seconds;
} capture_buffer;

void capture_buffer_init(capture_buffer *buffer, double keep_seconds);
void capture_buffer_destroy(capture_buffer *buffer);

/** NULL until the first block, which sets its format. */
take *capture_buffer_take(capture_buffer *buffer);

bool capture_buffer_add(capture_buffer *buffer, const input_block *block, cqt_error *error);

/** Adds a gap of this length, if there is a take. Only one that was `lost` counts as dropped. */
bool capture_buffer_skip(capture_buffer *buffer, double seconds, bool lost, cqt_error *error);

/** Likewise, up to this clock time. */
bool capture_buffer_skip_until(capture_buffer *buffer, double clock, bool lost, cqt_error *error);

/** Fills in the counts and levels. */
void capture_buffer_describe(capture_buffer *buffer, capture_status *status);

/** When the callback had this sample, and when it sounded; both NAN if that is not known. */
capture_buffer_stamp capture_buffer_find(capture_buffer *buffer, int64_t sample);
