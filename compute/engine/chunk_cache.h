/** The chunk whose levels a worker still holds. At the live edge or a playhead, the next paint
 *  wants nearly the same, so only the audio that is new need be read and decimated. */
#pragma once

#include "compute/engine/chunk.h"

/** All zeros holds nothing. */
typedef struct {
    audio_chunk chunk;
    cqt_source source;
    int64_t settled[MAX_LEVELS]; /**< Samples before these are made, and will not change. */
} chunk_cache;

/** Makes `cache->chunk` cover `wanted`, with only what the worker lacks as due. If it must start
 *  afresh, it leaves room for up to `room_samples` more. The worker has to make the levels next;
 *  if it does not, zero `kept`. */
void chunk_cache_cover(chunk_cache *cache, const cqt_plan *plan, const cqt_source *source,
                       const audio_chunk *wanted, int64_t room_samples);
