/** A chunk is the stretch of audio that a back end takes at once. All its levels share one
 *  buffer. Every sample on every level depends only on its place in the signal, so results never
 *  depend on how the work was cut up. */
#pragma once

#include "compute/plan/blocks.h"

/** Vector code may read and write this far past the end of a level, to no effect. */
enum { LEVEL_SLACK = 256 };

typedef struct {
    int64_t first, end;         /**< Sample numbers on this level. */
    int64_t due_first, due_end; /**< Those that a back end is to make. It has the ones before. */
    size_t offset;              /**< Of sample `first` in the buffer. */
} chunk_level;

typedef struct {
    chunk_level levels[MAX_LEVELS];
    size_t floats; /**< The buffer's size. */
} audio_chunk;

/** Widens a zeroed chunk for frames of `band` centred from `first` to `last` on its level. */
void chunk_cover(audio_chunk *chunk, const bin_band *band, int64_t first, int64_t last);

/** Adds what the decimator needs and lays out the buffer, once all frames are covered. All of it
 *  is due. */
void chunk_finish(audio_chunk *chunk, const cqt_plan *plan);

/** Where a level's sample lies in the buffer. */
static inline int64_t chunk_index(const audio_chunk *chunk, int level, int64_t sample) {
    return (int64_t)chunk->levels[level].offset + sample - chunk->levels[level].first;
}

static inline size_t chunk_length(const audio_chunk *chunk, int level) {
    return (size_t)(chunk->levels[level].end - chunk->levels[level].first);
}

static inline size_t chunk_due(const audio_chunk *chunk, int level) {
    return (size_t)(chunk->levels[level].due_end - chunk->levels[level].due_first);
}

/** Where a level's first due sample lies in the buffer. */
static inline int64_t chunk_due_index(const audio_chunk *chunk, int level) {
    return chunk_index(chunk, level, chunk->levels[level].due_first);
}

/** Where the sample lies, one level before, that the decimator centres that one on. */
static inline int64_t chunk_due_centre(const audio_chunk *chunk, int level) {
    return chunk_index(chunk, level - 1, 2 * chunk->levels[level].due_first);
}

/** The part of `audio` that is due. If none is, it is empty but still inside what is due. */
cqt_audio chunk_audio(const audio_chunk *chunk, cqt_audio audio);

/** The finished chunk for frames `first` to `first + count - 1` of the plan's own grid. It covers
 * their whole blocks, unless `blocks` is NULL. */
audio_chunk chunk_for_frames(const cqt_plan *plan, const block_plan *blocks, int64_t first,
                             size_t count);

/** Those frames, on one level. */
frame_run chunk_frames(const audio_chunk *chunk, const cqt_plan *plan, int level, int64_t first,
                       size_t count);

/** The same frames one level sample later, which sharpening compares them with. */
static inline frame_run run_successors(frame_run run) {
    run.first += (int64_t)1 << POSITION_BITS;
    return run;
}
