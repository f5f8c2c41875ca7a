#include "app/sound/device/catalog.h"

#include <stdio.h>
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
                          const device_request *request) {
    const sound_device *device = &list->devices[index];
    const char *text = request->device;
    if (device->channels[direction] == 0) {
        return MATCH_NONE;
    }
    if (!text[0]) {
        return device->is_default[direction] ? MATCH_WHOLE : MATCH_NONE;
    }
    if (!request->found_before && !text[strspn(text, "0123456789")]) {
        return strtoull(text, NULL, 10) == index ? MATCH_WHOLE : MATCH_NONE;
    }
    if (strcmp(device->id, text) == 0 || strcmp(device->name, text) == 0) {
        return MATCH_WHOLE;
    }
    if (!request->found_before &&
        (strcasestr(device->id, text) || strcasestr(device->name, text))) {
        return MATCH_PART;
    }
    return MATCH_NONE;
}

/** The best match. Among equals the last wins, which is the sound server's own entry for a card:
 *  the card itself is busy while the server runs. */
static const sound_device *find(const sound_device_list *list, sound_direction direction,
                                const device_request *request) {
    const sound_device *found = NULL;
    match best = MATCH_PART;
    for (size_t i = 0; i < list->count; i++) {
        const sound_device *device = &list->devices[i];
        const match quality = match_device(list, i, direction, request);
        /* "USB" means that microphone rather than the monitor of its headphone socket. */
        const bool worse = found && device->is_monitor && !found->is_monitor;
        if (quality > best || (quality == best && !worse)) {
            found = device;
            best = quality;
        }
    }
    return found;
}

const sound_device *catalog_resolve(const sound_device_list *list, const sound_device *device,
                                    sound_direction direction) {
    for (size_t i = 0; device->leads_to_server && i < list->count; i++) {
        if (list->devices[i].is_server_default && list->devices[i].channels[direction] > 0) {
            return &list->devices[i];
        }
    }
    return device;
}

const char *catalog_key(const sound_device *device) {
    return device->id[0] ? device->id : device->name;
}

/** Whether it is one of the names that ALSA itself gives to its plugins and to uses of a card. */
static bool is_alsa_alias(const sound_device *device) {
    static const char *const ALIASES[] = {
        "a52",        "center_lfe", "default",    "dmix",    "dsnoop", "front",     "hdmi",
        "iec958",     "jack",       "lavrate",    "modem",   "oss",    "phoneline", "pipewire",
        "pulse",      "rear",       "samplerate", "side",    "spdif",  "speex",     "speexrate",
        "sysdefault", "upmix",      "usbstream",  "vdownmix"};
    bool found = strncmp(device->name, "surround", strlen("surround")) == 0;
    for (size_t i = 0; i < sizeof ALIASES / sizeof *ALIASES; i++) {
        found = found || strcmp(device->name, ALIASES[i]) == 0;
    }
    return found && !device->id[0];
}

void catalog_label(const sound_device_list *list, const sound_device *device,
                   sound_direction direction, char label[SOUND_NAME_BYTES]) {
    device = catalog_resolve(list, device, direction);
    const char *name = device->name;
    if (is_alsa_alias(device)) {
        name = direction == SOUND_INPUT ? "Microphone" : "Speakers";
    }
    const char *address = strstr(name, " (hw:");
    snprintf(label, SOUND_NAME_BYTES, "%.*s",
             address ? (int)(address - name) : SOUND_NAME_BYTES - 1, name);
}

/** With a sound server, ALSA's entries other than the default are cards that the server holds. */
static bool is_offered(const sound_device_list *list, const sound_device *device,
                       sound_direction direction, channel_choice channel) {
    const bool has_server = list->devices[list->count - 1].id[0];
    const unsigned channels = catalog_resolve(list, device, direction)->channels[direction];
    return device->channels[direction] > 0 && channels >= channel_needs(channel) &&
           (device->id[0] || device->is_default[direction] ||
            (!has_server && !is_alsa_alias(device)));
}

void catalog_choices(const sound_device_list *list, sound_direction direction,
                     channel_choice channel, sound_choice_list *offered) {
    offered->count = 0;
    for (size_t i = 0; i < list->count; i++) {
        const sound_device *device = &list->devices[i];
        if (!is_offered(list, device, direction, channel)) {
            continue;
        }
        sound_choice *choice = &offered->choices[offered->count++];
        if (device->is_default[direction]) {
            memmove(offered->choices + 1, offered->choices, (offered->count - 1) * sizeof *choice);
            offered->choices[0] = direction == SOUND_INPUT
                                      ? (sound_choice){.label = "System microphone"}
                                      : (sound_choice){.label = "System speakers"};
        } else {
            memcpy(choice->key, catalog_key(device), SOUND_NAME_BYTES);
            catalog_label(list, device, direction, choice->label);
        }
    }
}

int catalog_count_inputs(const sound_device_list *list, channel_choice channel) {
    int count = 0;
    for (size_t i = 0; i < list->count; i++) {
        count += is_offered(list, &list->devices[i], SOUND_INPUT, channel);
    }
    return count;
}

/** The next device worth switching to, going round; `from` may be NULL. */
static const sound_device *step(const sound_device_list *list, const sound_device *from,
                                sound_direction direction, channel_choice channel) {
    const size_t first = from ? (size_t)(from - list->devices) + 1 : 0;
    for (size_t i = 0; i < list->count; i++) {
        const sound_device *device = &list->devices[(first + i) % list->count];
        if (is_offered(list, device, direction, channel)) {
            return device;
        }
    }
    return from;
}

static void explain_absence(sound_direction direction, const device_request *request,
                            cqt_error *error) {
    const char *word = catalog_direction_word(direction);
    if (request->found_before) {
        cqt_fail(error, CQT_ERROR_DEVICE, "the audio %s \"%s\" is gone", word, request->device);
    } else if (request->device[0] && request->may_be_absent) {
        cqt_fail(error, CQT_ERROR_DEVICE, "the audio %s \"%s\" is not connected", word,
                 request->device);
    } else if (request->device[0]) {
        cqt_fail(error, CQT_ERROR_ARGUMENT,
                 "no audio %s matches \"%s\"; tonefall devices lists them", word, request->device);
    } else if (direction == SOUND_INPUT) {
        cqt_fail(error, CQT_ERROR_DEVICE, "no microphone was found");
    } else {
        cqt_fail(error, CQT_ERROR_DEVICE, "no audio output was found, so playback is silent");
    }
}

const sound_device *catalog_pick(const sound_device_list *list, sound_direction direction,
                                 const device_request *request, cqt_error *error) {
    const sound_device *device = find(list, direction, request);
    for (unsigned i = 0; i < request->steps; i++) {
        device = step(list, device, direction, request->channel);
    }
    if (!device) {
        explain_absence(direction, request, error);
        return NULL;
    }
    const unsigned channels = catalog_resolve(list, device, direction)->channels[direction];
    return channel_check(request->channel, channels, error) ? device : NULL;
}
