/** A transcriber reads its audio, waits for its device and decides on notes with one thread. With
 *  many cores that is most of the time, so several transcribers then take a stretch each. */
#include "app/commands/note_device.h"

#include "app/platform/job.h"

#include <glib.h>
#include <math.h>
#include <stdlib.h>

enum { MOST_STRETCHES = 8, STRETCH_THREADS = 4, LEAST_STRETCH_SECONDS = 60 };

typedef struct {
    cqt_device *device;
    cqt_transcriber_options options;
    cqt_transcriber *transcribers[MOST_STRETCHES]; /**< Made with `options` when first needed. */
} note_device;

typedef struct {
    note_device *owner;
    const note_search *search;
    size_t index, count;
    batch_job *job;       /**< The first stretch runs on the lane's thread, and shows progress. */
    background_job *task; /**< The others run as jobs. */
    cqt_note_list found;
} audio_stretch;

bool note_device_open(batch_lane *lane, const batch_job *job, double seconds, cqt_error *error) {
    if (lane->state) {
        return true;
    }
    note_device *own = calloc(1, sizeof *own);
    if (!own) {
        return cqt_out_of_memory(error);
    }
    cqt_device_options choice = lane->device;
    choice.expected_flop = CQT_NOTE_FLOP_PER_SECOND * fmax(seconds, 1) * (double)job->inputs_left;
    own->device = cqt_device_open(&choice, error);
    lane->state = own;
    lane->broken = !own->device;
    return !lane->broken;
}

static void drop_transcribers(note_device *own) {
    for (size_t i = 0; i < MOST_STRETCHES; i++) {
        cqt_transcriber_destroy(own->transcribers[i]);
        own->transcribers[i] = NULL;
    }
}

void note_device_release(void *state) {
    note_device *own = state;
    drop_transcribers(own);
    cqt_device_close(own->device);
    free(own);
}

static bool read_stretch(void *context, int64_t first, size_t count, float *out, cqt_error *error) {
    const audio_stretch *part = context;
    const cqt_source *source = &part->search->source;
    const double done = fmin((double)first * (double)part->count / (double)source->samples, 1);
    return (part->task ? job_report(part->task, 0, error)
                       : batch_progress(part->job, part->search->share * done, error)) &&
           source->read(source->context, first, count, out, error);
}

static bool transcribe_stretch(background_job *self, void *context, cqt_error *error) {
    audio_stretch *part = context;
    part->task = self;
    cqt_transcriber **transcriber = &part->owner->transcribers[part->index];
    if (!*transcriber && (!(*transcriber = cqt_transcriber_create(&part->owner->options, error)) ||
                          !cqt_transcriber_use_device(*transcriber, part->owner->device, error))) {
        return false;
    }
    const cqt_source source = {read_stretch, part, .samples = part->search->source.samples};
    const int64_t length = source.samples / (int64_t)part->count;
    const int64_t first = length * (int64_t)part->index;
    return cqt_transcribe(*transcriber, &source, first,
                          part->index + 1 < part->count ? first + length : INT64_MAX, &part->found,
                          error);
}

/** Returns the number of stretches, and shares the threads among them. */
static size_t divide_work(note_device *own, const note_search *search, unsigned threads) {
    const unsigned cores = threads ? threads : g_get_num_processors();
    const double room =
        (double)search->source.samples / search->sample_rate / LEAST_STRETCH_SECONDS;
    const unsigned count =
        (unsigned)fmax(fmin(MIN(cores / STRETCH_THREADS, MOST_STRETCHES), room), 1);
    const cqt_transcriber_options wanted = {search->sample_rate, search->a4_hz,
                                            count > 1 ? cores / count : threads};
    if (wanted.sample_rate != own->options.sample_rate || wanted.a4_hz != own->options.a4_hz ||
        wanted.threads != own->options.threads) {
        drop_transcribers(own);
        own->options = wanted;
    }
    return count;
}

bool note_device_find(batch_lane *lane, batch_job *job, const note_search *search,
                      cqt_note_list *candidates, cqt_error *error) {
    note_device *own = lane->state;
    const size_t count = divide_work(own, search, lane->opts->threads);
    audio_stretch parts[MOST_STRETCHES] = {{own, search, 0, count, .job = job}};
    background_job *tasks[MOST_STRETCHES] = {0};
    bool done = true;
    for (size_t i = 1; done && i < count; i++) {
        parts[i] = (audio_stretch){own, search, i, .count = count};
        done = (tasks[i] = job_start(transcribe_stretch, &parts[i], error)) != NULL;
    }
    done = done && transcribe_stretch(NULL, parts, error);
    for (size_t i = 0; i < count; i++) {
        done = done && (i == 0 || job_wait(tasks[i], error)) &&
               cqt_notes_append(candidates, parts[i].found.notes, parts[i].found.count, error);
        job_destroy(tasks[i]);
        cqt_notes_free(&parts[i].found);
    }
    if (!done) {
        drop_transcribers(own);
    }
    stats_set_device(&job->stats, own->device);
    return done;
}
