/** OpenGL textures that OpenCL writes. */
#include "compute/device.h"
#include "compute/engine/patch.h"

#include <stdlib.h>

/** GL_TEXTURE_2D, so that the library needs no OpenGL header. */
enum { TEXTURE_2D = 0x0DE1 };

struct cqt_surface {
    cqt_device *device;
    cl_mem image;
};

cqt_surface *cqt_surface_create(cqt_device *device, unsigned texture, cqt_error *error) {
    if (!device || !device->opencl) {
        cqt_fail(error, CQT_ERROR_DEVICE, "the CPU back end has no textures to share");
        return NULL;
    }
    const opencl_context *context = device->opencl;
    cl_int status = context->sharing;
    cl_mem image = NULL;
    if (opencl_check(status, "clCreateContext for OpenGL", error)) {
        image = clCreateFromGLTexture(context->context, CL_MEM_READ_WRITE, TEXTURE_2D, 0, texture,
                                      &status);
        opencl_check(status, "clCreateFromGLTexture", error);
    }
    if (!image) {
        opencl_explain(context, error);
        return NULL;
    }
    cqt_surface *surface = malloc(sizeof *surface);
    if (!surface) {
        opencl_release(image);
        cqt_out_of_memory(error);
        return NULL;
    }
    *surface = (cqt_surface){device, image};
    return surface;
}

void cqt_surface_destroy(cqt_surface *surface) {
    if (surface) {
        opencl_release(surface->image);
        free(surface);
    }
}

/** The placements' images, each once. Returns how many. */
static cl_uint list_images(const cqt_placement *placements, size_t count, cl_mem *images) {
    cl_uint listed = 0;
    for (size_t i = 0; i < count; i++) {
        cl_uint place = 0;
        while (place < listed && images[place] != placements[i].surface->image) {
            place++;
        }
        images[place] = placements[i].surface->image;
        listed += place == listed;
    }
    return listed;
}

static bool copy_all(cl_command_queue queue, const cqt_placement *placements, size_t count,
                     cl_mem *images, cqt_error *error) {
    const cl_uint listed = list_images(placements, count, images);
    if (!OPENCL_TRY(error, clEnqueueAcquireGLObjects, queue, listed, images, 0, NULL, NULL)) {
        return false;
    }
    bool ok = true;
    for (const cqt_placement *next = placements; ok && next < placements + count; next++) {
        const size_t origin[] = {0, next->column, 0};
        const size_t region[] = {next->patch->rows, next->patch->columns, 1};
        ok = OPENCL_TRY(error, clEnqueueCopyBufferToImage, queue, next->patch->buffer,
                        next->surface->image, 0, origin, region, 0, NULL, NULL);
    }
    return OPENCL_TRY(error, clEnqueueReleaseGLObjects, queue, listed, images, 0, NULL, NULL) &&
           OPENCL_TRY(error, clFinish, queue) && ok;
}

bool cqt_surfaces_write(const cqt_placement *placements, size_t count, cqt_error *error) {
    for (size_t i = 0; i < count; i++) {
        if (!placements || !placements[i].surface || !cqt_patch_on_device(placements[i].patch)) {
            return cqt_fail(error, CQT_ERROR_ARGUMENT, "only OpenCL's patches go to surfaces");
        }
    }
    if (!count) {
        return true;
    }
    cl_mem *images = calloc(count, sizeof(cl_mem));
    if (!images) {
        return cqt_out_of_memory(error);
    }
    const opencl_context *context = placements->surface->device->opencl;
    const bool ok = copy_all(context->queue, placements, count, images, error);
    free(images);
    return ok || opencl_explain(context, error);
}
