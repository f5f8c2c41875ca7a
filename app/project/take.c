#include "app/project/take.h"

#include "app/platform/clock.h"
#include "app/platform/spool.h"
#include "app/project/mix.h"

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
    REWRITES_LOGGED = 2048,
    /* What is kept in memory once the disk is full. */
    TAIL_FLOATS = 1 << 22,
};
static const int64_t ENDLESS_SAMPLES = INT64_MAX / 4;
static const double LONGEST_WAIT_SECONDS = 1e9;

struct take {
    uint64_t id;
    audio_format format;
    take_parts *mix; /**< If not NULL, it stands in for all that follows `holders`. */
    spool file;      /**< A ring: sample n lies at n modulo `ring_samples`. */
    int64_t keep_samples, ring_samples;
    atomic_uint holders;

    pthread_mutex_t lock;
    pthread_cond_t changed;
    int64_t awaited; /**< The least length that anyone waits for. */
    take_extent extent;
    int64_t lapped; /**< Samples before this are gone, or going. */
    take_claim *claims;
    float *tail; /**< A ring like the spool, for the samples from `tail_first` on; usually NULL. */
    int64_t tail_first;
    cqt_error spool_failure;
    sample_range rewrites[REWRITES_LOGGED]; /**< A ring of the newest. */
    uint64_t rewrite_count;
    sample_range gaps[MAX_GAPS];
    size_t gap_count;
};

sample_range range_union(sample_range a, sample_range b) {
    if (a.first >= a.end || b.first >= b.end) {
        return a.first < a.end ? a : b.first < b.end ? b : (sample_range){0};
    }
    return (sample_range){FFMIN(a.first, b.first), FFMAX(a.end, b.end)};
}

static take *allocate(audio_format format, double keep_seconds, cqt_error *error) {
    static _Atomic uint64_t last_id;
    take *audio = calloc(1, sizeof *audio);
    if (!audio) {
        cqt_out_of_memory(error);
        return NULL;
    }
    const double keep = fmin(ceil(keep_seconds * format.sample_rate), (double)ENDLESS_SAMPLES);
    audio->id = ++last_id;
    audio->format = format;
    audio->file.descriptor = -1;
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
    return audio;
}

take *take_create(audio_format format, double keep_seconds, cqt_error *error) {
    take *audio = allocate(format, keep_seconds, error);
    if (audio && !spool_open(&audio->file, error)) {
        take_destroy(audio);
        return NULL;
    }
    return audio;
}

take *take_mix(const take_part *parts, size_t count, cqt_error *error) {
    if (count == 1 && parts->offset_seconds == 0 && !parts->muted) {
        return take_retain(parts->audio);
    }
    take_parts *mix = mix_create(parts, count);
    take *audio = mix ? allocate(mix->format, 0, error) : NULL;
    if (!audio) {
        mix_destroy(mix);
        cqt_out_of_memory(error);
        return NULL;
    }
    audio->mix = mix;
    return audio;
}

uint64_t take_id(const take *audio) {
    return audio ? audio->id : 0;
}

bool take_is_limited(const take *audio) {
    return audio->keep_samples < ENDLESS_SAMPLES;
}

take *take_retain(take *audio) {
    audio->holders++;
    return audio;
}

void take_destroy(take *audio) {
    if (audio && --audio->holders == 0) {
        mix_destroy(audio->mix);
        free(audio->tail);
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
    if (written.first < old_end) {
        audio->rewrites[audio->rewrite_count++ % REWRITES_LOGGED] =
            (sample_range){written.first, FFMIN(written.end, old_end)};
    }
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

/* The next four need the lock. */

static int64_t earliest_claim(const take *audio) {
    int64_t first = INT64_MAX;
    for (const take_claim *claim = audio->claims; claim; claim = claim->next) {
        first = FFMIN(first, claim->first);
    }
    return first;
}

static int64_t tail_samples(const take *audio) {
    return TAIL_FLOATS / audio->format.channels;
}

static int64_t tail_start(const take *audio) {
    return FFMAX(audio->tail_first, audio->extent.kept.end - tail_samples(audio));
}

static float *tail_at(const take *audio, int64_t sample) {
    return audio->tail + sample % tail_samples(audio) * audio->format.channels;
}

/** Waits until no claim needs what writing up to `end` would replace. */
static void make_room(take *audio, int64_t end) {
    pthread_mutex_lock(&audio->lock);
    const int64_t replaced = end - (audio->tail ? tail_samples(audio) : audio->ring_samples);
    while (FFMAX(earliest_claim(audio), audio->tail_first) < replaced) {
        pthread_cond_wait(&audio->changed, &audio->lock);
    }
    audio->lapped = audio->tail ? audio->lapped : FFMAX(audio->lapped, replaced);
    pthread_mutex_unlock(&audio->lock);
}

static bool write_tail(take *audio, int64_t first, const float *samples, size_t count) {
    pthread_mutex_lock(&audio->lock);
    if (!audio->tail && (audio->tail = calloc(TAIL_FLOATS, sizeof *audio->tail))) {
        audio->tail_first = first;
    }
    for (size_t i = 0; audio->tail && i < count; i++) {
        memcpy(tail_at(audio, first + (int64_t)i), samples + i * audio->format.channels,
               bytes_of(audio, 1));
    }
    pthread_mutex_unlock(&audio->lock);
    return audio->tail != NULL;
}

bool take_overwrite(take *audio, int64_t first, const float *samples, size_t count,
                    cqt_error *error) {
    const size_t most = (size_t)FFMIN(audio->format.sample_rate, tail_samples(audio) / 2);
    while (count > 0) {
        const size_t step = before_seam(audio, first, FFMIN(count, most));
        const int64_t end = first + (int64_t)step;
        make_room(audio, end);
        const bool spooled =
            !audio->tail && spool_write(&audio->file, ring_offset(audio, first), samples,
                                        bytes_of(audio, step), &audio->spool_failure);
        if (!spooled && !(take_is_limited(audio) && write_tail(audio, first, samples, step))) {
            return cqt_fail(error, audio->spool_failure.code, "%s", audio->spool_failure.message);
        }
        publish(audio, (sample_range){first, end});
        first = end;
        samples += step * audio->format.channels;
        count -= step;
    }
    return true;
}

bool take_check(take *audio, cqt_error *error) {
    pthread_mutex_lock(&audio->lock);
    const bool full = audio->tail != NULL;
    pthread_mutex_unlock(&audio->lock);
    return !full || cqt_fail(error, audio->spool_failure.code,
                             "%s; from now on only the newest %.0f s can be rewound",
                             audio->spool_failure.message,
                             (double)tail_samples(audio) / audio->format.sample_rate);
}

static void unlink_claim(take *audio, const take_claim *claim) {
    take_claim **link = &audio->claims;
    while (*link && *link != claim) {
        link = &(*link)->next;
    }
    *link = *link ? claim->next : NULL;
    pthread_cond_broadcast(&audio->changed);
}

void take_claim_from(take *audio, take_claim *claim, int64_t first) {
    pthread_mutex_lock(&audio->lock);
    unlink_claim(audio, claim);
    *claim = (take_claim){audio->claims, first};
    audio->claims = claim;
    pthread_mutex_unlock(&audio->lock);
}

void take_claim_release(take *audio, take_claim *claim) {
    pthread_mutex_lock(&audio->lock);
    unlink_claim(audio, claim);
    pthread_mutex_unlock(&audio->lock);
}

sample_range take_rewritten(take *audio, uint64_t *seen) {
    if (audio->mix) {
        return mix_rewritten(audio->mix, seen);
    }
    pthread_mutex_lock(&audio->lock);
    sample_range range = {0};
    if (audio->rewrite_count - *seen > REWRITES_LOGGED) {
        range = audio->extent.kept;
        *seen = audio->rewrite_count;
    }
    for (; *seen < audio->rewrite_count; ++*seen) {
        range = range_union(range, audio->rewrites[*seen % REWRITES_LOGGED]);
    }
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

sample_range take_stored(take *audio) {
    sample_range stored = take_measure(audio).kept;
    pthread_mutex_lock(&audio->lock);
    stored.first = FFMIN(stored.first, earliest_claim(audio));
    pthread_mutex_unlock(&audio->lock);
    return stored;
}

take_extent take_wait(take *audio, int64_t samples, double seconds) {
    if (audio->mix) {
        return mix_wait(audio->mix, samples, seconds);
    }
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
    const int64_t spooled_end = audio->tail ? audio->tail_first : audio->extent.kept.end;
    const int64_t end = FFMAX(FFMIN(wanted.end, spooled_end), first);
    pthread_mutex_unlock(&audio->lock);
    return (sample_range){first, end};
}

static void read_tail(take *audio, int64_t first, size_t count, float *out) {
    pthread_mutex_lock(&audio->lock);
    const int64_t end = audio->tail ? FFMIN(first + (int64_t)count, audio->extent.kept.end) : first;
    for (int64_t at = FFMAX(first, tail_start(audio)); at < end; at++) {
        memcpy(out + (at - first) * audio->format.channels, tail_at(audio, at), bytes_of(audio, 1));
    }
    pthread_mutex_unlock(&audio->lock);
}

bool take_read(take *audio, int64_t first, size_t count, float *out, cqt_error *error) {
    if (audio->mix) {
        return mix_read(audio->mix, first, count, out, error);
    }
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
    read_tail(audio, first, count, out);
    return true;
}

static bool read_all(void *context, int64_t first, size_t count, float *out, cqt_error *error) {
    return take_read(context, first, count, out, error);
}

audio_reader take_reader(take *audio) {
    return (audio_reader){read_all, audio, audio->format, 0};
}

static bool read_channel(void *context, int64_t first, size_t count, float *out, cqt_error *error) {
    const take_channel *view = context;
    const audio_reader all = take_reader(view->audio);
    return channel_read(view->channel, &all, first, count, out, error);
}

cqt_source take_source(take_channel *view) {
    const take_extent extent = take_measure(view->audio);
    const size_t reach = channel_reach_samples(view->channel, view->audio->format.sample_rate);
    const int64_t samples = FFMAX(0, extent.kept.end - (extent.growing ? (int64_t)reach : 0));
    return (cqt_source){read_channel, view, samples, .growing = extent.growing};
}

size_t take_gaps(take *audio, sample_range within, sample_range *gaps, size_t capacity) {
    if (audio->mix) {
        return mix_gaps(audio->mix, within, gaps, capacity);
    }
    size_t count = 0;
    pthread_mutex_lock(&audio->lock);
    for (size_t i = 0; i < audio->gap_count && count < capacity; i++) {
        if (audio->gaps[i].end > within.first && audio->gaps[i].first < within.end) {
            gaps[count++] = audio->gaps[i];
        }
    }
    if (audio->tail && count < capacity &&
        tail_start(audio) > FFMAX(audio->tail_first, within.first) &&
        audio->tail_first < within.end) {
        gaps[count++] = (sample_range){audio->tail_first, tail_start(audio)};
    }
    pthread_mutex_unlock(&audio->lock);
    return count;
}
