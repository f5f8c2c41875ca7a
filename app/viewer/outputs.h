/** The files that --record, --screenshot and --stats name. They are opened before the window, so
 *  that a bad name is refused at once. */
#pragma once

#include "app/formats/stats.h"
#include "app/project/recorder.h"
#include "app/viewer/screenshot.h"

/** Start from all zeros. What was not asked for stays NULL, and its functions do nothing. */
typedef struct {
    output *screenshot, *stats;
    output *record; /**< Until the recorder takes it over. */
    recorder *recorder;
    uint64_t recorded; /**< The take_id of what it has, for as long as all is well. */
    bool restoring_told;
} view_outputs;

bool outputs_open(view_outputs *outputs, const viewer_request *request, cqt_error *error);

/** Fails if one of them would replace the project or its audio. */
bool outputs_spare_project(const viewer_request *request, const project *work, cqt_error *error);

/** Starts recording `heard` once it is not NULL. Fails, once, if the recording has. */
bool outputs_keep_recording(view_outputs *outputs, take *heard, cqt_error *error);
bool outputs_finish_recording(view_outputs *outputs, cqt_error *error);

/** Whether the recording has all of this take; and whether it needs this input to go on. */
bool outputs_cover(const view_outputs *outputs, const take *audio);
bool outputs_need_input(const view_outputs *outputs, capture *input);

bool outputs_save_screenshot(view_outputs *outputs, const view_display *display, cqt_error *error);

void outputs_close(view_outputs *outputs);
