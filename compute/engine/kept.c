#include "compute/engine/kept.h"

#include "compute/engine/source.h"
#include "compute/memory.h"

/** Paints of one moment start a little apart, so this share of the room lies behind. */
enum { ROOM_PER_ROOM_BEHIND = 8 };

static bool serves(const kept_chunk *kept, const cqt_plan *plan, const cqt_source *source,
                   const audio_chunk *wanted) {
    bool covers = source_continues(source, &kept->source);
    for (int level = 0; covers && level < plan->levels && chunk_length(wanted, level); level++) {
        covers = wanted->levels[level].first >= kept->chunk.levels[level].first &&
                 wanted->levels[level].end <= kept->chunk.levels[level].end;
    }
    return covers;
}

static void start_afresh(kept_chunk *kept, const cqt_plan *plan, const audio_chunk *wanted,
                         int64_t room_samples) {
    kept->chunk = *wanted;
    for (int level = 0; level < plan->levels && chunk_length(wanted, level); level++) {
        kept->chunk.levels[level].first -= room_samples / ROOM_PER_ROOM_BEHIND >> level;
        kept->chunk.levels[level].end += room_samples >> level;
    }
    chunk_finish(&kept->chunk, plan);
    for (int level = 0; level < plan->levels; level++) {
        kept->settled[level] = kept->chunk.levels[level].first;
    }
}

void kept_cover(kept_chunk *kept, const cqt_plan *plan, const cqt_source *source,
                const audio_chunk *wanted, int64_t room_samples) {
    if (!serves(kept, plan, source, wanted)) {
        start_afresh(kept, plan, wanted, source->version ? room_samples : 0);
    }
    kept->source = *source;
    int64_t certain = source->samples;
    for (int level = 0; level < plan->levels; level++) {
        chunk_level *made = &kept->chunk.levels[level];
        made->due_first = made->due_end = kept->settled[level];
        if (chunk_length(wanted, level) && wanted->levels[level].end > made->due_first) {
            made->due_end = wanted->levels[level].end;
        }
        kept->settled[level] = clamp_index(certain, made->due_first, made->due_end);
        certain = (kept->settled[level] - plan->half_band_taps) >> 1;
    }
}
