#include "compute/engine/chunk.h"

#include "compute/memory.h"

static void widen(chunk_level *level, int64_t first, int64_t end) {
    const bool empty = level->first == level->end;
    level->first = empty || first < level->first ? first : level->first;
    level->end = empty || end > level->end ? end : level->end;
}

void chunk_cover(audio_chunk *chunk, const bin_band *band, int64_t first, int64_t last) {
    widen(&chunk->levels[band->level], first - band->margin, last + band->margin + 1);
}

void chunk_finish(audio_chunk *chunk, const cqt_plan *plan) {
    for (int level = plan->levels - 1; level > 0; level--) {
        const chunk_level *made = &chunk->levels[level];
        if (made->first < made->end) {
            widen(&chunk->levels[level - 1], 2 * made->first - plan->half_band_taps,
                  2 * made->end + plan->half_band_taps);
        }
    }
    chunk->floats = 0;
    for (int level = 0; level < plan->levels; level++) {
        chunk_level *made = &chunk->levels[level];
        *made = (chunk_level){made->first, made->end, made->first, made->end, chunk->floats};
        chunk->floats += round_up(chunk_length(chunk, level), 16) + LEVEL_SLACK;
    }
}

cqt_audio chunk_audio(const audio_chunk *chunk, cqt_audio audio) {
    const chunk_level *level = &chunk->levels[0];
    const int64_t first = clamp_index(audio.first, level->due_first, level->due_end);
    const int64_t end = clamp_index(audio.first + (int64_t)audio.count, first, level->due_end);
    const float *samples =
        audio.samples && first < end ? audio.samples + (first - audio.first) : NULL;
    return (cqt_audio){samples, (size_t)(end - first), first};
}

audio_chunk chunk_for_frames(const cqt_plan *plan, const block_plan *blocks, int64_t first,
                             size_t count) {
    const int64_t hop = (int64_t)plan->params.hop_samples, last = first + (int64_t)count - 1;
    audio_chunk chunk = {0};
    for (const bin_band *band = plan->bands; band < plan->bands + plan->band_count; band++) {
        const block_level *level = blocks ? &blocks->levels[band->level] : NULL;
        const int64_t frames = level && level->bins ? level->frames : 1;
        chunk_cover(&chunk, band, block_start(first, frames) * hop >> band->level,
                    (block_start(last, frames) + frames - 1) * hop >> band->level);
    }
    chunk_finish(&chunk, plan);
    return chunk;
}

frame_run chunk_frames(const audio_chunk *chunk, const cqt_plan *plan, int level, int64_t first,
                       size_t count) {
    const int64_t hop = (int64_t)plan->params.hop_samples;
    const int64_t centre = chunk_index(chunk, level, 0) * ((int64_t)1 << level) + first * hop;
    return (frame_run){centre << (POSITION_BITS - level), hop << (POSITION_BITS - level),
                       (int64_t)count};
}
