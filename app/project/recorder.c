#include "app/project/recorder.h"

#include "app/formats/audio_file.h"
#include "app/platform/job.h"

#include <libavutil/intreadwrite.h>
#include <pthread.h>
#include <stdatomic.h>

enum {
    BLOCK_FLOATS = 1 << 15,
    FLAC_LENGTH_AT = 18, /**< The low 36 bits of the 64 here. */
    RIFF_SIZE_AT = 4,
};
static const uint64_t FLAC_LENGTH_MASK = (UINT64_C(1) << 36) - 1;
static const double CHECKPOINT_SECONDS = 0.1;

struct recorder {
    take *audio;
    output *out;
    muxer *mux;
    bool flac, following;
    int64_t first_sample, next_sample;
    _Atomic int64_t end_sample, written_sample;
    take_claim claim;
    uint64_t rewrites_seen;
    background_job *task;
    atomic_bool restored;
    pthread_mutex_t path_lock;
    file_path path;
    float block[BLOCK_FLOATS];
};

bool recorder_check_name(const char *path, cqt_error *error) {
    return strcmp(path, "-") == 0 || output_has_extension(path, "wav") ||
           output_has_extension(path, "flac") ||
           cqt_fail(error, CQT_ERROR_ARGUMENT, "cannot save audio as %s; name it .wav or .flac",
                    path);
}

static size_t next_block(const recorder *rec, int64_t first, int64_t end) {
    return (size_t)FFMIN(end - first, BLOCK_FLOATS / take_format(rec->audio).channels);
}

static bool write_until(recorder *rec, background_job *self, int64_t end, cqt_error *error) {
    while (rec->next_sample < end && !job_is_cancelled(self)) {
        const size_t count = next_block(rec, rec->next_sample, end);
        if (!take_read(rec->audio, rec->next_sample, count, rec->block, error) ||
            !muxer_write_audio(rec->mux, rec->block, count, error)) {
            return false;
        }
        rec->next_sample += (int64_t)count;
        take_claim_from(rec->audio, &rec->claim, rec->next_sample);
        job_report(self,
                   (double)(rec->next_sample - rec->first_sample) /
                       (double)(end - rec->first_sample),
                   NULL);
    }
    return true;
}

/** The samples of a float WAV lie in it as they do in memory. */
static bool rewrite(recorder *rec, sample_range changed, const muxer_extent *extent,
                    cqt_error *error) {
    const int64_t sample_bytes = (int64_t)(take_format(rec->audio).channels * sizeof(float));
    const int64_t end = FFMIN(changed.end, rec->first_sample + extent->samples);
    for (int64_t at = FFMAX(changed.first, rec->first_sample); at < end;) {
        const size_t count = next_block(rec, at, end);
        if (!take_read(rec->audio, at, count, rec->block, error) ||
            !output_seek(rec->out, extent->header_bytes + (at - rec->first_sample) * sample_bytes,
                         error) ||
            !output_write(rec->out, rec->block, count * (size_t)sample_bytes, error)) {
            return false;
        }
        at += (int64_t)count;
    }
    return true;
}

static bool commit(recorder *rec, int64_t samples, cqt_error *error) {
    if (!output_commit(rec->out, error)) {
        return false;
    }
    pthread_mutex_lock(&rec->path_lock);
    rec->path = path_of("%s", output_path(rec->out));
    pthread_mutex_unlock(&rec->path_lock);
    rec->restored = output_was_restored(rec->out);
    rec->written_sample = samples;
    return true;
}

static void state_wav_size(output *out, int64_t offset, int64_t file_bytes) {
    uint8_t field[4];
    AV_WL32(field, (uint32_t)FFMIN(file_bytes - offset - (int64_t)sizeof field, UINT32_MAX));
    output_seek(out, offset, NULL);
    output_write(out, field, sizeof field, NULL);
}

static void state_flac_length(output *out, int64_t samples) {
    uint8_t field[8] = {0};
    output_read(out, FLAC_LENGTH_AT, field, sizeof field, NULL);
    AV_WB64(field, (AV_RB64(field) & ~FLAC_LENGTH_MASK) | ((uint64_t)samples & FLAC_LENGTH_MASK));
    output_seek(out, FLAC_LENGTH_AT, NULL);
    output_write(out, field, sizeof field, NULL);
}

/** Makes the file whole as far as it goes. FFmpeg states lengths only at the end, and many
 *  programs refuse a file without them. */
static bool checkpoint(recorder *rec, sample_range changed, cqt_error *error) {
    muxer_extent extent;
    if (!muxer_flush(rec->mux, &extent, error)) {
        return false;
    }
    if (output_seekable(rec->out)) {
        if (rec->flac) {
            state_flac_length(rec->out, extent.samples);
        } else if (!rewrite(rec, changed, &extent, error)) {
            return false;
        } else {
            state_wav_size(rec->out, RIFF_SIZE_AT, extent.bytes);
            state_wav_size(rec->out, extent.header_bytes - 4, extent.bytes);
        }
        output_seek(rec->out, extent.bytes, NULL);
    }
    return extent.samples == 0 || commit(rec, rec->next_sample, error);
}

static bool follow(recorder *rec, background_job *self, cqt_error *error) {
    for (bool more = true; more && !job_is_cancelled(self);) {
        const bool last = rec->end_sample < INT64_MAX;
        /* It wakes early for a source that is faster than real time. */
        const int64_t enough = rec->next_sample + take_format(rec->audio).sample_rate;
        const take_extent extent = take_wait(rec->audio, last ? 0 : enough, CHECKPOINT_SECONDS);
        const int64_t end = FFMIN(extent.kept.end, rec->end_sample);
        const sample_range changed = take_rewritten(rec->audio, &rec->rewrites_seen);
        if ((end > rec->next_sample || changed.end > changed.first) &&
            !(write_until(rec, self, end, error) && checkpoint(rec, changed, error))) {
            return false;
        }
        more = extent.growing && !last;
    }
    return rec->next_sample > rec->first_sample ||
           cqt_fail(error, CQT_ERROR_IO, "no audio came, so %s was not written",
                    output_path(rec->out));
}

static bool run(background_job *self, void *context, cqt_error *error) {
    recorder *rec = context;
    const bool written = rec->following ? follow(rec, self, error)
                                        : write_until(rec, self, rec->end_sample, error) &&
                                              job_report(self, 1, error);
    take_claim_release(rec->audio, &rec->claim);
    return written && muxer_finish(rec->mux, error) && commit(rec, rec->next_sample, error);
}

static bool begin_file(recorder *rec, cqt_error *error) {
    rec->flac = output_has_extension(output_path(rec->out), "flac");
    rec->mux = audio_file_start(rec->out, rec->flac, take_format(rec->audio), error);
    return rec->mux;
}

static recorder *start(take *audio, sample_range range, bool following, output *out,
                       cqt_error *error) {
    recorder *rec = calloc(1, sizeof *rec);
    if (!rec) {
        output_close(out);
        cqt_out_of_memory(error);
        return NULL;
    }
    rec->audio = take_retain(audio);
    rec->out = out;
    rec->following = following;
    rec->first_sample = rec->next_sample = range.first;
    rec->path = path_of("%s", output_path(out));
    pthread_mutex_init(&rec->path_lock, NULL);
    take_claim_from(audio, &rec->claim, range.first);
    take_rewritten(audio, &rec->rewrites_seen);
    rec->end_sample = range.end;
    if (!begin_file(rec, error) || !(rec->task = job_start(run, rec, error))) {
        recorder_destroy(rec);
        return NULL;
    }
    return rec;
}

recorder *recorder_save(take *audio, sample_range range, output *out, cqt_error *error) {
    const sample_range kept = take_measure(audio).kept;
    range = (sample_range){FFMAX(range.first, kept.first), FFMIN(range.end, kept.end)};
    if (range.first >= range.end) {
        output_close(out);
        cqt_fail(error, CQT_ERROR_RANGE, "there is no audio to save");
        return NULL;
    }
    return start(audio, range, false, out, error);
}

recorder *recorder_follow(take *audio, int64_t first, output *out, cqt_error *error) {
    return start(audio, (sample_range){first, INT64_MAX}, true, out, error);
}

bool recorder_done(const recorder *rec) {
    return job_is_done(rec->task);
}

int64_t recorder_written(const recorder *rec) {
    return rec->written_sample;
}

double recorder_progress(const recorder *rec) {
    return job_progress(rec->task);
}

bool recorder_was_restored(const recorder *rec) {
    return rec->restored;
}

bool recorder_finish(recorder *rec, cqt_error *error) {
    if (rec->following) {
        rec->end_sample = take_measure(rec->audio).kept.end;
    }
    return job_wait(rec->task, error);
}

file_path recorder_path(recorder *rec) {
    pthread_mutex_lock(&rec->path_lock);
    const file_path path = rec->path;
    pthread_mutex_unlock(&rec->path_lock);
    return path;
}

void recorder_destroy(recorder *rec) {
    if (rec) {
        job_destroy(rec->task);
        take_claim_release(rec->audio, &rec->claim);
        muxer_destroy(rec->mux);
        output_close(rec->out);
        take_destroy(rec->audio);
        pthread_mutex_destroy(&rec->path_lock);
        free(rec);
    }
}
