/** Host memory that a device reaches at the full speed of its bus. */
#include "compute/device.h"
#include "compute/memory.h"

#include <stdlib.h>

struct cqt_pinned {
    float *floats;
    cl_mem buffer; /**< Mapped at `floats`; NULL for the CPU back end. */
    size_t count;
    opencl_context *context;
    cqt_pinned *next; /**< In the context's list. */
};

static bool map(cqt_pinned *pinned, opencl_context *context, size_t count, cqt_error *error) {
    cl_int status = CL_SUCCESS;
    const size_t bytes = count * sizeof(float);
    pinned->buffer = clCreateBuffer(context->context, CL_MEM_ALLOC_HOST_PTR, bytes, NULL, &status);
    if (!opencl_check(status, "clCreateBuffer", error)) {
        return false;
    }
    pinned->floats =
        clEnqueueMapBuffer(context->queue, pinned->buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                           bytes, 0, NULL, NULL, &status);
    if (!pinned->floats) {
        return opencl_check(status, "clEnqueueMapBuffer", error);
    }
    pinned->count = count;
    pinned->context = context;
    pthread_mutex_lock(&context->pinned_lock);
    pinned->next = context->pinned;
    context->pinned = pinned;
    pthread_mutex_unlock(&context->pinned_lock);
    return true;
}

static void unmap(cqt_pinned *pinned) {
    opencl_context *context = pinned->context;
    pthread_mutex_lock(&context->pinned_lock);
    cqt_pinned **link = &context->pinned;
    while (*link != pinned) {
        link = &(*link)->next;
    }
    *link = pinned->next;
    pthread_mutex_unlock(&context->pinned_lock);
    clEnqueueUnmapMemObject(context->queue, pinned->buffer, pinned->floats, 0, NULL, NULL);
    clFinish(context->queue);
}

bool opencl_is_pinned(opencl_context *context, const float *floats) {
    pthread_mutex_lock(&context->pinned_lock);
    const cqt_pinned *pinned = context->pinned;
    while (pinned &&
           (uintptr_t)floats - (uintptr_t)pinned->floats >= pinned->count * sizeof(float)) {
        pinned = pinned->next;
    }
    pthread_mutex_unlock(&context->pinned_lock);
    return pinned != NULL;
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
    } else if (!map(pinned, device->opencl, floats, error)) {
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
        unmap(pinned);
    }
    opencl_release(pinned->buffer);
    free(pinned);
}
