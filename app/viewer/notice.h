/** Outcomes that the user is told of twice: in the window, and on standard error, where they
 *  last. */
#pragma once

#include "app/viewer/state.h"

void notice_failure(view_state *state, const cqt_error *error);
void notice_saved(view_state *state, const char *path);
