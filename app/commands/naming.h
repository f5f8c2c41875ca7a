/** The names of a batch's outputs. They depend on the list of inputs alone, never on the disk. */
#pragma once

#include <stddef.h>

/** A path in `folder` for each input, no two alike even in letter case; NULL for an input that is
 *  listed earlier too. x/a.wav gives a.EXTENSION. Inputs that would share that keep their ending
 *  (a.wav.EXTENSION), then their folders (x_a.wav.EXTENSION), then add their place in the list.
 *  Returns NULL when out of memory. */
char **naming_create(const char *const *inputs, size_t count, const char *folder,
                     const char *extension);
void naming_destroy(char **paths, size_t count);
