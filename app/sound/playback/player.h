/** Plays a take in stereo, and key tones over it.
 *
 *  Positions are seconds into the take. With no output device, or while it is lost, the playhead
 *  moves by the clock, and the sound joins it when it can. The device is held only while there is
 *  something to play. None of these functions waits for a device. */
#pragma once

#include "app/project/take.h"
#include "app/sound/device/system.h"

typedef struct player player;

/** `device` is an index or part of a name, or NULL for the default output. One that does not
 *  exist shows later, as SOUND_FAILED. */
player *player_create(sound_system *sound, const char *device, cqt_error *error);
void player_destroy(player *output);

/** Pauses at 0 in this take, or in none, with no range. It may still be growing: playback then
 *  waits for it. The take before it is no longer in use on return. */
void player_set_take(player *output, take *audio);

/** Goes on in another take, with the same position, range and state. The take before it is no
 *  longer in use on return. */
void player_replace_take(player *output, take *audio);

/** Moves to this output, named as for player_create or by a sound_choice's key. One that is
 *  missing shows as SOUND_ABSENT, and is waited for. */
void player_use_output(player *output, const char *device);

/** From the playhead, or from the start of the range if the playhead is at its end. */
void player_play(player *output);
void player_pause(player *output);
void player_seek(player *output, double seconds);

/** From 0.25 to 1, at the same pitch. */
void player_set_speed(player *output, double speed);

/** What to play: at its end, or the take's, playback pauses or loops. */
typedef struct {
    double start_seconds, end_seconds; /**< 0 and INFINITY for all of the take. */
    bool loop;
} play_range;

/** A playhead outside the range moves to its start. */
void player_set_range(player *output, play_range range);

/** Sounds a short note, as a key does when struck, whether or not a take is playing. */
void player_strike(player *output, double hz);

typedef struct {
    sound_status device;
    bool playing;
    double speed;
    double playhead_seconds; /**< What is leaving the loudspeaker now. Smooth at any frame rate. */
} player_status;

player_status player_read_status(player *output);

/** The position that left the loudspeaker at `clock`, a clock_seconds of the last few seconds,
 *  or NAN if none did. */
double player_heard_at(player *output, double clock);
