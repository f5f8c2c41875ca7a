#include "app/platform/job.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

struct background_job {
    job_work *work;
    void *context;
    pthread_t thread;
    bool joined;
    _Atomic double fraction;
    atomic_bool cancelled, done;
    bool succeeded; /**< This and the failure are complete before `done` is set. */
    cqt_error failure;
};

static void *run(void *context) {
    background_job *task = context;
    task->succeeded = task->work(task, task->context, &task->failure);
    task->done = true;
    return NULL;
}

background_job *job_start(job_work *work, void *context, cqt_error *error) {
    background_job *task = calloc(1, sizeof *task);
    if (!task) {
        cqt_out_of_memory(error);
        return NULL;
    }
    task->work = work;
    task->context = context;
    const int code = pthread_create(&task->thread, NULL, run, task);
    if (code != 0) {
        free(task);
        cqt_fail(error, CQT_ERROR_MEMORY, "cannot start a thread: %s", strerror(code));
        return NULL;
    }
    return task;
}

void job_destroy(background_job *task) {
    if (task) {
        job_cancel(task);
        job_wait(task, NULL);
        free(task);
    }
}

bool job_report(background_job *self, double fraction, cqt_error *error) {
    self->fraction = fraction;
    return !self->cancelled || cqt_fail(error, CQT_ERROR_IO, "cancelled");
}

double job_progress(const background_job *task) {
    return task->fraction;
}

void job_cancel(background_job *task) {
    task->cancelled = true;
}

bool job_is_cancelled(const background_job *task) {
    return task->cancelled;
}

bool job_is_done(const background_job *task) {
    return task->done;
}

bool job_check(const background_job *task, cqt_error *error) {
    return !task->done || task->succeeded ||
           cqt_fail(error, task->failure.code, "%s", task->failure.message);
}

bool job_wait(background_job *task, cqt_error *error) {
    if (!task->joined) {
        pthread_join(task->thread, NULL);
        task->joined = true;
    }
    return job_check(task, error);
}
