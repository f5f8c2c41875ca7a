#include "compute/system.h"

#include "compute/memory.h"

#include <dlfcn.h>
#include <sched.h>
#include <unistd.h>

unsigned system_cores(void) {
    cpu_set_t cores;
    const int count = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
    return (unsigned)smaller_size((size_t)count, CQT_MAX_THREADS);
}

bool system_may_have_gpu(void) {
    static const char *const nodes[] = {"/dev/dri", "/dev/nvidiactl", "/dev/kfd", "/dev/dxg",
                                        "/dev/mali0"};
    bool found = false;
    for (size_t i = 0; i < sizeof nodes / sizeof *nodes; i++) {
        found |= access(nodes[i], F_OK) == 0;
    }
    return found;
}

system_function system_opencl_function(const char *name) {
    void *loader = dlopen("libOpenCL.so.1", RTLD_NOW | RTLD_LOCAL);
    system_function found = NULL;
    *(void **)&found = loader ? dlsym(loader, name) : NULL;
    return found;
}
