#include "app/sound/playback/player.h"

#include "app/platform/clock.h"
#include "app/sound/device/ports.h"
#include "app/sound/playback/playback_reader.h"
#include "app/sound/playback/synth.h"
#include "app/sound/playback/transport.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* How long the device is held after the last sound, so that a short pause costs no reopening. */
static const double LINGER_SECONDS = 2;
static const double IDLE_SECONDS = 3600;

static const synth_timbre KEY_TIMBRE = {
    .partials = {1, 0.35, 0.15, 0.08, 0.04},
    .attack_seconds = 0.005,
    .decay_seconds = 0.9,
    .dulling_seconds = 1.2,
    .release_seconds = 0.4,
};
static const synth_note KEY_NOTE = {.timbre = &KEY_TIMBRE, .seconds = 0.9, .gain = 0.25};

typedef struct {
    uint64_t pass;
    double hz, struck_seconds;
} strike;

struct player {
    device_link *line;
    output_queue *wire;
    pthread_t thread;
    atomic_bool quitting;

    pthread_mutex_t reading; /* Held while the thread may read the take. Taken before `lock`. */
    pthread_mutex_t lock;
    transport deck;
    strike key;

    /* The thread's own. */
    double busy_until_seconds;
    uint64_t attempt; /* Of the stream that paces the transport. */
    playback_reader *music;
    uint64_t music_pass, tone_pass;
    size_t music_blocks, tone_blocks; /* Queued in those passes. */
};

/** Locks the transport and tells it what the device has played. Returns the time. */
static double lock_deck(player *output) {
    pthread_mutex_lock(&output->lock);
    for (const play_mark *mark; (mark = ring_peek(output->wire->marks));) {
        /* A server that thaws can still play a block or two of a pass that was given up. */
        if (output->deck.pace == PACE_DEVICE) {
            history_add(&output->deck.history, *mark);
        }
        ring_release(output->wire->marks);
    }
    return clock_seconds();
}

/** Unlocks it, and if it has begun a pass, cuts the old one short at once. */
static void unlock_deck(player *output) {
    const uint64_t pass = output->deck.course.pass;
    if (atomic_exchange(&output->wire->music.pass, pass) != pass) {
        wakeup_signal(&output->line->news);
    }
    pthread_mutex_unlock(&output->lock);
}

/** A block to fill, unless the track is far enough ahead with `queued` blocks of this pass. */
static output_block *claim_block(output_track *track, size_t queued) {
    const bool ahead =
        queued >= TRACK_LEAD_BLOCKS && ring_count(track->blocks) >= TRACK_LEAD_BLOCKS;
    return ahead ? NULL : ring_claim(track->blocks);
}

static void queue_tone(player *output, strike key, unsigned sample_rate) {
    if (key.pass != output->tone_pass) {
        output->tone_pass = key.pass;
        output->tone_blocks = 0;
    }
    synth_note note = KEY_NOTE;
    note.hz = key.hz;
    const double samples = synth_end_seconds(&note) * sample_rate;
    output_block *block;
    while ((double)(output->tone_blocks * BLOCK_SAMPLES) < samples &&
           (block = claim_block(&output->wire->tone, output->tone_blocks))) {
        *block = (output_block){.mark.pass = key.pass};
        synth_add(&note, sample_rate, (int64_t)output->tone_blocks++ * BLOCK_SAMPLES, BLOCK_SAMPLES,
                  block->stereo);
        ring_publish(output->wire->tone.blocks);
    }
}

static bool queue_music(player *output, const play_course *course, unsigned sample_rate,
                        cqt_error *error) {
    if (!output->music || course->pass != output->music_pass) {
        playback_reader_destroy(output->music);
        output->music_pass = course->pass;
        output->music_blocks = 0;
        if (!(output->music = playback_reader_create(course, sample_rate, error))) {
            return false;
        }
    }
    output_track *track = &output->wire->music;
    output_block *block;
    while (atomic_load(&track->pass) == course->pass &&
           (block = claim_block(track, output->music_blocks))) {
        const playback_reader_result result = playback_reader_fill(output->music, block, error);
        if (result != READER_FILLED) {
            return result == READER_STARVED;
        }
        ring_publish(track->blocks);
        output->music_blocks++;
    }
    return true;
}

static transport_pace pace_for(const sound_status *device) {
    if (device->state == SOUND_RUNNING) {
        return PACE_DEVICE;
    }
    return device->sentence[0] ? PACE_CLOCK : PACE_WAITING;
}

static void hold_device(player *output, sound_state state, bool needed, double now) {
    if (needed) {
        output->busy_until_seconds = now + LINGER_SECONDS;
    }
    if (state == SOUND_CLOSED && needed) {
        device_link_open(output->line, 0);
    } else if (state != SOUND_CLOSED && state != SOUND_FAILED && now > output->busy_until_seconds) {
        device_link_close(output->line);
    }
}

/** One round of the thread. */
static void serve(player *output, const device_link_view *view) {
    transport *deck = &output->deck;
    const double now = lock_deck(output);
    const transport_pace pace = pace_for(&view->status);
    if (pace != deck->pace || (pace == PACE_DEVICE && view->attempt != output->attempt)) {
        transport_set_pace(deck, pace, now);
    }
    output->attempt = view->attempt;
    transport_advance(deck, now);
    const bool playing = deck->playing;
    const play_course course = deck->course;
    const strike key = output->key;
    unlock_deck(output);

    const bool ringing = key.hz > 0 && now < key.struck_seconds + synth_end_seconds(&KEY_NOTE);
    hold_device(output, view->status.state, playing || ringing, now);
    cqt_error error;
    if (pace == PACE_DEVICE && ringing) {
        queue_tone(output, key, view->sample_rate);
    }
    if (pace == PACE_DEVICE && playing &&
        !queue_music(output, &course, view->sample_rate, &error)) {
        device_link_fail(output->line, &error);
    }
}

static void *run(void *context) {
    player *output = context;
    while (!atomic_load(&output->quitting)) {
        device_link_watch(output->line);
        const device_link_view view = device_link_look(output->line);
        pthread_mutex_lock(&output->reading);
        serve(output, &view);
        pthread_mutex_unlock(&output->reading);
        const bool idle = view.status.state == SOUND_CLOSED;
        wakeup_wait(&output->line->news, idle ? IDLE_SECONDS : DEVICE_LINK_WATCH_SECONDS);
    }
    return NULL;
}

static void free_player(player *output) {
    device_link_close(output->line);
    playback_reader_destroy(output->music);
    pthread_mutex_destroy(&output->lock);
    pthread_mutex_destroy(&output->reading);
    free(output);
}

player *player_create(sound_system *sound, const char *device, cqt_error *error) {
    player *output = calloc(1, sizeof *output);
    if (output) {
        output->line = sound_system_link(sound, SOUND_OUTPUT);
        output->wire = &sound_system_ports(sound)->output;
        output->deck.course.speed = 1;
        output->deck.course.pass = atomic_load(&output->wire->music.pass);
        pthread_mutex_init(&output->reading, NULL);
        pthread_mutex_init(&output->lock, NULL);
        device_link_choose(output->line, device, (channel_choice){0});
        /* A name is tried at once, so that a wrong one is known before there is sound to miss. */
        hold_device(output, SOUND_CLOSED, device != NULL, clock_seconds());
        if (pthread_create(&output->thread, NULL, run, output) == 0) {
            return output;
        }
        free_player(output);
    }
    cqt_out_of_memory(error);
    return NULL;
}

void player_destroy(player *output) {
    if (!output) {
        return;
    }
    player_pause(output);
    atomic_store(&output->quitting, true);
    wakeup_signal(&output->line->news);
    pthread_join(output->thread, NULL);
    free_player(output);
}

void player_set_take(player *output, take *audio) {
    transport_set_take(&output->deck, audio, lock_deck(output));
    unlock_deck(output);
    /* A round that began before this may still be reading, but stops at its next block. */
    pthread_mutex_lock(&output->reading);
    pthread_mutex_unlock(&output->reading);
}

void player_replace_take(player *output, take *audio) {
    transport_replace_take(&output->deck, audio, lock_deck(output));
    unlock_deck(output);
    pthread_mutex_lock(&output->reading);
    pthread_mutex_unlock(&output->reading);
}

void player_use_output(player *output, const char *device) {
    device_link_switch(output->line, device);
}

void player_play(player *output) {
    transport_set_playing(&output->deck, true, lock_deck(output));
    unlock_deck(output);
}

void player_pause(player *output) {
    transport_set_playing(&output->deck, false, lock_deck(output));
    unlock_deck(output);
}

void player_seek(player *output, double seconds) {
    transport_seek(&output->deck, seconds, lock_deck(output));
    unlock_deck(output);
}

void player_set_speed(player *output, double speed) {
    transport_set_speed(&output->deck, speed, lock_deck(output));
    unlock_deck(output);
}

void player_set_range(player *output, play_range range) {
    transport_set_range(&output->deck, range, lock_deck(output));
    unlock_deck(output);
}

void player_strike(player *output, double hz) {
    pthread_mutex_lock(&output->lock);
    output->key = (strike){atomic_fetch_add(&output->wire->tone.pass, 1) + 1, hz, clock_seconds()};
    pthread_mutex_unlock(&output->lock);
    wakeup_signal(&output->line->news);
}

player_status player_read_status(player *output) {
    player_status status = {.device = device_link_look(output->line).status};
    status.playhead_seconds = transport_playhead(&output->deck, lock_deck(output));
    status.playing = output->deck.playing;
    status.speed = output->deck.course.speed;
    unlock_deck(output);
    return status;
}

double player_heard_at(player *output, double clock) {
    lock_deck(output);
    const double seconds = transport_heard_at(&output->deck, clock);
    unlock_deck(output);
    return seconds;
}
