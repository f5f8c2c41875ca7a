/** Seeded near-misses of valid text, for testing parsers. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/** A whole number below `count`. */
size_t random_index(uint64_t *seed, size_t count);

/** Writes one of `samples`, a list that ends with NULL, with up to three random edits. */
void fuzz_text(uint64_t *seed, const char *const *samples, char *text, size_t capacity);
