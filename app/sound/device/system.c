#include "app/sound/device/system.h"

#include "app/platform/clock.h"
#include "app/sound/device/catalog.h"
#include "app/sound/device/driver.h"
#include "app/sound/device/server.h"

#include <math.h>
#include <stdlib.h>

static const double EXIT_WAIT_SECONDS = 0.5;
static const double IDLE_SECONDS = 3600;
/* Looking for devices is not free, so tries slow down as they fail. */
static const double RETRY_STEP_SECONDS = 0.1, LONGEST_RETRY_SECONDS = 2;

/** The thread's progress with one link's attempt. */
typedef struct {
    uint64_t attempt;
    driver_stream *stream;
    unsigned failures;
    double retry_seconds;
} connection;

struct sound_system {
    sound_ports ports;
    pthread_t thread;
    atomic_bool quitting, refresh_wanted;
    wakeup changed, listed, finished;

    pthread_mutex_t lock;
    sound_device_list published;
    bool has_published;
    cqt_error start_failure; /* Why that list is empty, unless its code is CQT_OK. */

    /* The thread's own. */
    bool started;
    sound_device_list list;
    connection connections[SOUND_DIRECTIONS];
};

static bool restart_driver(sound_system *sound, cqt_error *error) {
    if (sound->connections[SOUND_INPUT].stream || sound->connections[SOUND_OUTPUT].stream) {
        return true;
    }
    driver_stop();
    sound->started = driver_start(error);
    return sound->started;
}

/** The server's devices are always fresh; PortAudio's only when it can be restarted. */
static bool list_devices(sound_system *sound, bool restart, cqt_error *error) {
    *error = (cqt_error){0};
    const bool started = (sound->started && !restart) || restart_driver(sound, error);
    driver_list_devices(&sound->list);
    if (started) {
        server_list_devices(&sound->list);
    }

    pthread_mutex_lock(&sound->lock);
    sound->published = sound->list;
    sound->has_published = true;
    sound->start_failure = *error;
    pthread_mutex_unlock(&sound->lock);
    wakeup_signal(&sound->listed);
    return started;
}

static driver_stream *open_stream(sound_system *sound, sound_direction direction,
                                  const device_request *request, cqt_error *error) {
    const bool restart = sound->connections[direction].failures || request->steps;
    if (!list_devices(sound, restart, error)) {
        return NULL;
    }
    const sound_device *device = catalog_pick(&sound->list, direction, request, error);
    if (!device) {
        return NULL;
    }
    device_link *link = &sound->ports.links[direction];
    char label[SOUND_NAME_BYTES];
    catalog_label(&sound->list, device, direction, label);
    device_link_found(link, request->attempt, device, label);
    driver_stream *stream =
        driver_open(&sound->ports, direction, request, &sound->list, device, error);
    if (stream) {
        device_link_opened(link, request->attempt,
                           catalog_resolve(&sound->list, device, direction)->sample_rate);
    }
    return stream;
}

/** Opens or closes a stream to match one link's request. Returns when it next needs attention. */
static double update_connection(sound_system *sound, sound_direction direction) {
    connection *current = &sound->connections[direction];
    const device_request request = device_link_read_request(&sound->ports.links[direction]);
    if (request.attempt != current->attempt) {
        driver_close(current->stream);
        *current = (connection){.attempt = request.attempt};
        return 0; /* Closing may have taken long, so read the request again. */
    }
    if (!request.wanted || current->stream) {
        return INFINITY;
    }
    if (clock_seconds() < current->retry_seconds) {
        return current->retry_seconds;
    }

    cqt_error error;
    if (!(current->stream = open_stream(sound, direction, &request, &error))) {
        device_link_refused(&sound->ports.links[direction], request.attempt, &error);
        current->retry_seconds =
            clock_seconds() + fmin(current->failures++ * RETRY_STEP_SECONDS, LONGEST_RETRY_SECONDS);
    }
    return 0;
}

static void *run(void *context) {
    sound_system *sound = context;
    pthread_setname_np(pthread_self(), "sound-system"); /* PortAudio's threads inherit it. */
    list_devices(sound, true, &(cqt_error){0});
    while (!atomic_load(&sound->quitting)) {
        if (atomic_exchange(&sound->refresh_wanted, false)) {
            list_devices(sound, true, &(cqt_error){0});
        }
        const double input_due = update_connection(sound, SOUND_INPUT),
                     output_due = update_connection(sound, SOUND_OUTPUT);
        const double wait_seconds = fmin(input_due, output_due) - clock_seconds();
        if (wait_seconds > 0) {
            wakeup_wait(&sound->changed, fmin(wait_seconds, IDLE_SECONDS));
        }
    }
    driver_close(sound->connections[SOUND_INPUT].stream);
    driver_close(sound->connections[SOUND_OUTPUT].stream);
    driver_stop();
    wakeup_signal(&sound->finished);
    return NULL;
}

static void free_system(sound_system *sound) {
    device_link_destroy(&sound->ports.links[SOUND_INPUT]);
    device_link_destroy(&sound->ports.links[SOUND_OUTPUT]);
    input_queue_destroy(&sound->ports.input);
    output_queue_destroy(&sound->ports.output);
    wakeup_destroy(&sound->changed);
    wakeup_destroy(&sound->listed);
    wakeup_destroy(&sound->finished);
    pthread_mutex_destroy(&sound->lock);
    free(sound);
}

sound_system *sound_system_create(cqt_error *error) {
    sound_system *sound = calloc(1, sizeof *sound);
    if (sound) {
        device_link_init(&sound->ports.links[SOUND_INPUT], SOUND_INPUT, &sound->changed);
        device_link_init(&sound->ports.links[SOUND_OUTPUT], SOUND_OUTPUT, &sound->changed);
        wakeup_init(&sound->changed);
        wakeup_init(&sound->listed);
        wakeup_init(&sound->finished);
        pthread_mutex_init(&sound->lock, NULL);
        if (input_queue_init(&sound->ports.input) && output_queue_init(&sound->ports.output) &&
            pthread_create(&sound->thread, NULL, run, sound) == 0) {
            return sound;
        }
        free_system(sound);
    }
    cqt_out_of_memory(error);
    return NULL;
}

void sound_system_destroy(sound_system *sound) {
    if (!sound) {
        return;
    }
    atomic_store(&sound->quitting, true);
    wakeup_signal(&sound->changed);
    if (wakeup_wait(&sound->finished, EXIT_WAIT_SECONDS)) {
        pthread_join(sound->thread, NULL);
        free_system(sound);
    } else {
        /* It may yet come back, and its callbacks with it, so all that they use must stay. */
        pthread_detach(sound->thread);
    }
}

bool sound_system_devices(sound_system *sound, double seconds, sound_device_list *list,
                          cqt_error *error) {
    pthread_mutex_lock(&sound->lock);
    if (!sound->has_published) {
        pthread_mutex_unlock(&sound->lock);
        wakeup_wait(&sound->listed, seconds);
        pthread_mutex_lock(&sound->lock);
    }
    *list = sound->published;
    cqt_error failure = sound->start_failure;
    if (!sound->has_published) {
        cqt_fail(&failure, CQT_ERROR_DEVICE, "the sound system is not answering");
    }
    pthread_mutex_unlock(&sound->lock);
    return failure.code == CQT_OK ||
           cqt_fail(error, failure.code, "no audio device is listed: %s", failure.message);
}

void sound_system_refresh(sound_system *sound) {
    atomic_store(&sound->refresh_wanted, true);
    wakeup_signal(&sound->changed);
}

void sound_system_choices(sound_system *sound, sound_direction direction, channel_choice channel,
                          sound_choice_list *offered) {
    pthread_mutex_lock(&sound->lock);
    catalog_choices(&sound->published, direction, channel, offered);
    pthread_mutex_unlock(&sound->lock);
}

device_link *sound_system_link(sound_system *sound, sound_direction direction) {
    return &sound->ports.links[direction];
}

sound_ports *sound_system_ports(sound_system *sound) {
    return &sound->ports;
}
