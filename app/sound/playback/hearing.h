/** How a take is to be heard. The player, the window's export and `tonefall audio` all take this.
 */
#pragma once

#include "app/formats/channel.h"
#include "app/project/event.h"

#define HEARING_MIN_SPEED 0.2
#define HEARING_MIN_TAPE_SPEED (1.0 / 32)
enum { HEARING_MAX_SPEED = 2, HEARING_MAX_SHIFT_SEMITONES = 24 };

typedef enum {
    /* Boxes. One with no pitch covers every pitch; a `low_hz` or a start of 0 is open. */
    HEARING_KEEP,   /**< If there are any, only what is inside one of them is heard. */
    HEARING_REMOVE, /**< What is inside one of these is not heard, even if it is kept. */
    /* Notes, with their overtones. A curve of pitch is a run of short notes. */
    HEARING_SOLO, /**< If there are any, only they are heard. */
    HEARING_MUTE,
    HEARING_NOTES, /**< All that are known to sound, to share overtones with those above. */
    HEARING_LISTS,
} hearing_list;

/** With a speed of 1 and the rest zero, the take is heard as it is. */
typedef struct {
    double speed, shift_semitones;
    bool tape;              /**< Pitch follows speed. */
    channel_choice channel; /**< The mix keeps all channels; any other choice is heard as mono. */
    event_list *lists[HEARING_LISTS]; /**< NULL is empty. */
} hearing;

/** Whether they have the same values and the very same lists. */
bool hearing_equal(const hearing *a, const hearing *b);

/** Adds a holder to each list, or takes one away. */
void hearing_retain(const hearing *how);
void hearing_release(const hearing *how);

bool hearing_has(const hearing *how, hearing_list list);

/** What every frequency is multiplied by. */
double hearing_pitch_ratio(const hearing *how);

/** Fails, naming the option, for a speed or a shift past the limits. */
bool hearing_check(const hearing *how, cqt_error *error);
