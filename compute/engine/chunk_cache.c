#include "compute/engine/chunk_cache.h"

#include "compute/engine/source.h"
#include "compute/memory.h"

/** Paints of one moment start a little apart, so this share of the room lies behind. */
enum { ROOM_PER_ROOM_BEHIND = 8 };

static bool serves(const chunk_cache *cache, const cqt_plan *plan, const cqt_source *source,
                   const audio_chunk *wanted) {
    bool covers = source_continues(source, &cache->source);
    for (int level = 0; covers && level < plan->levels && chunk_length(wanted, level); level++) {
        covers = wanted->levels[level].first >= cache->chunk.levels[level].first &&
                 wanted->levels[level].end <= cache->chunk.levels[level].end;
    }
    return covers;
}

static void start_afresh(chunk_cache *cache, const cqt_plan *plan, const audio_chunk *wanted,
                         int64_t room_samples) {
    cache->chunk = *wanted;
    for (int level = 0; level < plan->levels && chunk_length(wanted, level); level++) {
        cache->chunk.levels[level].first -= room_samples / ROOM_PER_ROOM_BEHIND >> level;
        cache->chunk.levels[level].end += room_samples >> level;
    }
    chunk_finish(&cache->chunk, plan);
    for (int level = 0; level < plan->levels; level++) {
        cache->settled[level] = cache->chunk.levels[level].first;
    }
}

void chunk_cache_cover(chunk_cache *cache, const cqt_plan *plan, const cqt_source *source,
                       const audio_chunk *wanted, int64_t room_samples) {
    if (!serves(cache, plan, source, wanted)) {
        start_afresh(cache, plan, wanted, source->version ? room_samples : 0);
    }
    cache->source = *source;
    int64_t certain = source->samples;
    for (int level = 0; level < plan->levels; level++) {
        chunk_level *made = &cache->chunk.levels[level];
        made->due_first = made->due_end = cache->settled[level];
        if (chunk_length(wanted, level) && wanted->levels[level].end > made->due_first) {
            made->due_end = wanted->levels[level].end;
        }
        cache->settled[level] = clamp_index(certain, made->due_first, made->due_end);
        certain = (cache->settled[level] - plan->half_band_taps) >> 1;
    }
}
