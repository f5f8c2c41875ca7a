/** Preloaded into the program, this gives the real OpenCL runtime the sharing that software drivers
 *  lack: a texture is copied to an image when it is acquired, and back when it is released. With
 *  the FAULT "deaf", nothing is copied back and no call says so; with "late", acquiring fails. */
#include "tests/faults/preload.h"

#include <CL/cl_gl.h>
#include <GL/gl.h>
#include <stdio.h>

enum { MAX_TEXTURES = 4096 };

typedef struct {
    cl_mem image;
    size_t region[3];
} shared_texture;

/** By OpenGL's name. */
static shared_texture textures[MAX_TEXTURES];

static GLuint texture_of(cl_mem image) {
    GLuint name = MAX_TEXTURES - 1;
    while (name > 0 && textures[name].image != image) {
        name--;
    }
    return name;
}

static cl_int copy(cl_command_queue queue, cl_mem image, bool to_opencl) {
    const size_t origin[3] = {0}, *region = textures[texture_of(image)].region;
    float *texels = malloc(region[0] * region[1] * sizeof *texels);
    cl_int status;
    glBindTexture(GL_TEXTURE_2D, texture_of(image));
    if (to_opencl) {
        glGetTexImage(GL_TEXTURE_2D, 0, GL_RED, GL_FLOAT, texels);
        status =
            clEnqueueWriteImage(queue, image, CL_TRUE, origin, region, 0, 0, texels, 0, NULL, NULL);
    } else {
        status =
            clEnqueueReadImage(queue, image, CL_TRUE, origin, region, 0, 0, texels, 0, NULL, NULL);
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, (GLsizei)region[0], (GLsizei)region[1], GL_RED,
                        GL_FLOAT, texels);
    }
    free(texels);
    return status;
}

static cl_int copy_all(cl_command_queue queue, cl_uint count, const cl_mem *images,
                       bool to_opencl) {
    cl_int status = CL_SUCCESS;
    for (cl_uint i = 0; status == CL_SUCCESS && i < count; i++) {
        status = copy(queue, images[i], to_opencl);
    }
    return status;
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)

cl_mem clCreateFromGLTexture(cl_context context, cl_mem_flags flags, cl_GLenum target,
                             cl_GLint level, cl_GLuint name, cl_int *status) {
    GLint width, height;
    glBindTexture(target, name);
    glGetTexLevelParameteriv(target, level, GL_TEXTURE_WIDTH, &width);
    glGetTexLevelParameteriv(target, level, GL_TEXTURE_HEIGHT, &height);
    const cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D,
                                 .image_width = (size_t)width,
                                 .image_height = (size_t)height};
    cl_mem image =
        clCreateImage(context, flags, &(cl_image_format){CL_R, CL_FLOAT}, &shape, NULL, status);
    textures[texture_of(image)].image = NULL; /* A released image may have had this address. */
    textures[name % MAX_TEXTURES] = (shared_texture){image, {(size_t)width, (size_t)height, 1}};
    return image;
}

cl_int clEnqueueAcquireGLObjects(cl_command_queue queue, cl_uint count, const cl_mem *images,
                                 cl_uint waits, const cl_event *events, cl_event *event) {
    (void)waits, (void)events, (void)event;
    if (has_broken()) {
        fputs("the driver refuses a texture\n", stderr);
        return CL_INVALID_GL_OBJECT;
    }
    return copy_all(queue, count, images, true);
}

cl_int clEnqueueReleaseGLObjects(cl_command_queue queue, cl_uint count, const cl_mem *images,
                                 cl_uint waits, const cl_event *events, cl_event *event) {
    (void)waits, (void)events, (void)event;
    return has_fault("deaf") ? CL_SUCCESS : copy_all(queue, count, images, false);
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
