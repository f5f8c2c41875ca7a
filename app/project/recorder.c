#include "app/project/recorder.h"

#include "app/formats/muxer.h"

#include <libavutil/intreadwrite.h>
#include <pthread.h>
#include <stdatomic.h>

enum {
    BLOCK_FLOATS = 1 << 15,
    FLAC_MAX_CHANNELS = 8,
    FLAC_MAX_SAMPLE_RATE = 655350,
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
    int64_t next_sample;
    _Atomic int64_t end_sample;
    pthread_t thread;
    bool running;
    atomic_bool abandoned, done;
    cqt_error failure;
    float block[BLOCK_FLOATS];
};

bool recorder_check_name(const char *path, cqt_error *error) {
    return strcmp(path, "-") == 0 || output_has_extension(path, "wav") ||
           output_has_extension(path, "flac") ||
           cqt_fail(error, CQT_ERROR_ARGUMENT, "cannot save audio as %s; name it .wav or .flac",
                    path);
}

static bool write_until(recorder *rec, int64_t end) {
    const int64_t block_samples = BLOCK_FLOATS / take_format(rec->audio).channels;
    while (rec->next_sample < end && !rec->abandoned) {
        const size_t count = (size_t)FFMIN(end - rec->next_sample, block_samples);
        if (!take_read(rec->audio, rec->next_sample, count, rec->block, &rec->failure) ||
            !muxer_write_audio(rec->mux, rec->block, count, &rec->failure)) {
            return false;
        }
        rec->next_sample += (int64_t)count;
    }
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
static bool checkpoint(recorder *rec) {
    muxer_extent extent;
    if (!muxer_flush(rec->mux, &extent, &rec->failure)) {
        return false;
    }
    if (output_seekable(rec->out)) {
        if (rec->flac) {
            state_flac_length(rec->out, extent.samples);
        } else {
            state_wav_size(rec->out, RIFF_SIZE_AT, extent.bytes);
            state_wav_size(rec->out, extent.header_bytes - 4, extent.bytes);
        }
        output_seek(rec->out, extent.bytes, NULL);
    }
    return extent.samples == 0 || output_commit(rec->out, &rec->failure);
}

static bool record(recorder *rec) {
    for (bool more = rec->following; more && !rec->abandoned;) {
        const take_extent extent = take_wait(rec->audio, rec->end_sample, CHECKPOINT_SECONDS);
        const int64_t end = FFMIN(extent.kept.end, rec->end_sample);
        if (end > rec->next_sample && !(write_until(rec, end) && checkpoint(rec))) {
            return false;
        }
        more = extent.growing && end < rec->end_sample;
    }
    if (!rec->following && !write_until(rec, rec->end_sample)) {
        return false;
    }
    if (rec->following && rec->next_sample == 0) {
        return cqt_fail(&rec->failure, CQT_ERROR_IO, "no audio came, so %s was not written",
                        output_path(rec->out));
    }
    return (rec->abandoned && !rec->following) ||
           (muxer_finish(rec->mux, &rec->failure) && output_commit(rec->out, &rec->failure));
}

static void *run(void *context) {
    recorder *rec = context;
    record(rec);
    rec->done = true;
    return NULL;
}

static bool begin_file(recorder *rec, cqt_error *error) {
    const audio_format format = take_format(rec->audio);
    rec->flac = output_has_extension(output_path(rec->out), "flac");
    if (rec->flac &&
        (format.channels > FLAC_MAX_CHANNELS || format.sample_rate > FLAC_MAX_SAMPLE_RATE)) {
        return cqt_fail(error, CQT_ERROR_IO,
                        "FLAC holds at most %d channels at %d Hz; save this audio as WAV",
                        FLAC_MAX_CHANNELS, FLAC_MAX_SAMPLE_RATE);
    }
    const audio_track track = {.codec = rec->flac ? AV_CODEC_ID_FLAC : AV_CODEC_ID_PCM_F32LE,
                               .given = format,
                               .stored = format};
    rec->mux = muxer_create(rec->out, rec->flac ? "flac" : "wav", error);
    return rec->mux && muxer_add_audio(rec->mux, &track, error) &&
           muxer_start(rec->mux, rec->flac ? NULL : "rf64=auto", error);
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
    rec->next_sample = range.first;
    rec->end_sample = range.end;
    rec->running =
        begin_file(rec, error) && (pthread_create(&rec->thread, NULL, run, rec) == 0 ||
                                   cqt_fail(error, CQT_ERROR_MEMORY, "cannot start a thread"));
    if (!rec->running) {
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

recorder *recorder_follow(take *audio, output *out, cqt_error *error) {
    return start(audio, (sample_range){take_measure(audio).kept.first, INT64_MAX}, true, out,
                 error);
}

bool recorder_done(const recorder *rec) {
    return rec->done;
}

bool recorder_finish(recorder *rec, cqt_error *error) {
    if (rec->running) {
        if (rec->following) {
            rec->end_sample = take_measure(rec->audio).kept.end;
        }
        pthread_join(rec->thread, NULL);
        rec->running = false;
    }
    return rec->failure.code == CQT_OK ||
           cqt_fail(error, rec->failure.code, "%s", rec->failure.message);
}

const char *recorder_path(const recorder *rec) {
    return output_path(rec->out);
}

void recorder_destroy(recorder *rec) {
    if (rec) {
        rec->abandoned = true;
        recorder_finish(rec, NULL);
        muxer_destroy(rec->mux);
        output_close(rec->out);
        take_destroy(rec->audio);
        free(rec);
    }
}
