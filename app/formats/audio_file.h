/** Files of sound: 32-bit float WAV and 24-bit FLAC. */
#pragma once

#include "app/formats/muxer.h"

/** A muxer that has written its header to `out`, and is ready for muxer_write_audio. */
muxer *audio_file_start(output *out, bool flac, audio_format format, cqt_error *error);
