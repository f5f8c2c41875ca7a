/** The devices of PulseAudio, or of PipeWire in its place.
 *
 *  PortAudio sees the whole server as one ALSA device, so its sources, monitors and sinks are
 *  listed here, and opened through ALSA's pulse plugin. For the sound system's thread only. */
#pragma once

#include "app/sound/system.h"

/** Adds them to the list; with no server there are none. Hangs while the server is frozen. */
void server_list_devices(sound_device_list *list);

/** The ALSA name under which the device with this id can now be opened, or NULL. It holds until
 *  the next call. */
const char *server_route(const char *id);
