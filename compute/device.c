/** Chooses where the work is done. */
#include "compute/device.h"

#include "compute/memory.h"
#include "compute/system.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/** About what one CPU thread gets done while a GPU's context starts and passes its check. */
static const double GPU_START_FLOP = 5e10;

static void tell(const cqt_device *device, const char *reason, const char *outcome) {
    if (device->options.notice) {
        cqt_error sentence;
        cqt_fail(&sentence, CQT_OK, "%.*s; %s", (int)strcspn(reason, "\n"), reason, outcome);
        device->options.notice(device->options.notice_context, sentence.message);
    }
}

bool device_abandon_gpu(cqt_device *device, const cqt_error *failure) {
    if (!device->automatic || failure->code != CQT_ERROR_DEVICE) {
        return false;
    }
    if (!atomic_exchange(&device->abandoned, true)) {
        tell(device, failure->message, "carrying on with the CPU back end");
    }
    return true;
}

/** A guess at speed, by kind first. A compute unit is 8 lanes on Intel, 64 or more elsewhere. */
static double merit(const cqt_device_info *info) {
    const double lanes = info->type == CQT_DEVICE_GPU && !strstr(info->vendor, "Intel") ? 64 : 8;
    const double kind = info->type == CQT_DEVICE_GPU ? 2 : info->type == CQT_DEVICE_OTHER;
    return kind * 1e12 + lanes * info->compute_units * info->clock_mhz + 1;
}

/** Devices in falling order of merit, ties by index: the one after `previous`, or device_count. */
static size_t next_best(const cqt_inventory *inventory, size_t previous) {
    const size_t none = inventory->device_count;
    const double limit = previous == none ? INFINITY : merit(&inventory->devices[previous]);
    size_t best = none;
    for (size_t i = 0; i < none; i++) {
        const double value = merit(&inventory->devices[i]);
        if ((value < limit || (value == limit && i > previous)) &&
            (best == none || value > merit(&inventory->devices[best]))) {
            best = i;
        }
    }
    return best;
}

static size_t find_named(const cqt_inventory *inventory, const char *name) {
    if (name[strspn(name, "0123456789")] == 0) {
        return smaller_size(strtoul(name, NULL, 10), inventory->device_count);
    }
    size_t index = 0;
    while (index < inventory->device_count && !strcasestr(inventory->devices[index].name, name) &&
           !strcasestr(inventory->platforms[inventory->devices[index].platform].name, name)) {
        index++;
    }
    return index;
}

static bool open_requested(cqt_device *device, const cqt_inventory *inventory, const char *name,
                           cqt_error *error) {
    const size_t none = inventory->device_count;
    const size_t index = name ? find_named(inventory, name) : next_best(inventory, none);
    if (index == none) {
        return name ? cqt_fail(error, CQT_ERROR_DEVICE,
                               "no OpenCL device matches '%s' among the %zu here", name, none)
                    : cqt_fail(error, CQT_ERROR_DEVICE,
                               "there is no OpenCL device; install your GPU's OpenCL driver or "
                               "pocl-opencl-icd, or use the CPU back end");
    }
    device->opencl = opencl_open(inventory, index, device->options.gl, error);
    return device->opencl != NULL;
}

static bool computes_right(cqt_device *device, cqt_error *error) {
    double error_db = 0;
    return cqt_device_check(device, CQT_CHECK_NON_FINITE, &error_db, error) &&
           (error_db <= CQT_TOLERANCE_DB ||
            cqt_fail(error, CQT_ERROR_DEVICE, "%s computes wrong values (error %.0f dB)",
                     device->opencl->name, error_db));
}

/** Leaves the device on the CPU back end unless some GPU opens and passes its check. */
static void open_best_gpu(cqt_device *device, const cqt_inventory *inventory) {
    const size_t none = inventory->device_count;
    for (size_t i = next_best(inventory, none);
         i != none && inventory->devices[i].type == CQT_DEVICE_GPU; i = next_best(inventory, i)) {
        cqt_error failure;
        device->opencl = opencl_open(inventory, i, device->options.gl, &failure);
        if (device->opencl && computes_right(device, &failure)) {
            device->automatic = true;
            return;
        }
        tell(device, failure.message, "not using it");
        opencl_close(device->opencl);
        device->opencl = NULL;
    }
}

/** Merely asking loads every OpenCL runtime, which work with an end in sight may not repay. */
static bool worth_seeking_gpu(const cqt_device_options *options) {
    return options->expected_flop <= 0 ||
           (options->expected_flop >= GPU_START_FLOP * options->threads && system_may_have_gpu());
}

static bool open_backend(cqt_device *device, const char *name, cqt_error *error) {
    const cqt_device_options *options = &device->options;
    const bool requested = name || options->backend == CQT_BACKEND_OPENCL;
    if (options->backend == CQT_BACKEND_CPU || (!requested && !worth_seeking_gpu(options))) {
        return true;
    }
    cqt_inventory *inventory = cqt_inventory_create(error);
    bool ok = inventory != NULL;
    if (ok && requested) {
        ok = open_requested(device, inventory, name, error);
    } else if (ok) {
        open_best_gpu(device, inventory);
    }
    cqt_inventory_destroy(inventory);
    return ok;
}

cqt_device *cqt_device_open(const cqt_device_options *options, cqt_error *error) {
    cqt_device_options chosen = options ? *options : (cqt_device_options){0};
    const char *name = chosen.device && *chosen.device ? chosen.device : NULL;
    if ((unsigned)chosen.backend > CQT_BACKEND_OPENCL || chosen.threads > CQT_MAX_THREADS) {
        cqt_fail(error, CQT_ERROR_ARGUMENT, "unknown back end, or more than %d threads",
                 CQT_MAX_THREADS);
        return NULL;
    }
    if (name && chosen.backend == CQT_BACKEND_CPU) {
        cqt_fail(error, CQT_ERROR_ARGUMENT, "the CPU back end has no device '%s'", name);
        return NULL;
    }
    cqt_device *device = calloc(1, sizeof *device);
    if (!device) {
        cqt_out_of_memory(error);
        return NULL;
    }
    const cpu_routines *supported[4];
    cpu_supported_routines(supported);
    device->routines = supported[0];
    chosen.threads = chosen.threads ? chosen.threads : system_cores();
    chosen.device = NULL;
    device->options = chosen;
    snprintf(device->cpu_name, sizeof device->cpu_name, "CPU (%s, %u thread%s)",
             device->routines->name, chosen.threads, chosen.threads == 1 ? "" : "s");
    if (!open_backend(device, name, error)) {
        cqt_device_close(device);
        return NULL;
    }
    return device;
}

void cqt_device_close(cqt_device *device) {
    if (device) {
        opencl_close(device->opencl);
        free(device);
    }
}

cqt_backend cqt_device_backend(const cqt_device *device) {
    return device && device->opencl && !device->abandoned ? CQT_BACKEND_OPENCL : CQT_BACKEND_CPU;
}

const char *cqt_device_name(const cqt_device *device) {
    if (!device) {
        return "";
    }
    return cqt_device_backend(device) == CQT_BACKEND_CPU ? device->cpu_name : device->opencl->name;
}

const char *cqt_backend_name(cqt_backend backend) {
    return backend == CQT_BACKEND_CPU ? "cpu" : backend == CQT_BACKEND_OPENCL ? "opencl" : "auto";
}
