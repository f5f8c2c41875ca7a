/** Opens a device, and fits the kernels to its limits. */
#include "compute/kernels/tiling.h"
#include "compute/memory.h"
#include "compute/opencl/opencl.h"

#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

extern const embedded_file kernel_files[];

struct context_log {
    pthread_mutex_t lock;
    char text[512];
};

static void CL_CALLBACK keep_report(const char *text, const void *details, size_t size,
                                    void *argument) {
    (void)details;
    (void)size;
    context_log *log = argument;
    pthread_mutex_lock(&log->lock);
    snprintf(log->text, sizeof log->text, "%.*s", (int)strcspn(text, "\n"), text);
    pthread_mutex_unlock(&log->lock);
}

bool opencl_explain(const opencl_context *context, cqt_error *error) {
    if (error && error->code == CQT_ERROR_DEVICE) {
        context_log *log = context->log;
        pthread_mutex_lock(&log->lock);
        cqt_fail(error, error->code, "OpenCL on %s: %s%s%s", context->name, error->message,
                 *log->text ? ": " : "", log->text);
        pthread_mutex_unlock(&log->lock);
    }
    return false;
}

/** A runtime that refuses the OpenGL context still serves without it. */
static bool create_context(opencl_context *context, cqt_gl_context gl, cqt_error *error) {
    cl_platform_id platform = NULL;
    clGetDeviceInfo(context->id, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, NULL);
    const cl_context_properties display =
        gl.api == CQT_GL_GLX ? CL_GLX_DISPLAY_KHR : CL_EGL_DISPLAY_KHR;
    const cl_context_properties plain[] = {CL_CONTEXT_PLATFORM, (intptr_t)platform, 0};
    const cl_context_properties shared[] = {
        plain[0], plain[1], CL_GL_CONTEXT_KHR, gl.context, display, gl.display, 0};
    context->sharing = CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR;
    if (gl.api != CQT_GL_NONE) {
        context->context =
            clCreateContext(shared, 1, &context->id, keep_report, context->log, &context->sharing);
    }
    cl_int status = CL_SUCCESS;
    if (!context->context) {
        context->log->text[0] = 0;
        context->context =
            clCreateContext(plain, 1, &context->id, keep_report, context->log, &status);
    }
    if (!opencl_check(status, "clCreateContext", error)) {
        return opencl_explain(context, error);
    }
    context->queue = clCreateCommandQueue(context->context, context->id, 0, &status);
    return opencl_check(status, "clCreateCommandQueue", error) || opencl_explain(context, error);
}

/** The largest work-group that every kernel of the built program allows. */
static size_t largest_group(const opencl_context *context) {
    cl_kernel kernels[16];
    cl_uint count = 0;
    size_t largest = 256;
    clCreateKernelsInProgram(context->program, 16, kernels, &count);
    for (cl_uint i = 0; i < count; i++) {
        size_t allowed = 1;
        clGetKernelWorkGroupInfo(kernels[i], context->id, CL_KERNEL_WORK_GROUP_SIZE, sizeof allowed,
                                 &allowed, NULL);
        largest = smaller_size(largest, allowed);
        clReleaseKernel(kernels[i]);
    }
    return largest;
}

static bool build(opencl_context *context, bool tiled, cqt_error *error) {
    /* Without -w, some compilers count their warnings aloud on standard error. */
    char options[64];
    snprintf(options, sizeof options, "-cl-std=CL1.2 -cl-mad-enable -w%s", tiled ? " -DTILED" : "");
    context->program = opencl_build(context, kernel_files, options, error);
    if (!context->program) {
        return false;
    }
    context->tiled = tiled;
    context->group_size = smaller_size(largest_group(context), context->is_cpu ? 64 : 256);
    return true;
}

/** Only the built kernels tell how many work-items their registers leave room for. */
static bool build_to_fit(opencl_context *context, const cqt_device_info *info, cqt_error *error) {
    const size_t items = (size_t)TILE_ITEMS * BAND_GROUPS;
    const bool roomy = !context->is_cpu && info->max_work_group_size >= items &&
                       info->local_memory_bytes >= TILE_LOCAL_BYTES;
    if (!build(context, roomy, error)) {
        return false;
    }
    if (!roomy || context->group_size >= items) {
        return true;
    }
    clReleaseProgram(context->program);
    context->program = NULL;
    return build(context, false, error);
}

opencl_context *opencl_open(const cqt_inventory *inventory, size_t index, cqt_gl_context gl,
                            cqt_error *error) {
    if (!cqt_inventory_usable(inventory, index, error)) {
        return NULL;
    }
    const cqt_device_info *info = &inventory->devices[index];
    opencl_context *context = calloc(1, sizeof *context);
    context_log *log = calloc(1, sizeof *log);
    if (!context || !log) {
        free(context);
        free(log);
        cqt_out_of_memory(error);
        return NULL;
    }
    pthread_mutex_init(&log->lock, NULL);
    context->log = log;
    context->identity = opencl_identity(info);
    context->id = inventory_device(inventory, index);
    pthread_mutex_init(&context->pinned_lock, NULL);
    cl_bool unified = CL_TRUE;
    clGetDeviceInfo(context->id, CL_DEVICE_HOST_UNIFIED_MEMORY, sizeof unified, &unified, NULL);
    context->has_own_memory = !unified;
    context->is_cpu = info->type == CQT_DEVICE_CPU;
    snprintf(context->name, sizeof context->name, "%s", info->name);
    /* Three workers keep up to five large buffers each, and the display needs memory too. */
    const double bytes = fmin((double)info->max_allocation_bytes, (double)info->memory_bytes / 32);
    context->buffer_floats = (size_t)(bytes / sizeof(float));
    if (!create_context(context, gl, error) || !build_to_fit(context, info, error)) {
        opencl_close(context);
        return NULL;
    }
    return context;
}

void opencl_close(opencl_context *context) {
    if (!context) {
        return;
    }
    if (context->program) {
        clReleaseProgram(context->program);
    }
    if (context->queue) {
        clReleaseCommandQueue(context->queue);
    }
    if (context->context) {
        clReleaseContext(context->context);
    }
    pthread_mutex_destroy(&context->log->lock);
    pthread_mutex_destroy(&context->pinned_lock);
    free(context->log);
    free(context);
}

cl_mem opencl_buffer(const opencl_context *context, size_t bytes, const void *contents,
                     cqt_error *error) {
    cl_int status = CL_SUCCESS;
    cl_mem buffer = clCreateBuffer(context->context, CL_MEM_READ_WRITE, bytes, NULL, &status);
    if (opencl_check(status, "clCreateBuffer", error) &&
        (!contents || OPENCL_TRY(error, clEnqueueWriteBuffer, context->queue, buffer, CL_TRUE, 0,
                                 bytes, contents, 0, NULL, NULL))) {
        return buffer;
    }
    opencl_release(buffer);
    return NULL;
}
