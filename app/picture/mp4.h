/** Writes H.264 and AAC in MP4, in the form that every player takes. */
#pragma once

#include "app/cli/options.h"
#include "app/media/output.h"

#include <libavutil/rational.h>

typedef struct mp4_writer mp4_writer;

/** Both sides of `size` must be even. `out` must outlive the writer. */
mp4_writer *mp4_writer_create(output *out, pixel_size size, AVRational fps, audio_format sound,
                              cqt_error *error);
void mp4_writer_destroy(mp4_writer *writer);

/** The next frame, packed, as renderer_capture gives it. */
bool mp4_writer_add_frame(mp4_writer *writer, const uint8_t *rgba, cqt_error *error);

/** The next samples, with all their channels. Keep them roughly in step with the frames. */
bool mp4_writer_add_sound(mp4_writer *writer, const float *samples, size_t count, cqt_error *error);

bool mp4_writer_finish(mp4_writer *writer, cqt_error *error);
