/** The viewer: a window on a live input or a file. */
#pragma once

#include "app/cli/options.h"

/** Ends the process at once, from any thread. */
typedef void viewer_exit(cqt_status outcome);

/** Runs until the user, a signal or --quit-after ends it. It reports failures as they come, and
 *  returns the code of the first. What was recorded is kept whatever else fails. It calls `leave`
 *  if nothing but a busy compute device keeps it from ending. */
cqt_status viewer_run(const options *opts, viewer_exit *leave);
