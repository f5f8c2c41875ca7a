/** `tonefall measure`: one voice, note by note, by itself or against a target. */
#include "app/commands/batch.h"
#include "app/commands/commands.h"
#include "app/formats/measurements.h"
#include "app/formats/scala.h"
#include "app/platform/clock.h"
#include "app/practice/target.h"
#include "app/project/loader.h"

#include <math.h>
#include <stdlib.h>

enum { CONTEXT_SECONDS = 2 }; /* Beyond the tracker's reach at any rate. */

/** What every input is measured against. */
typedef struct {
    cqt_temperament *temperament;
    target_file target;
} measure_standard;

static bool show_progress(void *job, double fraction, cqt_error *error) {
    return batch_progress(job, fraction, error);
}

static bool open_standard(batch_lane *lane, batch_job *job, cqt_error *error) {
    const options *opts = lane->opts;
    measure_standard *standard = lane->state = calloc(1, sizeof *standard);
    if (!standard) {
        return cqt_out_of_memory(error);
    }
    standard->temperament =
        temperament_open(opts->settings.temperament, opts->settings.tonic, error);
    const progress_hook progress = {show_progress, job};
    return standard->temperament &&
           (!opts->target ||
            target_open(opts->target, opts->part, progress, &standard->target, error));
}

static void release_standard(void *state) {
    measure_standard *standard = state;
    cqt_temperament_destroy(standard->temperament);
    target_release(&standard->target);
    free(standard);
}

static bool measure_input(const options *opts, batch_job *job, cqt_naming *naming,
                          performance *sung, cqt_error *error) {
    const double end_seconds =
        opts->duration_seconds > 0 ? opts->start_seconds + opts->duration_seconds : INFINITY;
    loader_options wanted = {.decoding = job->decoding, .channel_only = true};
    if (isfinite(end_seconds) && !opts->settings.a4_auto) {
        wanted.stop_seconds = end_seconds + CONTEXT_SECONDS;
    }
    loader *load = loader_start(job->input, &wanted, error);
    bool done = load && loader_wait(load, error);
    if (done) {
        take_channel audio = {.audio = loader_take(load)};
        const cqt_source source = take_source(&audio);
        const unsigned rate = take_format(audio.audio).sample_rate;
        job->stats = (run_stats){.backend = CQT_BACKEND_CPU,
                                 .device = "CPU",
                                 .sample_rate = rate,
                                 .samples = source.samples};
        done = batch_check_start(opts, rate, source.samples, error) &&
               (!opts->settings.a4_auto || batch_find_tuning(job, &source, rate, naming, error));
        const performance_request request = {&source,     rate,          opts->start_seconds,
                                             end_seconds, naming->a4_hz, {show_progress, job}};
        done = done && performance_measure(&request, sung, error);
    }
    loader_destroy(load);
    return done;
}

/** Release the results with free. */
static cqt_result *judge(const measure_standard *standard, const performance *sung,
                         double tolerance_cents, measured_notes *notes, cqt_error *error) {
    const double a4_hz = notes->naming.a4_hz;
    notes->count = sung->notes.count;
    cqt_target *targets = NULL;
    if (notes->targeted && !(targets = target_notes(&standard->target, notes->temperament, a4_hz,
                                                    &notes->count, error))) {
        return NULL;
    }
    cqt_result *results = calloc(notes->count + 1, sizeof *results);
    const cqt_comparison comparison = {sung->contour, sung->notes,  targets,
                                       notes->count,  CQT_OWN_TIME, tolerance_cents};
    if (!results) {
        cqt_out_of_memory(error);
    } else if (!targets) {
        for (size_t i = 0; i < notes->count; i++) {
            results[i] =
                cqt_judge(sung->notes.notes[i], notes->temperament, a4_hz, tolerance_cents);
        }
    } else if (!cqt_compare(&comparison, results, error)) {
        free(results);
        results = NULL;
    }
    free(targets);
    return results;
}

static bool convert(batch_lane *lane, batch_job *job, cqt_error *error) {
    const options *opts = lane->opts;
    if (!lane->state && !open_standard(lane, job, error)) {
        lane->broken = true;
        return false;
    }
    const measure_standard *standard = lane->state;
    measured_notes notes = {.targeted = opts->target != NULL,
                            .naming = opts->settings.naming,
                            .temperament = standard->temperament};
    const double began = clock_seconds();
    performance sung = {0};
    cqt_result *results =
        measure_input(opts, job, &notes.naming, &sung, error)
            ? judge(standard, &sung, opts->settings.tolerance_cents, &notes, error)
            : NULL;
    stats_add_time(&job->stats, "measure", clock_seconds() - began);
    notes.results = results;
    bool done = results != NULL;
    if (done && opts->format == FORMAT_JSON) {
        done = measurements_write_json(&notes, job->out, error);
    } else if (done) {
        measurements_write_csv(&notes, job->out);
    }
    free(results);
    performance_release(&sung);
    return done;
}

int command_measure(const options *opts) {
    return batch_run(opts, &(batch_command){.convert = convert, .release = release_standard});
}
