/** Everything of practice that needs no window: the temperament, the target, and the judgement of
 *  the singer, kept in step with a setup. For the window and for pictures alike; one thread. */
#pragma once

#include "app/formats/midi_reader.h"
#include "app/practice/listener.h"
#include "app/project/event.h"
#include "app/project/settings.h"
#include "render/scene.h"

typedef struct practice_session practice_session;

/** `wake`, which may be NULL, is called on another thread when there is something new to draw. */
practice_session *practice_create(void (*wake)(void *context), void *context, cqt_error *error);
void practice_destroy(practice_session *session);

typedef struct {
    const user_settings *settings;
    double a4_hz;
    const char *target_path, *part; /**< NULL or empty for none. */
    take *recording;                /**< The audio of that file, unless it is MIDI. */
    event_list *picked;             /**< Notes that stand for the target, if there are any. */
    double target_offset_seconds;
    cqt_timing timing; /**< The shift of what is heard applies only to CQT_TARGET_TIME. */
    bool sung_along;   /**< The singer followed the music at its speed. */
    bool shifts_sound; /**< The player will not shift the target's sound, so do it here. */
    listener_subject singer;
} practice_setup;

/** Call it for every picture: it is free unless something changed. A temperament or a target that
 *  cannot be read fails once, and is then done without. */
bool practice_update(practice_session *session, const practice_setup *setup, cqt_error *error);

/** Updates until nothing is left to load or measure. */
bool practice_finish(practice_session *session, const practice_setup *setup, progress_hook progress,
                     cqt_error *error);

/** Differs after an update that changed what there is to show. */
unsigned practice_revision(const practice_session *session);
bool practice_is_busy(practice_session *session);

/** Adds the temperament, bars, targets and words, which last until the next update. They change
 *  the layout, so call this before the scene is analysed. */
void practice_describe(const practice_session *session, render_scene *scene);

/** Gives a tuner that has its pitch the target at `now_seconds`. */
void practice_aim_tuner(const practice_session *session, double now_seconds, scene_tuner *tuner);

/* These too last until the next update. */

const cqt_temperament *practice_temperament(const practice_session *session);
const assessment *practice_assessment(const practice_session *session);

/** The target if it is a MIDI file, with the chosen part; else NULL. */
const song *practice_song(const practice_session *session, size_t *part);

/** What the target sounds like, on the scene's clock. */
typedef struct {
    event_list *own, *others, *beats; /**< Each may be NULL. */
} target_sound;

const target_sound *practice_sound(const practice_session *session);
