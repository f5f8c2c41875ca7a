/** The OpenCL runtime as the rest of the library sees it. */
#pragma once

#include "compute/embedded.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <CL/cl_gl.h>

#include <pthread.h>
#include <tonefall/devices.h>

/** False, with a sentence that names the call and the code, unless `status` is CL_SUCCESS. */
bool opencl_check(cl_int status, const char *call, cqt_error *error);

/** Calls a function that returns its status. */
#define OPENCL_TRY(error, call, ...) opencl_check(call(__VA_ARGS__), #call, error)

static inline void opencl_release(cl_mem buffer) {
    if (buffer) {
        clReleaseMemObject(buffer);
    }
}

/** The runtime's handle for entry `index` of an inventory. */
cl_device_id inventory_device(const cqt_inventory *inventory, size_t index);

/** What a context has last reported of itself, from whichever thread the driver chose. */
typedef struct context_log context_log;

/** A device with the kernels built for it. */
typedef struct {
    cl_device_id id;
    cl_context context;
    cl_command_queue queue; /**< For handing patches over; each worker has its own. */
    cl_program program;
    context_log *log;
    char name[256];
    uint64_t identity;
    bool is_cpu;
    bool tiled; /**< Frames are made by work-groups in local memory, not by lone work-items. */
    size_t group_size;    /**< Of kernels whose work-items are independent. */
    size_t buffer_floats; /**< The most that one buffer should take of the device's memory. */
    cl_int sharing;       /**< How the runtime took the OpenGL context. */
    bool has_own_memory;  /**< So it reaches the host's quickly only where that is pinned. */
    pthread_mutex_t pinned_lock;
    cqt_pinned *pinned; /**< A list of all that is. */
} opencl_context;

/** Whether `floats` points into memory from cqt_pinned_create. */
bool opencl_is_pinned(opencl_context *context, const float *floats);

opencl_context *opencl_open(const cqt_inventory *inventory, size_t index, cqt_gl_context gl,
                            cqt_error *error);
void opencl_close(opencl_context *context);

/** Adds the device's name, and what its context reported, to a failure. Returns false. */
bool opencl_explain(const opencl_context *context, cqt_error *error);

/** A hash of the device and its driver. */
uint64_t opencl_identity(const cqt_device_info *info);

/** One program from these files, taken from the cache on disk if that holds a sound copy. */
cl_program opencl_build(const opencl_context *context, const embedded_file *files,
                        const char *options, cqt_error *error);

/** A buffer of `bytes`, filled from `contents` unless that is NULL. */
cl_mem opencl_buffer(const opencl_context *context, size_t bytes, const void *contents,
                     cqt_error *error);
