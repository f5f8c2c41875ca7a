/** Turns each input into one output, for every command that takes -o.
 *
 *  The batch names, opens and commits the outputs, shows progress, reports failures under the
 *  input's name, shares the inputs among devices, and writes --stats. A command only converts. */
#pragma once

#include "app/cli/options.h"
#include "app/formats/stats.h"
#include "app/platform/output.h"
#include "app/project/project.h"

/** A thread that converts inputs one after another, on one device. */
typedef struct {
    const options *opts;
    /** From the options, with one device of a --device list. Add `expected_flop` and `gl`. */
    cqt_device_options device;
    /** The command's own, NULL at first: whatever is worth keeping from one input to the next. */
    void *state;
    /** Set along with a failure that every input would meet, such as a device that does not open.
     *  The error is then reported as it is, and this lane converts no more. */
    bool broken;
} batch_lane;

typedef struct {
    /** The project that was given as the input, or NULL. `input` is then its main track's file. The
     * batch destroys it, and also one that the command puts here. */
    project *work;
    const char *given;        /**< The input as it was named. */
    const char *input;        /**< A path, or "-". */
    decoder_options decoding; /**< How to read it. */
    output *out;
    size_t inputs_left; /**< This one included, to judge how much work is ahead. */
    run_stats stats;    /**< For the command to fill. --verbose prints its times. */
    struct batch *batch;
    double fraction_done;
} batch_job;

typedef struct {
    /** Writes `job->out` in `opts->format`, uncommitted. An error need not name the input. */
    bool (*convert)(batch_lane *lane, batch_job *job, cqt_error *error);
    /** Frees a `state` that is not NULL, on the lane's thread. May be NULL. */
    void (*release)(void *state);
    bool needs_no_audio; /**< A project may lack its main track. */
} batch_command;

/** Returns the exit status. A lone lane runs on the calling thread. */
int batch_run(const options *opts, const batch_command *command);

/** Says how far the job has come, from 0 to 1, or -1 for no telling. Call it often: it fails once a
 *  signal has asked the program to stop, and the job should then fail too. */
bool batch_progress(batch_job *job, double fraction, cqt_error *error);

/** Frames `first` to `last` of the whole file's grid. */
typedef struct {
    int64_t first, last;
} frame_span;

/** The frames whose times lie within --start and --duration, ends included; at least one. The
 *  audio may end sooner. */
frame_span batch_frames(const options *opts, unsigned sample_rate);

/** Fails, naming --start, if that lies beyond audio of this length. */
bool batch_check_start(const options *opts, unsigned sample_rate, int64_t samples,
                       cqt_error *error);

/** For --a4 auto: sets `naming->a4_hz` if the audio has a clear tuning, and tells the user. */
bool batch_find_tuning(const batch_job *job, const cqt_source *source, unsigned sample_rate,
                       cqt_naming *naming, cqt_error *error);
