#include "compute/engine/patch.h"

#include "compute/device.h"
#include "compute/memory.h"

#include <stdlib.h>

cqt_patch *patch_create(size_t columns, size_t rows, cqt_error *error) {
    cqt_patch *patch = malloc(sizeof *patch);
    if (!patch) {
        cqt_out_of_memory(error);
        return NULL;
    }
    *patch = (cqt_patch){.columns = columns, .rows = rows, .owners = 1};
    return patch;
}

void cqt_patch_destroy(cqt_patch *patch) {
    if (patch && --patch->owners == 0) {
        opencl_release(patch->buffer);
        free(patch->values);
        free(patch);
    }
}

bool cqt_patch_on_device(const cqt_patch *patch) {
    return patch && patch->buffer;
}

bool cqt_patch_lost(const cqt_patch *patch) {
    return cqt_patch_on_device(patch) && !patch->values && patch->device->abandoned;
}

const float *cqt_patch_values(cqt_patch *patch, cqt_error *error) {
    if (!patch) {
        cqt_fail(error, CQT_ERROR_ARGUMENT, "there is no patch to read");
        return NULL;
    }
    const size_t count = patch->columns * patch->rows;
    if (patch->values || !(patch->values = allocate_floats(count, error))) {
        return patch->values;
    }
    cqt_error failure;
    if (!OPENCL_TRY(&failure, clEnqueueReadBuffer, patch->device->opencl->queue, patch->buffer,
                    CL_TRUE, 0, count * sizeof(float), patch->values, 0, NULL, NULL)) {
        free(patch->values);
        patch->values = NULL;
        opencl_explain(patch->device->opencl, &failure);
        device_abandon_gpu(patch->device, &failure);
        cqt_fail(error, failure.code, "%s", failure.message);
    }
    return patch->values;
}
