#include "app/analysis/trace.h"

#include <math.h>
#include <stdlib.h>

enum { MIN_STEP_SAMPLES = 64, MAX_POINTS_AT_ONCE = 512 };

/** How much audio one advance tracks. */
static const double ADVANCE_SECONDS = 2;

typedef enum {
    POINT_UNKNOWN,
    POINT_STALE,       /**< Shown, but due to be tracked again. */
    POINT_PROVISIONAL, /**< So near the live edge that more audio may change it. */
    POINT_SETTLED,
} point_state;

struct trace_point {
    float hz;
    point_state state;
};

static int64_t position(const pitch_trace *trace, size_t index) {
    return trace->first_sample + (int64_t)index * trace->step_samples;
}

static bool is_due(trace_point point) {
    return point.state == POINT_UNKNOWN || point.state == POINT_STALE;
}

void trace_clear(pitch_trace *trace) {
    free(trace->points);
    *trace = (pitch_trace){0};
}

/** The lattice for a range, with a point to spare on either side so that lines reach the edges. */
static pitch_trace lattice(sample_range range, int columns, const cqt_source *source) {
    int64_t step = MIN_STEP_SAMPLES;
    while (2 * step * columns <= range.end - range.first) {
        step *= 2;
    }
    const int64_t first = range.first > 0 ? range.first / step * step : 0;
    const int64_t end = range.end + step < source->samples ? range.end + step : source->samples;
    return (pitch_trace){
        .count = end > first ? (size_t)((end - first + step - 1) / step) : 0,
        .first_sample = first,
        .step_samples = step,
        .heard_samples = source->growing ? source->samples : INT64_MAX,
    };
}

static void inherit(pitch_trace *trace, const pitch_trace *old) {
    for (size_t i = 0; i < old->count; i++) {
        const int64_t offset = position(old, i) - trace->first_sample;
        const int64_t index = offset / trace->step_samples;
        if (offset >= 0 && offset % trace->step_samples == 0 && (size_t)index < trace->count) {
            trace_point point = old->points[i];
            if (point.state == POINT_PROVISIONAL && trace->heard_samples != old->heard_samples) {
                point.state = POINT_STALE;
            }
            trace->points[index] = point;
        }
    }
}

bool trace_aim(pitch_trace *trace, sample_range range, int columns, const cqt_source *source,
               cqt_error *error) {
    pitch_trace moved = lattice(range, columns, source);
    moved.points = calloc(moved.count + 1, sizeof *moved.points);
    if (!moved.points) {
        return cqt_out_of_memory(error);
    }
    inherit(&moved, trace);
    trace_clear(trace);
    *trace = moved;
    return true;
}

void trace_expire(pitch_trace *trace, sample_range range) {
    for (size_t i = 0; i < trace->count; i++) {
        const int64_t sample = position(trace, i);
        if (sample >= range.first && sample < range.end && !is_due(trace->points[i])) {
            trace->points[i].state = POINT_STALE;
        }
    }
}

/** One past the last point that is due, or 0. */
static size_t due_end(const pitch_trace *trace) {
    size_t end = trace->count;
    while (end > 0 && !is_due(trace->points[end - 1])) {
        end--;
    }
    return end;
}

bool trace_is_complete(const pitch_trace *trace) {
    return due_end(trace) == 0;
}

bool trace_advance(pitch_trace *trace, cqt_tracker *tracker, const cqt_source *source,
                   double sample_rate, cqt_error *error) {
    const size_t most = (size_t)fmin(
        MAX_POINTS_AT_ONCE, ceil(ADVANCE_SECONDS * sample_rate / (double)trace->step_samples));
    const size_t end = due_end(trace);
    size_t first = end;
    while (first > 0 && end - first < most && is_due(trace->points[first - 1])) {
        first--;
    }
    cqt_pitch pitches[MAX_POINTS_AT_ONCE];
    if (!cqt_track(tracker, source, position(trace, first), (size_t)trace->step_samples,
                   end - first, pitches, error)) {
        return false;
    }
    const int64_t settled = trace->heard_samples - (int64_t)cqt_tracker_reach_samples(tracker);
    for (size_t i = first; i < end; i++) {
        trace->points[i] = (trace_point){
            .hz = pitches[i - first].hz,
            .state = position(trace, i) < settled ? POINT_SETTLED : POINT_PROVISIONAL,
        };
    }
    return true;
}

size_t trace_export(const pitch_trace *trace, double sample_rate, scene_pitch *out) {
    size_t count = 0;
    for (size_t i = 0; i < trace->count; i++) {
        if (trace->points[i].state != POINT_UNKNOWN) {
            out[count++] =
                (scene_pitch){(double)position(trace, i) / sample_rate, trace->points[i].hz};
        }
    }
    return count;
}
