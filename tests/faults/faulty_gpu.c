/** Preloaded into the program, this makes the real OpenCL runtime's device pass for a GPU with the
 *  fault that FAULT names: "wrong" values, a failed "build", an "endless" one, "late" reads, or an
 *  "old" OpenCL C. */
#include "tests/faults/preload.h"

#include <dlfcn.h>
#include <stdio.h>

/** Declares `real`, the runtime's own version of a function. */
#define FIND_REAL(function)                                                                        \
    __typeof__(&(function)) real;                                                                  \
    *(void **)&real = dlsym(RTLD_NEXT, #function)

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info what, size_t size, void *value,
                       size_t *needed) {
    FIND_REAL(clGetDeviceInfo);
    const cl_int status = real(device, what, size, value, needed);
    if (what == CL_DEVICE_TYPE && value) {
        *(cl_device_type *)value = CL_DEVICE_TYPE_GPU;
    }
    if (what == CL_DEVICE_OPENCL_C_VERSION && value && has_fault("old")) {
        snprintf(value, size, "OpenCL C 1.1 ");
    }
    return status;
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char **texts,
                                     const size_t *lengths, cl_int *status) {
    FIND_REAL(clCreateProgramWithSource);
    while (has_fault("endless")) {
        pause();
    }
    const char *broken[] = {texts[0], "\n#line 7 \"broken.cl\"\nkernel void f() { colour = 1; }"};
    return has_fault("build") ? real(context, 2, broken, NULL, status)
                              : real(context, count, texts, lengths, status);
}

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool wait, size_t offset,
                           size_t size, void *values, cl_uint count, const cl_event *events,
                           cl_event *event) {
    FIND_REAL(clEnqueueReadBuffer);
    if (has_broken()) {
        return CL_OUT_OF_RESOURCES;
    }
    const cl_int status = real(queue, buffer, wait, offset, size, values, count, events, event);
    if (has_fault("wrong")) {
        ((float *)values)[size / sizeof(float) / 2] += 0.01F;
    }
    return status;
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
