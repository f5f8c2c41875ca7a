#include "app/sound/device/alsa.h"

#include <alsa/asoundlib.h>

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
