#include "compute/system.h"

#include "compute/memory.h"

#include <dlfcn.h>
#include <unistd.h>

unsigned system_cores(void) {
    return (unsigned)clamp_index(sysconf(_SC_NPROCESSORS_ONLN), 1, CQT_MAX_THREADS);
}

bool system_may_have_gpu(void) {
    return true;
}

system_function system_opencl_function(const char *name) {
    void *framework = dlopen("/System/Library/Frameworks/OpenCL.framework/OpenCL", RTLD_NOW);
    system_function found = NULL;
    *(void **)&found = framework ? dlsym(framework, name) : NULL;
    return found;
}
