/** Play, pause, seek and the playhead, as a state that the caller locks and gives the time to. */
#pragma once

#include "app/sound/playback/playhead.h"

typedef enum {
    PACE_WAITING, /**< The device is about to run, so the playhead holds. */
    PACE_DEVICE,
    PACE_CLOCK, /**< There is no device. */
} transport_pace;

/** Whatever changes the sound raises `course.pass`. */
typedef struct {
    play_course course;
    bool playing;
    transport_pace pace;
    /** The playhead ignores the marks of passes before this, and rests here until it has one. */
    uint64_t jump_pass;
    double jump_seconds;
    mark_history history;
} transport;

/* The first six do what their namesakes in player.h say. Times are clock_seconds. */
void transport_set_take(transport *deck, take *audio, double now);
void transport_replace_take(transport *deck, take *audio, double now);
void transport_set_playing(transport *deck, bool playing, double now);
void transport_seek(transport *deck, double seconds, double now);
void transport_set_speed(transport *deck, double speed, double now);
void transport_set_range(transport *deck, play_range range, double now);

/** Goes on from the playhead in a new pass. */
void transport_set_pace(transport *deck, transport_pace pace, double now);

/** Call it regularly. It pauses at the end, and returns whether it did. */
bool transport_advance(transport *deck, double now);

double transport_playhead(const transport *deck, double now);
double transport_heard_at(const transport *deck, double clock);
