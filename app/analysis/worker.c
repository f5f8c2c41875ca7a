#include "app/analysis/worker.h"

#include "app/analysis/tile_maker.h"
#include "app/platform/clock.h"

#include <stdlib.h>

/** Each layer's spectrum and live edge, which may lie across two tiles. */
enum { URGENT_JOBS_PER_ROUND = 6 };

struct worker {
    worker_options options;
    pthread_t thread;
    take_gate gate;
    cqt_device *cpu;

    /* The thread's own. */
    analysis_layer layers[SCENE_LAYERS];
    tile_maker maker;
    readouts meters;

    pthread_mutex_t lock; /**< Guards the rest. The thread holds it except while it computes. */
    pthread_cond_t ordered, served;
    cqt_device *device;
    layer_subject next_subjects[SCENE_LAYERS];
    bool reassigned, new_input;
    work_order order; /**< Its wants are struck off as they are painted. */
    bool unanswered, answering, readouts_lacking;
    double painted_samples; /**< Since there was last nothing to paint. */
    work_results results;
    bool awaited, news, stopping;
    cqt_error failure;
};

static void announce(worker *work) {
    if (!work->awaited && !work->news) {
        work->news = true;
        if (work->options.wake) {
            work->options.wake(work->options.context);
        }
    }
}

/** Whether a job's outcome still matters, and is good. Closing the gate makes jobs fail. */
static bool accept(worker *work, bool succeeded, const cqt_error *error) {
    if (work->reassigned || work->stopping) {
        return false;
    }
    if (!succeeded) {
        work->failure = *error;
        announce(work);
    }
    return succeeded;
}

static bool may_go_on(const worker *work) {
    return !work->reassigned && !work->stopping && work->failure.code == CQT_OK;
}

/** The first want that is urgent, or the first that is not, or NULL. */
static const tile_want *find_want(const worker *work, bool urgent) {
    for (size_t i = 0; i < work->order.wants.count; i++) {
        const tile_want *want = &work->order.wants.wants[i];
        if (want_is_urgent(want, &work->order.query.scene.layers[want->layer]) == urgent) {
            return want;
        }
    }
    return NULL;
}

static void follow_order(worker *work) {
    for (size_t i = 0; i < SCENE_LAYERS; i++) {
        work->layers[i].samples = work->order.query.scene.layers[i].samples;
        work->layers[i].growing = work->order.query.scene.layers[i].growing;
        work->layers[i].head_seconds = work->order.query.scene.layers[i].head_seconds;
        layer_expire(&work->layers[i], work->order.rewritten[i]);
        work->order.rewritten[i] = (sample_range){0};
    }
}

static bool can_paint(const worker *work) {
    return (work->device || work->options.start_on_cpu) && work->order.wants.count > 0 &&
           work->results.delivery_count < BACKLOG_CAPACITY;
}

static void paint_one(worker *work, bool urgent) {
    const tile_want *want = may_go_on(work) && can_paint(work) ? find_want(work, urgent) : NULL;
    if (!want) {
        return;
    }
    const paint_job job = {*want, work->order.complete, work->order.to_host};
    follow_order(work);
    work->maker.device = work->device;
    pthread_mutex_unlock(&work->lock);
    const double began_seconds = clock_seconds();
    tile_delivery delivery = {0};
    cqt_error error;
    const bool painted =
        tile_maker_paint(&work->maker, &work->layers[job.want.layer], &job, &delivery, &error);
    pthread_mutex_lock(&work->lock);
    work->results.paint_seconds += clock_seconds() - began_seconds;
    if (!accept(work, painted, &error)) {
        cqt_patch_destroy(delivery.patch);
        return;
    }
    work->results.deliveries[work->results.delivery_count++] = delivery;
    backlog_strike(&work->order.wants, &delivery, work->order.query.scene.layers);
    work->painted_samples =
        work->order.wants.count > 0 ? work->painted_samples + want_samples(&delivery.want) : 0;
    announce(work);
}

static void measure(worker *work) {
    if (!may_go_on(work) || !(work->unanswered || work->readouts_lacking)) {
        return;
    }
    const bool asked = work->unanswered;
    const readout_query query = work->order.query;
    follow_order(work);
    work->unanswered = false;
    work->answering = asked;
    pthread_mutex_unlock(&work->lock);
    const double began_seconds = clock_seconds();
    readouts *meters = &work->meters;
    readout_copy copy = {0};
    cqt_error error;
    const bool measured = (!asked || readouts_ask(meters, &query, &error)) &&
                          readouts_advance(meters, &error) &&
                          (!meters->changed || readout_copy_take(&copy, meters, &error));
    meters->changed = false;
    pthread_mutex_lock(&work->lock);
    work->results.readout_seconds += clock_seconds() - began_seconds;
    work->answering = false;
    work->readouts_lacking = !readouts_are_complete(meters);
    if (accept(work, measured, &error) && copy.present) {
        readout_copy_clear(&work->results.readouts);
        work->results.readouts = copy;
        announce(work);
    } else {
        readout_copy_clear(&copy);
    }
}

static void adopt_subjects(worker *work) {
    layer_subject subjects[SCENE_LAYERS];
    for (size_t i = 0; i < SCENE_LAYERS; i++) {
        subjects[i] = work->next_subjects[i];
        work->next_subjects[i] = (layer_subject){0};
    }
    const bool new_input = work->new_input;
    work->reassigned = work->new_input = work->readouts_lacking = false;
    gate_set(&work->gate, false);
    pthread_mutex_unlock(&work->lock);
    for (size_t i = 0; i < SCENE_LAYERS; i++) {
        layer_assign(&work->layers[i], subjects[i], new_input);
    }
    readouts_restart(&work->meters, new_input);
    pthread_mutex_lock(&work->lock);
}

static bool is_busy(const worker *work) {
    return work->order.wants.count > 0 || work->unanswered || work->answering ||
           work->readouts_lacking || !work->device;
}

static bool is_served(const worker *work) {
    return work->failure.code != CQT_OK ||
           (work->order.complete ? !is_busy(work)
                                 : !find_want(work, true) && !work->unanswered && !work->answering);
}

static void *run(void *argument) {
    worker *work = argument;
    pthread_setname_np(pthread_self(), "analysis");
    pthread_mutex_lock(&work->lock);
    while (!work->stopping) {
        if (work->reassigned) {
            adopt_subjects(work);
        }
        for (int i = 0; i < URGENT_JOBS_PER_ROUND; i++) {
            paint_one(work, true);
        }
        measure(work);
        if (is_served(work)) {
            pthread_cond_signal(&work->served);
        }
        paint_one(work, false);
        if (is_served(work)) {
            pthread_cond_signal(&work->served);
        }
        const bool has_work = can_paint(work) || work->unanswered || work->readouts_lacking;
        if (!work->stopping && !work->reassigned && (!has_work || !may_go_on(work))) {
            pthread_cond_wait(&work->ordered, &work->lock);
        }
    }
    pthread_mutex_unlock(&work->lock);
    return NULL;
}

static void destroy(worker *work) {
    results_clear(&work->results);
    for (size_t i = 0; i < SCENE_LAYERS; i++) {
        cqt_plan_destroy(work->next_subjects[i].plan);
        layer_assign(&work->layers[i], (layer_subject){0}, true);
    }
    cqt_device_close(work->cpu);
    pthread_cond_destroy(&work->served);
    pthread_cond_destroy(&work->ordered);
    pthread_mutex_destroy(&work->lock);
    pthread_rwlock_destroy(&work->gate.lock);
    free(work);
}

worker *worker_start(const worker_options *options, cqt_error *error) {
    worker *work = calloc(1, sizeof *work);
    if (!work) {
        cqt_out_of_memory(error);
        return NULL;
    }
    pthread_rwlock_init(&work->gate.lock, NULL);
    pthread_mutex_init(&work->lock, NULL);
    pthread_cond_init(&work->ordered, NULL);
    pthread_cond_init(&work->served, NULL);
    work->options = *options;
    work->cpu =
        cqt_device_open(&(cqt_device_options){.backend = CQT_BACKEND_CPU, .threads = 1}, error);
    work->maker = (tile_maker){.cpu = work->cpu};
    work->meters = (readouts){.cpu = work->cpu, .layers = work->layers};
    for (size_t i = 0; i < SCENE_LAYERS; i++) {
        work->layers[i].gate = &work->gate;
    }
    if (work->cpu && (pthread_create(&work->thread, NULL, run, work) == 0 ||
                      cqt_fail(error, CQT_ERROR_MEMORY, "cannot start the analysis thread"))) {
        return work;
    }
    destroy(work);
    return NULL;
}

void worker_stop(worker *work) {
    if (work) {
        pthread_mutex_lock(&work->lock);
        work->stopping = true;
        gate_set(&work->gate, true);
        pthread_cond_signal(&work->ordered);
        pthread_mutex_unlock(&work->lock);
        pthread_join(work->thread, NULL);
        destroy(work);
    }
}

void worker_use_device(worker *work, cqt_device *device, const cqt_error *failure) {
    pthread_mutex_lock(&work->lock);
    work->device = device;
    if (!device) {
        work->failure = *failure;
    }
    announce(work);
    pthread_cond_signal(&work->ordered);
    pthread_mutex_unlock(&work->lock);
}

void worker_assign(worker *work, const layer_subject subjects[SCENE_LAYERS], bool new_input) {
    pthread_mutex_lock(&work->lock);
    gate_set(&work->gate, true);
    for (size_t i = 0; i < SCENE_LAYERS; i++) {
        cqt_plan_destroy(work->next_subjects[i].plan);
        work->next_subjects[i] = subjects[i];
    }
    work->reassigned = true;
    work->new_input |= new_input;
    work->order.wants.count = 0;
    work->unanswered = false;
    work->painted_samples = 0;
    if (new_input) {
        results_clear(&work->results);
    }
    pthread_cond_signal(&work->ordered);
    pthread_mutex_unlock(&work->lock);
}

static void place_order(worker *work, const work_order *order) {
    sample_range rewritten[SCENE_LAYERS];
    for (size_t i = 0; i < SCENE_LAYERS; i++) {
        rewritten[i] = range_union(work->order.rewritten[i], order->rewritten[i]);
    }
    work->order = *order;
    for (size_t i = 0; i < SCENE_LAYERS; i++) {
        work->order.rewritten[i] = rewritten[i];
    }
    /* The tile cache has yet to see these, so it still wants them. */
    for (size_t i = 0; i < work->results.delivery_count; i++) {
        backlog_strike(&work->order.wants, &work->results.deliveries[i], order->query.scene.layers);
    }
    work->unanswered = true;
    pthread_cond_signal(&work->ordered);
}

bool worker_exchange(worker *work, const work_order *order, double wait_seconds,
                     work_results *results, cqt_error *error) {
    const struct timespec deadline = clock_deadline(wait_seconds);
    pthread_mutex_lock(&work->lock);
    place_order(work, order);
    work->awaited = true;
    while (wait_seconds > 0 && !is_served(work) &&
           pthread_cond_clockwait(&work->served, &work->lock, CLOCK_MONOTONIC, &deadline) == 0) {
    }
    work->awaited = work->news = false;
    *results = work->results;
    work->results = (work_results){0};
    pthread_cond_signal(&work->ordered);
    const bool healthy = work->failure.code == CQT_OK ||
                         cqt_fail(error, work->failure.code, "%s", work->failure.message);
    pthread_mutex_unlock(&work->lock);
    return healthy;
}

worker_status worker_check(worker *work) {
    pthread_mutex_lock(&work->lock);
    const double left = backlog_samples(&work->order.wants);
    const worker_status status = {
        .news = work->news,
        .busy = is_busy(work) || work->results.delivery_count > 0 || work->results.readouts.present,
        .progress = left > 0 ? work->painted_samples / (work->painted_samples + left) : 1,
        .device = work->device,
        .painting_device = !work->device && work->options.start_on_cpu ? work->cpu : work->device,
    };
    pthread_mutex_unlock(&work->lock);
    return status;
}
