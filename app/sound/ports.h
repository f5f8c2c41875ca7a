/** What a sound system shares with its capture, its player and its callbacks. It lasts as long as
 *  a stream may call back, which can be longer than either of the first two. */
#pragma once

#include "app/sound/line.h"
#include "app/sound/wire.h"

typedef struct {
    sound_line lines[SOUND_DIRECTIONS];
    input_wire input;
    output_wire output;
} sound_ports;

sound_ports *sound_system_ports(sound_system *sound);
