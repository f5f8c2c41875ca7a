#include "app/analysis/music_range.h"

#include "app/project/settings.h"

#include <math.h>
#include <stdlib.h>

enum { LOOKS = 600, BINS_PER_OCTAVE = 36, TOP_NOTE = 108 };

/** A look counts if its strongest level is this near to the strongest of all. */
static const float LOOK_DB = 22, SILENT_DB = -100;

/** A partial counts if it is this near to the strongest of its look. The lowest notes have weak
 *  fundamentals, and at the top the overtones are to be left out. */
static const float LOW_DB = 32, HIGH_DB = 12;

/** A partial stands this far above the bins that are FLANK_BINS and one more away, on either side.
 * Noise seldom does. */
static const float PROMINENCE_DB = 10;
enum { FLANK_BINS = 3 };

/** Music that reaches down to this note may go lower still, with fundamentals too weak to find.
 *  Above the top one, partials are taken for overtones unless they are the lowest of their look. */
enum { WEAK_BASS_NOTE = 42, WEAK_BASS_SEMITONES = 8, USUAL_TOP_NOTE = 96 };

/** This share of the looks may reach past either end. */
static const double STRAY_SHARE = 0.01;

typedef struct {
    float loudest_db;
    double low_bin, high_bin;
} spectrum_look;

static bool is_partial(const float *levels_db, size_t bins, size_t bin) {
    float flank_db = CQT_SILENCE_DB;
    for (size_t away = FLANK_BINS; away <= FLANK_BINS + 1; away++) {
        flank_db = fmaxf(flank_db, bin >= away ? levels_db[bin - away] : levels_db[bin]);
        flank_db = fmaxf(flank_db, bin + away < bins ? levels_db[bin + away] : CQT_SILENCE_DB);
    }
    return levels_db[bin] > flank_db + PROMINENCE_DB;
}

static spectrum_look read_look(const float *levels_db, size_t bins) {
    spectrum_look look = {CQT_SILENCE_DB, INFINITY, -INFINITY};
    for (size_t bin = 0; bin < bins; bin++) {
        if (is_partial(levels_db, bins, bin)) {
            look.loudest_db = fmaxf(look.loudest_db, levels_db[bin]);
        }
    }
    for (size_t bin = 0; bin < bins; bin++) {
        const float under_db = look.loudest_db - levels_db[bin];
        if (under_db < LOW_DB && is_partial(levels_db, bins, bin)) {
            look.low_bin = fmin(look.low_bin, (double)bin);
            look.high_bin = under_db < HIGH_DB ? (double)bin : look.high_bin;
        }
    }
    return look;
}

static int ascending(const void *a, const void *b) {
    const double left = *(const double *)a, right = *(const double *)b;
    return (left > right) - (left < right);
}

static double note_of(const cqt_plan *plan, double bin) {
    return cqt_hz_to_note(cqt_plan_bin_hz(plan, bin), CQT_STANDARD_A4_HZ);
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
    const double low = note_of(plan, lows[strays]), high = note_of(plan, highs[count - 1 - strays]);
    return (note_span){low < WEAK_BASS_NOTE ? low - WEAK_BASS_SEMITONES : low,
                       fmin(high, fmax(USUAL_TOP_NOTE, note_of(plan, lows[count - 1 - strays])))};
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
    settings.gamma_hz = 0;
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
