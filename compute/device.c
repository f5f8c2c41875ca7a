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

static bool is_named(const cqt_inventory *inventory, size_t index, const char *name) {
    if (name[strspn(name, "0123456789")] == 0) {
        return strtoull(name, NULL, 10) == index;
    }
    const cqt_device_info *info = &inventory->devices[index];
    return strcasestr(info->name, name) ||
           strcasestr(inventory->platforms[info->platform].name, name);
}

/** The first usable device of that name, else the last unusable one, else device_count. Mesa lists
 *  one GPU under two platforms, of which only the newer may serve. */
static size_t find_named(const cqt_inventory *inventory, const char *name) {
    size_t found = inventory->device_count;
    for (size_t i = 0; i < inventory->device_count && !cqt_inventory_usable(inventory, found, NULL);
         i++) {
        found = is_named(inventory, i, name) ? i : found;
    }
    return found;
}

/** The best usable device, else the best, else device_count. */
static size_t find_best(const cqt_inventory *inventory) {
    const size_t none = inventory->device_count;
    size_t index = next_best(inventory, none);
    while (index != none && !cqt_inventory_usable(inventory, index, NULL)) {
        index = next_best(inventory, index);
    }
    return index != none ? index : next_best(inventory, none);
}

/** Fails with `problem`, and with what would bring more devices, if that is known. */
static bool fail_with_advice(const cqt_inventory *inventory, const cqt_error *problem,
                             cqt_error *error) {
    const char *advice = NULL;
    for (size_t i = 0; !advice && i < inventory->platform_count; i++) {
        advice = cqt_inventory_advice(inventory, i);
    }
    return cqt_fail(error, CQT_ERROR_DEVICE, "%s%s%s", problem->message, advice ? "; " : "",
                    advice ? advice : "");
}

static bool open_requested(cqt_device *device, const cqt_inventory *inventory, const char *name,
                           cqt_error *error) {
    const size_t none = inventory->device_count;
    const size_t index = name ? find_named(inventory, name) : find_best(inventory);
    cqt_error problem;
    if (index == none && name) {
        cqt_fail(&problem, CQT_ERROR_DEVICE, "no OpenCL device matches '%s' among the %zu here",
                 name, none);
    } else if (index == none) {
        cqt_fail(&problem, CQT_ERROR_DEVICE,
                 "there is no OpenCL device; install your GPU's OpenCL driver or "
                 "pocl-opencl-icd, or use the CPU back end");
    } else if (cqt_inventory_usable(inventory, index, &problem)) {
        device->opencl = opencl_open(inventory, index, device->options.gl, error);
        return device->opencl != NULL;
    }
    return fail_with_advice(inventory, &problem, error);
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
    size_t too_old = none;
    for (size_t i = next_best(inventory, none);
         i != none && inventory->devices[i].type == CQT_DEVICE_GPU; i = next_best(inventory, i)) {
        cqt_error failure;
        if (!cqt_inventory_usable(inventory, i, NULL)) {
            too_old = too_old == none ? i : too_old;
            continue;
        }
        device->opencl = opencl_open(inventory, i, device->options.gl, &failure);
        if (device->opencl && computes_right(device, &failure)) {
            device->automatic = true;
            return;
        }
        tell(device, failure.message, "not using it");
        opencl_close(device->opencl);
        device->opencl = NULL;
    }
    if (too_old != none) {
        cqt_error problem, advised;
        cqt_inventory_usable(inventory, too_old, &problem);
        fail_with_advice(inventory, &problem, &advised);
        tell(device, advised.message, "using the CPU back end");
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
