/** The viewer: a window on a live input or a file. */
#pragma once

#include "app/cli/options.h"

/** Runs until the user, a signal or --quit-after ends it. It reports failures as they come, and
 *  returns the code of the first. What was recorded is kept whatever else fails. */
cqt_status viewer_run(const options *opts);
