/** Frames on the plan's own grid, from audio in memory. */
#include "compute/engine/engine.h"

/** Keeps sample numbers clear of overflow; it is decades of audio at any rate. */
static const double MAX_SAMPLE = 0x1p50;

typedef struct {
    engine_task task;
    frame_batch whole;
    size_t piece_frames;
    size_t lead_frames; /**< The first piece is this much shorter, so that the rest start blocks. */
} transform_task;

static bool transform_piece(const engine_task *base, worker_slot *slot, size_t piece,
                            cqt_error *error) {
    const transform_task *task = (const transform_task *)base;
    const cqt_plan *plan = slot->worker->plan;
    const size_t end = (piece + 1) * task->piece_frames - task->lead_frames;
    const size_t skipped = piece ? end - task->piece_frames : 0;
    frame_batch batch = task->whole;
    batch.first += (int64_t)skipped;
    batch.count = smaller_size(end, batch.count) - skipped;
    batch.out += skipped * plan->params.bins * output_floats(batch.output);
    batch.chunk = chunk_for_frames(plan, batch.blocks, batch.first, batch.count);
    batch.audio = chunk_audio(&batch.chunk, batch.audio);
    slot->levels = (chunk_cache){0};
    return slot->worker->backend->transform(slot->worker, &batch, error);
}

/** Gives the batch the engine's blocks, if its back end and its output use them. */
static bool add_blocks(cqt_engine *engine, frame_batch *batch, cqt_error *error) {
    if (!engine->limits.block_lanes || batch->output == CQT_SHARPENED) {
        return true;
    }
    if (!engine->blocks) {
        engine->blocks = block_plan_create(engine->plan, engine->limits.block_lanes, error);
    }
    batch->blocks = engine->blocks;
    return batch->blocks != NULL;
}

static bool transform_all(cqt_engine *engine, const frame_batch *whole, cqt_error *error) {
    const cqt_params *params = &engine->plan->params;
    const backend_limits *limits = &engine->limits;
    const size_t frame_floats = params->bins * (whole->output == CQT_MAGNITUDE ? 1 : 2);
    const size_t limit = smaller_size(limits->chunk_samples / params->hop_samples,
                                      limits->buffer_floats / frame_floats);
    const double flop = cqt_plan_flop(engine->plan, whole->count * params->hop_samples);
    const compute_backend *backend = engine->backend;
    const size_t threads =
        engine_threads(flop, backend->transform_workers
                                 ? backend->transform_workers(engine->device, engine->plan, whole)
                                 : limits->workers);
    transform_task task = {{transform_piece, .threads = threads}, .whole = *whole};
    if (!add_blocks(engine, &task.whole, error)) {
        return false;
    }
    const size_t span = task.whole.blocks ? task.whole.blocks->span_frames : 1;
    const int64_t longest_block = span > 1 ? (int64_t)(span / engine->limits.block_lanes) : 1;
    task.lead_frames = (size_t)(whole->first - block_start(whole->first, longest_block));
    const size_t spans = round_up(task.lead_frames + whole->count, span) / span;
    task.piece_frames = span * engine_piece_size(spans, (limit + span / 2) / span, threads);
    task.task.pieces = round_up(spans * span, task.piece_frames) / task.piece_frames;
    return engine_run(engine, &task.task, error);
}

bool cqt_transform(cqt_engine *engine, cqt_audio audio, int64_t first, size_t count,
                   cqt_output output, float *out, cqt_error *error) {
    if (!engine || (!out && count) || (!audio.samples && audio.count)) {
        return cqt_fail(error, CQT_ERROR_ARGUMENT, "%s is NULL",
                        !engine ? "the engine"
                        : !out  ? "the output"
                                : "the audio");
    }
    if ((unsigned)output > CQT_SHARPENED) {
        return cqt_fail(error, CQT_ERROR_ARGUMENT, "there is no output kind %d", (int)output);
    }
    const double hop = (double)engine->plan->params.hop_samples;
    if ((fabs((double)first) + (double)count) * hop > MAX_SAMPLE ||
        fabs((double)audio.first) + (double)audio.count > MAX_SAMPLE) {
        return cqt_fail(error, CQT_ERROR_ARGUMENT, "frames and audio must lie within 2^50 samples");
    }
    frame_batch whole = {.audio = audio, .first = first, .count = count, .output = output};
    whole.out = out;
    engine_follow_device(engine);
    cqt_error failure;
    while (count && !transform_all(engine, &whole, &failure)) {
        if (!engine_recover(engine, &failure, error)) {
            return false;
        }
    }
    return true;
}
