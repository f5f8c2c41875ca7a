#include "compute/engine/engine.h"

#include "compute/device.h"

#include <pthread.h>
#include <stdlib.h>

static void empty_slots(cqt_engine *engine) {
    recent_clear(&engine->recent);
    for (worker_slot *slot = engine->slots; slot < engine->slots + CQT_MAX_THREADS; slot++) {
        if (slot->worker) {
            slot->worker->backend->destroy(slot->worker);
        }
        free(slot->audio.data);
        free(slot->runs);
        *slot = (worker_slot){0};
    }
}

static bool fill_slot(const cqt_engine *engine, worker_slot *slot, cqt_error *error) {
    if (!slot->runs && !(slot->runs = calloc(engine->plan->band_count, sizeof *slot->runs))) {
        return cqt_out_of_memory(error);
    }
    if (!slot->worker) {
        slot->worker = engine->backend->create(engine->device, engine->plan, error);
    }
    return slot->worker != NULL;
}

void engine_follow_device(cqt_engine *engine) {
    const bool opencl = cqt_device_backend(engine->device) == CQT_BACKEND_OPENCL;
    const compute_backend *backend = opencl ? &opencl_backend : &cpu_backend;
    if (engine->backend != backend) {
        empty_slots(engine);
        engine->backend = backend;
        engine->limits = backend->limits(engine->device, engine->plan);
    }
}

bool engine_recover(cqt_engine *engine, const cqt_error *failure, cqt_error *error) {
    if (engine->backend == &cpu_backend || !device_abandon_gpu(engine->device, failure)) {
        return cqt_fail(error, failure->code, "%s", failure->message);
    }
    engine_follow_device(engine);
    return true;
}

cqt_engine *cqt_engine_create(cqt_device *device, const cqt_plan *plan, cqt_error *error) {
    if (!device || !plan) {
        cqt_fail(error, CQT_ERROR_ARGUMENT, "an engine needs a device and a plan");
        return NULL;
    }
    cqt_engine *engine = calloc(1, sizeof *engine);
    if (!engine) {
        cqt_out_of_memory(error);
        return NULL;
    }
    engine->device = device;
    engine->plan = plan;
    engine_follow_device(engine);
    cqt_error failure;
    if (!fill_slot(engine, engine->slots, &failure) && !engine_recover(engine, &failure, error)) {
        cqt_engine_destroy(engine);
        return NULL;
    }
    return engine;
}

void cqt_engine_destroy(cqt_engine *engine) {
    if (engine) {
        empty_slots(engine);
        block_plan_destroy(engine->blocks);
        free(engine);
    }
}

typedef struct {
    cqt_engine *engine;
    const engine_task *task;
    atomic_size_t next_slot, next_piece;
    atomic_bool failed;
    cqt_error *error; /**< Written by the first thread to fail. */
} thread_pool;

static void *work(void *argument) {
    thread_pool *pool = argument;
    const engine_task *task = pool->task;
    worker_slot *slot = &pool->engine->slots[pool->next_slot++];
    cqt_error failure;
    bool ok = fill_slot(pool->engine, slot, &failure);
    for (size_t piece; ok && !pool->failed && (piece = pool->next_piece++) < task->pieces;) {
        ok = task->run(task, slot, piece, &failure);
    }
    if (!ok && !atomic_exchange(&pool->failed, true)) {
        *pool->error = failure;
    }
    return NULL;
}

bool engine_run(cqt_engine *engine, const engine_task *task, cqt_error *error) {
    thread_pool pool = {.engine = engine, .task = task, .error = error};
    pthread_t threads[CQT_MAX_THREADS];
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, (size_t)2 << 20);
    /* If the system refuses a thread, those that did start do its share. */
    size_t started = 0;
    while (started + 1 < smaller_size(task->threads, task->pieces) &&
           pthread_create(&threads[started], &attributes, work, &pool) == 0) {
        started++;
    }
    pthread_attr_destroy(&attributes);
    work(&pool);
    while (started > 0) {
        pthread_join(threads[--started], NULL);
    }
    return !pool.failed;
}

size_t engine_threads(double flop, size_t limit) {
    const double flop_per_thread = 3e7;
    return (size_t)fmin(flop / flop_per_thread + 1, (double)limit);
}

size_t engine_piece_size(size_t count, size_t limit, size_t threads) {
    limit = limit ? limit : 1;
    const size_t pieces = round_up((count + limit - 1) / limit, threads);
    return (count + pieces - 1) / pieces;
}
