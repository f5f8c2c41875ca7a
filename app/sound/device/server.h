/** The devices of PulseAudio, or of PipeWire in its place.
 *
 *  PortAudio sees the whole server as one ALSA device, so its sources, monitors and sinks are
 *  listed here, and opened through alsa_route or as a server_stream.
 *  For the sound system's thread only. */
#pragma once

#include "app/sound/device/system.h"

#include <pulse/pulseaudio.h>

typedef struct {
    pa_mainloop *loop;
    pa_context *context;
} server_connection;

/** Call server_disconnect whether or not it succeeds. */
bool server_connect(server_connection *server);
void server_disconnect(server_connection *server);

/** Runs the loop until `operation`, which may be NULL, has ended, and releases it. */
void server_complete(server_connection *server, pa_operation *operation);

/** Adds the devices to the list; with no server there are none. Hangs while the server is frozen.
 */
void server_list_devices(sound_device_list *list);
