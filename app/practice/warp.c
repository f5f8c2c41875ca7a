#include "app/practice/warp.h"

#include "app/practice/target.h"

#include <limits.h>
#include <math.h>
#include <rubberband/rubberband-c.h>
#include <stdlib.h>

enum { BLOCK_SAMPLES = 4096, STAGES = 4 };

#define MARGIN_SECONDS 1.0 /* Kept before the first note and after the last. */
#define CLOSEST_KEYS_SECONDS 0.1

/** Samples of the other take, and where they go, each from the first pair. */
typedef struct {
    unsigned *from, *to;
    size_t count;
    int64_t first_from, first_to;
} key_frames;

typedef struct {
    progress_hook outer;
    int stage;
} staged_progress;

static bool report_stage(void *context, double fraction, cqt_error *error) {
    const staged_progress *progress = context;
    return !progress->outer.report ||
           progress->outer.report(progress->outer.context, (progress->stage + fraction) / STAGES,
                                  error);
}

static bool measure(take_channel audio, staged_progress *progress, performance *out,
                    cqt_error *error) {
    const cqt_source source = take_source(&audio);
    const performance_request request = {
        &source, take_format(audio.audio).sample_rate, 0, INFINITY, 0, {report_stage, progress}};
    const bool done = performance_measure(&request, out, error);
    progress->stage++;
    return done;
}

static void add_key(key_frames *keys, double rate, double from_seconds, double to_seconds) {
    if (!keys->count) {
        keys->first_from = llround(from_seconds * rate);
        keys->first_to = llround(to_seconds * rate);
    }
    const double from = from_seconds * rate - (double)keys->first_from;
    const double to = to_seconds * rate - (double)keys->first_to;
    const double least = CLOSEST_KEYS_SECONDS * rate;
    if (!keys->count || (from > keys->from[keys->count - 1] + least &&
                         to > keys->to[keys->count - 1] + least && fmax(from, to) < INT_MAX)) {
        keys->from[keys->count] = (unsigned)fmax(0, from);
        keys->to[keys->count++] = (unsigned)fmax(0, to);
    }
}

static void place_keys(const cqt_target *targets, const cqt_result *results, size_t count,
                       double rate, key_frames *keys) {
    for (size_t i = 0, last = count; i <= count; i++) {
        if (i < count && results[i].verdict == CQT_MISSED) {
            continue;
        }
        if (last < count) {
            const double from = results[last].sung.end_seconds, to = targets[last].end_seconds;
            if (i == count || fmin(results[i].sung.start_seconds - from,
                                   targets[i].start_seconds - to) > 2 * CLOSEST_KEYS_SECONDS) {
                add_key(keys, rate, from, to);
            }
            if (i == count) {
                add_key(keys, rate, from + MARGIN_SECONDS, to + MARGIN_SECONDS);
            }
        }
        if (i < count) {
            const double from = results[i].sung.start_seconds, to = targets[i].start_seconds;
            if (last == count) {
                const double margin = fmax(0, fmin(MARGIN_SECONDS, fmin(from, to)));
                add_key(keys, rate, from - margin, to - margin);
            }
            add_key(keys, rate, from, to);
            last = i;
        }
    }
}

static bool find_keys(const performance *reference, const performance *other, double rate,
                      key_frames *keys, cqt_error *error) {
    size_t count = 0;
    cqt_target *targets =
        target_notes(&(target_file){.melody = reference->notes}, NULL, 0, &count, error);
    cqt_result *results = calloc(count + 1, sizeof *results);
    keys->from = calloc(2 * count + 2, sizeof *keys->from);
    keys->to = calloc(2 * count + 2, sizeof *keys->to);
    const cqt_comparison comparison = {other->contour, other->notes, targets,
                                       count,          CQT_OWN_TIME, 0};
    const bool done = targets && results && keys->from && keys->to
                          ? cqt_compare(&comparison, results, error)
                          : cqt_out_of_memory(error);
    if (done) {
        place_keys(targets, results, count, rate, keys);
    }
    free(targets);
    free(results);
    return done && (keys->count > 1 ||
                    cqt_fail(error, CQT_ERROR_RANGE, "the two takes have no notes in common"));
}

static bool drain(RubberBandState stretcher, take *out, cqt_error *error) {
    float block[BLOCK_SAMPLES];
    for (int ready; (ready = rubberband_available(stretcher)) > 0;) {
        const unsigned count =
            rubberband_retrieve(stretcher, (float *[]){block},
                                (unsigned)(ready < BLOCK_SAMPLES ? ready : BLOCK_SAMPLES));
        if (!take_append(out, block, count, error)) {
            return false;
        }
    }
    return true;
}

/** Rubber Band reads the audio twice: to study it, with no `out`, and then to stretch it. */
static bool feed(RubberBandState stretcher, take_channel other, const key_frames *keys, take *out,
                 staged_progress *progress, cqt_error *error) {
    const cqt_source source = take_source(&other);
    const unsigned length = keys->from[keys->count - 1];
    for (unsigned done = 0; done < length; done += BLOCK_SAMPLES) {
        float block[BLOCK_SAMPLES];
        const unsigned count = length - done < BLOCK_SAMPLES ? length - done : BLOCK_SAMPLES;
        if (!report_stage(progress, (double)done / length, error) ||
            !source.read(source.context, keys->first_from + done, count, block, error)) {
            return false;
        }
        (out ? rubberband_process : rubberband_study)(stretcher, (const float *[]){block}, count,
                                                      done + count == length);
        if (out && !drain(stretcher, out, error)) {
            return false;
        }
    }
    progress->stage++;
    return true;
}

static bool stretch(take_channel other, const key_frames *keys, take *out,
                    staged_progress *progress, cqt_error *error) {
    static const float silence[BLOCK_SAMPLES];
    for (int64_t left = keys->first_to; left > 0; left -= BLOCK_SAMPLES) {
        if (!take_append(out, silence, (size_t)(left < BLOCK_SAMPLES ? left : BLOCK_SAMPLES),
                         error)) {
            return false;
        }
    }
    const size_t last = keys->count - 1;
    RubberBandState stretcher =
        rubberband_new(take_format(out).sample_rate, 1,
                       RubberBandOptionProcessOffline | RubberBandOptionThreadingNever |
                           RubberBandOptionTransientsSmooth,
                       (double)keys->to[last] / keys->from[last], 1);
    rubberband_set_max_process_size(stretcher, BLOCK_SAMPLES);
    rubberband_set_key_frame_map(stretcher, (unsigned)last, keys->from, keys->to);
    const bool done = feed(stretcher, other, keys, NULL, progress, error) &&
                      feed(stretcher, other, keys, out, progress, error);
    rubberband_delete(stretcher);
    return done;
}

take *take_align(take_channel reference, take_channel other, progress_hook progress,
                 cqt_error *error) {
    const unsigned rate = take_format(other.audio).sample_rate;
    staged_progress staged = {progress, 0};
    performance first = {0}, second = {0};
    key_frames keys = {0};
    take *out = NULL;
    const bool done =
        measure(reference, &staged, &first, error) && measure(other, &staged, &second, error) &&
        find_keys(&first, &second, rate, &keys, error) &&
        (out = take_create((audio_format){.sample_rate = rate, .channels = 1}, 0, error)) &&
        stretch(other, &keys, out, &staged, error);
    performance_release(&first);
    performance_release(&second);
    free(keys.from);
    free(keys.to);
    if (!done) {
        take_destroy(out);
        return NULL;
    }
    take_finish(out);
    return out;
}
