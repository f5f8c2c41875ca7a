#include "app/sound/device/catalog.h"

#include <stdlib.h>
#include <string.h>

const char *catalog_direction_word(sound_direction direction) {
    return direction == SOUND_INPUT ? "input" : "output";
}

sound_device *catalog_add(sound_device_list *list) {
    if (list->count == SOUND_MAX_DEVICES) {
        return NULL;
    }
    list->devices[list->count] = (sound_device){0};
    return &list->devices[list->count++];
}

typedef enum { MATCH_NONE, MATCH_PART, MATCH_WHOLE } match;

static match match_device(const sound_device_list *list, size_t index, sound_direction direction,
                          const device_request *wish) {
    const sound_device *device = &list->devices[index];
    const char *text = wish->device;
    if (device->channels[direction] == 0) {
        return MATCH_NONE;
    }
    if (!text[0]) {
        return device->is_default[direction] ? MATCH_WHOLE : MATCH_NONE;
    }
    if (!wish->found_before && !text[strspn(text, "0123456789")]) {
        return strtoull(text, NULL, 10) == index ? MATCH_WHOLE : MATCH_NONE;
    }
    if (strcmp(device->id, text) == 0 || strcmp(device->name, text) == 0) {
        return MATCH_WHOLE;
    }
    if (!wish->found_before && (strcasestr(device->id, text) || strcasestr(device->name, text))) {
        return MATCH_PART;
    }
    return MATCH_NONE;
}

/** The best match. Among equals the last wins, which is the sound server's own entry for a card:
 *  the card itself is busy while the server runs. */
static const sound_device *find(const sound_device_list *list, sound_direction direction,
                                const device_request *wish) {
    const sound_device *found = NULL;
    match best = MATCH_PART;
    for (size_t i = 0; i < list->count; i++) {
        const sound_device *device = &list->devices[i];
        const match quality = match_device(list, i, direction, wish);
        /* "USB" means that microphone rather than the monitor of its headphone socket. */
        const bool worse = found && device->is_monitor && !found->is_monitor;
        if (quality > best || (quality == best && !worse)) {
            found = device;
            best = quality;
        }
    }
    return found;
}

/** With a sound server, ALSA's other entries are its busy cards and ALSA's own plugins. */
static bool is_stop(const sound_device_list *list, const sound_device *device,
                    sound_direction direction, channel_choice channel) {
    const bool has_server = list->devices[list->count - 1].id[0];
    return device->channels[direction] >= channel_needs(channel) &&
           (!has_server || device->id[0] || device->is_default[direction]);
}

int catalog_count_inputs(const sound_device_list *list, channel_choice channel) {
    int count = 0;
    for (size_t i = 0; i < list->count; i++) {
        count += is_stop(list, &list->devices[i], SOUND_INPUT, channel);
    }
    return count;
}

/** The next device worth switching to, going round; `from` may be NULL. */
static const sound_device *step(const sound_device_list *list, const sound_device *from,
                                sound_direction direction, channel_choice channel) {
    const size_t first = from ? (size_t)(from - list->devices) + 1 : 0;
    for (size_t i = 0; i < list->count; i++) {
        const sound_device *device = &list->devices[(first + i) % list->count];
        if (is_stop(list, device, direction, channel)) {
            return device;
        }
    }
    return from;
}

static void explain_absence(sound_direction direction, const device_request *wish,
                            cqt_error *error) {
    const char *word = catalog_direction_word(direction);
    if (wish->found_before) {
        cqt_fail(error, CQT_ERROR_DEVICE, "the audio %s \"%s\" is gone", word, wish->device);
    } else if (wish->device[0]) {
        cqt_fail(error, CQT_ERROR_ARGUMENT,
                 "no audio %s matches \"%s\"; tonefall devices lists them", word, wish->device);
    } else if (direction == SOUND_INPUT) {
        cqt_fail(error, CQT_ERROR_DEVICE, "no microphone was found");
    } else {
        cqt_fail(error, CQT_ERROR_DEVICE, "no audio output was found, so playback is silent");
    }
}

const sound_device *catalog_pick(const sound_device_list *list, sound_direction direction,
                                 const device_request *wish, cqt_error *error) {
    const sound_device *device = find(list, direction, wish);
    for (unsigned i = 0; i < wish->steps; i++) {
        device = step(list, device, direction, wish->channel);
    }
    if (!device) {
        explain_absence(direction, wish, error);
        return NULL;
    }
    return channel_check(wish->channel, device->channels[direction], error) ? device : NULL;
}
