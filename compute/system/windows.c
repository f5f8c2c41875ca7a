#include "compute/system.h"

#include "compute/memory.h"
#include "compute/opencl/cache.h"

#include <windows.h>

unsigned system_cores(void) {
    return (unsigned)clamp_index(GetActiveProcessorCount(ALL_PROCESSOR_GROUPS), 1, CQT_MAX_THREADS);
}

bool system_may_have_gpu(void) {
    return true;
}

system_function system_opencl_function(const char *name) {
    HMODULE loader = LoadLibraryExA("OpenCL.dll", NULL, LOAD_LIBRARY_SEARCH_SYSTEM32);
    return loader ? (system_function)GetProcAddress(loader, name) : NULL;
}

/* In place of opencl/cache.c: compiled kernels are kept only as far as the driver keeps them. */

unsigned char *cache_load(uint64_t key, size_t *size) {
    (void)key, (void)size;
    return NULL;
}

void cache_store(uint64_t key, const unsigned char *bytes, size_t size) {
    (void)key, (void)bytes, (void)size;
}
