#include "app/commands/batch.h"

#include "app/cli/table.h"
#include "app/commands/commands.h"
#include "app/commands/naming.h"
#include "app/formats/decoder.h"
#include "app/platform/clock.h"
#include "app/platform/report.h"
#include "app/platform/signals.h"
#include "app/project/inputs.h"
#include "app/project/project_file.h"

#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct batch {
    const options *opts;
    const batch_command *command;
    char **paths;  /**< The outputs, when they go into a folder. */
    ino_t *inodes; /**< The inputs', to find quickly one that an output might replace. */
    atomic_size_t next_input, skipped;

    pthread_mutex_t lock;
    double inputs_done;
    size_t failures;
    bool warned_of_rates;
    run_stats stats;
} batch;

typedef struct {
    batch *work;
    batch_lane lane;
    pthread_t thread;
} lane_thread;

static ino_t inode_of(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 ? status.st_ino : 0;
}

static bool spares_inputs(const batch *work, const char *path, cqt_error *error) {
    const options *opts = work->opts;
    const ino_t inode = inode_of(path);
    const bool standard = strcmp(path, "-") == 0;
    for (size_t i = 0; (inode != 0 || standard) && i < opts->file_count; i++) {
        const bool suspect = standard || work->inodes[i] == inode || work->inodes[i] == 0;
        if (suspect && !output_spares(path, opts->files[i], error)) {
            return false;
        }
    }
    return (!opts->compare || output_spares(path, opts->compare, error)) &&
           (!opts->marks || output_spares(path, opts->marks, error)) &&
           (!opts->target || output_spares(path, opts->target, error));
}

static void advance(batch_job *job, double fraction) {
    batch *work = job->batch;
    const size_t count = work->opts->file_count;
    pthread_mutex_lock(&work->lock);
    if (fraction > job->fraction_done) {
        work->inputs_done += fmin(fraction, 1) - job->fraction_done;
        job->fraction_done = fmin(fraction, 1);
    }
    const double whole = fraction >= 0 || count > 1 ? work->inputs_done / (double)count : -1;
    pthread_mutex_unlock(&work->lock);
    report_progress(decoder_name(job->input), whole);
}

static bool check_signals(cqt_error *error) {
    return !signals_stop_requested() || cqt_fail(error, CQT_ERROR_IO, "interrupted");
}

bool batch_progress(batch_job *job, double fraction, cqt_error *error) {
    advance(job, fraction);
    return check_signals(error);
}

static void report_times(const batch_job *job, double seconds) {
    const char *name = decoder_name(job->input);
    for (size_t i = 0; i < STATS_MAX_STAGES && job->stats.stages[i].name; i++) {
        report_verbose("%s: %s %.1f ms", name, job->stats.stages[i].name,
                       job->stats.stages[i].seconds * 1e3);
    }
    report_verbose("%s: wrote %s in %.1f ms", name, output_path(job->out), seconds * 1e3);
}

/** Where frames are written, an excerpt that lies between two is given the later one. */
static void warn_of_empty_excerpt(const options *opts, const batch_job *job) {
    if (!value_serves(&setting_table[SETTING_HOP], opts->command)) {
        return;
    }
    const unsigned rate = job->stats.sample_rate;
    const int64_t sample = batch_frames(opts, rate).first * opts->settings.hop_samples;
    if ((opts->format == FORMAT_NPY || opts->format == FORMAT_CSV) && opts->duration_seconds > 0 &&
        sample > llround((opts->start_seconds + opts->duration_seconds) * rate)) {
        report_warning("%s: the excerpt holds no frame at --hop %u; wrote the next, at %g s",
                       decoder_name(job->input), opts->settings.hop_samples, (double)sample / rate);
    }
}

/** Frames lie --hop samples apart and bins end at the rate's limit, so the rate shapes an array. */
static void warn_of_mixed_rates(batch *work, const batch_job *job) {
    const unsigned earlier = work->stats.sample_rate, rate = job->stats.sample_rate;
    if ((IN_EXPORT | IN_PITCH) >> work->opts->command & 1 && earlier && rate != earlier &&
        !work->warned_of_rates) {
        work->warned_of_rates = true;
        report_warning("the files have different sample rates (%u Hz, and %u Hz in %s), so their "
                       "results differ in shape or in time step; --rate %u resamples them all",
                       earlier, rate, decoder_name(job->input), earlier);
    }
}

/** A project stands for its main track. */
static bool open_project(const batch *work, batch_job *job, const char *path, cqt_error *error) {
    if (!project_is_name(job->given)) {
        return true;
    }
    if (!(job->work = project_read(job->given, error)) ||
        !inputs_are_spared(job->work, path, error)) {
        return false;
    }
    const project_track *main = project_audio(job->work, 0);
    if (work->command->needs_no_audio) {
        return true;
    }
    if (!main) {
        return cqt_fail(error, CQT_ERROR_IO, "%s has no audio", job->given);
    }
    track_audio probe = *main->sound;
    track_audio_compare(&probe);
    if (!track_audio_check(&probe, error) && probe.state == AUDIO_MISSING) {
        return cqt_fail(error, error->code,
                        "%s: %s; open the project in the window to point to the file", job->given,
                        error->message);
    }
    if (probe.state == AUDIO_CHANGED) {
        report_warning("%s: %s", job->given, error->message);
    }
    job->input = main->sound->path.text;
    job->decoding.track = job->decoding.track ? job->decoding.track : probe.decoding.track;
    job->decoding.sample_rate =
        job->decoding.sample_rate ? job->decoding.sample_rate : probe.decoding.sample_rate;
    return true;
}

static bool convert(lane_thread *own, batch_job *job, const char *path, cqt_error *error) {
    batch *work = own->work;
    const double began = clock_seconds();
    if (!spares_inputs(work, path, error) || !open_project(work, job, path, error) ||
        !(job->out = output_open(path, OUTPUT_REPLACE, error))) {
        return false;
    }
    if (format_is_binary(work->opts->format) && output_is_terminal(job->out)) {
        return cqt_fail(
            error, CQT_ERROR_IO,
            "will not write binary .%s to a terminal; pipe it on, or name a file with -o",
            format_ending(work->opts->format));
    }
    /* Ctrl+C also ends the program that feeds a pipe, which then looks like the end of a file. */
    if (!work->command->convert(&own->lane, job, error) || !check_signals(error) ||
        !output_commit(job->out, error)) {
        if (!own->lane.broken && output_check(job->out, NULL)) {
            cqt_fail(error, error->code, "%s: %s", decoder_name(job->input), error->message);
        }
        return false;
    }
    warn_of_empty_excerpt(work->opts, job);
    report_times(job, clock_seconds() - began);
    pthread_mutex_lock(&work->lock);
    warn_of_mixed_rates(work, job);
    stats_merge(&work->stats, &job->stats);
    pthread_mutex_unlock(&work->lock);
    return true;
}

/** A missing input never is, so that it is reported. */
static bool is_done_already(const options *opts, const char *input, const char *path) {
    struct stat status;
    return opts->skip_existing && strcmp(path, "-") != 0 && stat(path, &status) == 0 &&
           S_ISREG(status.st_mode) && (strcmp(input, "-") == 0 || access(input, F_OK) == 0);
}

static void run_job(lane_thread *own, size_t index) {
    batch *work = own->work;
    const options *opts = work->opts;
    const char *path = work->paths ? work->paths[index] : opts->output;
    batch_job job = {.given = opts->files[index],
                     .input = opts->files[index],
                     .decoding = {opts->settings.channel, opts->track, opts->sample_rate},
                     .inputs_left = opts->file_count - index,
                     .batch = work};
    cqt_error error = {0};
    if (!path || is_done_already(opts, job.input, path)) {
        work->skipped += path != NULL;
        report_verbose("%s: skipped, as %s", job.input, path ? "its output exists" : "a repeat");
    } else if (!convert(own, &job, path, &error)) {
        if (!signals_stop_requested()) {
            report_error(&error);
        }
        pthread_mutex_lock(&work->lock);
        work->failures++;
        pthread_mutex_unlock(&work->lock);
    }
    output_close(job.out);
    advance(&job, 1);
    project_destroy(job.work);
}

static void *run_lane(void *context) {
    lane_thread *own = context;
    batch *work = own->work;
    size_t index;
    while (!own->lane.broken && !signals_stop_requested() &&
           (index = work->next_input++) < work->opts->file_count) {
        run_job(own, index);
    }
    if (own->lane.state && work->command->release) {
        work->command->release(own->lane.state);
    }
    return NULL;
}

static void run_lanes(batch *work) {
    const options *opts = work->opts;
    lane_thread lanes[VALUE_MAX_DEVICES];
    size_t started = 1;
    lanes[0] = (lane_thread){work, .lane = {.opts = opts, .device = options_device(opts, 0)}};
    for (; started < opts->devices.count && started < opts->file_count; started++) {
        lane_thread *next = &lanes[started];
        *next =
            (lane_thread){work, .lane = {.opts = opts, .device = options_device(opts, started)}};
        if (pthread_create(&next->thread, NULL, run_lane, next) != 0) {
            report_warning("cannot start a thread for device %s", opts->devices.names[started]);
            break;
        }
    }
    run_lane(&lanes[0]);
    while (--started > 0) {
        pthread_join(lanes[started].thread, NULL);
    }
    report_progress_end();
    const size_t skipped = work->skipped;
    if (skipped > 0) {
        report_note("skipped %zu of %zu, as the output exists", skipped, opts->file_count);
    }
}

static bool prepare(batch *work, cqt_error *error) {
    const options *opts = work->opts;
    work->inodes = calloc(opts->file_count, sizeof *work->inodes);
    if (opts->output_is_folder) {
        work->paths =
            naming_create(opts->files, opts->file_count, opts->output, format_ending(opts->format));
    }
    if (!work->inodes || (opts->output_is_folder && !work->paths)) {
        return cqt_out_of_memory(error);
    }
    for (size_t i = 0; i < opts->file_count; i++) {
        work->inodes[i] = strcmp(opts->files[i], "-") == 0 ? 0 : inode_of(opts->files[i]);
    }
    return !opts->output_is_folder || folder_make(opts->output, false, error);
}

static output *open_stats(const batch *work, cqt_error *error) {
    const options *opts = work->opts;
    bool apart = output_apart(opts->stats, opts->output, error);
    for (size_t i = 0; apart && work->paths && i < opts->file_count; i++) {
        apart = output_apart(opts->stats, work->paths[i], error);
    }
    return apart && spares_inputs(work, opts->stats, error)
               ? output_open(opts->stats, OUTPUT_REPLACE, error)
               : NULL;
}

int batch_run(const options *opts, const batch_command *command) {
    batch work = {.opts = opts, .command = command, .lock = PTHREAD_MUTEX_INITIALIZER};
    output *stats_file = NULL;
    cqt_error error;
    bool worked =
        prepare(&work, &error) && (!opts->stats || (stats_file = open_stats(&work, &error)));
    if (worked) {
        run_lanes(&work);
        const bool has_stats = stats_file && work.failures < opts->file_count;
        worked = !has_stats || stats_save(&work.stats, stats_file, &error);
    }
    if (!worked) {
        report_error(&error);
    }
    output_close(stats_file);
    naming_destroy(work.paths, opts->file_count);
    free(work.inodes);
    return worked && work.failures == 0 && work.next_input >= opts->file_count ? STATUS_DONE
                                                                               : STATUS_FAILED;
}

frame_span batch_frames(const options *opts, unsigned sample_rate) {
    const int64_t hop = opts->settings.hop_samples;
    const int64_t first = (llround(opts->start_seconds * sample_rate) + hop - 1) / hop;
    const int64_t last =
        llround((opts->start_seconds + opts->duration_seconds) * sample_rate) / hop;
    return (frame_span){first, opts->duration_seconds == 0 ? INT64_MAX / hop / 2
                               : last > first              ? last
                                                           : first};
}

bool batch_check_start(const options *opts, unsigned sample_rate, int64_t samples,
                       cqt_error *error) {
    const double length_seconds = (double)samples / sample_rate;
    return batch_frames(opts, sample_rate).first <= samples / opts->settings.hop_samples ||
           cqt_fail(
               error, CQT_ERROR_RANGE, "--start %g is past the %s, at %g s", opts->start_seconds,
               opts->start_seconds < length_seconds ? "last frame that --hop puts before the end"
                                                    : "end of the audio",
               length_seconds);
}

bool batch_find_tuning(const batch_job *job, const cqt_source *source, unsigned sample_rate,
                       cqt_naming *naming, cqt_error *error) {
    double a4_hz;
    if (!cqt_estimate_a4(source, sample_rate, &a4_hz, error)) {
        return false;
    }
    naming->a4_hz = a4_hz > 0 ? a4_hz : naming->a4_hz;
    report_note("%s: %s A4 = %.1f Hz", decoder_name(job->input),
                a4_hz > 0 ? "tuned to" : "no clear tuning, so taking", naming->a4_hz);
    return true;
}
