/** Takes laid on one timeline and added up. take.c presents this as a take: see take_mix. */
#pragma once

#include "app/project/take.h"

typedef struct {
    audio_format format;
    size_t count;
    take_part parts[];
} take_parts;

/** Retains the takes. NULL is out of memory. */
take_parts *mix_create(const take_part *parts, size_t count);
void mix_destroy(take_parts *mix);

/* As their namesakes in take.h. Gaps and rewriting are those of the first part. */
take_extent mix_wait(const take_parts *mix, int64_t samples, double seconds);
bool mix_read(const take_parts *mix, int64_t first, size_t count, float *out, cqt_error *error);
size_t mix_gaps(const take_parts *mix, sample_range within, sample_range *gaps, size_t capacity);
sample_range mix_rewritten(const take_parts *mix, uint64_t *seen);
