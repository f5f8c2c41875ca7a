#include "compute/engine/engine.h"

#include "compute/device.h"

#include <pthread.h>
#include <stdlib.h>

static void empty_seats(cqt_engine *engine) {
    recent_clear(&engine->recent);
    for (engine_seat *seat = engine->seats; seat < engine->seats + CQT_MAX_THREADS; seat++) {
        if (seat->worker) {
            seat->worker->backend->destroy(seat->worker);
        }
        free(seat->audio.data);
        free(seat->runs);
        *seat = (engine_seat){0};
    }
}

static bool fill_seat(const cqt_engine *engine, engine_seat *seat, cqt_error *error) {
    if (!seat->runs && !(seat->runs = calloc(engine->plan->band_count, sizeof *seat->runs))) {
        return cqt_out_of_memory(error);
    }
    if (!seat->worker) {
        seat->worker = engine->backend->create(engine->device, engine->plan, error);
    }
    return seat->worker != NULL;
}

void engine_follow_device(cqt_engine *engine) {
    const bool opencl = cqt_device_backend(engine->device) == CQT_BACKEND_OPENCL;
    const compute_backend *backend = opencl ? &opencl_backend : &cpu_backend;
    if (engine->backend != backend) {
        empty_seats(engine);
        engine->backend = backend;
        engine->appetite = backend->appetite(engine->device, engine->plan);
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
    if (!fill_seat(engine, engine->seats, &failure) && !engine_recover(engine, &failure, error)) {
        cqt_engine_destroy(engine);
        return NULL;
    }
    return engine;
}

void cqt_engine_destroy(cqt_engine *engine) {
    if (engine) {
        empty_seats(engine);
        free(engine);
    }
}

typedef struct {
    cqt_engine *engine;
    const engine_task *task;
    atomic_size_t next_seat, next_piece;
    atomic_bool failed;
    cqt_error *error; /**< Written by the first thread to fail. */
} crew;

static void *work(void *argument) {
    crew *team = argument;
    const engine_task *task = team->task;
    engine_seat *seat = &team->engine->seats[team->next_seat++];
    cqt_error failure;
    bool ok = fill_seat(team->engine, seat, &failure);
    for (size_t piece; ok && !team->failed && (piece = team->next_piece++) < task->pieces;) {
        ok = task->run(task, seat, piece, &failure);
    }
    if (!ok && !atomic_exchange(&team->failed, true)) {
        *team->error = failure;
    }
    return NULL;
}

bool engine_run(cqt_engine *engine, const engine_task *task, cqt_error *error) {
    crew team = {.engine = engine, .task = task, .error = error};
    pthread_t threads[CQT_MAX_THREADS];
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, (size_t)2 << 20);
    /* If the system refuses a thread, those that did start do its share. */
    size_t started = 0;
    while (started + 1 < smaller_size(task->threads, task->pieces) &&
           pthread_create(&threads[started], &attributes, work, &team) == 0) {
        started++;
    }
    pthread_attr_destroy(&attributes);
    work(&team);
    while (started > 0) {
        pthread_join(threads[--started], NULL);
    }
    return !team.failed;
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
