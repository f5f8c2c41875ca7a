/** For modules that are preloaded in front of the real OpenCL runtime. */
#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static inline bool has_fault(const char *name) {
    const char *fault = getenv("FAULT");
    return fault && strcmp(fault, name) == 0;
}

/** The fault "late" begins once the file in FAULT_FILE exists. */
static inline bool has_broken(void) {
    const char *trigger = getenv("FAULT_FILE");
    return has_fault("late") && trigger && access(trigger, F_OK) == 0;
}
