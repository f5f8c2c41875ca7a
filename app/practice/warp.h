/** Lays one take over another of the same piece, whatever their starts and tempos. */
#pragma once

#include "app/practice/performance.h"
#include "app/project/take.h"

/** A new mono take: `other`, stretched at the same pitch so that each of its notes starts with the
 *  matching note of `reference`. Both have ended. */
take *take_align(take_channel reference, take_channel other, progress_hook progress,
                 cqt_error *error);
