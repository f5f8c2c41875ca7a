#include "app/analysis/music_range.h"

#include "app/project/settings.h"

#include <math.h>
#include <stdlib.h>

enum { LOOKS = 160, BINS_PER_OCTAVE = 24, TOP_NOTE = 108 };

/** A peak counts if it is this near to the strongest of its look, and that to the strongest of all.
 */
static const float PEAK_DB = 18, LOOK_DB = 40, SILENT_DB = -100;

/** A melody is weaker than its bass, so for the top of the range levels are raised with pitch. */
static const float TILT_DB_PER_OCTAVE = 2;

/** This share of the looks may reach past either end. */
static const double STRAY_SHARE = 0.02;

typedef struct {
    float loudest_db;
    double low_bin, high_bin;
} spectrum_look;

static float tilted(const float *levels_db, size_t bin) {
    return levels_db[bin] + TILT_DB_PER_OCTAVE * (float)bin / BINS_PER_OCTAVE;
}

static spectrum_look read_look(const float *levels_db, size_t bins) {
    spectrum_look look = {CQT_SILENCE_DB, INFINITY, -INFINITY};
    float tilted_db = CQT_SILENCE_DB;
    for (size_t bin = 0; bin < bins; bin++) {
        look.loudest_db = fmaxf(look.loudest_db, levels_db[bin]);
        tilted_db = fmaxf(tilted_db, tilted(levels_db, bin));
    }
    for (size_t bin = 0; bin < bins; bin++) {
        if (levels_db[bin] > look.loudest_db - PEAK_DB) {
            look.low_bin = fmin(look.low_bin, (double)bin);
        }
        if (tilted(levels_db, bin) > tilted_db - PEAK_DB) {
            look.high_bin = (double)bin;
        }
    }
    return look;
}

static int ascending(const void *a, const void *b) {
    const double left = *(const double *)a, right = *(const double *)b;
    return (left > right) - (left < right);
}

static note_span range_of(const spectrum_look looks[LOOKS], const cqt_plan *plan) {
    float least_db = SILENT_DB;
    for (size_t i = 0; i < LOOKS; i++) {
        least_db = fmaxf(least_db, looks[i].loudest_db - LOOK_DB);
    }
    double lows[LOOKS], highs[LOOKS];
    size_t count = 0;
    for (size_t i = 0; i < LOOKS; i++) {
        lows[count] = looks[i].low_bin;
        highs[count] = looks[i].high_bin;
        count += looks[i].loudest_db > least_db;
    }
    if (count == 0) {
        return (note_span){0};
    }
    qsort(lows, count, sizeof *lows, ascending);
    qsort(highs, count, sizeof *highs, ascending);
    const size_t strays = (size_t)(STRAY_SHARE * (double)count);
    return (note_span){
        cqt_hz_to_note(cqt_plan_bin_hz(plan, lows[strays]), CQT_STANDARD_A4_HZ),
        cqt_hz_to_note(cqt_plan_bin_hz(plan, highs[count - 1 - strays]), CQT_STANDARD_A4_HZ)};
}

static bool take_looks(cqt_engine *engine, const cqt_plan *plan, take_channel audio,
                       background_job *job, spectrum_look looks[LOOKS], cqt_error *error) {
    const sample_range kept = take_measure(audio.audio).kept;
    const cqt_source source = take_source(&audio);
    const size_t bins = cqt_plan_params(plan)->bins;
    cqt_grid grid = {.samples_per_column = 1,
                     .low_hz = cqt_plan_bin_hz(plan, -0.5),
                     .high_hz = cqt_plan_bin_hz(plan, (double)bins - 0.5),
                     .rows = bins};
    for (size_t i = 0; i < LOOKS; i++) {
        const double share = ((double)i + 0.5) / LOOKS;
        grid.origin_sample = (double)kept.first + share * (double)(kept.end - kept.first);
        cqt_patch *patch = cqt_paint(engine, &source, &grid, 0, 1, error);
        const float *levels_db = patch ? cqt_patch_values(patch, error) : NULL;
        if (levels_db) {
            looks[i] = read_look(levels_db, bins);
        }
        cqt_patch_destroy(patch);
        if (!levels_db || (job && !job_report(job, share, error))) {
            return false;
        }
    }
    return true;
}

bool music_range_find(take_channel audio, background_job *job, note_span *range, cqt_error *error) {
    user_settings settings = settings_default(COMMAND_VIEW);
    settings.fmax = (frequency){.is_note = true, .note = TOP_NOTE};
    settings.bins_per_octave = BINS_PER_OCTAVE;
    cqt_plan *plan = settings_plan(&settings, take_format(audio.audio).sample_rate, error);
    cqt_device *cpu =
        plan ? cqt_device_open(&(cqt_device_options){.backend = CQT_BACKEND_CPU, .threads = 1},
                               error)
             : NULL;
    cqt_engine *engine = cpu ? cqt_engine_create(cpu, plan, error) : NULL;
    spectrum_look looks[LOOKS];
    const bool found = engine && take_looks(engine, plan, audio, job, looks, error);
    if (found) {
        *range = range_of(looks, plan);
    }
    cqt_engine_destroy(engine);
    cqt_device_close(cpu);
    cqt_plan_destroy(plan);
    return found;
}
