/** Opens the CPU back end and each OpenCL device in turn, as far as the options allow. */
#pragma once

#include "app/cli/options.h"

/** Work for each device. It starts a struct that holds the details. */
typedef struct device_visitor device_visitor;
struct device_visitor {
    /** `remaining` counts this device and those after it. */
    bool (*visit)(device_visitor *visitor, cqt_device *device, size_t remaining, cqt_error *error);
};

/** A device that fails is reported and the rest go on. Returns whether none failed. */
bool visit_every_device(const options *opts, device_visitor *visitor);
