/** Host memory that a device reaches at the full speed of its bus. */
#include "compute/device.h"
#include "compute/memory.h"

#include <stdlib.h>

struct cqt_pinned {
    float *floats;
    cl_mem buffer; /**< Mapped at `floats`; NULL for the CPU back end. */
    cl_command_queue queue;
};

static bool map(cqt_pinned *pinned, const opencl_context *context, size_t bytes, cqt_error *error) {
    cl_int status = CL_SUCCESS;
    pinned->queue = context->queue;
    pinned->buffer = clCreateBuffer(context->context, CL_MEM_ALLOC_HOST_PTR, bytes, NULL, &status);
    if (!opencl_check(status, "clCreateBuffer", error)) {
        return false;
    }
    pinned->floats =
        clEnqueueMapBuffer(pinned->queue, pinned->buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                           bytes, 0, NULL, NULL, &status);
    return opencl_check(status, "clEnqueueMapBuffer", error);
}

cqt_pinned *cqt_pinned_create(cqt_device *device, size_t floats, cqt_error *error) {
    if (!device || !floats || floats > SIZE_MAX / 8) {
        cqt_fail(error, CQT_ERROR_ARGUMENT, "pinned memory needs a device and a size");
        return NULL;
    }
    cqt_pinned *pinned = calloc(1, sizeof *pinned);
    if (!pinned) {
        cqt_out_of_memory(error);
        return NULL;
    }
    if (cqt_device_backend(device) == CQT_BACKEND_CPU) {
        pinned->floats = allocate_floats(floats, error);
    } else if (!map(pinned, device->opencl, floats * sizeof(float), error)) {
        opencl_explain(device->opencl, error);
    }
    if (!pinned->floats) {
        cqt_pinned_destroy(pinned);
        return NULL;
    }
    return pinned;
}

float *cqt_pinned_floats(cqt_pinned *pinned) {
    return pinned ? pinned->floats : NULL;
}

void cqt_pinned_destroy(cqt_pinned *pinned) {
    if (!pinned) {
        return;
    }
    if (!pinned->buffer) {
        free(pinned->floats);
    } else if (pinned->floats) {
        clEnqueueUnmapMemObject(pinned->queue, pinned->buffer, pinned->floats, 0, NULL, NULL);
        clFinish(pinned->queue);
    }
    opencl_release(pinned->buffer);
    free(pinned);
}
