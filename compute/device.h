/** An opened back end. */
#pragma once

#include "compute/cpu/routines.h"
#include "compute/opencl/opencl.h"

#include <stdatomic.h>

struct cqt_device {
    cqt_device_options options; /**< With `threads` filled in, and `device` cleared. */
    const cpu_routines *routines;
    char cpu_name[64];
    opencl_context *opencl; /**< NULL for the CPU back end. */
    bool automatic;         /**< The GPU was not asked for by name, so the CPU may stand in. */
    atomic_bool abandoned;
};

/** Whether `failure` is an automatic GPU's, so that work goes on with the CPU back end.
 *  The caller of cqt_device_open is told the first time. */
bool device_abandon_gpu(cqt_device *device, const cqt_error *failure);
