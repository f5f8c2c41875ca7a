#include "app/commands/every_device.h"

#include "app/platform/report.h"
#include "app/platform/signals.h"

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

static size_t count_opencl_devices(void) {
    cqt_inventory *inventory = cqt_inventory_create(NULL);
    const size_t count = inventory ? inventory->device_count : 0;
    cqt_inventory_destroy(inventory);
    return count;
}

bool visit_every_device(const options *opts, device_visitor *visitor) {
    cqt_device_options wanted = options_device(opts, 0);
    const size_t count =
        wanted.device || wanted.backend == CQT_BACKEND_CPU ? 0 : count_opencl_devices();
    if (!count) {
        return visit(wanted, 1, visitor);
    }
    bool ok = true;
    if (wanted.backend == CQT_BACKEND_AUTO) {
        wanted.backend = CQT_BACKEND_CPU;
        ok = visit(wanted, count + 1, visitor);
    }
    for (size_t i = 0; i < count && !signals_stop_requested(); i++) {
        char index[24];
        snprintf(index, sizeof index, "%zu", i);
        ok &= visit((cqt_device_options){CQT_BACKEND_OPENCL, .device = index}, count - i, visitor);
    }
    return ok && !signals_stop_requested();
}
