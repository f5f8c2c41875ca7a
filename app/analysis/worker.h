/** The thread that paints and measures, and the exchange of orders and results with it.
 *
 *  It works in rounds: what is urgent, then the readouts, then one short job of the rest. So a live
 *  edge waits for one job at most, and a stream of urgent work never starves the history. */
#pragma once

#include "app/analysis/results.h"

typedef struct worker worker;

typedef struct {
    /** Paints on the CPU until worker_use_device is called, instead of waiting for it. */
    bool start_on_cpu;
    void (*wake)(void *context);
    void *context;
} worker_options;

worker *worker_start(const worker_options *options, cqt_error *error);
void worker_stop(worker *work);

/** Hands over the device, which must outlive the worker, or the reason why there is none. */
void worker_use_device(worker *work, cqt_device *device, const cqt_error *failure);

/** Takes over the plans, and drops the last order. The old takes are not touched after this. */
void worker_assign(worker *work, const layer_subject subjects[SCENE_LAYERS], bool new_input);

typedef struct {
    backlog wants;
    readout_query query;
    sample_range rewritten[SCENE_LAYERS]; /**< What has been overwritten since the last order. */
    bool complete;                        /**< Nothing is drawn until all of it is done. */
    bool to_host;                         /**< Patches will be copied, not shared. */
} work_order;

/** Replaces the last order, waits up to `wait_seconds` for its urgent part, or all of a complete
 *  one, and moves what has been made to `results`, which must be empty. */
bool worker_exchange(worker *work, const work_order *order, double wait_seconds,
                     work_results *results, cqt_error *error);

typedef struct {
    bool news, busy;
    double progress;
    cqt_device *device; /**< NULL until it is handed over. */
    const cqt_device *painting_device;
} worker_status;

worker_status worker_check(worker *work);
