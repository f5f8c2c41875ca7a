#include "app/commands/every_device.h"

#include "app/platform/report.h"
#include "app/platform/signals.h"

#include <tonefall/devices.h>

static bool visit(cqt_device_options wanted, size_t remaining, device_visitor *visitor) {
    cqt_error error;
    cqt_device *device = cqt_device_open(&wanted, &error);
    const bool ok = device && visitor->visit(visitor, device, remaining, &error);
    if (!ok) {
        report_error(&error);
    }
    cqt_device_close(device);
    return ok;
}

/** Visits the devices that can run the kernels, and says why the others are skipped. */
static bool visit_inventory(const cqt_inventory *inventory, device_visitor *visitor) {
    bool ok = true;
    for (size_t i = 0; i < inventory->device_count && !signals_stop_requested(); i++) {
        cqt_error reason;
        if (!cqt_inventory_usable(inventory, i, &reason)) {
            report_warning("%s; skipping it", reason.message);
            continue;
        }
        char index[24];
        snprintf(index, sizeof index, "%zu", i);
        ok &= visit((cqt_device_options){CQT_BACKEND_OPENCL, .device = index},
                    inventory->device_count - i, visitor);
    }
    return ok && !signals_stop_requested();
}

static bool has_usable_device(const cqt_inventory *inventory) {
    bool found = false;
    for (size_t i = 0; i < inventory->device_count; i++) {
        found = found || cqt_inventory_usable(inventory, i, NULL);
    }
    return found;
}

bool visit_every_device(const options *opts, device_visitor *visitor) {
    cqt_device_options wanted = options_device(opts, 0);
    cqt_inventory *inventory =
        wanted.device || wanted.backend == CQT_BACKEND_CPU ? NULL : cqt_inventory_create(NULL);
    bool ok = true;
    if (!inventory || (wanted.backend == CQT_BACKEND_OPENCL && !has_usable_device(inventory))) {
        ok = visit(wanted, 1, visitor);
    } else {
        if (wanted.backend == CQT_BACKEND_AUTO) {
            wanted.backend = CQT_BACKEND_CPU;
            ok = visit(wanted, inventory->device_count + 1, visitor);
        }
        ok &= visit_inventory(inventory, visitor);
    }
    cqt_inventory_destroy(inventory);
    return ok;
}
