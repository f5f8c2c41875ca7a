/** What the engine may assume of a source that it has read before. */
#pragma once

#include <tonefall.h>

/** Whether `now` promises to begin with all the samples that `before` had. */
static inline bool source_continues(const cqt_source *now, const cqt_source *before) {
    return now->version && now->version == before->version && now->context == before->context &&
           now->samples >= before->samples;
}
