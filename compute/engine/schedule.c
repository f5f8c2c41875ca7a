#include "compute/engine/schedule.h"

#include "compute/memory.h"

/** A bin's newest complete window is the latest that fits of this many. */
enum { HELD_FRAMES = 6 };

/** Frames go to the nearest level sample. Just off a half, so that the round numbers that people
 *  choose make no ties, which rounding errors would settle differently from chunk to chunk. */
static const double NEAREST = 0.4987654321;

/** Evenly spaced frames, in level samples from the start of the signal. */
typedef struct {
    double first, step;
    int64_t count;
} frame_series;

typedef struct {
    frame_series frames, held;
    int64_t per_column, skipped;
    bool at_edge;
    int64_t edge; /**< The first level sample that would change if more audio came. */
} band_schedule;

double schedule_spacing(const cqt_plan *plan, const bin_band *band) {
    /* A click midway between two frames then reads 1.4 dB low. */
    return cqt_plan_window_samples(plan, band->first_bin + band->bins - 1) / 4;
}

static double half_window(const cqt_plan *plan, size_t bin) {
    return plan->traits[TRAIT_HALF * plan->params.bins + bin];
}

/** How many of its own samples a band's level lags the audio by. */
static int filter_lag(const cqt_plan *plan, const bin_band *band) {
    return band->level ? plan->half_band_taps : 0;
}

double schedule_reach(const cqt_plan *plan, const bin_band *band) {
    /* Three more for rounding, and for the frames that sharpening compares. */
    return ldexp(half_window(plan, band->first_bin) + filter_lag(plan, band) + 3, band->level);
}

static band_schedule schedule_band(const cqt_plan *plan, const bin_band *band,
                                   const column_stretch *stretch) {
    const double scale = ldexp(1, -band->level);
    const double per_column = ceil(stretch->samples_per_column / schedule_spacing(plan, band));
    const double step = stretch->samples_per_column * scale / per_column;
    const double origin = stretch->origin_sample * scale + step / 2 + NEAREST;
    const double needed = stretch->band_starts[band - plan->bands] - (double)stretch->skipped;
    const double from = ceil(fmin(fmax(stretch->from, needed), stretch->to) * per_column);
    double to = ceil(stretch->to * per_column);
    band_schedule made = {.per_column = (int64_t)per_column, .skipped = (int64_t)from};

    /* One sample is kept back for the frames that sharpening compares. */
    made.edge = (stretch->source->samples >> band->level) - 1 - filter_lag(plan, band);
    const double oldest = (double)made.edge - 1 - half_window(plan, band->first_bin);
    const double newest =
        (double)made.edge - 1 - half_window(plan, band->first_bin + band->bins - 1);
    made.at_edge = stretch->source->growing && needed < stretch->to && origin + to * step > oldest;
    if (made.at_edge) {
        to = fmax(from, fmin(to, ceil((newest + 2 - origin) / step)));
    }
    if (made.at_edge && stretch->last) {
        const double held_step = fmax((newest - oldest) / (HELD_FRAMES - 1), 1);
        const int64_t count = clamp_index((int64_t)(newest - oldest) + 1, 1, HELD_FRAMES);
        made.held = (frame_series){oldest + 0.5, held_step, count};
    }
    made.frames = (frame_series){origin + from * step, step, (int64_t)(to - from)};
    return made;
}

static void cover(audio_chunk *chunk, const bin_band *band, frame_series series) {
    if (series.count) {
        const double last = series.first + series.step * (double)(series.count - 1);
        chunk_cover(chunk, band, (int64_t)floor(series.first) - 1, (int64_t)floor(last) + 1);
    }
}

static frame_run place(const audio_chunk *chunk, int level, frame_series series) {
    /* An empty series may lie far from the chunk; only its side matters then. */
    const double index = series.first + (double)chunk_index(chunk, level, 0);
    return (frame_run){llround(ldexp(fmax(fmin(index, 0x1p26), -0x1p25), POSITION_BITS)),
                       llround(fmax(ldexp(series.step, POSITION_BITS), 1)), series.count};
}

audio_chunk schedule_chunk(const cqt_plan *plan, const column_stretch *stretch) {
    audio_chunk chunk = {0};
    for (size_t i = 0; i < plan->band_count; i++) {
        const band_schedule schedule = schedule_band(plan, &plan->bands[i], stretch);
        cover(&chunk, &plan->bands[i], schedule.frames);
        cover(&chunk, &plan->bands[i], schedule.held);
    }
    chunk_finish(&chunk, plan);
    return chunk;
}

void schedule_runs(const cqt_plan *plan, const column_stretch *stretch, const audio_chunk *chunk,
                   column_run *runs) {
    for (size_t i = 0; i < plan->band_count; i++) {
        const band_schedule schedule = schedule_band(plan, &plan->bands[i], stretch);
        const int level = plan->bands[i].level;
        const bool edged = schedule.at_edge && schedule.frames.count + schedule.held.count > 0;
        runs[i] = (column_run){.frames = place(chunk, level, schedule.frames),
                               .per_column = schedule.per_column,
                               .skipped = schedule.skipped,
                               .edge = edged ? chunk_index(chunk, level, schedule.edge) : NO_EDGE,
                               .held = place(chunk, level, schedule.held)};
    }
}
