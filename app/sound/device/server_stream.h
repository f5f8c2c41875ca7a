/** A stream on a device of PulseAudio or PipeWire that has `needs_own_labels`.
 *
 *  The server routes channels by their labels, and ALSA's plugins, PortAudio's only way to it,
 *  give every stream the labels of a home cinema. This stream takes the device's own labels, so
 *  that channel N is the device's Nth. For the sound system's thread only; both calls may hang. */
#pragma once

#include "app/sound/device/ports.h"

typedef struct server_stream server_stream;

/** Starts calling back, with the first channels of the device. On failure `reason` says why. */
server_stream *server_stream_open(const stream_target *target, const char *id, const char **reason);
void server_stream_close(server_stream *stream);
