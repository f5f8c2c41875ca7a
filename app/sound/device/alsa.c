#include "app/sound/device/alsa.h"

#include <alsa/asoundlib.h>
#include <string.h>

static const char ROUTE_NAME[] = "tonefall_route";

/** The node with this key, added as an empty group if there is none. */
static snd_config_t *find_or_add(snd_config_t *parent, const char *key) {
    snd_config_t *node;
    if (!parent || snd_config_get_type(parent) != SND_CONFIG_TYPE_COMPOUND) {
        return NULL;
    }
    const bool found =
        snd_config_search(parent, key, &node) >= 0 ||
        (snd_config_make_compound(&node, key, false) >= 0 && snd_config_add(parent, node) >= 0);
    return found ? node : NULL;
}

static snd_config_t *find_devices(void) {
    return snd_config_update() >= 0 ? find_or_add(snd_config, "pcm") : NULL;
}

bool alsa_load(cqt_error *error) {
    /* PortAudio 19.6 aborts on an assertion if no device is called "default". */
    return find_or_add(find_devices(), "default") ||
           cqt_fail(error, CQT_ERROR_DEVICE,
                    "cannot read ALSA's configuration, such as ~/.asoundrc; --verbose says why");
}

void alsa_unload(void) {
    snd_config_update_free_global();
}

/** The string under `key`, or "". */
static const char *get_string(snd_config_t *parent, const char *key) {
    snd_config_t *node;
    const char *value = NULL;
    const bool found =
        snd_config_search(parent, key, &node) >= 0 && snd_config_get_string(node, &value) >= 0;
    return found && value ? value : "";
}

/** Whether a plugin's setting leaves the choice of a device to the server. */
static bool is_unset(const char *value) {
    return !value[0] || strcmp(value, "-1") == 0;
}

static bool definition_leads_to_server(snd_config_t *definition, int depth);

static bool name_leads_to_server(const char *name, int depth) {
    snd_config_t *definition;
    if (snd_config_search_definition(snd_config, "pcm", name, &definition) < 0) {
        return false;
    }
    const bool leads = definition_leads_to_server(definition, depth);
    snd_config_delete(definition);
    return leads;
}

/** Looks through at most `depth` aliases and format converters. */
static bool definition_leads_to_server(snd_config_t *definition, int depth) {
    const char *alias;
    if (snd_config_get_string(definition, &alias) >= 0) {
        return depth > 0 && name_leads_to_server(alias, depth - 1);
    }
    const char *type = get_string(definition, "type");
    snd_config_t *slave;
    if (strcmp(type, "plug") == 0 && snd_config_search(definition, "slave.pcm", &slave) >= 0) {
        return depth > 0 && definition_leads_to_server(slave, depth - 1);
    }
    if (strcmp(type, "pipewire") == 0) {
        return is_unset(get_string(definition, "capture_node")) &&
               is_unset(get_string(definition, "playback_node"));
    }
    return strcmp(type, "pulse") == 0 && is_unset(get_string(definition, "device"));
}

bool alsa_leads_to_server(const char *name) {
    enum { MAX_DEPTH = 8 };
    return name_leads_to_server(name, MAX_DEPTH);
}

static bool set_string(snd_config_t *parent, const char *key, const char *value) {
    snd_config_t *node;
    if (snd_config_search(parent, key, &node) >= 0) {
        return snd_config_set_string(node, value) >= 0;
    }
    return snd_config_imake_string(&node, key, value) >= 0 && snd_config_add(parent, node) >= 0;
}

/* Setting PULSE_SOURCE instead would race with every getenv, and if the stream were moved after
 * opening, the server would remember that for the next run. */
const char *alsa_route(const char *id) {
    snd_config_t *route = find_or_add(find_devices(), ROUTE_NAME);
    const bool set = route && set_string(route, "type", "pulse") && set_string(route, "device", id);
    return set ? ROUTE_NAME : NULL;
}
