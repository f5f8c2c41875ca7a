#include "app/sound/capture/capture.h"

#include "app/platform/clock.h"
#include "app/sound/capture/capture_buffer.h"
#include "app/sound/capture/demo.h"
#include "app/sound/capture/dropouts.h"
#include "app/sound/device/ports.h"

#include <math.h>
#include <stdlib.h>

/* A gap stays this far behind the clock, since the audio that ends it will be a little old. */
static const double GAP_LAG_SECONDS = 0.15;
static const double DEMO_BLOCK_SECONDS = (double)BLOCK_SAMPLES / DEMO_SAMPLE_RATE;

struct capture {
    device_link *link;
    input_queue *queue;
    pthread_t thread;
    atomic_bool stopping, demo;
    capture_buffer buffer;

    /* The thread's own. */
    uint64_t attempt; /* Of the stream, or the demo, that gave the newest audio. */
    bool losing;      /* The gap since then is a fault rather than a switch of inputs. */
    dropout_meter dropouts;
    double demo_start_seconds;
    int64_t demo_samples;
};

static bool accept_block(capture *input, const input_block *block, cqt_error *error) {
    if (block->facts.attempt != input->attempt) {
        input->attempt = block->facts.attempt;
        input->dropouts = (dropout_meter){0};
        if (!capture_buffer_skip_until(&input->buffer, block->facts.sounded_seconds, input->losing,
                                       error)) {
            return false;
        }
    }
    input->losing = false;
    return capture_buffer_skip(&input->buffer, dropouts_measure(&input->dropouts, block), true,
                               error) &&
           capture_buffer_add(&input->buffer, block, error);
}

/** A stream that was given up may still deliver, when its server resumes; that time is now a gap.
 */
static bool drain(capture *input, uint64_t attempt, cqt_error *error) {
    bool fine = true;
    for (const input_block *block; fine && (block = ring_peek(input->queue->blocks));) {
        if (block->facts.attempt >= attempt) {
            fine = accept_block(input, block, error);
        }
        ring_release(input->queue->blocks);
    }
    return fine;
}

/** Makes the blocks that a device playing the demo would have delivered by now. */
static bool run_demo(capture *input, uint64_t attempt, cqt_error *error) {
    const double now = clock_seconds();
    if (attempt != input->attempt) {
        input->demo_start_seconds = now - DEMO_BLOCK_SECONDS;
        input->demo_samples = 0;
    }
    while (!atomic_load(&input->stopping)) {
        const double start =
            input->demo_start_seconds + (double)input->demo_samples / DEMO_SAMPLE_RATE;
        if (input->demo_samples > 0 && start + DEMO_BLOCK_SECONDS > now) {
            break;
        }
        input_block block = {
            .facts = {attempt, {DEMO_SAMPLE_RATE, 2}, now, start, false},
            .count = BLOCK_SAMPLES,
        };
        demo_render(input->demo_samples, BLOCK_SAMPLES, block.samples);
        input->demo_samples += BLOCK_SAMPLES;
        if (!accept_block(input, &block, error)) {
            return false;
        }
    }
    return true;
}

static bool collect_audio(capture *input, const device_link_view *view, cqt_error *error) {
    if (!drain(input, view->attempt, error)) {
        return false;
    }
    if (view->status.state == SOUND_CLOSED) {
        return run_demo(input, view->attempt, error);
    }
    if (view->status.state == SOUND_FAILED || input->attempt >= view->attempt) {
        return true;
    }
    input->losing = view->status.sentence[0];
    return capture_buffer_skip_until(&input->buffer, clock_seconds() - GAP_LAG_SECONDS,
                                     input->losing, error);
}

static void *run(void *context) {
    capture *input = context;
    for (bool last = false; !last;) {
        last = atomic_load(&input->stopping);
        const device_link_view view = device_link_look(input->link);
        cqt_error error;
        if (!collect_audio(input, &view, &error)) {
            device_link_fail(input->link, &error);
        }
        device_link_watch(input->link);
        const double seconds = device_link_is_unhurried(input->link) ? DEVICE_LINK_UNHURRIED_SECONDS
                               : view.status.state == SOUND_CLOSED   ? DEMO_BLOCK_SECONDS
                                                                     : DEVICE_LINK_WATCH_SECONDS;
        if (!last) {
            wakeup_wait(&input->link->news, seconds);
        }
    }
    return NULL;
}

static void free_capture(capture *input) {
    capture_buffer_destroy(&input->buffer);
    free(input);
}

capture *capture_create(sound_system *sound, const capture_options *options, cqt_error *error) {
    capture *input = calloc(1, sizeof *input);
    if (input) {
        input->link = sound_system_link(sound, SOUND_INPUT);
        input->queue = &sound_system_ports(sound)->input;
        capture_buffer_init(&input->buffer, options->keep_seconds);
        device_link_choose(input->link, options->device, options->channel);
        if (options->demo) {
            capture_use_demo(input);
        } else {
            device_link_open(input->link, 0);
        }
        if (pthread_create(&input->thread, NULL, run, input) == 0) {
            return input;
        }
        device_link_close(input->link);
        free_capture(input);
    }
    cqt_out_of_memory(error);
    return NULL;
}

void capture_stop(capture *input) {
    if (atomic_exchange(&input->stopping, true)) {
        return;
    }
    wakeup_signal(&input->link->news);
    pthread_join(input->thread, NULL);
    device_link_close(input->link);
    if (capture_take(input)) {
        take_finish(capture_take(input));
    }
}

void capture_destroy(capture *input) {
    if (input) {
        capture_stop(input);
        free_capture(input);
    }
}

take *capture_take(capture *input) {
    return capture_buffer_take(&input->buffer);
}

void capture_next_input(capture *input) {
    device_link_open(input->link, atomic_exchange(&input->demo, false) ? 0 : 1);
}

void capture_use_input(capture *input, const char *device) {
    device_link_switch(input->link, device);
    atomic_store(&input->demo, false);
    device_link_open(input->link, 0);
}

void capture_use_demo(capture *input) {
    /* The thread plays the demo whenever the link is closed. */
    if (!atomic_exchange(&input->demo, true)) {
        device_link_close(input->link);
    }
}

void capture_set_unhurried(capture *input, bool unhurried) {
    device_link_set_unhurried(input->link, unhurried);
}

capture_status capture_read_status(capture *input) {
    capture_status status = {device_link_look(input->link).status,
                             .demo = atomic_load(&input->demo)};
    if (status.demo && status.device.state == SOUND_CLOSED) {
        status.device = (sound_status){.state = SOUND_RUNNING, .device = "Demo"};
    }
    capture_buffer_describe(&input->buffer, &status);
    return status;
}

double capture_arrival_seconds(capture *input, int64_t sample) {
    return capture_buffer_find(&input->buffer, sample).called_seconds;
}

double capture_sounded_seconds(capture *input, int64_t sample) {
    return capture_buffer_find(&input->buffer, sample).sounded_seconds;
}
