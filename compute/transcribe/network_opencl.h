/** The note network on an OpenCL device, many frames at a time. It keeps nothing between calls. */
#pragma once

#include "compute/opencl/opencl.h"
#include "compute/transcribe/network.h"

typedef struct opencl_network opencl_network;

opencl_network *opencl_network_create(const opencl_context *context, cqt_error *error);
void opencl_network_destroy(opencl_network *network);

/** Gives what network_step would for `count` inputs, after the `earlier` ones that lie before them
 *  in memory. Only the last NETWORK_HISTORY_FRAMES of those are read. */
bool opencl_network_run(opencl_network *network, const network_input *inputs, size_t earlier,
                        size_t count, network_output *outputs, cqt_error *error);
