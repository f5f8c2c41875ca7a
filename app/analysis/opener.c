#include "app/analysis/opener.h"

#include "app/platform/report.h"

static bool open_device(device_opener *opener, cqt_error *error) {
    cqt_error failure = {0};
    opener->device = cqt_device_open(&opener->setup.device, &failure);
    if (opener->device) {
        report_verbose("computing on %s", cqt_device_name(opener->device));
    }
    worker_use_device(opener->work, opener->device, &failure);
    return opener->device || cqt_fail(error, failure.code, "%s", failure.message);
}

static void *open_with_lent_context(void *argument) {
    device_opener *opener = argument;
    opener->setup.lend_gl(opener->setup.context, true);
    open_device(opener, NULL);
    opener->setup.lend_gl(opener->setup.context, false);
    return NULL;
}

bool opener_start(device_opener *opener, cqt_error *error) {
    if (!opener->setup.lend_gl) {
        return open_device(opener, error);
    }
    opener->running = pthread_create(&opener->thread, NULL, open_with_lent_context, opener) == 0;
    return opener->running ||
           cqt_fail(error, CQT_ERROR_MEMORY, "cannot start a thread to open the compute device");
}

void opener_join(device_opener *opener) {
    if (opener->running) {
        pthread_join(opener->thread, NULL);
        opener->running = false;
    }
}
