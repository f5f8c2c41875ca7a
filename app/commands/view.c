#include "app/commands/commands.h"

#include "app/viewer/viewer.h"

int command_view(const options *opts) {
    const cqt_status outcome = viewer_run(opts);
    if (outcome == CQT_OK) {
        return STATUS_DONE;
    }
    return outcome == CQT_ERROR_ARGUMENT ? STATUS_USAGE : STATUS_FAILED;
}
