#include "app/commands/commands.h"

#include "app/platform/signals.h"
#include "app/viewer/viewer.h"

#include <math.h>
#include <unistd.h>

static int exit_status(cqt_status outcome) {
    if (outcome == CQT_OK) {
        return STATUS_DONE;
    }
    return outcome == CQT_ERROR_ARGUMENT ? STATUS_USAGE : STATUS_FAILED;
}

/** Not by exit, whose handlers would take a driver's state from under its threads. */
static void leave(cqt_status outcome) {
    if (outcome != CQT_OK) {
        signals_pass_on();
    }
    _exit(exit_status(outcome));
}

int command_view(const options *opts) {
    const viewer_request request = {
        .settings = opts->settings,
        .has_config = opts->config != NULL,
        .drawing = options_drawing(opts, options_device(opts, 0)),
        .file = opts->file_count > 0 ? opts->files[0] : NULL,
        .decoding = {opts->settings.channel, opts->track, opts->sample_rate},
        .project = opts->project,
        .compare = opts->compare,
        .marks = opts->marks,
        .with_mic = opts->with_mic,
        .demo = opts->demo,
        .start_seconds = opts->start_seconds,
        .duration_seconds = opts->duration_seconds,
        .target = opts->target,
        .part = opts->part[0] ? opts->part : NULL,
        .keep = &opts->keep,
        .remove = &opts->remove,
        .record = opts->record,
        .screenshot = opts->screenshot,
        .stats = opts->stats,
        .quit_after_seconds =
            options_given(opts, OPTION_QUIT_AFTER) ? opts->quit_after_seconds : INFINITY,
    };
    return exit_status(viewer_run(&request, leave));
}
