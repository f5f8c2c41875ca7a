#include "app/practice/performance.h"

#include <math.h>
#include <stdlib.h>

enum { BLOCK_STEPS = 512 };

bool performance_measure(const performance_request *request, performance *out, cqt_error *error) {
    const double rate = request->sample_rate;
    const size_t hop = cqt_contour_hop_samples(rate);
    const double step_seconds = (double)hop / rate;
    const double end_seconds = fmin(request->end_seconds, (double)request->source->samples / rate);
    const int64_t first = (int64_t)ceil(request->start_seconds / step_seconds);
    const size_t count = (size_t)fmax(0, ceil(end_seconds / step_seconds) - (double)first);
    *out = (performance){.contour = {calloc(count + 1, sizeof(cqt_pitch)), count,
                                     (double)first * step_seconds, step_seconds}};
    if (!out->contour.pitches) {
        return cqt_out_of_memory(error);
    }
    cqt_tracker *tracker = cqt_tracker_create(rate, error);
    const progress_hook *hook = &request->progress;
    bool fine = tracker != NULL;
    for (size_t done = 0; fine && done < count; done += BLOCK_STEPS) {
        fine =
            (!hook->report || hook->report(hook->context, (double)done / (double)count, error)) &&
            cqt_track(tracker, request->source, (first + (int64_t)done) * (int64_t)hop, hop,
                      count - done < BLOCK_STEPS ? count - done : BLOCK_STEPS,
                      out->contour.pitches + done, error);
    }
    cqt_tracker_destroy(tracker);
    return fine && cqt_measure_notes(out->contour, request->a4_hz, &out->notes, error);
}

void performance_release(performance *sung) {
    free(sung->contour.pitches);
    cqt_measurements_release(&sung->notes);
    *sung = (performance){0};
}
