/** The viewer: a window on a live input or a file. */
#pragma once

#include "app/analysis/drawing_options.h"
#include "app/formats/decoder.h"
#include "app/project/settings.h"

/** What the viewer is to start with. Paths may be NULL, and outlive it. */
typedef struct {
    user_settings settings;
    bool has_config; /**< Whether a config file had a say in the settings. */
    drawing_options drawing;

    const char *file; /**< Audio or a project. "-" is standard input, and NULL the microphone. */
    decoder_options decoding;
    const char *project, *compare, *marks;
    bool with_mic, demo;
    double start_seconds;
    double duration_seconds; /**< 0 is to the end. */
    const char *target, *part;
    const text_list *keep, *remove;

    const char *record, *screenshot, *stats;
    double quit_after_seconds; /**< INFINITY for never. */
} viewer_request;

/** Ends the process at once, from any thread. */
typedef void viewer_exit(cqt_status outcome);

/** Runs until the user, a signal or --quit-after ends it. It reports failures as they come, and
 *  returns the code of the first. What was recorded is kept whatever else fails. It calls `leave`
 *  if nothing but a busy compute device keeps it from ending. */
cqt_status viewer_run(const viewer_request *request, viewer_exit *leave);
