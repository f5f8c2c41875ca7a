#include "app/sound/line.h"

#include "app/sound/catalog.h"
#include "app/system/clock.h"
#include "app/system/report.h"

#include <math.h>
#include <string.h>

/* Soon enough to tell the user within a second, and too long for a busy machine's hiccups. */
static const double FROZEN_SECONDS = 0.7;
/* Bluetooth devices and suspended cards take their time over the first callback. */
static const double FIRST_CALLBACK_SECONDS = 4;

void line_init(sound_line *line, sound_direction direction, bell *errand) {
    *line = (sound_line){.direction = direction, .errand = errand};
    bell_init(&line->news);
    pthread_mutex_init(&line->lock, NULL);
}

void line_destroy(sound_line *line) {
    pthread_mutex_destroy(&line->lock);
    bell_destroy(&line->news);
}

static void set_status(sound_line *line, sound_state state, const char *sentence) {
    line->status.state = state;
    snprintf(line->status.sentence, sizeof line->status.sentence, "%.*s",
             (int)sizeof line->status.sentence - 1, sentence);
    bell_ring(&line->news);
}

static void next_attempt(sound_line *line, sound_state state, const char *sentence) {
    line->wish.attempt++;
    line->wish.wanted = state != SOUND_CLOSED && state != SOUND_FAILED;
    line->opened = line->fed = false;
    line->quiet_seconds = 0;
    set_status(line, state, sentence);
    bell_ring(line->errand);
}

void line_choose(sound_line *line, const char *device, channel_choice channel) {
    pthread_mutex_lock(&line->lock);
    line->wish = (line_wish){.attempt = line->wish.attempt, .channel = channel};
    snprintf(line->wish.device, sizeof line->wish.device, "%s", device ? device : "");
    pthread_mutex_unlock(&line->lock);
}

void line_open(sound_line *line, unsigned steps) {
    pthread_mutex_lock(&line->lock);
    line->wish.steps += steps;
    next_attempt(line, SOUND_OPENING, "");
    pthread_mutex_unlock(&line->lock);
}

void line_close(sound_line *line) {
    pthread_mutex_lock(&line->lock);
    next_attempt(line, SOUND_CLOSED, "");
    pthread_mutex_unlock(&line->lock);
}

void line_fail(sound_line *line, const cqt_error *error) {
    pthread_mutex_lock(&line->lock);
    next_attempt(line, SOUND_FAILED, error->message);
    pthread_mutex_unlock(&line->lock);
}

line_view line_look(sound_line *line) {
    pthread_mutex_lock(&line->lock);
    const line_view view = {line->status, line->wish.attempt, line->sample_rate};
    pthread_mutex_unlock(&line->lock);
    return view;
}

static void lose(sound_line *line, const char *how) {
    char sentence[sizeof line->status.sentence];
    snprintf(sentence, sizeof sentence, "the audio %s \"%s\" %s; reconnecting",
             catalog_direction_word(line->direction), line->status.device, how);
    next_attempt(line, SOUND_LOST, sentence);
}

static void check_stream(sound_line *line) {
    /* Time in which this thread did not run proves nothing: the whole process may have slept. */
    const double now = clock_seconds();
    line->quiet_seconds += fmin(now - line->checked_seconds, 2 * LINE_WATCH_SECONDS);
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

void line_watch(sound_line *line) {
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

line_wish line_read_wish(sound_line *line) {
    pthread_mutex_lock(&line->lock);
    const line_wish wish = line->wish;
    pthread_mutex_unlock(&line->lock);
    return wish;
}

void line_found(sound_line *line, uint64_t attempt, const sound_device *device) {
    pthread_mutex_lock(&line->lock);
    if (attempt == line->wish.attempt) {
        memcpy(line->wish.device, device->id[0] ? device->id : device->name, SOUND_NAME_BYTES);
        memcpy(line->status.device, device->name, SOUND_NAME_BYTES);
        line->wish.found_before = true;
        line->wish.steps = 0;
    }
    pthread_mutex_unlock(&line->lock);
}

void line_opened(sound_line *line, uint64_t attempt, unsigned sample_rate) {
    pthread_mutex_lock(&line->lock);
    if (attempt == line->wish.attempt) {
        line->opened = true;
        line->sample_rate = sample_rate;
        line->quiet_seconds = 0;
    }
    pthread_mutex_unlock(&line->lock);
}

void line_refused(sound_line *line, uint64_t attempt, const cqt_error *error) {
    pthread_mutex_lock(&line->lock);
    if (attempt == line->wish.attempt && error->code != CQT_ERROR_DEVICE) {
        next_attempt(line, SOUND_FAILED, error->message);
    } else if (attempt == line->wish.attempt && line->status.state != SOUND_LOST) {
        set_status(line, SOUND_ABSENT, error->message);
    }
    pthread_mutex_unlock(&line->lock);
}

void line_fed(sound_line *line, uint64_t attempt) {
    atomic_store(&line->fed_attempt, attempt);
    bell_ring(&line->news);
}

void line_ended(sound_line *line, uint64_t attempt) {
    atomic_store(&line->ended_attempt, attempt);
    bell_ring(&line->news);
}
