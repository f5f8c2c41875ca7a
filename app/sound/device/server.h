/** The devices of PulseAudio, or of PipeWire in its place.
 *
 *  PortAudio sees the whole server as one ALSA device, so its sources, monitors and sinks are
 *  listed here, and opened through alsa_route. For the sound system's thread only. */
#pragma once

#include "app/sound/device/system.h"

/** Adds them to the list; with no server there are none. Hangs while the server is frozen. */
void server_list_devices(sound_device_list *list);
