/** Runs a back end's workers side by side, and moves to the CPU when an automatic GPU fails. */
#pragma once

#include "compute/engine/backend.h"
#include "compute/engine/chunk_cache.h"
#include "compute/engine/recent.h"
#include "compute/memory.h"

/** A worker, with the host memory that painting needs beside it. */
typedef struct {
    compute_worker *worker;
    chunk_cache levels;
    float_buffer audio;
    column_run *runs; /**< One a band. */
} worker_slot;

struct cqt_engine {
    cqt_device *device;
    const cqt_plan *plan;
    const compute_backend *backend;
    backend_limits limits;
    recent_patches recent;
    block_plan *blocks;                 /**< Made when first needed, which painting never does. */
    worker_slot slots[CQT_MAX_THREADS]; /**< Filled on first use. */
};

/** Work in pieces that may be done in any order. It starts a struct that holds the details. */
typedef struct engine_task engine_task;
struct engine_task {
    bool (*run)(const engine_task *task, worker_slot *slot, size_t piece, cqt_error *error);
    size_t pieces, threads;
};

bool engine_run(cqt_engine *engine, const engine_task *task, cqt_error *error);

/** How many threads, of at most `limit`, this much arithmetic repays starting. */
size_t engine_threads(double flop, size_t limit);

/** The size of piece, at most `limit`, that shares `count` items evenly among the threads. */
size_t engine_piece_size(size_t count, size_t limit, size_t threads);

/** Takes up the device's back end, which another engine's failure may have changed. */
void engine_follow_device(cqt_engine *engine);

/** After `failure`: whether the engine has moved to the CPU back end and should try again.
 *  If not, the failure is copied to `error`. */
bool engine_recover(cqt_engine *engine, const cqt_error *failure, cqt_error *error);
