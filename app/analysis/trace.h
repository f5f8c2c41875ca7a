/** The pitch of the stretch of a take that is in view, at about a point for each pixel.
 *
 *  Points lie on a lattice whose step is a power of two, so scrolling and zooming keep those that
 *  are known, and memory follows the width of the picture, not the length of the take. */
#pragma once

#include "app/project/take.h"
#include "render/scene.h"

typedef struct trace_point trace_point;

/** All zeros is an empty trace. */
typedef struct {
    trace_point *points;
    size_t count;
    int64_t first_sample, step_samples;
    int64_t heard_samples; /**< The source's length, or INT64_MAX if it had ended. */
} pitch_trace;

void trace_clear(pitch_trace *trace);

/** Moves the trace to cover `range`, drawn `columns` pixels long, as far as `source` reaches. */
bool trace_aim(pitch_trace *trace, sample_range range, int columns, const cqt_source *source,
               cqt_error *error);

/** Has the points in `range` tracked again. They keep their values until then. */
void trace_expire(pitch_trace *trace, sample_range range);

bool trace_is_complete(const pitch_trace *trace);

/** Tracks the newest points that it lacks, for a few milliseconds. */
bool trace_advance(pitch_trace *trace, cqt_tracker *tracker, const cqt_source *source,
                   double sample_rate, cqt_error *error);

/** Writes the known points, at most `trace->count`, and returns how many. */
size_t trace_export(const pitch_trace *trace, double sample_rate, scene_pitch *out);
