/** Measured notes as CSV, or as JSON with their summary. A failure shows when `out` is checked. */
#pragma once

#include "app/platform/output.h"

#include <tonefall/measure.h>

typedef struct {
    const cqt_result *results;
    size_t count;
    bool targeted;
    cqt_naming naming;
    const cqt_temperament *temperament;
} measured_notes;

void measurements_write_csv(const measured_notes *notes, output *out);
bool measurements_write_json(const measured_notes *notes, output *out, cqt_error *error);
