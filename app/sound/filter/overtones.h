/** Divides one short spectrum among the notes that sound in it. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum { OVERTONES_MAX_NOTES = 24, OVERTONES_MAX_PARTIALS = 96 };

typedef struct {
    double low, high; /**< How far its pitch moves within the window, in lines of the spectrum. */
    bool chosen;
} sounding_note;

/** Sets `shares` to the part of each line, from 0 to 1, that belongs to the chosen notes. `power`
 *  is that of a Hann window, `notes` rise in pitch, and `spare` has room for `lines` values. */
void overtones_divide(const sounding_note *notes, size_t count, const float *power, size_t lines,
                      float *spare, float *shares);
