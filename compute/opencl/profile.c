/** Times the transform by the device's own clock, with no transfers in it. */
#include "compute/device.h"
#include "compute/memory.h"
#include "compute/opencl/worker.h"

/** The first pass also allocates, and wakes the device. */
enum { PASSES = 3 };

static double event_seconds(cl_event event, cl_profiling_info moment, cl_ulong since) {
    cl_ulong nanoseconds = since;
    clGetEventProfilingInfo(event, moment, sizeof nanoseconds, &nanoseconds, NULL);
    return (double)(nanoseconds - since) * 1e-9;
}

/** Adds the logged launches to `profile`, and forgets them. */
static void drain(launch_log *log, cqt_profile *profile) {
    cl_ulong first = 0;
    for (size_t i = 0; i < log->count; i++) {
        cl_event event = log->launches[i].event;
        if (i == 0) {
            clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof first, &first, NULL);
        }
        const double end = event_seconds(event, CL_PROFILING_COMMAND_END, first);
        const kernel_id kernel = log->launches[i].kernel;
        double *total = kernel == KERNEL_CLEAN      ? &profile->clean_seconds
                        : kernel == KERNEL_DECIMATE ? &profile->decimate_seconds
                                                    : &profile->frames_seconds;
        *total += end - event_seconds(event, CL_PROFILING_COMMAND_START, first);
        profile->seconds += i + 1 == log->count ? end : 0;
        clReleaseEvent(event);
    }
    log->count = 0;
}

static bool time_pass(opencl_worker *worker, cqt_audio audio, cqt_profile *profile,
                      cqt_error *error) {
    const cqt_plan *plan = worker->base.plan;
    const size_t floats = smaller_size(worker->context->buffer_floats, (size_t)1 << 26);
    const size_t frames = cqt_plan_frames(plan, audio.count);
    const size_t most =
        smaller_size(floats / 4 / plan->params.hop_samples, floats / plan->params.bins) + 1;
    bool ok = true;
    for (size_t done = 0; ok && done < frames; done += most) {
        frame_batch batch = {.first = (int64_t)done, .count = smaller_size(most, frames - done)};
        batch.chunk = chunk_for_frames(plan, NULL, batch.first, batch.count);
        batch.audio = chunk_audio(&batch.chunk, audio);
        ok = worker_transform(worker, &batch, error) && OPENCL_TRY(error, clFinish, worker->queue);
        drain(worker->log, profile);
    }
    return ok || opencl_explain(worker->context, error);
}

bool cqt_device_profile(cqt_device *device, const cqt_plan *plan, const float *samples,
                        size_t count, cqt_profile *profile, cqt_error *error) {
    if (!device || !device->opencl || !plan || !samples || !profile || count > UINT32_MAX) {
        return cqt_fail(error, CQT_ERROR_ARGUMENT,
                        "profiling needs an OpenCL device, a plan and at most 2^32 samples");
    }
    launch_log log = {.count = 0};
    opencl_worker *worker = worker_create(device->opencl, plan, &log, error);
    bool ok = worker != NULL;
    *profile = (cqt_profile){.seconds = INFINITY};
    for (int pass = 0; ok && pass < PASSES; pass++) {
        cqt_profile measured = {0};
        ok = time_pass(worker, (cqt_audio){samples, count, 0}, &measured, error);
        *profile = measured.seconds < profile->seconds ? measured : *profile;
    }
    if (worker) {
        worker_destroy(worker);
    }
    return ok;
}
