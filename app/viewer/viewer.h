/** The viewer: a window on a live input or a file. */
#pragma once

#include "app/cli/options.h"

/** Runs until the user, a signal or --quit-after ends it. What was recorded is kept whatever
 *  else fails. */
bool viewer_run(const options *opts, cqt_error *error);
