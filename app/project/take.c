#include "app/project/take.h"

#include "app/platform/clock.h"
#include "app/platform/spool.h"

#include <libavutil/macros.h>
#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    BLOCK_FLOATS = 16384,
    MAX_GAPS = 1024,
    /* Audio outlasts the keep-limit by this much, so that saving the oldest has time to read it. */
    GRACE_SECONDS = 5,
};
static const int64_t ENDLESS_SAMPLES = INT64_MAX / 4;
static const double LONGEST_WAIT_SECONDS = 1e9;

struct take {
    audio_format format;
    spool file; /**< A ring: sample n lies at n modulo `ring_samples`. */
    int64_t keep_samples, ring_samples;
    atomic_uint holders;

    pthread_mutex_t lock;
    pthread_cond_t changed;
    int64_t awaited; /**< The least length that anyone waits for. */
    take_extent extent;
    int64_t lapped; /**< Samples before this are gone, or going. */
    sample_range rewritten;
    sample_range gaps[MAX_GAPS];
    size_t gap_count;
};

sample_range range_union(sample_range a, sample_range b) {
    if (a.first >= a.end || b.first >= b.end) {
        return a.first < a.end ? a : b.first < b.end ? b : (sample_range){0};
    }
    return (sample_range){FFMIN(a.first, b.first), FFMAX(a.end, b.end)};
}

take *take_create(audio_format format, double keep_seconds, cqt_error *error) {
    take *audio = calloc(1, sizeof *audio);
    if (!audio) {
        cqt_out_of_memory(error);
        return NULL;
    }
    const double keep = fmin(ceil(keep_seconds * format.sample_rate), (double)ENDLESS_SAMPLES);
    audio->format = format;
    audio->keep_samples = keep > 0 ? (int64_t)keep : ENDLESS_SAMPLES;
    audio->ring_samples = audio->keep_samples + (int64_t)GRACE_SECONDS * format.sample_rate;
    audio->holders = 1;
    audio->extent.growing = true;

    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(&audio->changed, &attributes);
    pthread_condattr_destroy(&attributes);
    pthread_mutex_init(&audio->lock, NULL);
    if (!spool_open(&audio->file, error)) {
        take_destroy(audio);
        return NULL;
    }
    return audio;
}

take *take_retain(take *audio) {
    audio->holders++;
    return audio;
}

void take_destroy(take *audio) {
    if (audio && --audio->holders == 0) {
        spool_close(&audio->file);
        pthread_cond_destroy(&audio->changed);
        pthread_mutex_destroy(&audio->lock);
        free(audio);
    }
}

audio_format take_format(const take *audio) {
    return audio->format;
}

static size_t bytes_of(const take *audio, size_t samples) {
    return samples * audio->format.channels * sizeof(float);
}

static int64_t ring_offset(const take *audio, int64_t sample) {
    return sample % audio->ring_samples * (int64_t)bytes_of(audio, 1);
}

/** How many of `count` samples from `first` lie before the ring's seam. */
static size_t before_seam(const take *audio, int64_t first, size_t count) {
    return (size_t)FFMIN((int64_t)count, audio->ring_samples - first % audio->ring_samples);
}

/** Tells readers of samples that are now in the spool. */
static void publish(take *audio, sample_range written) {
    pthread_mutex_lock(&audio->lock);
    const int64_t old_end = audio->extent.kept.end;
    audio->rewritten =
        range_union(audio->rewritten, (sample_range){written.first, FFMIN(written.end, old_end)});
    if (written.end > old_end) {
        const int64_t kept_from = FFMAX(0, written.end - audio->keep_samples);
        audio->extent.kept = (sample_range){kept_from, written.end};
    }
    if (written.end >= audio->awaited) {
        audio->awaited = INT64_MAX;
        pthread_cond_broadcast(&audio->changed);
    }
    pthread_mutex_unlock(&audio->lock);
}

bool take_overwrite(take *audio, int64_t first, const float *samples, size_t count,
                    cqt_error *error) {
    while (count > 0) {
        const size_t step = before_seam(audio, first, count);
        const int64_t end = first + (int64_t)step;
        pthread_mutex_lock(&audio->lock);
        audio->lapped = FFMAX(audio->lapped, end - audio->ring_samples);
        pthread_mutex_unlock(&audio->lock);
        if (!spool_write(&audio->file, ring_offset(audio, first), samples, bytes_of(audio, step),
                         error)) {
            return false;
        }
        publish(audio, (sample_range){first, end});
        first = end;
        samples += step * audio->format.channels;
        count -= step;
    }
    return true;
}

sample_range take_rewritten(take *audio) {
    pthread_mutex_lock(&audio->lock);
    const sample_range range = audio->rewritten;
    audio->rewritten = (sample_range){0};
    pthread_mutex_unlock(&audio->lock);
    return range;
}

bool take_append(take *audio, const float *samples, size_t count, cqt_error *error) {
    return take_overwrite(audio, take_measure(audio).kept.end, samples, count, error);
}

/** Marks the newest `count` samples. When the list is full, the oldest mark goes. */
static void mark_gap(take *audio, int64_t count) {
    pthread_mutex_lock(&audio->lock);
    const sample_range gap = {audio->extent.kept.end - count, audio->extent.kept.end};
    audio->extent.gap_samples += count;
    if (audio->gap_count > 0 && audio->gaps[audio->gap_count - 1].end == gap.first) {
        audio->gaps[audio->gap_count - 1].end = gap.end;
    } else {
        if (audio->gap_count == MAX_GAPS) {
            memmove(audio->gaps, audio->gaps + 1, --audio->gap_count * sizeof gap);
        }
        audio->gaps[audio->gap_count++] = gap;
    }
    pthread_mutex_unlock(&audio->lock);
}

bool take_append_gap(take *audio, int64_t count, cqt_error *error) {
    const float silence[BLOCK_FLOATS] = {0};
    while (count > 0) {
        const int64_t step = FFMIN(count, BLOCK_FLOATS / audio->format.channels);
        if (!take_append(audio, silence, (size_t)step, error)) {
            return false;
        }
        mark_gap(audio, step);
        count -= step;
    }
    return true;
}

void take_finish(take *audio) {
    pthread_mutex_lock(&audio->lock);
    audio->extent.growing = false;
    pthread_cond_broadcast(&audio->changed);
    pthread_mutex_unlock(&audio->lock);
}

take_extent take_measure(take *audio) {
    return take_wait(audio, 0, 0);
}

take_extent take_wait(take *audio, int64_t samples, double seconds) {
    const struct timespec deadline = clock_deadline(fmin(seconds, LONGEST_WAIT_SECONDS));
    pthread_mutex_lock(&audio->lock);
    bool timed_out = false;
    while (audio->extent.growing && audio->extent.kept.end < samples && !timed_out) {
        audio->awaited = FFMIN(audio->awaited, samples);
        timed_out = pthread_cond_timedwait(&audio->changed, &audio->lock, &deadline) != 0;
    }
    const take_extent extent = audio->extent;
    pthread_mutex_unlock(&audio->lock);
    return extent;
}

/** The part of `wanted` that the spool holds. If none, an empty range within `wanted`. */
static sample_range stored_part(take *audio, sample_range wanted) {
    pthread_mutex_lock(&audio->lock);
    const int64_t first = FFMIN(FFMAX(wanted.first, audio->lapped), wanted.end);
    const int64_t end = FFMAX(FFMIN(wanted.end, audio->extent.kept.end), first);
    pthread_mutex_unlock(&audio->lock);
    return (sample_range){first, end};
}

bool take_read(take *audio, int64_t first, size_t count, float *out, cqt_error *error) {
    const size_t channels = audio->format.channels;
    const sample_range stored = stored_part(audio, (sample_range){first, first + (int64_t)count});
    for (int64_t at = stored.first; at < stored.end;) {
        const size_t step = before_seam(audio, at, (size_t)(stored.end - at));
        if (!spool_read(&audio->file, ring_offset(audio, at), out + (size_t)(at - first) * channels,
                        bytes_of(audio, step), error)) {
            return false;
        }
        at += (int64_t)step;
    }
    /* The disk is read unlocked, so the writer may have lapped the start meanwhile. */
    const size_t head = (size_t)(stored_part(audio, stored).first - first);
    const size_t tail = (size_t)(stored.end - first);
    memset(out, 0, bytes_of(audio, head));
    memset(out + tail * channels, 0, bytes_of(audio, count - tail));
    return true;
}

static bool read_channel(void *context, int64_t first, size_t count, float *out, cqt_error *error) {
    const take_channel *view = context;
    const unsigned channels = view->audio->format.channels;
    if (channels == 1 && channel_needs(view->channel) == 1) {
        return take_read(view->audio, first, count, out, error);
    }
    float block[BLOCK_FLOATS];
    for (size_t done = 0; done < count;) {
        const size_t step = FFMIN(count - done, BLOCK_FLOATS / channels);
        if (!take_read(view->audio, first + (int64_t)done, step, block, error)) {
            return false;
        }
        channel_extract(view->channel, block, channels, step, out + done);
        done += step;
    }
    return true;
}

cqt_source take_source(take_channel *view) {
    const take_extent extent = take_measure(view->audio);
    return (cqt_source){read_channel, view, extent.kept.end, .growing = extent.growing};
}

size_t take_gaps(take *audio, sample_range within, sample_range *gaps, size_t capacity) {
    size_t count = 0;
    pthread_mutex_lock(&audio->lock);
    for (size_t i = 0; i < audio->gap_count && count < capacity; i++) {
        if (audio->gaps[i].end > within.first && audio->gaps[i].first < within.end) {
            gaps[count++] = audio->gaps[i];
        }
    }
    pthread_mutex_unlock(&audio->lock);
    return count;
}
