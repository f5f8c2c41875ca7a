/** A lock-free queue of equal slots between one writing and one reading thread.
 *  Apart from create and destroy, every function is safe in an audio callback. */
#pragma once

#include <stddef.h>

typedef struct ring ring;

/** `slots` is a power of two. NULL is out of memory. */
ring *ring_create(size_t slots, size_t slot_bytes);
void ring_destroy(ring *queue);

/** The slot to fill next, or NULL if all are full. It is the same one until ring_publish. */
void *ring_claim(ring *queue);
void ring_publish(ring *queue);

/** The oldest slot, or NULL if there is none. It stays valid until ring_release. */
const void *ring_peek(ring *queue);
void ring_release(ring *queue);

/** How many slots are published and not yet released. For either of the two threads. */
size_t ring_count(ring *queue);
