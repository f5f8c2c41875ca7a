#include "app/sound/playback/transport.h"

#include <math.h>

/* The times of neighbouring marks jitter by this much without there being a silence between. */
static const double JITTER_SECONDS = 0.005;

double transport_playhead(const transport *deck, double now) {
    const play_mark *mark = history_find(&deck->history, now);
    if (!deck->course.audio || !deck->playing || !mark || mark->pass < deck->jump_pass) {
        return deck->jump_seconds;
    }
    /* Like the sound, a playhead that moves by the clock waits for a take to grow. */
    const double length = (double)take_measure(deck->course.audio).kept.end /
                          take_format(deck->course.audio).sample_rate;
    return fmin(course_fold(&deck->course, mark_position(mark, now)),
                fmax(length, mark->position_seconds));
}

double transport_heard_at(const transport *deck, double clock) {
    const play_mark *mark = history_find(&deck->history, clock);
    if (!mark || clock > mark->sounded_seconds + mark->duration_seconds + JITTER_SECONDS) {
        return NAN;
    }
    return mark->position_seconds + (clock - mark->sounded_seconds) * mark->speed;
}

/** Where the sound will be once the device has played what it was already given. */
static double committed_seconds(const transport *deck, double now) {
    const play_mark *newest = history_find(&deck->history, INFINITY);
    if (!deck->playing || deck->pace != PACE_DEVICE) {
        return transport_playhead(deck, now);
    }
    if (!newest || newest->pass != deck->course.pass) {
        return deck->course.from_seconds;
    }
    return course_fold(&deck->course, mark_position(newest, INFINITY));
}

static void mark_clock(transport *deck, double seconds, double now) {
    if (deck->playing && deck->pace == PACE_CLOCK) {
        history_add(&deck->history, (play_mark){.pass = deck->course.pass,
                                                .position_seconds = seconds,
                                                .speed = deck->course.speed,
                                                .sounded_seconds = now,
                                                .duration_seconds = INFINITY});
    }
}

/** Starts a pass, while the playhead runs on through what is left of the last. */
static void carry_on(transport *deck, double seconds, double now) {
    deck->course.pass++;
    deck->course.from_seconds = seconds;
    history_cut(&deck->history, now);
    mark_clock(deck, seconds, now);
}

static void jump(transport *deck, double seconds, double now) {
    carry_on(deck, seconds, now);
    deck->jump_pass = deck->course.pass;
    deck->jump_seconds = seconds;
}

void transport_set_take(transport *deck, take *audio, double now) {
    deck->playing = false;
    deck->course.audio = audio;
    deck->course.range = (play_range){0, INFINITY, false};
    jump(deck, 0, now);
}

void transport_replace_take(transport *deck, take *audio, double now) {
    if (!deck->course.audio || !audio) {
        transport_set_take(deck, audio, now);
        return;
    }
    const double seconds = committed_seconds(deck, now);
    deck->course.audio = audio;
    carry_on(deck, seconds, now);
}

void transport_set_playing(transport *deck, bool playing, double now) {
    if (!deck->course.audio || playing == deck->playing) {
        return;
    }
    const double seconds = committed_seconds(deck, now);
    deck->playing = playing;
    if (playing) {
        transport_seek(deck, course_is_over(&deck->course, seconds) ? 0 : seconds, now);
    } else {
        jump(deck, seconds, now);
    }
}

void transport_seek(transport *deck, double seconds, double now) {
    take *audio = deck->course.audio;
    if (!audio) {
        return;
    }
    if (deck->course.range.loop && course_is_over(&deck->course, seconds)) {
        seconds = 0;
    }
    const double oldest = (double)take_measure(audio).kept.first / take_format(audio).sample_rate;
    jump(deck, course_fold(&deck->course, fmax(seconds, oldest)), now);
}

void transport_set_speed(transport *deck, double speed, double now) {
    if (speed == deck->course.speed) {
        return;
    }
    const double seconds = committed_seconds(deck, now);
    deck->course.speed = speed;
    carry_on(deck, seconds, now);
}

void transport_set_range(transport *deck, play_range range, double now) {
    const play_range old = deck->course.range;
    if (!deck->course.audio || (range.start_seconds == old.start_seconds &&
                                range.end_seconds == old.end_seconds && range.loop == old.loop)) {
        return;
    }
    const double seconds = committed_seconds(deck, now);
    deck->course.range = range;
    if (seconds < range.start_seconds || seconds >= range.end_seconds) {
        transport_seek(deck, range.start_seconds, now);
    } else {
        carry_on(deck, seconds, now);
    }
}

void transport_set_pace(transport *deck, transport_pace pace, double now) {
    const double seconds = transport_playhead(deck, now);
    deck->pace = pace;
    jump(deck, seconds, now);
}

bool transport_advance(transport *deck, double now) {
    if (!deck->playing) {
        return false;
    }
    const double seconds = transport_playhead(deck, now);
    if (!deck->course.range.loop && course_is_over(&deck->course, seconds)) {
        deck->playing = false;
        jump(deck, course_fold(&deck->course, seconds), now);
        return true;
    }
    mark_clock(deck, seconds, now);
    return false;
}
