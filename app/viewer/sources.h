/** Where the viewer's sound comes from and goes to: a file, a pipe or a live input, whatever is
 *  laid over it, and the player. A live input that has been started goes on listening behind a
 *  file, so that its take and its recording survive. */
#pragma once

#include "app/platform/text.h"
#include "app/project/loader.h"
#include "app/sound/capture/overdub.h"
#include "app/viewer/state.h"
#include "app/viewer/viewer.h"

typedef struct {
    const viewer_request *request;
    sound_system *sound;
    player *output;
    capture *input;
    loader *pipe;          /**< Standard input, when it is shown as it comes. */
    loader *file;          /**< Hides the live input and the pipe. */
    char *file_path;       /**< Owned. */
    loader *compared;      /**< Over the file. */
    overdub *dub;          /**< Likewise. */
    double length_seconds; /**< Of the files; while they load, a guess that seldom changes. */
    double start_seconds;  /**< --start, until another file is shown. */
    bool load_failure_told;
} view_sources;

/** Opens the files that `request` names, which needs no device. Start from all zeros. */
bool sources_open_files(view_sources *sources, const viewer_request *request, cqt_error *error);

/** Starts the player, and the live input if there is to be one. Waits a moment for devices that
 *  were named, to refuse those that do not exist. */
bool sources_open_sound(view_sources *sources, cqt_error *error);
void sources_close(view_sources *sources);

/** NULL while there is none. */
take *sources_main(const view_sources *sources);
take *sources_second(const view_sources *sources);

/** What --record and --stats cover: the live input if one was started, else what is shown. */
take *sources_heard(const view_sources *sources);

/** Whether the main take is the live input's. */
bool sources_show_input(const view_sources *sources);

/** Whether the main take is a file that can be opened again. */
bool sources_show_named_file(const view_sources *sources);

/** The file's name without its folder, or the input's. */
short_string sources_name(const view_sources *sources);

/** How much of the files has loaded, from 0 to 1. */
double sources_progress(const view_sources *sources);

/** Fills in the kind, format, time and playback of the main take, and returns that take. */
take *sources_observe(view_sources *sources, view_facts *facts);

/** Fails, once, if loading has. What came before can still be shown. */
bool sources_check_loading(view_sources *sources, cqt_error *error);

/** Fails if a device can never work, or the input's take cannot grow. */
bool sources_check_devices(const view_sources *sources, cqt_error *error);

/** Fails if the file that was named turns out to end before --start. */
bool sources_check_start(const view_sources *sources, cqt_error *error);

/** Starts to load a file that the user dropped. */
loader *sources_load(const char *path, cqt_error *error);

/** Shows this file, which it takes over, or with NULL the live input. Nothing else may still be
 *  using the takes that were shown. */
bool sources_show_file(view_sources *sources, loader *file, const char *path, cqt_error *error);

/** Gives the player the singing, and lays no more of it; or the file again, to be sung over. */
void sources_review(view_sources *sources, bool reviewing);

/** How many inputs there are besides the one in use. */
int sources_count_other_inputs(const view_sources *sources);

/** Starts the live input or, if it is running, changes it to the demo or the next device. */
bool sources_change_input(view_sources *sources, bool demo, cqt_error *error);
