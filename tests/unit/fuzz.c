#include "tests/unit/fuzz.h"

#include "tests/unit/support.h"

#include <stdio.h>
#include <string.h>

size_t random_index(uint64_t *seed, size_t count) {
    return (size_t)(random_unit(seed) * (double)count);
}

static char random_byte(uint64_t *seed) {
    static const char telling[] = "0123456789.:,-+eExX#b =;[]'\"%\\\t\r\n";
    if (random_unit(seed) < 0.8) {
        return telling[random_index(seed, sizeof telling - 1)];
    }
    return (char)(1 + random_index(seed, 255));
}

/** Replaces a few bytes, perhaps none, with a run of one byte, perhaps empty and rarely long. */
static void edit(uint64_t *seed, char *text, size_t capacity) {
    const size_t length = strlen(text), at = random_index(seed, length + 1);
    const size_t removed = at < length ? random_index(seed, 2) : 0;
    const size_t added = random_index(seed, random_unit(seed) < 0.03 ? 400 : 2);
    if (length - removed + added < capacity) {
        memmove(text + at + added, text + at + removed, length - at - removed + 1);
        memset(text + at, random_byte(seed), added);
    }
}

void fuzz_text(uint64_t *seed, const char *const *samples, char *text, size_t capacity) {
    size_t count = 0;
    while (samples[count]) {
        count++;
    }
    snprintf(text, capacity, "%s", samples[random_index(seed, count)]);
    for (size_t edits = random_index(seed, 4); edits > 0; edits--) {
        edit(seed, text, capacity);
    }
}
