/** Writes H.264 and AAC in MP4, in the form that every player takes. */
#pragma once

#include "app/formats/channel.h"
#include "app/platform/output.h"
#include "render/rect.h"

#include <libavutil/rational.h>

typedef struct mp4_writer mp4_writer;

/** Both sides of `size` must be even. `out` must outlive the writer. */
mp4_writer *mp4_writer_create(output *out, pixel_size size, AVRational fps, audio_format sound,
                              cqt_error *error);
void mp4_writer_destroy(mp4_writer *writer);

/** Room for a frame, as renderer_capture_bgra fills it. */
typedef struct {
    uint8_t *bgra;
    size_t stride_bytes;
} mp4_pixels;

mp4_pixels mp4_writer_pixels(const mp4_writer *writer);

/** Makes a frame of what those pixels now hold. Each turn may overlap the encoding of the turn
 *  before, on another thread. */
void mp4_writer_convert(mp4_writer *writer, int64_t turn);

/** Encodes the frame that was made in `turn`. Turns count from 0. */
bool mp4_writer_add_frame(mp4_writer *writer, int64_t turn, cqt_error *error);

/** The next samples, with all their channels. Keep them roughly in step with the frames. */
bool mp4_writer_add_sound(mp4_writer *writer, const float *samples, size_t count, cqt_error *error);

bool mp4_writer_finish(mp4_writer *writer, cqt_error *error);
