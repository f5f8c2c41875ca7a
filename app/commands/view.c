#include "app/commands/commands.h"

#include "app/cli/report.h"
#include "app/viewer/viewer.h"

int command_view(const options *opts) {
    cqt_error error;
    if (viewer_run(opts, &error)) {
        return STATUS_DONE;
    }
    report_error(&error);
    return error.code == CQT_ERROR_ARGUMENT ? STATUS_USAGE : STATUS_FAILED;
}
