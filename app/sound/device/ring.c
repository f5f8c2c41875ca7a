#include "app/sound/device/ring.h"

#include <stdalign.h>
#include <stdatomic.h>
#include <sys/mman.h>

enum { CACHE_LINE_BYTES = 64 };

struct ring {
    size_t slots, slot_bytes;
    /* Both only count up, and each is stored by one thread. */
    alignas(CACHE_LINE_BYTES) atomic_size_t published;
    alignas(CACHE_LINE_BYTES) atomic_size_t released;
    alignas(CACHE_LINE_BYTES) unsigned char bytes[];
};

ring *ring_create(size_t slots, size_t slot_bytes) {
    /* Populated now, so that a callback never waits for a page. */
    ring *queue = mmap(NULL, sizeof(ring) + slots * slot_bytes, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
    if (queue == MAP_FAILED) {
        return NULL;
    }
    queue->slots = slots;
    queue->slot_bytes = slot_bytes;
    return queue;
}

void ring_destroy(ring *queue) {
    if (queue) {
        munmap(queue, sizeof(ring) + queue->slots * queue->slot_bytes);
    }
}

static unsigned char *slot(ring *queue, size_t number) {
    return queue->bytes + (number & (queue->slots - 1)) * queue->slot_bytes;
}

size_t ring_count(ring *queue) {
    return atomic_load_explicit(&queue->published, memory_order_acquire) -
           atomic_load_explicit(&queue->released, memory_order_acquire);
}

void *ring_claim(ring *queue) {
    if (ring_count(queue) == queue->slots) {
        return NULL;
    }
    return slot(queue, atomic_load_explicit(&queue->published, memory_order_relaxed));
}

void ring_publish(ring *queue) {
    atomic_fetch_add_explicit(&queue->published, 1, memory_order_release);
}

const void *ring_peek(ring *queue) {
    if (ring_count(queue) == 0) {
        return NULL;
    }
    return slot(queue, atomic_load_explicit(&queue->released, memory_order_relaxed));
}

void ring_release(ring *queue) {
    atomic_fetch_add_explicit(&queue->released, 1, memory_order_release);
}
