#include "app/analysis/levels.h"

#include <math.h>
#include <stdlib.h>

static const double MIN_STEP_SECONDS = 1.0 / 64, MAX_LOOK_SECONDS = 0.5;
/** The floor lies where this share of the bins is under it, within these ranges. */
static const double QUIET_SHARE = 0.2;
static const float MIN_RANGE_DB = 42, MAX_RANGE_DB = 72;
static const float SILENT_DB = -140;
/** Levels move in steps, so that they rest while the sound stays much the same. */
static const float STEP_DB = 3;

void survey_aim(level_survey *survey, const analysis_layer *layer, const scene_view *view) {
    const double heard_seconds = (double)layer->samples / layer_rate(layer);
    const double start_seconds = fmax(0, view->start_seconds);
    const double end_seconds = fmin(heard_seconds, view->start_seconds + view->span_seconds);
    const double span_seconds = layer->growing ? view->span_seconds : end_seconds - start_seconds;
    double step_seconds = MIN_STEP_SECONDS;
    while (span_seconds / step_seconds > LEVEL_MAX_LOOKS - 2) {
        step_seconds *= 2;
    }
    survey->step_seconds = step_seconds;
    survey->first = (int64_t)floor(start_seconds / step_seconds);
    /* A look is never repeated, so at the live edge it waits until all of its audio is there. */
    survey->end = (int64_t)(layer->growing ? floor(end_seconds / step_seconds)
                                           : ceil(end_seconds / step_seconds));
}

/** The first look that is missing, or `survey->end` or more. */
static int64_t first_missing(const level_survey *survey) {
    int64_t index = survey->first;
    for (; index < survey->end; index++) {
        const level_look *look = &survey->looks[index % LEVEL_MAX_LOOKS];
        if (!look->taken || look->time_seconds != (double)index * survey->step_seconds) {
            break;
        }
    }
    return index;
}

bool survey_is_complete(const level_survey *survey) {
    return first_missing(survey) >= survey->end;
}

static int ascending(const void *a, const void *b) {
    const float left = *(const float *)a, right = *(const float *)b;
    return (left > right) - (left < right);
}

bool survey_advance(level_survey *survey, analysis_layer *layer, cqt_device *cpu,
                    cqt_error *error) {
    const int64_t index = first_missing(survey);
    const double time_seconds = (double)index * survey->step_seconds;
    const cqt_grid grid =
        layer_bin_grid(layer, time_seconds, fmin(survey->step_seconds, MAX_LOOK_SECONDS));
    float levels_db[CQT_MAX_BINS];
    if (!layer_probe(layer, cpu, &grid, levels_db, error)) {
        return false;
    }
    qsort(levels_db, grid.rows, sizeof *levels_db, ascending);
    survey->looks[index % LEVEL_MAX_LOOKS] = (level_look){
        .taken = true,
        .time_seconds = time_seconds,
        .peak_db = levels_db[grid.rows - 1],
        .quiet_db = levels_db[(size_t)(QUIET_SHARE * (double)grid.rows)],
    };
    return true;
}

level_range survey_range(const level_survey *survey) {
    float peak_db = SILENT_DB, quiet_sum_db = 0, sounding = 0;
    for (int64_t index = survey->first; index < survey->end; index++) {
        const level_look *look = &survey->looks[index % LEVEL_MAX_LOOKS];
        if (look->peak_db > SILENT_DB) {
            peak_db = fmaxf(peak_db, look->peak_db);
            quiet_sum_db += look->quiet_db;
            sounding++;
        }
    }
    if (sounding == 0) {
        return (level_range){0};
    }
    const float ceiling_db = STEP_DB * ceilf(peak_db / STEP_DB);
    const float range_db = STEP_DB * roundf((ceiling_db - quiet_sum_db / sounding) / STEP_DB);
    return (level_range){
        .found = true,
        .floor_db = ceiling_db - fminf(MAX_RANGE_DB, fmaxf(MIN_RANGE_DB, range_db)),
        .ceiling_db = ceiling_db,
    };
}
