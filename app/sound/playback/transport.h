/** Play, pause, seek and the playhead, as a state that the caller locks and gives the time to. */
#pragma once

#include "app/sound/playback/playhead.h"

typedef enum {
    PACE_WAITING, /**< The device is about to run, so the playhead holds. */
    PACE_DEVICE,
    PACE_CLOCK, /**< There is no device. */
} transport_pace;

/** A jump raises `course.pass`, and any other change of the sound `course.revision`. */
typedef struct {
    play_course course;
    bool playing;
    transport_pace pace;
    /** The playhead ignores the marks of passes before this, and rests here until it has one. */
    uint64_t jump_pass;
    double jump_seconds;
    double start_seconds; /**< On the clock: when a count-in with no device ends. */
    double set_speed, speed_step;
    double last_seconds; /**< The playhead at the last advance, to notice a loop coming round. */
    mark_history history;
} transport;

/* The first seven do what their namesakes in player.h say. Times are clock_seconds. */
void transport_set_take(transport *deck, take *audio, double now);
void transport_replace_take(transport *deck, take *audio, double now);
void transport_set_playing(transport *deck, bool playing, double now);
void transport_seek(transport *deck, double seconds, double now);
void transport_set_hearing(transport *deck, const hearing *how, double now);
void transport_set_speed_step(transport *deck, double step, double now);
void transport_set_range(transport *deck, play_range range, double now);

/** Puts a count-in before a pass that has just begun. */
void transport_count_in(transport *deck, play_count_in count_in, double now);

/** Call it after changing the course in any other way. */
void transport_revise(transport *deck, double now);

/** Goes on from the playhead in a new pass. */
void transport_set_pace(transport *deck, transport_pace pace, double now);

/** Call it regularly. It pauses at the end, and returns whether it did. */
bool transport_advance(transport *deck, double now);

double transport_playhead(const transport *deck, double now);
double transport_heard_at(const transport *deck, double clock);
