/** Takes a source through the transform, the network and the candidate finder, a batch of frames
 *  at a time. Threads share a batch by time: each but the first starts its network early. An
 *  OpenCL device can take the network's part. */
#include "compute/device.h"
#include "compute/engine/engine.h"
#include "compute/transcribe/candidates.h"
#include "compute/transcribe/network_opencl.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_THREADS = 16,
    THREAD_FRAMES = 2048,
    LEAST_THREAD_FRAMES = 2 * NETWORK_HISTORY_FRAMES,
    READ_SAMPLES = 1 << 20,
    /* From a frame that is decided to the newest one that the decision needs. */
    LAG_FRAMES = NETWORK_DELAY_FRAMES + CANDIDATE_AHEAD_FRAMES,
    LEAD_IN_FRAMES = NETWORK_LEVEL_FRAMES + NETWORK_HISTORY_FRAMES + CANDIDATE_HISTORY_FRAMES,
};

static const double MAX_SAMPLE = 0x1p49;

struct cqt_transcriber {
    double sample_rate;
    int64_t hop, reach;
    size_t bins, threads; /**< A low rate holds fewer bins than the network reads. */
    cqt_plan *plan;
    cqt_device *device;
    cqt_engine *engine;
    note_network *networks[MOST_THREADS]; /**< The first has seen every frame so far. */
    float_buffer audio;
    /** The batch. Its magnitudes follow those of the NETWORK_DELAY_FRAMES frames before it. */
    float *magnitudes, *levels;
    network_output *outputs;

    /** While the network runs on a device, `networks` rest, and the batch has inputs too. They
     *  follow those of the NETWORK_HISTORY_FRAMES frames before it. */
    cqt_device *network_device;
    opencl_network *device_network;
    network_input *inputs;
    int64_t first_frame; /**< Since the last seek. */

    int64_t next_frame;
    bool finished;
    level_history level;
    candidate_finder finder;
};

static bool make_plan(cqt_transcriber *transcriber, double a4_hz, cqt_error *error) {
    const double rate = transcriber->sample_rate;
    const bool usable = rate >= CQT_MIN_SAMPLE_RATE && rate <= CQT_MAX_SAMPLE_RATE;
    cqt_params params = {
        .sample_rate = rate,
        .fmin_hz = cqt_note_to_hz(CQT_LOWEST_HEARD_NOTE - 1.0 / NETWORK_BINS_PER_NOTE, a4_hz),
        .bins_per_octave = NETWORK_BINS_PER_NOTE * CQT_PITCH_CLASSES,
        .hop_samples = usable ? (size_t)lround(rate / NETWORK_FRAME_RATE) : 1,
        .gamma_hz = NETWORK_GAMMA_HZ};
    cqt_plan *widest = cqt_plan_create(&params, error);
    if (!widest) {
        return false;
    }
    transcriber->bins = params.bins = smaller_size(cqt_plan_params(widest)->bins, NETWORK_BINS);
    cqt_plan_destroy(widest);
    transcriber->plan = cqt_plan_create(&params, error);
    transcriber->hop = (int64_t)params.hop_samples;
    transcriber->reach = (int64_t)cqt_plan_reach_samples(transcriber->plan);
    return transcriber->plan != NULL;
}

static bool make_parts(cqt_transcriber *transcriber, unsigned threads, cqt_error *error) {
    const cqt_device_options cpu = {.backend = CQT_BACKEND_CPU, .threads = threads};
    transcriber->device = cqt_device_open(&cpu, error);
    if (!transcriber->device) {
        return false;
    }
    transcriber->threads = smaller_size(transcriber->device->options.threads, MOST_THREADS);
    const size_t frames = transcriber->threads * THREAD_FRAMES;
    transcriber->magnitudes = calloc(NETWORK_DELAY_FRAMES + frames, NETWORK_BINS * sizeof(float));
    transcriber->levels = calloc(frames, sizeof(float));
    transcriber->outputs = calloc(frames, sizeof(network_output));
    if (!transcriber->magnitudes || !transcriber->levels || !transcriber->outputs) {
        return cqt_out_of_memory(error);
    }
    transcriber->engine = cqt_engine_create(transcriber->device, transcriber->plan, error);
    transcriber->networks[0] = network_create(transcriber->device->routines, error);
    return transcriber->engine && transcriber->networks[0];
}

cqt_transcriber *cqt_transcriber_create(const cqt_transcriber_options *options, cqt_error *error) {
    if (!options) {
        cqt_fail(error, CQT_ERROR_ARGUMENT, "a transcriber needs a sample rate");
        return NULL;
    }
    cqt_transcriber *transcriber = calloc(1, sizeof *transcriber);
    if (!transcriber) {
        cqt_out_of_memory(error);
        return NULL;
    }
    transcriber->sample_rate = options->sample_rate;
    if (!make_plan(transcriber, options->a4_hz, error) ||
        !make_parts(transcriber, options->threads, error)) {
        cqt_transcriber_destroy(transcriber);
        return NULL;
    }
    cqt_transcriber_seek(transcriber, 0);
    return transcriber;
}

void cqt_transcriber_destroy(cqt_transcriber *transcriber) {
    if (!transcriber) {
        return;
    }
    for (size_t i = 0; i < MOST_THREADS; i++) {
        network_destroy(transcriber->networks[i]);
    }
    opencl_network_destroy(transcriber->device_network);
    free(transcriber->inputs);
    cqt_engine_destroy(transcriber->engine);
    cqt_device_close(transcriber->device);
    cqt_plan_destroy(transcriber->plan);
    free(transcriber->audio.data);
    free(transcriber->magnitudes);
    free(transcriber->levels);
    free(transcriber->outputs);
    free(transcriber);
}

void cqt_transcriber_seek(cqt_transcriber *transcriber, int64_t sample) {
    if (!transcriber) {
        return;
    }
    sample = clamp_index(sample, 0, (int64_t)MAX_SAMPLE);
    transcriber->next_frame = clamp_index(sample / transcriber->hop - LEAD_IN_FRAMES, 0, INT64_MAX);
    transcriber->first_frame = transcriber->next_frame;
    transcriber->finished = false;
    transcriber->level = (level_history){0};
    transcriber->finder =
        (candidate_finder){.next_frame = transcriber->next_frame - NETWORK_DELAY_FRAMES,
                           .frame_seconds = (double)transcriber->hop / transcriber->sample_rate,
                           .earliest_seconds = (double)sample / transcriber->sample_rate};
    network_reset(transcriber->networks[0]);
}

bool cqt_transcriber_use_device(cqt_transcriber *transcriber, cqt_device *device,
                                cqt_error *error) {
    if (!transcriber || !device || transcriber->network_device ||
        transcriber->next_frame != transcriber->first_frame) {
        return cqt_fail(error, CQT_ERROR_ARGUMENT,
                        "a transcriber takes one device, before it advances");
    }
    transcriber->network_device = device;
    if (cqt_device_backend(device) == CQT_BACKEND_CPU) {
        return true;
    }
    transcriber->inputs = calloc(NETWORK_HISTORY_FRAMES + transcriber->threads * THREAD_FRAMES,
                                 sizeof(network_input));
    if (!transcriber->inputs) {
        return cqt_out_of_memory(error);
    }
    cqt_error failure;
    transcriber->device_network = opencl_network_create(device->opencl, &failure);
    return transcriber->device_network || device_abandon_gpu(device, &failure) ||
           cqt_fail(error, failure.code, "%s", failure.message);
}

static float *batch_frame(const cqt_transcriber *transcriber, size_t frame) {
    return transcriber->magnitudes + (NETWORK_DELAY_FRAMES + frame) * NETWORK_BINS;
}

/** Fills `count` frames of the batch from its frame `first`. */
static bool transform_frames(cqt_transcriber *transcriber, const cqt_source *source, size_t first,
                             size_t count, cqt_error *error) {
    const int64_t frame = transcriber->next_frame + (int64_t)first, hop = transcriber->hop;
    const int64_t from = clamp_index(frame * hop - transcriber->reach, 0, source->samples);
    const int64_t to = clamp_index((frame + (int64_t)count - 1) * hop + transcriber->reach + 1, 0,
                                   source->samples);
    const size_t samples = (size_t)(to - from), bins = transcriber->bins;
    float *out = batch_frame(transcriber, first);
    if (!float_buffer_reserve(&transcriber->audio, samples, error) ||
        (samples &&
         !source->read(source->context, from, samples, transcriber->audio.data, error)) ||
        !cqt_transform(transcriber->engine, (cqt_audio){transcriber->audio.data, samples, from},
                       frame, count, CQT_MAGNITUDE, out, error)) {
        return false;
    }
    for (size_t i = count; bins < NETWORK_BINS && i-- > 0;) {
        memmove(out + i * NETWORK_BINS, out + i * bins, bins * sizeof *out);
        memset(out + i * NETWORK_BINS + bins, 0, (NETWORK_BINS - bins) * sizeof *out);
    }
    for (size_t i = first; i < first + count; i++) {
        transcriber->levels[i] = level_follow(&transcriber->level, batch_frame(transcriber, i));
    }
    return true;
}

typedef struct {
    engine_task task;
    cqt_transcriber *transcriber;
    size_t frames;
} network_task;

static bool run_piece(const engine_task *base, worker_slot *slot, size_t piece, cqt_error *error) {
    (void)slot;
    const network_task *task = (const network_task *)base;
    cqt_transcriber *transcriber = task->transcriber;
    note_network **network = &transcriber->networks[piece];
    if (!*network && !(*network = network_create(transcriber->device->routines, error))) {
        return false;
    }
    /* Every piece takes as many steps, its early start included. */
    const size_t shared = task->frames - (base->pieces > 1 ? NETWORK_HISTORY_FRAMES : 0);
    const size_t first = shared * piece / base->pieces;
    const size_t end = shared * (piece + 1) / base->pieces + (task->frames - shared);
    for (size_t i = first; i < end; i++) {
        network_input input;
        network_output unused;
        const bool early = piece > 0 && i < first + NETWORK_HISTORY_FRAMES;
        network_make_input(batch_frame(transcriber, i), transcriber->levels[i], &input);
        network_step(*network, &input, early ? &unused : &transcriber->outputs[i]);
    }
    return true;
}

static size_t count_pieces(const cqt_transcriber *transcriber, size_t frames) {
    return (size_t)clamp_index((int64_t)(frames / LEAST_THREAD_FRAMES), 1,
                               (int64_t)transcriber->threads);
}

static bool run_task(network_task task, cqt_error *error) {
    task.task.pieces = task.task.threads = count_pieces(task.transcriber, task.frames);
    cqt_error failure;
    return engine_run(task.transcriber->engine, &task.task, &failure) ||
           cqt_fail(error, failure.code, "%s", failure.message);
}

static bool run_on_cpu(cqt_transcriber *transcriber, size_t frames, cqt_error *error) {
    if (!run_task((network_task){{.run = run_piece}, transcriber, frames}, error)) {
        return false;
    }
    const size_t pieces = count_pieces(transcriber, frames);
    note_network *newest = transcriber->networks[pieces - 1];
    transcriber->networks[pieces - 1] = transcriber->networks[0];
    transcriber->networks[0] = newest;
    return true;
}

static bool make_inputs(const engine_task *base, worker_slot *slot, size_t piece,
                        cqt_error *error) {
    (void)slot;
    (void)error;
    const network_task *task = (const network_task *)base;
    const cqt_transcriber *transcriber = task->transcriber;
    for (size_t i = task->frames * piece / base->pieces;
         i < task->frames * (piece + 1) / base->pieces; i++) {
        network_make_input(batch_frame(transcriber, i), transcriber->levels[i],
                           &transcriber->inputs[NETWORK_HISTORY_FRAMES + i]);
    }
    return true;
}

/** If a GPU that was chosen automatically fails, the CPU's network catches up and takes over. */
static bool run_on_device(cqt_transcriber *transcriber, size_t frames, cqt_error *error) {
    const network_input *inputs = transcriber->inputs + NETWORK_HISTORY_FRAMES;
    const size_t earlier = (size_t)clamp_index(transcriber->next_frame - transcriber->first_frame,
                                               0, NETWORK_HISTORY_FRAMES);
    cqt_error failure;
    if (run_task((network_task){{.run = make_inputs}, transcriber, frames}, &failure) &&
        opencl_network_run(transcriber->device_network, inputs, earlier, frames,
                           transcriber->outputs, &failure)) {
        memmove(transcriber->inputs, transcriber->inputs + frames,
                NETWORK_HISTORY_FRAMES * sizeof *inputs);
        return true;
    }
    if (!device_abandon_gpu(transcriber->network_device, &failure)) {
        return cqt_fail(error, failure.code, "%s", failure.message);
    }
    opencl_network_destroy(transcriber->device_network);
    transcriber->device_network = NULL;
    for (const network_input *input = inputs - earlier; input < inputs; input++) {
        network_step(transcriber->networks[0], input, transcriber->outputs);
    }
    return run_on_cpu(transcriber, frames, error);
}

static bool run_batch(cqt_transcriber *transcriber, const cqt_source *source, size_t frames,
                      cqt_note_list *candidates, cqt_error *error) {
    const size_t read_frames = READ_SAMPLES / (size_t)transcriber->hop;
    for (size_t first = 0; first < frames; first += read_frames) {
        if (!transform_frames(transcriber, source, first, smaller_size(read_frames, frames - first),
                              error)) {
            return false;
        }
    }
    if (!(transcriber->device_network ? run_on_device : run_on_cpu)(transcriber, frames, error)) {
        return false;
    }
    for (size_t i = 0; i < frames; i++, transcriber->next_frame++) {
        if (!candidates_push(&transcriber->finder, &transcriber->outputs[i],
                             transcriber->magnitudes + i * NETWORK_BINS, candidates, error)) {
            return false;
        }
    }
    memmove(transcriber->magnitudes, transcriber->magnitudes + frames * NETWORK_BINS,
            sizeof(float) * NETWORK_DELAY_FRAMES * NETWORK_BINS);
    return true;
}

bool cqt_transcriber_advance(cqt_transcriber *transcriber, const cqt_source *source, int64_t sample,
                             cqt_note_list *candidates, cqt_error *error) {
    if (!transcriber || !source || !source->read || !candidates) {
        return cqt_fail(error, CQT_ERROR_ARGUMENT, "notes need a transcriber, a source and a list");
    }
    if (source->samples < 0 || (double)source->samples > MAX_SAMPLE) {
        return cqt_fail(error, CQT_ERROR_ARGUMENT, "a source must have from 0 to 2^49 samples");
    }
    const int64_t hop = transcriber->hop;
    const int64_t available = source->growing
                                  ? (source->samples - transcriber->reach + hop - 1) / hop
                                  : source->samples / hop + 2 + NETWORK_DELAY_FRAMES;
    const int64_t wanted =
        clamp_index(sample, 0, source->samples) / hop + 2 + CANDIDATE_EARLY_FRAMES + LAG_FRAMES;
    const int64_t end = wanted < available ? wanted : available;
    while (!transcriber->finished && transcriber->next_frame < end) {
        const size_t frames = smaller_size((size_t)(end - transcriber->next_frame),
                                           transcriber->threads * THREAD_FRAMES);
        if (!run_batch(transcriber, source, frames, candidates, error)) {
            return false;
        }
    }
    if (transcriber->finished || source->growing || transcriber->next_frame < available) {
        return true;
    }
    transcriber->finished = true;
    return candidates_pending(&transcriber->finder,
                              (double)source->samples / transcriber->sample_rate, candidates,
                              error);
}

int64_t cqt_transcriber_position(const cqt_transcriber *transcriber) {
    if (!transcriber) {
        return 0;
    }
    const int64_t frame = transcriber->next_frame - LAG_FRAMES - CANDIDATE_EARLY_FRAMES;
    return transcriber->finished ? INT64_MAX
                                 : clamp_index(frame * transcriber->hop - 1, 0, INT64_MAX);
}

bool cqt_transcriber_pending(const cqt_transcriber *transcriber, cqt_note_list *candidates,
                             cqt_error *error) {
    if (!transcriber || !candidates) {
        return cqt_fail(error, CQT_ERROR_ARGUMENT, "notes need a transcriber and a list");
    }
    return transcriber->finished ||
           candidates_pending(&transcriber->finder, INFINITY, candidates, error);
}

/** Drops the notes from index `first` on that start at or after `seconds`. */
static void keep_before(cqt_note_list *list, size_t first, double seconds) {
    size_t kept = first;
    for (size_t i = first; i < list->count; i++) {
        if (list->notes[i].start_seconds < seconds) {
            list->notes[kept++] = list->notes[i];
        }
    }
    list->count = kept;
}

bool cqt_transcribe(cqt_transcriber *transcriber, const cqt_source *source, int64_t first_sample,
                    int64_t end_sample, cqt_note_list *candidates, cqt_error *error) {
    const size_t before = candidates ? candidates->count : 0;
    cqt_transcriber_seek(transcriber, first_sample);
    for (int64_t target = end_sample;;) {
        if (!cqt_transcriber_advance(transcriber, source, target, candidates, error)) {
            return false;
        }
        const double end_seconds = (double)end_sample / transcriber->sample_rate;
        keep_before(candidates, before, end_seconds);
        const size_t ended = candidates->count;
        if (!cqt_transcriber_pending(transcriber, candidates, error)) {
            return false;
        }
        keep_before(candidates, ended, end_seconds);
        if (candidates->count == ended || target >= source->samples) {
            return true;
        }
        candidates->count = ended;
        target =
            clamp_index(target, 0, source->samples) + NETWORK_FRAME_RATE / 2 * transcriber->hop;
    }
}

bool cqt_find_notes(const cqt_source *source, const cqt_transcriber_options *options,
                    cqt_note_list *notes, cqt_error *error) {
    cqt_transcriber *transcriber = cqt_transcriber_create(options, error);
    cqt_note_list found = {0};
    bool done = transcriber && cqt_transcribe(transcriber, source, 0, INT64_MAX, &found, error);
    cqt_notes_select(&found, CQT_DEFAULT_CONFIDENCE);
    done = done && cqt_notes_append(notes, found.notes, found.count, error);
    cqt_notes_free(&found);
    cqt_transcriber_destroy(transcriber);
    return done;
}
