/** What a sound system shares with its capture, its player and its callbacks. It lasts as long as
 *  a stream may call back, which can be longer than either of the first two. */
#pragma once

#include "app/sound/device/callback_queue.h"
#include "app/sound/device/device_link.h"

typedef struct {
    device_link lines[SOUND_DIRECTIONS];
    input_queue input;
    output_queue output;
} sound_ports;

sound_ports *sound_system_ports(sound_system *sound);
device_link *sound_system_link(sound_system *sound, sound_direction direction);
