/** Writes a range of a take to a file as it is heard, a step at a time. */
#pragma once

#include "app/platform/output.h"
#include "app/sound/playback/playhead.h"

/** A take that is decoded only as the export starves needs to keep no more than this. */
enum { HEARD_EXPORT_KEEP_SECONDS = 20 };

typedef struct heard_export heard_export;

/** Writes the take, hearing and parts of `heard`. The result has the take's rate, and the range's
 *  length divided by the speed; with parts it is stereo. The range may reach past the take's end.
 *  `out` must outlive the export, and is left uncommitted. A take that `ends_now` is taken to end
 *  where it does at present, so the export never starves. */
heard_export *heard_export_create(const play_course *heard, sample_range range, output *out,
                                  bool flac, bool ends_now, cqt_error *error);
void heard_export_destroy(heard_export *job);

typedef enum { EXPORT_GOING, EXPORT_STARVED, EXPORT_DONE, EXPORT_FAILED } export_state;

/** Writes a moment of sound. When it is starved, the take has to grow or be finished: the filters
 *  read up to three seconds past the range. */
export_state heard_export_step(heard_export *job, cqt_error *error);

/** The sample of the take up to which it has written. */
int64_t heard_export_position(const heard_export *job);
