/** A patch's memory, on the host or on a device. */
#pragma once

#include "compute/opencl/opencl.h"

#include <stdatomic.h>

struct cqt_patch {
    size_t columns, rows;
    float *values; /**< On the host; for a patch on a device, NULL until asked for. */
    cl_mem buffer; /**< NULL for a patch from the CPU back end. */
    cqt_device *device;
    atomic_uint owners; /**< The caller, and perhaps the engine that painted it. */
};

/** A patch with no memory yet: a back end's `hold` gives it some. */
cqt_patch *patch_create(size_t columns, size_t rows, cqt_error *error);
