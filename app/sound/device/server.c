#include "app/sound/device/server.h"

#include "app/sound/device/catalog.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/** ALSA's plugins serve mono and stereo, and play in stereo on a surround system. */
static bool suits_alsa(const pa_channel_map *labels, sound_direction direction) {
    if (labels->channels == 1) {
        return labels->map[0] == PA_CHANNEL_POSITION_MONO;
    }
    return (labels->channels == 2 || direction == SOUND_OUTPUT) &&
           pa_channel_map_has_position(labels, PA_CHANNEL_POSITION_FRONT_LEFT) &&
           pa_channel_map_has_position(labels, PA_CHANNEL_POSITION_FRONT_RIGHT);
}

static sound_device *add_device(sound_device_list *list, const char *id, const char *description,
                                const pa_sample_spec *spec, const pa_channel_map *labels,
                                sound_direction direction) {
    description = description ? description : id;
    /* Two cards of one kind have the same description. */
    bool taken = false;
    for (size_t i = 0; i < list->count; i++) {
        const sound_device *other = &list->devices[i];
        taken |=
            other->id[0] && other->channels[direction] > 0 && strcmp(other->name, description) == 0;
    }
    sound_device *device = catalog_add(list);
    if (device) {
        snprintf(device->id, sizeof device->id, "%s", id);
        snprintf(device->name, sizeof device->name, taken ? "%s (%s)" : "%s", description, id);
        snprintf(device->host_api, sizeof device->host_api, "PulseAudio");
        device->sample_rate = spec->rate;
        device->channels[direction] = spec->channels;
        device->needs_own_labels = !suits_alsa(labels, direction);
    }
    return device;
}

static void add_source(pa_context *context, const pa_source_info *source, int last, void *list) {
    (void)context;
    sound_device *device =
        last ? NULL
             : add_device(list, source->name, source->description, &source->sample_spec,
                          &source->channel_map, SOUND_INPUT);
    if (device) {
        device->is_monitor = source->monitor_of_sink != PA_INVALID_INDEX;
    }
}

static void add_sink(pa_context *context, const pa_sink_info *sink, int last, void *list) {
    (void)context;
    if (!last) {
        add_device(list, sink->name, sink->description, &sink->sample_spec, &sink->channel_map,
                   SOUND_OUTPUT);
    }
}

static void mark_default(sound_device_list *list, sound_direction direction, const char *id) {
    for (size_t i = 0; id && i < list->count; i++) {
        sound_device *device = &list->devices[i];
        device->is_server_default |= device->channels[direction] > 0 && strcmp(device->id, id) == 0;
    }
}

/** libpulse lets these variables replace the server's defaults. */
static void mark_defaults(pa_context *context, const pa_server_info *server, void *list) {
    (void)context;
    const char *source = getenv("PULSE_SOURCE"), *sink = getenv("PULSE_SINK");
    if (server) {
        mark_default(list, SOUND_INPUT, source && *source ? source : server->default_source_name);
        mark_default(list, SOUND_OUTPUT, sink && *sink ? sink : server->default_sink_name);
    }
}

bool server_connect(server_connection *server) {
    server->loop = pa_mainloop_new();
    server->context =
        server->loop ? pa_context_new(pa_mainloop_get_api(server->loop), "Tonefall") : NULL;
    if (!server->context ||
        pa_context_connect(server->context, NULL, PA_CONTEXT_NOAUTOSPAWN, NULL) < 0) {
        return false;
    }
    pa_context_state_t state;
    while ((state = pa_context_get_state(server->context)) != PA_CONTEXT_READY) {
        if (!PA_CONTEXT_IS_GOOD(state) || pa_mainloop_iterate(server->loop, true, NULL) < 0) {
            return false;
        }
    }
    return true;
}

void server_disconnect(server_connection *server) {
    if (server->context) {
        pa_context_disconnect(server->context);
        pa_context_unref(server->context);
    }
    if (server->loop) {
        pa_mainloop_free(server->loop);
    }
}

void server_complete(server_connection *server, pa_operation *operation) {
    if (!operation) {
        return;
    }
    while (pa_operation_get_state(operation) == PA_OPERATION_RUNNING &&
           pa_mainloop_iterate(server->loop, true, NULL) >= 0) {
        /* The answers come as callbacks. */
    }
    pa_operation_unref(operation);
}

void server_list_devices(sound_device_list *list) {
    server_connection server;
    if (server_connect(&server)) {
        server_complete(&server, pa_context_get_source_info_list(server.context, add_source, list));
        server_complete(&server, pa_context_get_sink_info_list(server.context, add_sink, list));
        server_complete(&server, pa_context_get_server_info(server.context, mark_defaults, list));
    }
    server_disconnect(&server);
}
