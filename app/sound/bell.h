/** Wakes one waiting thread without taking a lock, so an audio callback may ring it. */
#pragma once

#include <semaphore.h>
#include <stdbool.h>

typedef struct {
    sem_t rings;
} bell;

void bell_init(bell *door);
void bell_destroy(bell *door);
void bell_ring(bell *door);

/** Whether it rang since the last wait, or does within `seconds`. */
bool bell_wait(bell *door, double seconds);
