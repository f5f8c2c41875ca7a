#include "app/sound/device/system.h"

#include "app/platform/clock.h"
#include "app/sound/device/catalog.h"
#include "app/sound/device/driver.h"
#include "app/sound/device/server.h"

#include <math.h>
#include <stdlib.h>

static const double PATIENCE_SECONDS = 0.5;
static const double IDLE_SECONDS = 3600;
/* Looking for devices is not free, so tries slow down as they fail. */
static const double RETRY_STEP_SECONDS = 0.1, LONGEST_RETRY_SECONDS = 2;

/** How the thread is getting on with one line's attempt. */
typedef struct {
    uint64_t attempt;
    driver_stream *stream;
    unsigned failures;
    double retry_seconds;
} connection;

struct sound_system {
    sound_ports ports;
    pthread_t thread;
    atomic_bool quitting;
    wakeup request, listed, finished;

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
static bool list_devices(sound_system *sound, cqt_error *error) {
    *error = (cqt_error){0};
    const bool started = restart_driver(sound, error);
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
                                  const device_request *wish, cqt_error *error) {
    const bool stale = !sound->started || sound->connections[direction].failures || wish->steps;
    if (stale && !list_devices(sound, error)) {
        return NULL;
    }
    const sound_device *device = catalog_pick(&sound->list, direction, wish, error);
    if (!device) {
        return NULL;
    }
    device_link *line = &sound->ports.lines[direction];
    device_link_found(line, wish->attempt, device);
    const size_t index = (size_t)(device - sound->list.devices);
    driver_stream *stream = driver_open(&sound->ports, direction, wish, device, index, error);
    if (stream) {
        device_link_opened(line, wish->attempt, device->sample_rate);
    }
    return stream;
}

/** Brings one line's stream into step with its wish. Returns when it next needs attention. */
static double tend(sound_system *sound, sound_direction direction) {
    connection *link = &sound->connections[direction];
    const device_request wish = device_link_read_request(&sound->ports.lines[direction]);
    if (wish.attempt != link->attempt) {
        driver_close(link->stream);
        *link = (connection){.attempt = wish.attempt};
        return 0; /* Closing may have taken long, so read the wish again. */
    }
    if (!wish.wanted || link->stream) {
        return INFINITY;
    }
    if (clock_seconds() < link->retry_seconds) {
        return link->retry_seconds;
    }

    cqt_error error;
    if (!(link->stream = open_stream(sound, direction, &wish, &error))) {
        device_link_refused(&sound->ports.lines[direction], wish.attempt, &error);
        link->retry_seconds =
            clock_seconds() + fmin(link->failures++ * RETRY_STEP_SECONDS, LONGEST_RETRY_SECONDS);
    }
    return 0;
}

static void *run(void *context) {
    sound_system *sound = context;
    list_devices(sound, &(cqt_error){0});
    while (!atomic_load(&sound->quitting)) {
        const double input_due = tend(sound, SOUND_INPUT), output_due = tend(sound, SOUND_OUTPUT);
        const double wait_seconds = fmin(input_due, output_due) - clock_seconds();
        if (wait_seconds > 0) {
            wakeup_wait(&sound->request, fmin(wait_seconds, IDLE_SECONDS));
        }
    }
    driver_close(sound->connections[SOUND_INPUT].stream);
    driver_close(sound->connections[SOUND_OUTPUT].stream);
    driver_stop();
    wakeup_signal(&sound->finished);
    return NULL;
}

static void free_system(sound_system *sound) {
    device_link_destroy(&sound->ports.lines[SOUND_INPUT]);
    device_link_destroy(&sound->ports.lines[SOUND_OUTPUT]);
    input_queue_destroy(&sound->ports.input);
    output_queue_destroy(&sound->ports.output);
    wakeup_destroy(&sound->request);
    wakeup_destroy(&sound->listed);
    wakeup_destroy(&sound->finished);
    pthread_mutex_destroy(&sound->lock);
    free(sound);
}

sound_system *sound_system_create(cqt_error *error) {
    sound_system *sound = calloc(1, sizeof *sound);
    if (sound) {
        device_link_init(&sound->ports.lines[SOUND_INPUT], SOUND_INPUT, &sound->request);
        device_link_init(&sound->ports.lines[SOUND_OUTPUT], SOUND_OUTPUT, &sound->request);
        wakeup_init(&sound->request);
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
    wakeup_signal(&sound->request);
    if (wakeup_wait(&sound->finished, PATIENCE_SECONDS)) {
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

sound_ports *sound_system_ports(sound_system *sound) {
    return &sound->ports;
}
