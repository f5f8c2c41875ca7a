/** Work on a thread of its own, with progress, cancelling and a result. */
#pragma once

#include <tonefall.h>

typedef struct background_job background_job;

/** Long work calls job_report often, and gives up when that fails. */
typedef bool job_work(background_job *self, void *context, cqt_error *error);

background_job *job_start(job_work *work, void *context, cqt_error *error);

/** Cancels it, waits for it to end, and frees it. */
void job_destroy(background_job *task);

/** For the work: says how far it has come, from 0 to 1. Fails once it has been cancelled. */
bool job_report(background_job *self, double fraction, cqt_error *error);

double job_progress(const background_job *task);
void job_cancel(background_job *task);
bool job_is_cancelled(const background_job *task);

/** Whether the work has ended. All that it wrote may then be read. Any thread. */
bool job_is_done(const background_job *task);

/** Its result if it has ended; until then, success. Any thread. */
bool job_check(const background_job *task, cqt_error *error);

/** Waits for it to end, and gives its result. */
bool job_wait(background_job *task, cqt_error *error);
