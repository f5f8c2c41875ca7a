#include "app/platform/wakeup.h"

#include "app/platform/clock.h"

#include <errno.h>
#include <time.h>

void wakeup_init(wakeup *wake) {
    sem_init(&wake->rings, 0, 0);
}

void wakeup_destroy(wakeup *wake) {
    sem_destroy(&wake->rings);
}

void wakeup_signal(wakeup *wake) {
    sem_post(&wake->rings);
}

bool wakeup_wait(wakeup *wake, double seconds) {
    const struct timespec deadline = clock_deadline(seconds);
    while (sem_clockwait(&wake->rings, CLOCK_MONOTONIC, &deadline) != 0) {
        if (errno != EINTR) {
            return false;
        }
    }
    while (sem_trywait(&wake->rings) == 0) {
        /* One wake-up answers every ring so far. */
    }
    return true;
}
