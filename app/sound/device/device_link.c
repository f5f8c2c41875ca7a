#include "app/sound/device/device_link.h"

#include "app/platform/clock.h"
#include "app/platform/report.h"
#include "app/sound/device/catalog.h"

#include <math.h>
#include <string.h>

/* Soon enough to tell the user within a second, and too long for a busy machine's hiccups. */
static const double FROZEN_SECONDS = 0.7;
/* Bluetooth devices and suspended cards take their time over the first callback. */
static const double FIRST_CALLBACK_SECONDS = 4;

void device_link_init(device_link *link, sound_direction direction, wakeup *changed) {
    *link = (device_link){.direction = direction, .changed = changed};
    wakeup_init(&link->news);
    pthread_mutex_init(&link->lock, NULL);
}

void device_link_destroy(device_link *link) {
    pthread_mutex_destroy(&link->lock);
    wakeup_destroy(&link->news);
}

static void set_status(device_link *link, sound_state state, const char *sentence) {
    link->status.state = state;
    snprintf(link->status.sentence, sizeof link->status.sentence, "%.*s",
             (int)sizeof link->status.sentence - 1, sentence);
    wakeup_signal(&link->news);
}

static void next_attempt(device_link *link, sound_state state, const char *sentence) {
    link->request.attempt++;
    link->request.wanted = state != SOUND_CLOSED && state != SOUND_FAILED;
    link->opened = link->called_back = false;
    link->quiet_seconds = 0;
    set_status(link, state, sentence);
    wakeup_signal(link->changed);
}

void device_link_choose(device_link *link, const char *device, channel_choice channel) {
    pthread_mutex_lock(&link->lock);
    link->request = (device_request){.attempt = link->request.attempt, .channel = channel};
    snprintf(link->request.device, sizeof link->request.device, "%s", device ? device : "");
    pthread_mutex_unlock(&link->lock);
}

void device_link_switch(device_link *link, const char *device) {
    pthread_mutex_lock(&link->lock);
    link->request = (device_request){
        .attempt = link->request.attempt, .may_be_absent = true, .channel = link->request.channel};
    snprintf(link->request.device, sizeof link->request.device, "%s", device ? device : "");
    memcpy(link->status.key, link->request.device, SOUND_NAME_BYTES);
    next_attempt(link, link->status.state == SOUND_CLOSED ? SOUND_CLOSED : SOUND_OPENING, "");
    pthread_mutex_unlock(&link->lock);
}

void device_link_open(device_link *link, unsigned steps) {
    pthread_mutex_lock(&link->lock);
    link->request.steps += steps;
    next_attempt(link, SOUND_OPENING, "");
    pthread_mutex_unlock(&link->lock);
}

void device_link_close(device_link *link) {
    pthread_mutex_lock(&link->lock);
    next_attempt(link, SOUND_CLOSED, "");
    pthread_mutex_unlock(&link->lock);
}

void device_link_fail(device_link *link, const cqt_error *error) {
    pthread_mutex_lock(&link->lock);
    next_attempt(link, SOUND_FAILED, error->message);
    pthread_mutex_unlock(&link->lock);
}

void device_link_set_unhurried(device_link *link, bool unhurried) {
    if (atomic_exchange(&link->unhurried, unhurried) && !unhurried) {
        wakeup_signal(&link->news);
    }
}

bool device_link_is_unhurried(device_link *link) {
    return atomic_load(&link->unhurried);
}

device_link_view device_link_look(device_link *link) {
    pthread_mutex_lock(&link->lock);
    const device_link_view view = {link->status, link->request.attempt, link->sample_rate};
    pthread_mutex_unlock(&link->lock);
    return view;
}

static void lose(device_link *link, const char *how) {
    char sentence[sizeof link->status.sentence];
    snprintf(sentence, sizeof sentence, "the audio %s \"%s\" %s; reconnecting",
             catalog_direction_word(link->direction), link->status.device, how);
    next_attempt(link, SOUND_LOST, sentence);
}

static void check_stream(device_link *link) {
    /* Time in which this thread did not run proves nothing: the whole process may have slept. */
    const double now = clock_seconds();
    const double most_seconds = device_link_is_unhurried(link) ? DEVICE_LINK_UNHURRIED_SECONDS
                                                               : 2 * DEVICE_LINK_WATCH_SECONDS;
    link->quiet_seconds += fmin(now - link->checked_seconds, most_seconds);
    link->checked_seconds = now;

    if (link->opened && atomic_load(&link->ended_attempt) == link->request.attempt) {
        lose(link, "was lost");
    } else if (link->opened && atomic_exchange(&link->called_attempt, 0) == link->request.attempt) {
        if (!link->called_back) {
            set_status(link, SOUND_RUNNING, "");
        }
        link->called_back = true;
        link->quiet_seconds = 0;
    } else if (link->opened && link->quiet_seconds >
                                   (link->called_back ? FROZEN_SECONDS : FIRST_CALLBACK_SECONDS)) {
        lose(link, "is not answering");
    } else if (link->status.state == SOUND_OPENING && !link->status.sentence[0] &&
               link->quiet_seconds > FROZEN_SECONDS) {
        set_status(link, SOUND_OPENING, "the sound system is not answering; waiting for it");
    }
}

void device_link_watch(device_link *link) {
    pthread_mutex_lock(&link->lock);
    check_stream(link);
    const sound_status before = link->reported, now = link->status;
    link->reported = now;
    pthread_mutex_unlock(&link->lock);

    if (now.state == before.state && strcmp(now.sentence, before.sentence) == 0) {
        return;
    }
    const char *word = catalog_direction_word(link->direction);
    if (now.sentence[0] && now.state != SOUND_FAILED) {
        report_warning("%s", now.sentence);
    } else if (now.state == SOUND_RUNNING && before.sentence[0]) {
        report_note("connected to the audio %s \"%s\"", word, now.device);
    }
}

device_request device_link_read_request(device_link *link) {
    pthread_mutex_lock(&link->lock);
    const device_request request = link->request;
    pthread_mutex_unlock(&link->lock);
    return request;
}

void device_link_found(device_link *link, uint64_t attempt, const sound_device *device,
                       const char *label) {
    pthread_mutex_lock(&link->lock);
    if (attempt == link->request.attempt) {
        memcpy(link->request.device, catalog_key(device), SOUND_NAME_BYTES);
        snprintf(link->status.key, SOUND_NAME_BYTES, "%s",
                 device->is_default[link->direction] ? "" : catalog_key(device));
        snprintf(link->status.device, SOUND_NAME_BYTES, "%s", label);
        link->request.found_before = true;
        link->request.steps = 0;
    }
    pthread_mutex_unlock(&link->lock);
}

void device_link_opened(device_link *link, uint64_t attempt, unsigned sample_rate) {
    pthread_mutex_lock(&link->lock);
    if (attempt == link->request.attempt) {
        link->opened = true;
        link->sample_rate = sample_rate;
        link->quiet_seconds = 0;
    }
    pthread_mutex_unlock(&link->lock);
}

void device_link_refused(device_link *link, uint64_t attempt, const cqt_error *error) {
    pthread_mutex_lock(&link->lock);
    if (attempt == link->request.attempt && error->code != CQT_ERROR_DEVICE &&
        !link->request.may_be_absent) {
        next_attempt(link, SOUND_FAILED, error->message);
    } else if (attempt == link->request.attempt && link->status.state != SOUND_LOST) {
        set_status(link, SOUND_ABSENT, error->message);
    }
    pthread_mutex_unlock(&link->lock);
}

void device_link_called_back(device_link *link, uint64_t attempt) {
    atomic_store(&link->called_attempt, attempt);
    if (!device_link_is_unhurried(link)) {
        wakeup_signal(&link->news);
    }
}

void device_link_ended(device_link *link, uint64_t attempt) {
    atomic_store(&link->ended_attempt, attempt);
    wakeup_signal(&link->news);
}
