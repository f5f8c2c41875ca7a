#include "app/project/track_audio.h"

#include <errno.h>
#include <libavutil/hash.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static track_audio *create(cqt_error *error) {
    track_audio *sound = calloc(1, sizeof *sound);
    if (!sound) {
        cqt_out_of_memory(error);
        return NULL;
    }
    sound->holders = 1;
    return sound;
}

track_audio *track_audio_of_file(const char *path, decoder_options decoding, file_identity identity,
                                 cqt_error *error) {
    track_audio *sound = create(error);
    if (sound) {
        sound->path = path_absolute(path);
        sound->given = path_of("%s", path);
        sound->decoding = decoding;
        sound->identity = identity;
    }
    return sound;
}

track_audio *track_audio_of_take(take *audio, cqt_error *error) {
    track_audio *sound = create(error);
    if (sound) {
        sound->audio = take_retain(audio);
        sound->state = AUDIO_READY;
        sound->needs_keeping = true;
    }
    return sound;
}

track_audio *track_audio_of_loader(loader *load, cqt_error *error) {
    track_audio *sound = track_audio_of_take(loader_take(load), error);
    if (!sound) {
        loader_destroy(load);
        return NULL;
    }
    sound->load = load;
    return sound;
}

track_audio *track_audio_retain(track_audio *sound) {
    if (sound) {
        sound->holders++;
    }
    return sound;
}

void track_audio_destroy(track_audio *sound) {
    if (sound && --sound->holders == 0) {
        job_destroy(sound->task);
        loader_destroy(sound->opened);
        loader_destroy(sound->load);
        take_destroy(sound->audio);
        free(sound);
    }
}

/** `self` is NULL outside a job. */
static bool read_hash(background_job *self, void *context, cqt_error *error) {
    track_audio *sound = context;
    struct AVHashContext *hash = NULL;
    FILE *file = fopen(sound->path.text, "rbe");
    bool read = file && av_hash_alloc(&hash, "murmur3") == 0;
    if (read) {
        uint8_t block[1 << 16];
        av_hash_init(hash);
        for (size_t size; read && (size = fread(block, 1, sizeof block, file)) > 0;) {
            av_hash_update(hash, block, size);
            read = !self || !job_is_cancelled(self);
        }
        read = read && !ferror(file);
        av_hash_final_hex(hash, (uint8_t *)sound->found.hash, sizeof sound->found.hash);
    }
    const int cause = errno;
    av_hash_freep(&hash);
    if (file) {
        fclose(file);
    }
    return read || cqt_fail(error, CQT_ERROR_IO, "%s", strerror(cause));
}

static bool read_stamp(track_audio *sound, cqt_error *error) {
    if (strcmp(sound->given.text, "-") != 0 &&
        file_stamp_read(sound->path.text, &sound->found.stamp, NULL)) {
        return true;
    }
    sound->found.stamp = (file_stamp){0};
    return cqt_fail(error, CQT_ERROR_IO, "%s",
                    access(sound->path.text, F_OK) == 0 ? "it is not a file" : strerror(errno));
}

static bool open_file(background_job *self, void *context, cqt_error *error) {
    (void)self;
    track_audio *sound = context;
    return (read_stamp(sound, error) || sound->may_be_pipe) &&
           (sound->opened = loader_start(sound->may_be_pipe ? sound->given.text : sound->path.text,
                                         &sound->loading, error));
}

void track_audio_open(track_audio *sound, loader_options how) {
    if (sound->state == AUDIO_CLOSED) {
        how.decoding.track = sound->decoding.track;
        how.decoding.sample_rate = sound->decoding.sample_rate;
        sound->loading = how;
        sound->task = job_start(open_file, sound, &sound->trouble);
        sound->state = sound->task ? AUDIO_OPENING : AUDIO_MISSING;
    }
}

/** Copying a file changes its time, so only its bytes can tell. */
static bool needs_hash_to_compare(const track_audio *sound) {
    const file_identity *known = &sound->identity, *found = &sound->found;
    return known->hash[0] && !found->hash[0] && known->stamp.bytes == found->stamp.bytes &&
           known->stamp.modified_ns != found->stamp.modified_ns;
}

static void judge(track_audio *sound) {
    file_identity *known = &sound->identity;
    const file_identity *found = &sound->found;
    if ((known->stamp.bytes > 0 && known->stamp.bytes != found->stamp.bytes) ||
        (known->hash[0] && found->hash[0] && strcmp(known->hash, found->hash) != 0)) {
        sound->state = AUDIO_CHANGED;
        cqt_fail(&sound->trouble, CQT_ERROR_IO, "it has changed since it was added to the project");
        return;
    }
    sound->state = AUDIO_READY;
    if (!known->hash[0] || found->hash[0]) {
        *known = *found;
    }
}

static void collect(track_audio *sound) {
    const bool worked = job_wait(sound->task, &sound->trouble);
    job_destroy(sound->task);
    sound->task = NULL;
    if (sound->opened) {
        sound->load = sound->opened;
        sound->opened = NULL;
        sound->audio = take_retain(loader_take(sound->load));
        sound->needs_keeping = sound->found.stamp.modified_ns == 0 && sound->found.stamp.bytes == 0;
        if (sound->needs_keeping) {
            sound->path.text[0] = '\0';
        }
    }
    if (worked) {
        judge(sound);
    } else {
        sound->state = sound->audio ? AUDIO_CHANGED : AUDIO_MISSING;
    }
}

bool track_audio_poll(track_audio *sound, bool identify) {
    const bool news = sound->task && job_is_done(sound->task);
    if (news) {
        collect(sound);
    }
    if (!sound->task && sound->state == AUDIO_READY && sound->path.text[0] &&
        (needs_hash_to_compare(sound) || (identify && !sound->identity.hash[0]))) {
        sound->task = job_start(read_hash, sound, NULL);
    }
    return news;
}

bool track_audio_wait(track_audio *sound, bool compared, cqt_error *error) {
    while (sound->task && (compared || sound->state == AUDIO_OPENING)) {
        job_wait(sound->task, NULL);
        track_audio_poll(sound, false);
    }
    return sound->state != AUDIO_MISSING || track_audio_check(sound, error);
}

void track_audio_compare(track_audio *sound) {
    if (read_stamp(sound, &sound->trouble) &&
        (!needs_hash_to_compare(sound) || read_hash(NULL, sound, &sound->trouble))) {
        judge(sound);
    } else {
        sound->state = AUDIO_MISSING;
    }
}

bool track_audio_check(const track_audio *sound, cqt_error *error) {
    cqt_error cause = sound->trouble;
    if (sound->state < AUDIO_CHANGED && (!sound->load || loader_check(sound->load, &cause))) {
        return !sound->audio || take_check(sound->audio, error);
    }
    return cqt_fail(error, cause.code, "%s: %s",
                    decoder_name(sound->given.text[0] ? sound->given.text : "-"), cause.message);
}

double track_audio_progress(const track_audio *sound) {
    const take_extent extent = sound->load ? take_measure(sound->audio) : (take_extent){0};
    if (!extent.growing) {
        return sound->state == AUDIO_OPENING ? 0 : 1;
    }
    /* The extra sample keeps a load that has outrun its guess from looking done. */
    const int64_t expected = loader_expected_samples(sound->load);
    return expected > 0 ? (double)extent.kept.end / (double)(expected + 1) : 0;
}

double track_audio_seconds(const track_audio *sound) {
    if (!sound->audio) {
        return 0;
    }
    const double expected = sound->load ? (double)loader_expected_samples(sound->load) : 0;
    return fmax(expected, (double)take_measure(sound->audio).kept.end) /
           take_format(sound->audio).sample_rate;
}
