/** Compiled programs, kept in the user's cache folder. Any failure here only costs a rebuild. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/** FNV-1a: folds `size` bytes into `hash`, which starts as HASH_START. */
static inline uint64_t hash_bytes(uint64_t hash, const unsigned char *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) {
        hash = (hash ^ bytes[i]) * UINT64_C(0x100000001b3);
    }
    return hash;
}
#define HASH_START UINT64_C(0xcbf29ce484222325)

/** What was stored under `key`, to be freed; NULL if it is missing or damaged. */
unsigned char *cache_load(uint64_t key, size_t *size);
void cache_store(uint64_t key, const unsigned char *bytes, size_t size);
