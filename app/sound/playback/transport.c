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
    if (!mark || mark->speed == 0 ||
        clock > mark->sounded_seconds + mark->duration_seconds + JITTER_SECONDS) {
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
                                                .speed = deck->course.how.speed,
                                                .sounded_seconds = fmax(now, deck->start_seconds),
                                                .duration_seconds = INFINITY});
    }
}

static void jump(transport *deck, double seconds, double now) {
    deck->course.pass++;
    deck->course.count_in = (play_count_in){0};
    deck->course.from_seconds = deck->jump_seconds = deck->last_seconds = seconds;
    deck->jump_pass = deck->course.pass;
    deck->start_seconds = now;
    history_cut(&deck->history, now);
    mark_clock(deck, seconds, now);
}

void transport_count_in(transport *deck, play_count_in count_in, double now) {
    const bool playing = deck->playing;
    deck->playing = false; /* So that the clock's playhead does not start yet. */
    jump(deck, deck->jump_seconds, now);
    deck->playing = playing;
    deck->course.count_in = count_in;
    deck->start_seconds = now + course_count_in_seconds(&deck->course);
    mark_clock(deck, deck->jump_seconds, now);
}

void transport_revise(transport *deck, double now) {
    const double seconds = transport_playhead(deck, now);
    deck->course.revision++;
    history_cut(&deck->history, now);
    mark_clock(deck, seconds, now);
}

void transport_set_take(transport *deck, take *audio, double now) {
    deck->playing = false;
    deck->course.revision++;
    deck->course.audio = audio;
    deck->course.range = (play_range){0, INFINITY, false};
    jump(deck, 0, now);
}

void transport_replace_take(transport *deck, take *audio, double now) {
    if (!deck->course.audio || !audio) {
        transport_set_take(deck, audio, now);
        return;
    }
    deck->course.audio = audio;
    transport_revise(deck, now);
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

void transport_set_hearing(transport *deck, const hearing *how, double now) {
    hearing next = *how;
    if (how->speed == deck->set_speed && how->tape == deck->course.how.tape) {
        next.speed = deck->course.how.speed;
    }
    deck->set_speed = how->speed;
    if (!hearing_equal(&next, &deck->course.how)) {
        deck->course.how = next;
        transport_revise(deck, now);
    }
}

static void change_speed(transport *deck, double speed, double now) {
    if (speed != deck->course.how.speed) {
        deck->course.how.speed = speed;
        transport_revise(deck, now);
    }
}

void transport_set_speed_step(transport *deck, double step, double now) {
    if (step != deck->speed_step) {
        deck->speed_step = step;
        change_speed(deck, deck->set_speed, now);
    }
}

void transport_set_range(transport *deck, play_range range, double now) {
    const play_range old = deck->course.range;
    if (!deck->course.audio || (range.start_seconds == old.start_seconds &&
                                range.end_seconds == old.end_seconds && range.loop == old.loop)) {
        return;
    }
    const double seconds = committed_seconds(deck, now);
    history_cut(&deck->history, now);
    deck->course.range = range;
    deck->last_seconds = seconds;
    if (seconds < range.start_seconds || seconds >= range.end_seconds) {
        transport_seek(deck, range.start_seconds, now);
    } else {
        deck->course.revision++;
        mark_clock(deck, seconds, now);
    }
}

void transport_set_pace(transport *deck, transport_pace pace, double now) {
    const double seconds = transport_playhead(deck, now);
    const bool counting_in = deck->course.count_in.beats > 0 && seconds == deck->jump_seconds;
    deck->pace = pace;
    if (counting_in) {
        transport_count_in(deck, deck->course.count_in, now);
    } else {
        jump(deck, seconds, now);
    }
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
    const play_course *course = &deck->course;
    const sample_range range = course_samples(course);
    const double length =
        (double)(range.end - range.first) / take_format(course->audio).sample_rate;
    if (course->range.loop && seconds < deck->last_seconds - length / 2 && course->how.speed < 1) {
        change_speed(deck, fmin(1, course->how.speed + deck->speed_step), now);
    }
    deck->last_seconds = seconds;
    return false;
}
