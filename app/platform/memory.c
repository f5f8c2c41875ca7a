#include "app/platform/memory.h"

#include <malloc.h>
#include <sys/resource.h>

void memory_share_heaps(void) {
    mallopt(M_ARENA_MAX, 2);
}

void memory_return_unused(void) {
    malloc_trim(0);
}

bool memory_allows_drawing(unsigned least_megabytes, cqt_error *error) {
    struct rlimit cap;
    return getrlimit(RLIMIT_AS, &cap) != 0 || cap.rlim_cur / 1000000 >= least_megabytes ||
           cqt_fail(error, CQT_ERROR_MEMORY,
                    "out of memory: OpenGL needs %u MB of address space; raise ulimit -v",
                    least_megabytes);
}
