/** Picking a device from the list. */
#pragma once

#include "app/sound/device/device_link.h"

/** "input" or "output". */
const char *catalog_direction_word(sound_direction direction);

/** A new, empty entry at the end of the list, or NULL if that is full. */
sound_device *catalog_add(sound_device_list *list);

/** The device that `request` means. The error is CQT_ERROR_DEVICE only if waiting may help. */
const sound_device *catalog_pick(const sound_device_list *list, sound_direction direction,
                                 const device_request *request, cqt_error *error);

/** The entry that has the true rate and channels of `device`: the server's default if `device`
 *  leads there, else itself. */
const sound_device *catalog_resolve(const sound_device_list *list, const sound_device *device,
                                    sound_direction direction);

/** The text that selects exactly this device. */
const char *catalog_key(const sound_device *device);

/** What a person calls it: the server's description, a card's name, or "Microphone". */
void catalog_label(const sound_device_list *list, const sound_device *device,
                   sound_direction direction, char label[SOUND_NAME_BYTES]);

/** See sound_system_choices. */
void catalog_choices(const sound_device_list *list, sound_direction direction,
                     channel_choice channel, sound_choice_list *offered);

/** How many inputs one step after another passes through, before they come round again. */
int catalog_count_inputs(const sound_device_list *list, channel_choice channel);
