#include "app/sound/capture/dropouts.h"

#include <math.h>

/* Within a window at least one callback should be on time, if the stream is keeping up. */
static const double WINDOW_SECONDS = 0.25;
static const double STEADY_SECONDS = 0.03, LEAST_SILENT_LOSS_SECONDS = 0.05;
static const double LEAST_OVERFLOW_SECONDS = 0.001;

/* A starved server can run late at a steady pace for a second, and still catch up. */
enum { STEADY_WINDOWS = 6 };

static double close_window(dropout_meter *meter) {
    const double late = meter->least_late_seconds;
    if (!meter->settled || late < LEAST_SILENT_LOSS_SECONDS) {
        meter->due_seconds += late; /* The stream's own latency, or drift. */
        meter->settled = true;
        meter->steady_windows = 0;
        return 0;
    }
    if (meter->steady_windows == 0 || fabs(late - meter->steady_late_seconds) > STEADY_SECONDS) {
        meter->steady_late_seconds = late;
        meter->steady_windows = 0;
    }
    if (++meter->steady_windows < STEADY_WINDOWS) {
        return 0;
    }
    meter->steady_windows = 0;
    return late;
}

double dropouts_measure(dropout_meter *meter, const input_block *block) {
    const double now = block->facts.called_seconds, rate = block->facts.format.sample_rate;
    const double dropped = (double)block->dropped_before / rate;
    meter->due_seconds += dropped + (double)block->count / rate;
    if (!meter->started) {
        *meter = (dropout_meter){
            .started = true, .due_seconds = now, .window_end_seconds = now + WINDOW_SECONDS};
    }

    const double late = now - meter->due_seconds;
    meter->least_late_seconds = fmin(meter->least_late_seconds, late);
    double lost = 0;
    if (block->facts.overflowed && late > LEAST_OVERFLOW_SECONDS) {
        lost = late;
    } else if (now >= meter->window_end_seconds) {
        lost = close_window(meter);
    } else {
        return dropped;
    }
    meter->due_seconds += lost;
    meter->window_end_seconds = now + WINDOW_SECONDS;
    meter->least_late_seconds = INFINITY;
    return dropped + lost;
}
