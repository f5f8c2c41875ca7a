/** Plays a take in stereo, with synthesised notes and tones over it.
 *
 *  Positions are seconds into the take. With no output device, or while it is lost, the playhead
 *  moves by the clock, and the sound joins it when it can. The device is held only while there is
 *  something to play. None of these functions waits for a device. A change is cross-faded into what
 *  is playing, and one that changes nothing costs nothing. The player retains takes and lists. */
#pragma once

#include "app/project/take.h"
#include "app/sound/device/system.h"
#include "app/sound/playback/hearing.h"
#include "app/sound/playback/synth.h"

typedef struct player player;

/** `device` is an index or part of a name, or NULL for the default output. One that does not
 *  exist shows later, as SOUND_FAILED. */
player *player_create(sound_system *sound, const char *device, cqt_error *error);
void player_destroy(player *output);

/** Pauses at 0 in this take, or in none, with no range. It may still be growing: playback then
 *  waits for it. */
void player_set_take(player *output, take *audio);

/** Goes on in another take, with the same position, range and state. */
void player_replace_take(player *output, take *audio);

/** Moves to this output, named as for player_create or by a sound_choice's key. One that is
 *  missing shows as SOUND_ABSENT, and is waited for. */
void player_use_output(player *output, const char *device);

/** From the playhead, or from the start of the range if the playhead is at its end. */
void player_play(player *output);
void player_pause(player *output);
void player_seek(player *output, double seconds);

/** Clicks before the take starts, while the playhead waits. They follow the speed. */
typedef struct {
    unsigned beats;
    double beat_seconds;
} play_count_in;

/** As player_play, with a count-in. */
void player_play_after(player *output, play_count_in count_in);

/** `how` passes hearing_check. */
void player_set_hearing(player *output, const hearing *how);

/** Adds `step` to the speed after each round of a loop, until it is 1. It starts again from the
 *  speed that was set when that or the step changes. */
void player_set_speed_step(player *output, double step);

/** Notes on the take's timeline, which follow its speed, shift and loop. */
typedef struct {
    /** NULL for none. A note sounds at its pitch, louder with its strength, or at full level if
     *  that is 0. SYNTH_CLICK sounds at each start, and accents a strength of 1. */
    event_list *notes;
    synth_sound sound;
    double gain; /**< 1 balances a recording. */
} player_part;

typedef enum {
    PART_NOTES,
    PART_TARGET,
    PART_ACCOMPANIMENT,
    PART_METRONOME,
    PART_CHORDS,
    PART_BEATS,
    PLAYER_PARTS
} player_part_id;

void player_set_part(player *output, player_part_id id, player_part part);

/** Leaves only the parts and the tones to be heard. */
void player_mute_take(player *output, bool muted);

/** What to play: at its end, or the take's, playback pauses or loops. */
typedef struct {
    double start_seconds, end_seconds; /**< 0 and INFINITY for all of the take. */
    bool loop;
} play_range;

/** A playhead outside the range moves to its start. */
void player_set_range(player *output, play_range range);

/* These sound whether or not a take is playing, and follow the shift. */

/** Sounds a short note, as a key does when struck. */
void player_strike(player *output, double hz);

enum { PLAYER_MAX_DRONE_TONES = 16 };

/** Holds these tones until the next call; a `count` of 0 ends the drone. */
void player_set_drone(player *output, const double *hz, size_t count);

/** Clicks at this tempo, whatever the speed, accenting each bar; a tempo of 0 ends it. */
void player_set_metronome(player *output, double beats_per_minute, unsigned beats_per_bar);

/** Holds what is heard at this position of the take, until a call with NAN. */
void player_sustain(player *output, double seconds);

typedef struct {
    sound_status device;
    bool playing;
    double speed;            /**< With the steps added. */
    double playhead_seconds; /**< What is leaving the loudspeaker now. Smooth at any frame rate. */
    unsigned count_in_beat;  /**< From 1 during a count-in, else 0. */
} player_status;

player_status player_read_status(player *output);

/** Copies what it plays (playhead.h). The caller ends with course_release. */
struct play_course;
void player_copy_course(player *output, struct play_course *course);

/** The position that left the loudspeaker at `clock`, a clock_seconds of the last few seconds,
 *  or NAN if none did. */
double player_heard_at(player *output, double clock);
