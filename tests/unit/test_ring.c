/* The ring, and what the audio callbacks do with it. */
#include "app/sound/device/callback_queue.h"
#include "tests/unit/support.h"

#include <pthread.h>
#include <sched.h>

enum { STRESS_SLOTS = 64, STRESS_MESSAGES = 100000, MESSAGE_WORDS = 9 };

static void *write_messages(void *queue) {
    for (uint64_t number = 0; number < STRESS_MESSAGES; number++) {
        uint64_t *words;
        while (!(words = ring_claim(queue))) {
            sched_yield();
        }
        for (uint64_t i = 0; i < MESSAGE_WORDS; i++) {
            words[i] = number * MESSAGE_WORDS + i;
        }
        ring_publish(queue);
    }
    return NULL;
}

static void every_slot_crosses_threads_whole_and_in_order(void **state) {
    (void)state;
    ring *queue = ring_create(STRESS_SLOTS, sizeof(uint64_t[MESSAGE_WORDS]));
    pthread_t writer;
    assert_int_equal(pthread_create(&writer, NULL, write_messages, queue), 0);
    size_t wrong = 0;
    for (uint64_t number = 0; number < STRESS_MESSAGES; number++) {
        const uint64_t *words;
        while (!(words = ring_peek(queue))) {
            sched_yield();
        }
        for (uint64_t i = 0; i < MESSAGE_WORDS; i++) {
            wrong += words[i] != number * MESSAGE_WORDS + i;
        }
        ring_release(queue);
    }
    pthread_join(writer, NULL);
    assert_int_equal(wrong, 0);
    assert_null(ring_peek(queue));
    ring_destroy(queue);
}

static void input_with_no_room_is_counted_exactly(void **state) {
    (void)state;
    enum { CHANNELS = 3, CALLBACKS = 600 };
    static const float samples[BLOCK_SAMPLES * CHANNELS];
    const callback_facts facts = {.format = {48000, CHANNELS}};
    input_queue wire = {0};
    assert_true(input_queue_init(&wire));
    size_t kept = 0, dropped = 0;
    for (int round = 0; round < 2; round++) {
        for (int i = 0; i < (round == 0 ? CALLBACKS : 1); i++) {
            input_queue_receive(&wire, facts, samples, BLOCK_SAMPLES);
        }
        for (const input_block *block; (block = ring_peek(wire.blocks));) {
            kept += block->count;
            dropped += block->dropped_before;
            ring_release(wire.blocks);
        }
    }
    assert_true(dropped > 0);
    assert_int_equal(kept + dropped, (CALLBACKS + 1) * BLOCK_SAMPLES);
    input_queue_destroy(&wire);
}

static void queue_level(output_track *track, uint64_t pass, float level) {
    for (int b = 0; b < TRACK_LEAD_BLOCKS; b++) {
        output_block *block = ring_claim(track->blocks);
        *block = (output_block){{.pass = pass, .position_seconds = b}, .serial = (uint64_t)b};
        for (size_t i = 0; i < BLOCK_FLOATS; i++) {
            block->stereo[i] = level;
        }
        ring_publish(track->blocks);
    }
}

static void output_mixes_tracks_and_fades_out_an_old_pass(void **state) {
    (void)state;
    output_queue wire = {0};
    assert_true(output_queue_init(&wire));
    const callback_facts facts = {.format = {48000, 2}, .sounded_seconds = 7};
    float out[BLOCK_FLOATS];
    queue_level(&wire.music, 0, 0.5f);
    queue_level(&wire.tone, 0, 0.25f);
    output_queue_send(&wire, facts, out);
    assert_near(out[BLOCK_FLOATS - 1], 0.75, 0);
    const play_mark *mark = ring_peek(wire.marks);
    assert_near(mark->sounded_seconds, 7, 0);

    atomic_store(&wire.music.pass, 1);
    output_queue_send(&wire, facts, out);
    assert_near(out[0], 0.75, 0.01);
    assert_near(out[BLOCK_FLOATS - 1], 0.25, 0.01);
    assert_int_equal(ring_count(wire.music.blocks), 0);
    assert_int_equal(ring_count(wire.marks), 1);
    output_queue_destroy(&wire);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_slot_crosses_threads_whole_and_in_order),
        cmocka_unit_test(input_with_no_room_is_counted_exactly),
        cmocka_unit_test(output_mixes_tracks_and_fades_out_an_old_pass),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
