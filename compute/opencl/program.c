/** Builds the kernels' files into one program. */
#include "compute/embedded.h"
#include "compute/opencl/cache.h"
#include "compute/opencl/opencl.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

extern const embedded_file kernel_files[];

/** All files in one text, marked so that the compiler's log names file and line. */
static char *join_sources(void) {
    static const char format[] = "#line 1 \"%s\"\n%s\n";
    size_t size = 1, used = 0;
    for (const embedded_file *file = kernel_files; file->name; file++) {
        size += sizeof format + strlen(file->name) + file->size;
    }
    char *source = calloc(size, 1);
    for (const embedded_file *file = kernel_files; source && file->name; file++) {
        used += (size_t)snprintf(source + used, size - used, format, file->name, file->text);
    }
    return source;
}

static uint64_t cache_key(const cqt_device_info *info, const char *options, const char *source) {
    const char *parts[] = {info->vendor, info->name, info->version, info->driver, options, source};
    uint64_t key = HASH_START;
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) {
        key = hash_bytes(key, (const unsigned char *)parts[i], strlen(parts[i]) + 1);
    }
    return key;
}

static bool build_from_cache(opencl_context *context, uint64_t key, const char *options) {
    size_t size = 0;
    unsigned char *binary = cache_load(key, &size);
    if (!binary) {
        return false;
    }
    const unsigned char *binaries[] = {binary};
    cl_program program =
        clCreateProgramWithBinary(context->context, 1, &context->id, &size, binaries, NULL, NULL);
    free(binary);
    if (program && clBuildProgram(program, 1, &context->id, options, NULL, NULL) != CL_SUCCESS) {
        clReleaseProgram(program);
        program = NULL;
    }
    context->program = program;
    return program != NULL;
}

static void keep_in_cache(cl_program program, uint64_t key) {
    size_t size = 0;
    clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL);
    unsigned char *binary = size ? malloc(size) : NULL;
    if (binary && clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL) ==
                      CL_SUCCESS) {
        cache_store(key, binary, size);
    }
    free(binary);
}

static bool build_from_source(opencl_context *context, const char *source, const char *options,
                              cqt_error *error) {
    cl_int status = CL_SUCCESS;
    context->program = clCreateProgramWithSource(context->context, 1, &source, NULL, &status);
    if (!opencl_check(status, "clCreateProgramWithSource", error)) {
        return opencl_explain(context, error);
    }
    cqt_error failure;
    if (OPENCL_TRY(&failure, clBuildProgram, context->program, 1, &context->id, options, NULL,
                   NULL)) {
        return true;
    }
    size_t size = 0;
    clGetProgramBuildInfo(context->program, context->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = calloc(size + 1, 1);
    clGetProgramBuildInfo(context->program, context->id, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    cqt_fail(error, CQT_ERROR_DEVICE, "OpenCL on %s: %s, given %s\n%s", context->name,
             failure.message, options, log ? log : "");
    free(log);
    return false;
}

bool opencl_build(opencl_context *context, const cqt_device_info *info, const char *options,
                  cqt_error *error) {
    char *source = join_sources();
    if (!source) {
        return cqt_out_of_memory(error);
    }
    const uint64_t key = cache_key(info, options, source);
    bool built = build_from_cache(context, key, options);
    if (!built && (built = build_from_source(context, source, options, error))) {
        keep_in_cache(context->program, key);
    }
    free(source);
    return built;
}
