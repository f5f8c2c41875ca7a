/** What a sound system shares with its capture, its player and its callbacks. It lasts as long as
 *  a stream may call back, which can be longer than either of the first two. */
#pragma once

#include "app/sound/device/callback_queue.h"
#include "app/sound/device/device_link.h"

typedef struct {
    device_link links[SOUND_DIRECTIONS];
    input_queue input;
    output_queue output;
} sound_ports;

/** Where the callbacks of one stream take and put its audio. */
typedef struct {
    sound_ports *ports;
    device_link *link;
    uint64_t attempt;
    audio_format format;
} stream_target;

/** With more, input is gathered into bursts; with less, output breaks up under load. */
static inline double stream_latency_seconds(sound_direction direction) {
    return direction == SOUND_INPUT ? 0.025 : 0.06;
}

sound_ports *sound_system_ports(sound_system *sound);
device_link *sound_system_link(sound_system *sound, sound_direction direction);
