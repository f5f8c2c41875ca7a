#include "app/commands/commands.h"

#include "app/platform/signals.h"
#include "app/viewer/viewer.h"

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
    return exit_status(viewer_run(opts, leave));
}
