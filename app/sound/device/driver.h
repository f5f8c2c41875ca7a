/** Starts PortAudio and opens streams. Any of this may hang, and all of it belongs to one thread.
 */
#pragma once

#include "app/sound/device/ports.h"

/** Starts PortAudio, which looks for devices only then. */
bool driver_start(cqt_error *error);

/** Close every stream first. Harmless if it has not started. */
void driver_stop(void);

/** Makes `list` PortAudio's devices, each at PortAudio's index for it. */
void driver_list_devices(sound_device_list *list);

typedef struct driver_stream driver_stream;

/** Opens an entry of the list at its own rate, and starts calling back on that direction's link
 *  and queue. */
driver_stream *driver_open(sound_ports *ports, sound_direction direction,
                           const device_request *request, const sound_device_list *list,
                           const sound_device *device, cqt_error *error);
void driver_close(driver_stream *stream);
