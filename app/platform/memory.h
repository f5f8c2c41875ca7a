/** Keeping the process small, and within a cap such as `ulimit -v` or a batch system sets. */
#pragma once

#include <tonefall.h>

/** Call before starting threads. Each would otherwise reserve, and slowly fill, its own heap. */
void memory_share_heaps(void);

/** Gives the system the pages that are free in the middle of a heap, which `free` does not. */
void memory_return_unused(void);

/** Fails under a cap so low that OpenGL's drivers would crash rather than report it. */
bool memory_allows_drawing(unsigned least_megabytes, cqt_error *error);
