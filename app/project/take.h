/** A take: audio that can be read at any position while it grows.
 *
 *  It is spooled to a private file with no name, so memory stays flat and nothing outlives the
 *  process. One thread at a time appends; any number may use the other functions meanwhile.
 *  They all lock or touch the disk, so none belongs in an audio callback. */
#pragma once

#include "app/formats/channel.h"

/** How much of a live take is kept unless the user says otherwise. */
enum { TAKE_DEFAULT_KEEP_SECONDS = 2 * 60 * 60 };

typedef struct take take;

/** Samples `first` to `end` - 1. */
typedef struct {
    int64_t first, end;
} sample_range;

/** The least range that covers both. An empty one counts for nothing. */
sample_range range_union(sample_range a, sample_range b);

/** Keeps the newest `keep_seconds`, or everything if that is 0. Positions never shift. */
take *take_create(audio_format format, double keep_seconds, cqt_error *error);

typedef struct {
    take *audio;
    double offset_seconds; /**< Where it begins. What would lie before 0 is left out. */
    bool muted;            /**< It then adds only its length. */
} take_part;

/** A take that cannot be written, and reads as the sum of one or more others, at the highest of
 *  their rates. One part that is left as it is gives that take itself. */
take *take_mix(const take_part *parts, size_t count, cqt_error *error);

/** Differs between any two takes that the process has had. 0 for NULL. */
uint64_t take_id(const take *audio);

/** Whether it keeps only its newest audio. */
bool take_is_limited(const take *audio);

/** Adds a holder and returns `audio`. Each holder calls take_destroy, and the last one frees it. */
take *take_retain(take *audio);
void take_destroy(take *audio);

/** Fails if the disk is full, which harms nothing appended before. A limited take goes on instead:
 *  it keeps what is on the disk, and its newest seconds in memory, with a gap between. */
bool take_append(take *audio, const float *samples, size_t count, cqt_error *error);

/** Fails once a limited take has met a full disk. */
bool take_check(take *audio, cqt_error *error);

/** A reader's claim on a limited take: appending waits rather than drop what it has yet to read. */
typedef struct take_claim {
    struct take_claim *next;
    int64_t first;
} take_claim;

/** Makes the claim, or moves it on. Release it before the writer is waited for. */
void take_claim_from(take *audio, take_claim *claim, int64_t first);
void take_claim_release(take *audio, take_claim *claim);

/** Appends silence that stands for lost input, so that time stays true. */
bool take_append_gap(take *audio, int64_t count, cqt_error *error);

/** Writes at any position of a take that keeps everything. Past the end, it is extended with
 *  silence, which is no gap. */
bool take_overwrite(take *audio, int64_t first, const float *samples, size_t count,
                    cqt_error *error);

/** A range that covers all that was overwritten since the last call with this `seen`, which starts
 *  at 0; empty if nothing was. */
sample_range take_rewritten(take *audio, uint64_t *seen);

/** Says that nothing more will be appended. */
void take_finish(take *audio);

audio_format take_format(const take *audio);

typedef struct {
    sample_range kept;   /**< `kept.end` is the number of samples ever appended. */
    int64_t gap_samples; /**< How many of those stand for lost input. */
    bool growing;
} take_extent;

take_extent take_measure(take *audio);

/** What can be read: as `kept`, but from the earliest claim if that lies before it. */
sample_range take_stored(take *audio);

/** Waits until the take has `samples` samples or is finished, but at most `seconds`. */
take_extent take_wait(take *audio, int64_t samples, double seconds);

/** Reads all channels. Audio that is not yet there, or no longer, reads as silence. */
bool take_read(take *audio, int64_t first, size_t count, float *out, cqt_error *error);

/** take_read, for filters. */
audio_reader take_reader(take *audio);

/** One channel of a take. */
typedef struct {
    take *audio;
    channel_choice channel;
} take_channel;

/** The channel as long as it is now. `view` must outlive the source and not change meanwhile.
 *  The source's `read` accepts any position, as take_read does. */
cqt_source take_source(take_channel *view);

/** Writes the first `capacity` gaps that overlap `within`, in order, and returns how many. */
size_t take_gaps(take *audio, sample_range within, sample_range *gaps, size_t capacity);
