#include "app/sound/device/callback_queue.h"

#include <math.h>
#include <string.h>

enum {
    INPUT_BLOCKS = 1024, /* Eleven seconds of stereo at 48 kHz, in case the disk stalls. */
    MARKS = 4 * TRACK_LEAD_BLOCKS,
    /* Callbacks come in bursts, so a track that starts with fewer blocks would stutter. */
    START_BLOCKS = 8,
};

bool input_queue_init(input_queue *queue) {
    queue->blocks = ring_create(INPUT_BLOCKS, sizeof(input_block));
    return queue->blocks;
}

void input_queue_destroy(input_queue *queue) {
    ring_destroy(queue->blocks);
}

void input_queue_receive(input_queue *queue, callback_facts facts, const float *samples,
                         size_t count) {
    const size_t channels = facts.format.channels, capacity = BLOCK_FLOATS / channels;
    while (count > 0) {
        input_block *block = ring_claim(queue->blocks);
        if (!block) {
            queue->dropped += count;
            return;
        }
        const size_t part = count < capacity ? count : capacity;
        block->facts = facts;
        block->dropped_before = queue->dropped;
        block->count = part;
        memcpy(block->samples, samples, part * channels * sizeof *samples);
        ring_publish(queue->blocks);

        queue->dropped = 0;
        facts.overflowed = false;
        facts.sounded_seconds += (double)part / facts.format.sample_rate;
        samples += part * channels;
        count -= part;
    }
}

bool output_queue_init(output_queue *queue) {
    queue->music.blocks = ring_create(2 * (size_t)TRACK_LEAD_BLOCKS, sizeof(output_block));
    queue->tone.blocks = ring_create(2 * (size_t)TRACK_LEAD_BLOCKS, sizeof(output_block));
    queue->marks = ring_create(MARKS, sizeof(play_mark));
    return queue->music.blocks && queue->tone.blocks && queue->marks;
}

void output_queue_destroy(output_queue *queue) {
    ring_destroy(queue->music.blocks);
    ring_destroy(queue->tone.blocks);
    ring_destroy(queue->marks);
}

/** From 0 to 1 over a block's floats, with no corner that would be heard as a tick. */
static float fade_in(size_t index) {
    const float x = (float)(index - index % 2) / BLOCK_FLOATS;
    return x * x * (3 - 2 * x);
}

/** Discards blocks that were given up or replaced, fading out the one that was due, and returns
 *  the first that is left. `replaced` says that it takes over from one that was faded out. */
static const output_block *skip_old_blocks(output_track *track, float *mix, bool *replaced) {
    const uint64_t pass = atomic_load(&track->pass), revision = atomic_load(&track->revision);
    const output_block *block;
    while ((block = ring_peek(track->blocks))) {
        const bool late = block->serial < atomic_load(&track->next_serial);
        if (!late && block->mark.pass >= pass && block->revision >= revision) {
            break;
        }
        if (!late && track->sounding && !*replaced) {
            for (size_t i = 0; i < BLOCK_FLOATS; i++) {
                mix[i] += block->stereo[i] * (1 - fade_in(i));
            }
            *replaced = track->sounding = block->mark.pass >= pass;
        }
        ring_release(track->blocks);
    }
    return block;
}

/** Whether a block was due. If so it is added to `mix`, and `mark` is its mark. */
static bool mix_track(output_track *track, float *mix, play_mark *mark) {
    bool replaced = false;
    const output_block *block = skip_old_blocks(track, mix, &replaced);
    track->sounding = block && (track->sounding || ring_count(track->blocks) >= START_BLOCKS);
    if (!track->sounding) {
        return false;
    }
    for (size_t i = 0; i < BLOCK_FLOATS; i++) {
        mix[i] += block->stereo[i] * (replaced ? fade_in(i) : 1);
    }
    atomic_store(&track->next_serial, block->serial + 1);
    *mark = block->mark;
    ring_release(track->blocks);
    return true;
}

void output_queue_send(output_queue *queue, callback_facts facts, float *samples) {
    float mix[BLOCK_FLOATS] = {0};
    play_mark mark, *sent;
    mix_track(&queue->tone, mix, &mark);
    if (mix_track(&queue->music, mix, &mark) && (sent = ring_claim(queue->marks))) {
        mark.sounded_seconds = facts.sounded_seconds;
        mark.duration_seconds = (double)BLOCK_SAMPLES / facts.format.sample_rate;
        *sent = mark;
        ring_publish(queue->marks);
    }
    const bool mono = facts.format.channels == 1;
    for (size_t i = 0; i < BLOCK_SAMPLES * (size_t)facts.format.channels; i++) {
        samples[i] = fmaxf(-1, fminf(1, mono ? (mix[2 * i] + mix[2 * i + 1]) / 2 : mix[i]));
    }
}
