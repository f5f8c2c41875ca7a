/** Automatic floor and ceiling, from short looks at the spectrum spread over the view.
 *
 *  The looks lie on a lattice, so a view that scrolls needs a new one only now and then. */
#pragma once

#include "app/analysis/layer.h"

enum { LEVEL_MAX_LOOKS = 64 };

typedef struct {
    bool taken;
    double time_seconds;
    float peak_db, quiet_db;
} level_look;

/** All zeros knows nothing. */
typedef struct {
    level_look looks[LEVEL_MAX_LOOKS]; /**< Look n is at n modulo the size. */
    double step_seconds;
    int64_t first, end;
} level_survey;

typedef struct {
    bool found;
    float floor_db, ceiling_db;
} level_range;

void survey_aim(level_survey *survey, const analysis_layer *layer, const scene_view *view);
bool survey_is_complete(const level_survey *survey);

/** Takes one of the looks that are missing. */
bool survey_advance(level_survey *survey, analysis_layer *layer, cqt_device *cpu, cqt_error *error);

/** For a complete survey. Silence has no range. */
level_range survey_range(const level_survey *survey);
