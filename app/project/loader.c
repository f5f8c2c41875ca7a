#include "app/project/loader.h"

#include "app/formats/decoder.h"
#include "app/formats/midi_reader.h"
#include "app/platform/job.h"
#include "app/platform/signals.h"
#include "app/sound/playback/song_audio.h"

#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

struct loader {
    loader_options options;
    take *audio;
    take_claim start;
    background_job *task;
    pthread_mutex_t lock; /**< Keeps the thread from closing `dec` while it is interrupted. */
    decoder *dec;
    song_audio *music; /**< Instead of `dec`, for a MIDI file. */
    _Atomic int64_t expected_samples;
    atomic_bool failed;
    cqt_error failure; /**< Complete before `failed` is set. */
};

static bool append(loader *load, const decoded_audio *piece) {
    if (piece->lost) {
        return take_append_gap(load->audio, (int64_t)piece->count, &load->failure);
    }
    return take_append(load->audio, load->options.channel_only ? piece->mono : piece->samples,
                       piece->count, &load->failure);
}

static int64_t source_samples(const loader *load) {
    return load->music ? song_audio_samples(load->music) : decoder_expected_samples(load->dec);
}

static bool decode_all(loader *load) {
    const double stop_seconds = load->options.stop_seconds;
    const double limit =
        stop_seconds > 0 ? ceil(stop_seconds * take_format(load->audio).sample_rate) : INFINITY;
    decoded_audio piece = {.count = 1};
    for (int64_t samples = 0; piece.count > 0 && (double)samples < limit;) {
        const bool read = load->music ? song_audio_read(load->music, &piece, &load->failure)
                                      : decoder_read(load->dec, &piece, &load->failure);
        if (!read || !append(load, &piece)) {
            return false;
        }
        samples += (int64_t)piece.count;
        load->expected_samples = (int64_t)fmin((double)source_samples(load), limit);
    }
    return true;
}

static bool run(background_job *self, void *context, cqt_error *error) {
    (void)self;
    (void)error; /* The failure must be known by the time that the take is finished. */
    loader *load = context;
    const bool decoded = decode_all(load);
    if (!decoded && load->options.rests_on_signal && signals_stop_requested()) {
        return true;
    }
    load->failed = !decoded;
    pthread_mutex_lock(&load->lock);
    decoder_close(load->dec);
    load->dec = NULL;
    pthread_mutex_unlock(&load->lock);
    take_finish(load->audio);
    return true;
}

static bool start(loader *load, const char *path, cqt_error *error) {
    if (song_is_midi(path)) {
        load->music = song_audio_open(path, &load->options.decoding, error);
    } else {
        load->dec = decoder_open(path, &load->options.decoding, error);
    }
    if (!load->dec && !load->music) {
        return false;
    }
    audio_format format = load->music ? song_audio_format(load->music) : decoder_format(load->dec);
    format.channels = load->options.channel_only ? 1 : format.channels;
    load->audio = take_create(format, load->options.keep_seconds, error);
    if (!load->audio) {
        return false;
    }
    load->expected_samples = source_samples(load);
    if (load->options.claims_start) {
        take_claim_from(load->audio, &load->start, 0);
    }
    return (load->task = job_start(run, load, error));
}

loader *loader_start(const char *path, const loader_options *options, cqt_error *error) {
    loader *load = calloc(1, sizeof *load);
    if (!load) {
        cqt_out_of_memory(error);
        return NULL;
    }
    load->options = *options;
    pthread_mutex_init(&load->lock, NULL);
    if (!start(load, path, error)) {
        loader_destroy(load);
        return NULL;
    }
    return load;
}

void loader_destroy(loader *load) {
    if (!load) {
        return;
    }
    if (load->task) {
        loader_release_start(load);
        pthread_mutex_lock(&load->lock);
        if (load->dec) {
            decoder_interrupt(load->dec);
        } else if (load->music) {
            song_audio_interrupt(load->music);
        }
        pthread_mutex_unlock(&load->lock);
        job_destroy(load->task);
    }
    decoder_close(load->dec);
    song_audio_close(load->music);
    take_destroy(load->audio);
    pthread_mutex_destroy(&load->lock);
    free(load);
}

void loader_release_start(loader *load) {
    take_claim_release(load->audio, &load->start);
}

bool loader_is_song(const loader *load) {
    return load->music != NULL;
}

take *loader_take(const loader *load) {
    return load->audio;
}

int64_t loader_expected_samples(const loader *load) {
    const take_extent extent = take_measure(load->audio);
    const int64_t expected = load->expected_samples;
    const bool more = extent.growing && (expected == 0 || expected > extent.kept.end);
    return more ? expected : extent.kept.end;
}

bool loader_check(const loader *load, cqt_error *error) {
    return !load->failed || cqt_fail(error, load->failure.code, "%s", load->failure.message);
}

bool loader_wait(const loader *load, cqt_error *error) {
    take_wait(load->audio, INT64_MAX, INFINITY);
    return loader_check(load, error);
}
