/** Where the viewer's sound comes from and goes to: the live input, the player, and the project's
 *  tracks as the takes that are drawn and heard. */
#pragma once

#include "app/project/timeline.h"
#include "app/sound/capture/overdub.h"
#include "app/viewer/state.h"

/** Start from all zeros. */
typedef struct {
    sound_system *sound;
    player *speaker;
    capture *input;     /**< NULL unless something needs it. */
    bool input_is_main; /**< Its take is the project's main track, or is about to be. */
    bool heard_device;  /**< It has been more than the demo. */
    overdub *dub;
    track_id sung_track; /**< What `dub` records into. */
    take *review;        /**< That track's take, while it is heard alone. */

    timeline line;
    take *playing;         /**< What the player has. It is retained. */
    double length_seconds; /**< Of the files; while they load, a guess that seldom changes. */
    double least_seconds;  /**< How long to take them to be until they have loaded. */
    user_settings applied; /**< The settings that the devices were last given. */
} view_sources;

/** Starts the player. A device that was typed must exist, whereas a remembered one is waited for.
 */
bool sources_open(view_sources *sources, const user_settings *settings, cqt_error *error);
void sources_close(view_sources *sources);

/** Starts the live input or, if it is running, changes it to the demo or back from that. */
bool sources_listen(view_sources *sources, const user_settings *settings, bool demo,
                    cqt_error *error);
void sources_stop_listening(view_sources *sources);

/** Waits a moment for devices that were named, to refuse those that do not exist. */
bool sources_await_devices(const view_sources *sources, cqt_error *error);

/** Fails if a device can never work, or the input's take cannot grow. */
bool sources_check_devices(const view_sources *sources, cqt_error *error);

/** How many inputs there are besides the one in use. */
int sources_count_other_inputs(const view_sources *sources);

/** Adds a track, and records the microphone into it as the others play. */
bool sources_start_singing(view_sources *sources, view_state *state, cqt_error *error);
void sources_stop_singing(view_sources *sources);

/** Lets go of the project's tracks, before another takes its place. */
void sources_leave_project(view_sources *sources);

/** Opens the project's files, adds the live track, and has the takes, the player and the devices
 *  follow the project and the settings. The takes that were shown before are no longer held. */
bool sources_follow(view_sources *sources, view_state *state, cqt_error *error);

/** Gives the player the singing alone, and lays no more of it; or the tracks again. */
void sources_follow_review(view_sources *sources, view_state *state);

/** Fills in the kind, format, time and playback. */
void sources_observe(view_sources *sources, const project *work, view_facts *facts);

/** The main track's own take, or NULL while it has none. */
take *sources_main(const project *work);

/** What to call the work: its main track's name, or the input's. */
short_string sources_name(const view_sources *sources, const project *work);
