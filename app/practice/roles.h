/** Which of a project's tracks is the target and which the singer, and the attempts that it keeps.
 */
#pragma once

#include "app/practice/session.h"
#include "app/project/inputs.h"

#define ROLE_ALIGNED "aligned"           /* Audio, stretched to lie over the main track. */
#define ROLE_TARGET_NOTES "target-notes" /* Notes picked from the piano roll. */
#define ROLE_TARGET_PART "target-part"   /* One event, whose text is as --part has it. */
#define ROLE_ATTEMPTS "attempts"

bool roles_is_song(const project_track *track);

/** The newest track that was added as a target, or else a main track that is MIDI. May be NULL. */
const project_track *roles_target(const project *work);

/** The newest audio that is shown and is not the target. May be NULL. */
const project_track *roles_singer(const project *work);

bool roles_have_target(const project *work);

/** False for a song, and for a recording whose notes were picked: a trace of either misleads. */
bool roles_is_one_voice(const project *work, track_id id);

/** It points into the project and the settings. Nothing is measured unless there is a target or the
 *  settings ask for bars. */
practice_setup roles_setup(const project *work, const user_settings *settings, double a4_hz);

#define ATTEMPT_SEPARATOR " · "

typedef struct {
    size_t number;
    double share_in_tune, mean_error_cents;
    const char *name; /**< When, ATTEMPT_SEPARATOR, and what. */
    track_id track;   /**< What it was sung into; 0 for a recording that was made elsewhere. */
} practice_attempt;

/** An attempt is kept as an event whose start is its number, so that they stay in order, and whose
 *  length is its track. */
timed_event attempt_event(practice_attempt attempt);
practice_attempt attempt_of(const timed_event *event);
