#include "compute/transcribe/network_opencl.h"

#include "compute/memory.h"

#include <stdlib.h>

extern const embedded_file note_kernel_files[];

enum {
    FRAME_FLOATS = NETWORK_CHANNELS * NETWORK_NOTES,
    /* In one pass through the layers, the history included. */
    FEWEST_FRAMES = 2 * NETWORK_HISTORY_FRAMES,
    MOST_FRAMES = 4096,
    MOST_CPU_FRAMES = 512,
    GROUP_ITEMS = 64,
};

typedef enum { LAYER_STEM, LAYER_AVERAGE, LAYER_BLOCK, LAYER_HEAD, LAYER_KINDS } layer_kind;

/** In the order of the kernels' arguments. */
enum { MEMORY_LAYERS, MEMORY_WEIGHTS, MEMORY_IN, MEMORY_MEANS, MEMORY_OUT, MEMORY_COUNT };

struct opencl_network {
    const opencl_context *context;
    network_layers layers;
    size_t most_frames, group_items;
    cl_program program;
    cl_command_queue queue;
    cl_kernel kernels[LAYER_KINDS];
    cl_mem memory[MEMORY_COUNT];
};

static bool make_kernels(opencl_network *network, cqt_error *error) {
    static const char *const NAMES[LAYER_KINDS] = {"stem", "average", "block", "head"};
    const opencl_context *context = network->context;
    cl_int status = CL_SUCCESS;
    network->queue = clCreateCommandQueue(context->context, context->id, 0, &status);
    bool ok = opencl_check(status, "clCreateCommandQueue", error);
    network->group_items = GROUP_ITEMS;
    for (size_t i = 0; ok && i < LAYER_KINDS; i++) {
        size_t allowed = 1;
        network->kernels[i] = clCreateKernel(network->program, NAMES[i], &status);
        ok = opencl_check(status, "clCreateKernel", error) &&
             OPENCL_TRY(error, clGetKernelWorkGroupInfo, network->kernels[i], context->id,
                        CL_KERNEL_WORK_GROUP_SIZE, sizeof allowed, &allowed, NULL);
        network->group_items = smaller_size(network->group_items, allowed);
    }
    return ok;
}

static bool make_memory(opencl_network *network, cqt_error *error) {
    const opencl_context *context = network->context;
    network->most_frames =
        (size_t)clamp_index((int64_t)(context->buffer_floats / FRAME_FLOATS), FEWEST_FRAMES,
                            context->is_cpu ? MOST_CPU_FRAMES : MOST_FRAMES);
    const size_t column_bytes = network->most_frames * sizeof(float);
    const struct {
        size_t bytes;
        const void *contents;
    } wanted[MEMORY_COUNT] = {[MEMORY_LAYERS] = {sizeof network->layers, &network->layers},
                              [MEMORY_WEIGHTS] = {note_weights->size, note_weights->text},
                              [MEMORY_IN] = {FRAME_FLOATS * column_bytes, NULL},
                              [MEMORY_MEANS] = {NETWORK_CHANNELS * column_bytes, NULL},
                              [MEMORY_OUT] = {FRAME_FLOATS * column_bytes, NULL}};
    bool ok = true;
    for (size_t i = 0; ok && i < MEMORY_COUNT; i++) {
        network->memory[i] = opencl_buffer(context, wanted[i].bytes, wanted[i].contents, error);
        ok = network->memory[i] != NULL;
    }
    return ok;
}

opencl_network *opencl_network_create(const opencl_context *context, cqt_error *error) {
    opencl_network *network = calloc(1, sizeof *network);
    if (!network) {
        cqt_out_of_memory(error);
        return NULL;
    }
    network->context = context;
    network->program = opencl_build(context, note_kernel_files, "-cl-std=CL1.2 -w", error);
    if (!network->program || !network_layers_describe(&network->layers, error) ||
        !((make_kernels(network, error) && make_memory(network, error)) ||
          opencl_explain(context, error))) {
        opencl_network_destroy(network);
        return NULL;
    }
    return network;
}

void opencl_network_destroy(opencl_network *network) {
    if (!network) {
        return;
    }
    for (size_t i = 0; i < MEMORY_COUNT; i++) {
        opencl_release(network->memory[i]);
    }
    for (size_t i = 0; i < LAYER_KINDS && network->kernels[i]; i++) {
        clReleaseKernel(network->kernels[i]);
    }
    if (network->queue) {
        clReleaseCommandQueue(network->queue);
    }
    if (network->program) {
        clReleaseProgram(network->program);
    }
    free(network);
}

/** Enqueues a layer, whose result becomes the next one's input. */
static bool launch(opencl_network *network, layer_kind kind, size_t frames, int block,
                   cqt_error *error) {
    cl_kernel kernel = network->kernels[kind];
    const cl_int numbers[] = {(cl_int)frames, block};
    bool ok = true;
    for (cl_uint i = 0; ok && i < MEMORY_COUNT; i++) {
        ok = OPENCL_TRY(error, clSetKernelArg, kernel, i, sizeof(cl_mem), &network->memory[i]);
    }
    for (cl_uint i = 0; ok && i < sizeof numbers / sizeof *numbers; i++) {
        ok = OPENCL_TRY(error, clSetKernelArg, kernel, MEMORY_COUNT + i, sizeof(cl_int),
                        &numbers[i]);
    }
    const size_t items = round_up(
        frames * (kind == LAYER_AVERAGE ? NETWORK_CHANNELS : NETWORK_NOTES), network->group_items);
    if (kind != LAYER_AVERAGE) {
        cl_mem result = network->memory[MEMORY_OUT];
        network->memory[MEMORY_OUT] = network->memory[MEMORY_IN];
        network->memory[MEMORY_IN] = result;
    }
    return ok && OPENCL_TRY(error, clEnqueueNDRangeKernel, network->queue, kernel, 1, NULL, &items,
                            &network->group_items, 0, NULL, NULL);
}

static bool run_pass(opencl_network *network, const network_input *inputs, size_t history,
                     size_t count, network_output *logits, cqt_error *error) {
    const size_t frames = history + count;
    bool ok = OPENCL_TRY(error, clEnqueueWriteBuffer, network->queue, network->memory[MEMORY_IN],
                         CL_TRUE, 0, frames * sizeof *inputs, inputs - history, 0, NULL, NULL) &&
              launch(network, LAYER_STEM, frames, 0, error);
    for (int i = 0; ok && i < NETWORK_BLOCKS; i++) {
        ok = (!network->layers.blocks[i].shifts ||
              launch(network, LAYER_AVERAGE, frames, i, error)) &&
             launch(network, LAYER_BLOCK, frames, i, error);
    }
    return ok && launch(network, LAYER_HEAD, frames, 0, error) &&
           OPENCL_TRY(error, clEnqueueReadBuffer, network->queue, network->memory[MEMORY_IN],
                      CL_TRUE, history * sizeof *logits, count * sizeof *logits, logits, 0, NULL,
                      NULL);
}

bool opencl_network_run(opencl_network *network, const network_input *inputs, size_t earlier,
                        size_t count, network_output *outputs, cqt_error *error) {
    for (size_t done = 0; done < count;) {
        const size_t history = smaller_size(earlier + done, NETWORK_HISTORY_FRAMES);
        const size_t frames = smaller_size(count - done, network->most_frames - history);
        if (!run_pass(network, inputs + done, history, frames, outputs + done, error)) {
            clFinish(network->queue);
            return opencl_explain(network->context, error);
        }
        done += frames;
    }
    for (size_t i = 0; i < count; i++) {
        network_make_probabilities(&outputs[i]);
    }
    return true;
}
