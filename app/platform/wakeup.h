/** Wakes one waiting thread without taking a lock, so an audio callback may ring it. */
#pragma once

#include <semaphore.h>
#include <stdbool.h>

typedef struct {
    sem_t rings;
} wakeup;

void wakeup_init(wakeup *wake);
void wakeup_destroy(wakeup *wake);
void wakeup_signal(wakeup *wake);

/** Whether it rang since the last wait, or does within `seconds`. */
bool wakeup_wait(wakeup *wake, double seconds);
