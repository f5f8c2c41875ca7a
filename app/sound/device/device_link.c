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

void device_link_init(device_link *line, sound_direction direction, wakeup *request) {
    *line = (device_link){.direction = direction, .request = request};
    wakeup_init(&line->news);
    pthread_mutex_init(&line->lock, NULL);
}

void device_link_destroy(device_link *line) {
    pthread_mutex_destroy(&line->lock);
    wakeup_destroy(&line->news);
}

static void set_status(device_link *line, sound_state state, const char *sentence) {
    line->status.state = state;
    snprintf(line->status.sentence, sizeof line->status.sentence, "%.*s",
             (int)sizeof line->status.sentence - 1, sentence);
    wakeup_signal(&line->news);
}

static void next_attempt(device_link *line, sound_state state, const char *sentence) {
    line->wish.attempt++;
    line->wish.wanted = state != SOUND_CLOSED && state != SOUND_FAILED;
    line->opened = line->fed = false;
    line->quiet_seconds = 0;
    set_status(line, state, sentence);
    wakeup_signal(line->request);
}

void device_link_choose(device_link *line, const char *device, channel_choice channel) {
    pthread_mutex_lock(&line->lock);
    line->wish = (device_request){.attempt = line->wish.attempt, .channel = channel};
    snprintf(line->wish.device, sizeof line->wish.device, "%s", device ? device : "");
    pthread_mutex_unlock(&line->lock);
}

void device_link_open(device_link *line, unsigned steps) {
    pthread_mutex_lock(&line->lock);
    line->wish.steps += steps;
    next_attempt(line, SOUND_OPENING, "");
    pthread_mutex_unlock(&line->lock);
}

void device_link_close(device_link *line) {
    pthread_mutex_lock(&line->lock);
    next_attempt(line, SOUND_CLOSED, "");
    pthread_mutex_unlock(&line->lock);
}

void device_link_fail(device_link *line, const cqt_error *error) {
    pthread_mutex_lock(&line->lock);
    next_attempt(line, SOUND_FAILED, error->message);
    pthread_mutex_unlock(&line->lock);
}

device_link_view device_link_look(device_link *line) {
    pthread_mutex_lock(&line->lock);
    const device_link_view view = {line->status, line->wish.attempt, line->sample_rate};
    pthread_mutex_unlock(&line->lock);
    return view;
}

static void lose(device_link *line, const char *how) {
    char sentence[sizeof line->status.sentence];
    snprintf(sentence, sizeof sentence, "the audio %s \"%s\" %s; reconnecting",
             catalog_direction_word(line->direction), line->status.device, how);
    next_attempt(line, SOUND_LOST, sentence);
}

static void check_stream(device_link *line) {
    /* Time in which this thread did not run proves nothing: the whole process may have slept. */
    const double now = clock_seconds();
    line->quiet_seconds += fmin(now - line->checked_seconds, 2 * DEVICE_LINK_WATCH_SECONDS);
    line->checked_seconds = now;

    if (line->opened && atomic_load(&line->ended_attempt) == line->wish.attempt) {
        lose(line, "was lost");
    } else if (line->opened && atomic_exchange(&line->fed_attempt, 0) == line->wish.attempt) {
        if (!line->fed) {
            set_status(line, SOUND_RUNNING, "");
        }
        line->fed = true;
        line->quiet_seconds = 0;
    } else if (line->opened &&
               line->quiet_seconds > (line->fed ? FROZEN_SECONDS : FIRST_CALLBACK_SECONDS)) {
        lose(line, "is not answering");
    } else if (line->status.state == SOUND_OPENING && !line->status.sentence[0] &&
               line->quiet_seconds > FROZEN_SECONDS) {
        set_status(line, SOUND_OPENING, "the sound system is not answering; waiting for it");
    }
}

void device_link_watch(device_link *line) {
    pthread_mutex_lock(&line->lock);
    check_stream(line);
    const sound_status before = line->reported, now = line->status;
    line->reported = now;
    pthread_mutex_unlock(&line->lock);

    if (now.state == before.state && strcmp(now.sentence, before.sentence) == 0) {
        return;
    }
    const char *word = catalog_direction_word(line->direction);
    if (now.sentence[0] && now.state != SOUND_FAILED) {
        report_warning("%s", now.sentence);
    } else if (now.state == SOUND_RUNNING && before.sentence[0]) {
        report_note("connected to the audio %s \"%s\"", word, now.device);
    }
}

device_request device_link_read_request(device_link *line) {
    pthread_mutex_lock(&line->lock);
    const device_request wish = line->wish;
    pthread_mutex_unlock(&line->lock);
    return wish;
}

void device_link_found(device_link *line, uint64_t attempt, const sound_device *device) {
    pthread_mutex_lock(&line->lock);
    if (attempt == line->wish.attempt) {
        memcpy(line->wish.device, device->id[0] ? device->id : device->name, SOUND_NAME_BYTES);
        memcpy(line->status.device, device->name, SOUND_NAME_BYTES);
        line->wish.found_before = true;
        line->wish.steps = 0;
    }
    pthread_mutex_unlock(&line->lock);
}

void device_link_opened(device_link *line, uint64_t attempt, unsigned sample_rate) {
    pthread_mutex_lock(&line->lock);
    if (attempt == line->wish.attempt) {
        line->opened = true;
        line->sample_rate = sample_rate;
        line->quiet_seconds = 0;
    }
    pthread_mutex_unlock(&line->lock);
}

void device_link_refused(device_link *line, uint64_t attempt, const cqt_error *error) {
    pthread_mutex_lock(&line->lock);
    if (attempt == line->wish.attempt && error->code != CQT_ERROR_DEVICE) {
        next_attempt(line, SOUND_FAILED, error->message);
    } else if (attempt == line->wish.attempt && line->status.state != SOUND_LOST) {
        set_status(line, SOUND_ABSENT, error->message);
    }
    pthread_mutex_unlock(&line->lock);
}

void device_link_fed(device_link *line, uint64_t attempt) {
    atomic_store(&line->fed_attempt, attempt);
    wakeup_signal(&line->news);
}

void device_link_ended(device_link *line, uint64_t attempt) {
    atomic_store(&line->ended_attempt, attempt);
    wakeup_signal(&line->news);
}
