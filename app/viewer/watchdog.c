#include "app/viewer/watchdog.h"

#include "app/platform/signals.h"

static const double PATIENCE_SECONDS = 0.8, POLL_SECONDS = 0.1;

static void *watch(void *context) {
    watchdog *dog = context;
    while (!dog->quitting && !signals_stop_requested()) {
        if (wakeup_wait(&dog->done, POLL_SECONDS)) {
            return NULL;
        }
    }
    if (!wakeup_wait(&dog->done, PATIENCE_SECONDS)) {
        dog->leave(dog->outcome);
    }
    return NULL;
}

void watchdog_start(watchdog *dog) {
    wakeup_init(&dog->done);
    dog->running = pthread_create(&dog->thread, NULL, watch, dog) == 0;
}

void watchdog_stop(watchdog *dog) {
    wakeup_signal(&dog->done);
    if (dog->running) {
        pthread_join(dog->thread, NULL);
    }
    wakeup_destroy(&dog->done);
}
