/** Picking a device from the list. */
#pragma once

#include "app/sound/device/device_link.h"

/** "input" or "output". */
const char *catalog_direction_word(sound_direction direction);

/** A new, empty entry at the end of the list, or NULL if that is full. */
sound_device *catalog_add(sound_device_list *list);

/** The device that `wish` means. The error is CQT_ERROR_DEVICE only if waiting may help. */
const sound_device *catalog_pick(const sound_device_list *list, sound_direction direction,
                                 const device_request *wish, cqt_error *error);

/** How many inputs one step after another passes through, before they come round again. */
int catalog_count_inputs(const sound_device_list *list, channel_choice channel);
