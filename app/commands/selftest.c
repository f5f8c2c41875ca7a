/** tonefall selftest: every device against the definition. */
#include "app/commands/commands.h"
#include "app/commands/every_device.h"
#include "app/platform/report.h"

static bool check_device(device_visitor *visitor, cqt_device *device, size_t remaining,
                         cqt_error *error) {
    (void)visitor;
    (void)remaining;
    printf("%s: ", cqt_backend_name(cqt_device_backend(device)));
    report_write_escaped(stdout, cqt_device_name(device));
    putchar('\n');
    bool right = true;
    for (cqt_check check = 0; check < CQT_CHECK_COUNT; check++) {
        double error_db = 0;
        if (!cqt_device_check(device, check, &error_db, error)) {
            return false;
        }
        const bool passed = error_db <= CQT_TOLERANCE_DB;
        printf("  %-10s  error %6.1f dB  %s\n", cqt_check_name(check), error_db,
               passed ? "ok" : "WRONG");
        right &= passed;
    }
    fflush(stdout);
    return right ||
           cqt_fail(error, CQT_ERROR_DEVICE, "%s computes wrong values: the limit is %d dB",
                    cqt_device_name(device), CQT_TOLERANCE_DB);
}

int command_selftest(const options *opts) {
    return visit_every_device(opts, &(device_visitor){check_device}) ? STATUS_DONE : STATUS_FAILED;
}
