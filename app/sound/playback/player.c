#include "app/sound/playback/player.h"

#include "app/platform/clock.h"
#include "app/sound/device/ports.h"
#include "app/sound/playback/music_writer.h"
#include "app/sound/playback/tone_writer.h"
#include "app/sound/playback/transport.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* How long the device is held after the last sound, so that a short pause costs no reopening. */
static const double LINGER_SECONDS = 2;
static const double IDLE_SECONDS = 3600;

struct player {
    device_link *link;
    output_queue *queue;
    pthread_t thread;
    atomic_bool quitting;

    pthread_mutex_t lock;
    transport deck;
    play_course held; /* The transport's course when it was last unlocked, retained. */
    tone_set tones;

    /* The thread's own. */
    double busy_until_seconds;
    uint64_t attempt; /* Of the stream that paces the transport. */
    music_writer music;
    tone_writer tone;
};

/** Locks the transport and tells it what the device has played. Returns the time. */
static double lock_deck(player *output) {
    pthread_mutex_lock(&output->lock);
    for (const play_mark *mark; (mark = ring_peek(output->queue->marks));) {
        /* A server that thaws can still play a block or two of a pass that was given up. */
        if (output->deck.pace == PACE_DEVICE) {
            history_add(&output->deck.history, *mark);
        }
        ring_release(output->queue->marks);
    }
    return clock_seconds();
}

/** Unlocks it. If it has begun a pass, the old one is cut short at once. */
static void unlock_deck(player *output) {
    const play_course *course = &output->deck.course, old = output->held;
    const bool changed = course->pass != old.pass || course->revision != old.revision;
    if (changed) {
        course_retain(course);
        output->held = *course;
        atomic_store(&output->queue->music.pass, course->pass);
        wakeup_signal(&output->link->news);
    }
    pthread_mutex_unlock(&output->lock);
    if (changed) {
        course_release(&old);
    }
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
        device_link_open(output->link, 0);
    } else if (state != SOUND_CLOSED && state != SOUND_FAILED && now > output->busy_until_seconds) {
        device_link_close(output->link);
    }
}

/** One round of the thread. Returns whether there is more to do at once. */
static bool serve(player *output, const device_link_view *view) {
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
    const tone_set tones = output->tones;
    course_retain(&course);
    unlock_deck(output);

    const bool ringing = tone_set_sounds(&tones, now), audible = pace == PACE_DEVICE;
    hold_device(output, view->status.state, playing || ringing, now);
    cqt_error error;
    bool more = false;
    if (!playing || !audible) {
        music_writer_clear(&output->music);
    }
    if ((audible && ringing &&
         !tone_writer_serve(&output->tone, &tones, &course, view->attempt, view->sample_rate,
                            &error)) ||
        (audible && playing &&
         !music_writer_serve(&output->music, &course, view->sample_rate, &more, &error))) {
        device_link_fail(output->link, &error);
    }
    course_release(&course);
    return more;
}

static void *run(void *context) {
    player *output = context;
    while (!atomic_load(&output->quitting)) {
        device_link_watch(output->link);
        const device_link_view view = device_link_look(output->link);
        if (!serve(output, &view)) {
            const bool idle = view.status.state == SOUND_CLOSED;
            wakeup_wait(&output->link->news, idle ? IDLE_SECONDS : DEVICE_LINK_WATCH_SECONDS);
        }
    }
    return NULL;
}

static void free_player(player *output) {
    device_link_close(output->link);
    music_writer_clear(&output->music);
    tone_writer_clear(&output->tone);
    course_release(&output->held);
    pthread_mutex_destroy(&output->lock);
    free(output);
}

player *player_create(sound_system *sound, const char *device, cqt_error *error) {
    player *output = calloc(1, sizeof *output);
    if (output) {
        output->link = sound_system_link(sound, SOUND_OUTPUT);
        output->queue = &sound_system_ports(sound)->output;
        output->music.writer.track = &output->queue->music;
        output->tone.writer.track = &output->queue->tone;
        output->deck.course.how.speed = output->deck.set_speed = 1;
        output->deck.course.pass = atomic_load(&output->queue->music.pass);
        pthread_mutex_init(&output->lock, NULL);
        device_link_choose(output->link, device, (channel_choice){0});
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
    wakeup_signal(&output->link->news);
    pthread_join(output->thread, NULL);
    free_player(output);
}

void player_set_take(player *output, take *audio) {
    transport_set_take(&output->deck, audio, lock_deck(output));
    unlock_deck(output);
}

void player_replace_take(player *output, take *audio) {
    transport_replace_take(&output->deck, audio, lock_deck(output));
    unlock_deck(output);
}

void player_use_output(player *output, const char *device) {
    device_link_switch(output->link, device);
}

void player_play(player *output) {
    transport_set_playing(&output->deck, true, lock_deck(output));
    unlock_deck(output);
}

void player_play_after(player *output, play_count_in count_in) {
    const double now = lock_deck(output);
    if (!output->deck.playing) {
        transport_set_playing(&output->deck, true, now);
        transport_count_in(&output->deck, count_in, now);
    }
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

void player_set_hearing(player *output, const hearing *how) {
    transport_set_hearing(&output->deck, how, lock_deck(output));
    unlock_deck(output);
}

void player_set_speed_step(player *output, double step) {
    transport_set_speed_step(&output->deck, step, lock_deck(output));
    unlock_deck(output);
}

void player_set_part(player *output, player_part_id id, player_part part) {
    const double now = lock_deck(output);
    player_part *old = &output->deck.course.parts[id];
    if (part.notes != old->notes ||
        (part.notes && (part.sound != old->sound || part.gain != old->gain))) {
        *old = part;
        transport_revise(&output->deck, now);
    }
    unlock_deck(output);
}

void player_mute_take(player *output, bool muted) {
    const double now = lock_deck(output);
    if (muted != output->deck.course.take_muted) {
        output->deck.course.take_muted = muted;
        transport_revise(&output->deck, now);
    }
    unlock_deck(output);
}

void player_set_range(player *output, play_range range) {
    transport_set_range(&output->deck, range, lock_deck(output));
    unlock_deck(output);
}

static void revise_tones(player *output, double now) {
    output->tones.revision++;
    output->tones.changed_seconds = now;
    wakeup_signal(&output->link->news);
}

void player_strike(player *output, double hz) {
    revise_tones(output, lock_deck(output));
    output->tones.key_hz = hz;
    output->tones.strikes++;
    unlock_deck(output);
}

void player_set_drone(player *output, const double *hz, size_t count) {
    const double now = lock_deck(output);
    tone_set *tones = &output->tones;
    count = count < PLAYER_MAX_DRONE_TONES ? count : PLAYER_MAX_DRONE_TONES;
    bool changed = count != tones->drone_count;
    for (size_t i = 0; i < count; i++) {
        changed |= tones->drone_hz[i] != hz[i];
        tones->drone_hz[i] = hz[i];
    }
    tones->drone_count = count;
    if (changed) {
        revise_tones(output, now);
    }
    unlock_deck(output);
}

void player_set_metronome(player *output, double beats_per_minute, unsigned beats_per_bar) {
    const double now = lock_deck(output);
    tone_set *tones = &output->tones;
    if (beats_per_minute != tones->beats_per_minute || beats_per_bar != tones->beats_per_bar) {
        if (beats_per_minute > 0 || tones->beats_per_minute > 0) {
            revise_tones(output, now);
        }
        tones->beats_per_minute = beats_per_minute;
        tones->beats_per_bar = beats_per_bar;
    }
    unlock_deck(output);
}

void player_sustain(player *output, double seconds) {
    const double now = lock_deck(output);
    tone_set *tones = &output->tones;
    if (isnan(seconds) ? tones->sustaining
                       : seconds != tones->sustained_seconds || !tones->sustaining) {
        tones->sustaining = !isnan(seconds);
        tones->sustained_seconds = seconds;
        revise_tones(output, now);
    }
    unlock_deck(output);
}

player_status player_read_status(player *output) {
    player_status status = {.device = device_link_look(output->link).status};
    const double now = lock_deck(output), left_seconds = output->deck.start_seconds - now;
    status.playhead_seconds = transport_playhead(&output->deck, now);
    status.playing = output->deck.playing;
    const play_course *course = &output->deck.course;
    if (status.playing && course->count_in.beats && left_seconds > 0) {
        const double done = fmax(0, 1 - left_seconds / course_count_in_seconds(course));
        status.count_in_beat = 1 + (unsigned)(done * course->count_in.beats);
    }
    status.speed = output->deck.course.how.speed;
    unlock_deck(output);
    return status;
}

void player_copy_course(player *output, play_course *course) {
    lock_deck(output);
    *course = output->deck.course;
    course_retain(course);
    unlock_deck(output);
}

double player_heard_at(player *output, double clock) {
    lock_deck(output);
    const double seconds = transport_heard_at(&output->deck, clock);
    unlock_deck(output);
    return seconds;
}
