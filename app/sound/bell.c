#include "app/sound/bell.h"

#include "app/system/clock.h"

#include <errno.h>
#include <time.h>

void bell_init(bell *door) {
    sem_init(&door->rings, 0, 0);
}

void bell_destroy(bell *door) {
    sem_destroy(&door->rings);
}

void bell_ring(bell *door) {
    sem_post(&door->rings);
}

bool bell_wait(bell *door, double seconds) {
    const struct timespec deadline = clock_deadline(seconds);
    while (sem_clockwait(&door->rings, CLOCK_MONOTONIC, &deadline) != 0) {
        if (errno != EINTR) {
            return false;
        }
    }
    while (sem_trywait(&door->rings) == 0) {
        /* One wake-up answers every ring so far. */
    }
    return true;
}
