/** Opens the compute device for a worker, in the background if the setup allows. */
#pragma once

#include "app/analysis/analysis.h"
#include "app/analysis/worker.h"

typedef struct {
    analysis_setup setup;
    worker *work;
    pthread_t thread;
    bool running;
    cqt_device *device; /**< For the owner to close, after opener_join and worker_stop. */
} device_opener;

/** Set `setup` and `work` first. In the background, a failure reaches the worker instead. */
bool opener_start(device_opener *opener, cqt_error *error);
void opener_join(device_opener *opener);
