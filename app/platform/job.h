/** Work on a thread of its own, with progress, cancelling and a result. */
#pragma once

#include <tonefall.h>

typedef struct job job;

/** Long work calls job_report often, and gives up when that fails. */
typedef bool job_work(job *self, void *context, cqt_error *error);

job *job_start(job_work *work, void *context, cqt_error *error);

/** Cancels it, waits for it to end, and frees it. */
void job_destroy(job *task);

/** For the work: says how far it has come, from 0 to 1. Fails once it has been cancelled. */
bool job_report(job *self, double fraction, cqt_error *error);

double job_progress(const job *task);
void job_cancel(job *task);
bool job_is_cancelled(const job *task);

/** Whether the work has ended. All that it wrote may then be read. Any thread. */
bool job_is_done(const job *task);

/** Its result if it has ended; until then, success. Any thread. */
bool job_check(const job *task, cqt_error *error);

/** Waits for it to end, and gives its result. */
bool job_wait(job *task, cqt_error *error);
