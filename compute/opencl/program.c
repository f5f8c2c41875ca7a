/** Builds the kernels' files into one program. */
#include "compute/opencl/cache.h"
#include "compute/opencl/opencl.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/** All files in one text, marked so that the compiler's log names file and line. */
static char *join_sources(const embedded_file *files) {
    static const char format[] = "#line 1 \"%s\"\n%s\n";
    size_t size = 1, used = 0;
    for (const embedded_file *file = files; file->name; file++) {
        size += sizeof format + strlen(file->name) + file->size;
    }
    char *source = calloc(size, 1);
    for (const embedded_file *file = files; source && file->name; file++) {
        used += (size_t)snprintf(source + used, size - used, format, file->name, file->text);
    }
    return source;
}

static uint64_t hash_text(uint64_t hash, const char *text) {
    return hash_bytes(hash, (const unsigned char *)text, strlen(text) + 1);
}

uint64_t opencl_identity(const cqt_device_info *info) {
    const uint64_t device = hash_text(hash_text(HASH_START, info->vendor), info->name);
    return hash_text(hash_text(device, info->version), info->driver);
}

static cl_program build_from_cache(const opencl_context *context, uint64_t key,
                                   const char *options) {
    size_t size = 0;
    unsigned char *binary = cache_load(key, &size);
    if (!binary) {
        return NULL;
    }
    const unsigned char *binaries[] = {binary};
    cl_program program =
        clCreateProgramWithBinary(context->context, 1, &context->id, &size, binaries, NULL, NULL);
    free(binary);
    if (program && clBuildProgram(program, 1, &context->id, options, NULL, NULL) != CL_SUCCESS) {
        clReleaseProgram(program);
        program = NULL;
    }
    return program;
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

static cl_program build_from_source(const opencl_context *context, const char *source,
                                    const char *options, cqt_error *error) {
    cl_int status = CL_SUCCESS;
    cl_program program = clCreateProgramWithSource(context->context, 1, &source, NULL, &status);
    if (!opencl_check(status, "clCreateProgramWithSource", error)) {
        opencl_explain(context, error);
        return NULL;
    }
    cqt_error failure;
    if (OPENCL_TRY(&failure, clBuildProgram, program, 1, &context->id, options, NULL, NULL)) {
        return program;
    }
    size_t size = 0;
    clGetProgramBuildInfo(program, context->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = calloc(size + 1, 1);
    clGetProgramBuildInfo(program, context->id, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    cqt_fail(error, CQT_ERROR_DEVICE, "OpenCL on %s: %s, given %s\n%s", context->name,
             failure.message, options, log ? log : "");
    free(log);
    clReleaseProgram(program);
    return NULL;
}

cl_program opencl_build(const opencl_context *context, const embedded_file *files,
                        const char *options, cqt_error *error) {
    char *source = join_sources(files);
    if (!source) {
        cqt_out_of_memory(error);
        return NULL;
    }
    const uint64_t key = hash_text(hash_text(context->identity, options), source);
    cl_program program = build_from_cache(context, key, options);
    if (!program && (program = build_from_source(context, source, options, error))) {
        keep_in_cache(program, key);
    }
    free(source);
    return program;
}
