#include "app/sound/capture/overdub.h"

#include "app/platform/clock.h"
#include "app/platform/report.h"
#include "app/sound/capture/punch.h"

#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

static const double POLL_SECONDS = 0.05;

struct overdub {
    capture *input;
    player *output;
    take *laid;
    pthread_t thread;
    atomic_bool quitting;
    _Atomic double head_seconds;
    _Atomic double armed_seconds; /* By the clock. What sounded before then is not laid. */
};

static bool lay_piece(overdub *dub, punch_in *punch, take *microphone, cqt_error *error) {
    const double sounded = capture_sounded_seconds(dub->input, punch->next);
    const bool disarmed = sounded < atomic_load(&dub->armed_seconds);
    if (disarmed && !punch_out(punch, microphone, error)) {
        return false;
    }
    const double position =
        disarmed || isnan(sounded) ? NAN : player_heard_at(dub->output, sounded);
    const bool laid =
        punch_lay(punch, microphone, position, player_read_status(dub->output).speed, error);
    atomic_store(&dub->head_seconds, (double)punch->head / take_format(dub->laid).sample_rate);
    return laid;
}

static void *follow_microphone(void *context) {
    overdub *dub = context;
    take *microphone = capture_take(dub->input);
    punch_in punch = {dub->laid, .next = microphone ? take_measure(microphone).kept.end : 0};
    while (!atomic_load(&dub->quitting)) {
        microphone = capture_take(dub->input);
        const int64_t needed = punch.next + PUNCH_PIECE_SAMPLES;
        const take_extent extent =
            microphone ? take_wait(microphone, needed, POLL_SECONDS) : (take_extent){0};
        cqt_error error;
        if (extent.kept.end >= needed && !lay_piece(dub, &punch, microphone, &error)) {
            report_warning("the microphone is no longer drawn: %s", error.message);
            break;
        }
        if (extent.kept.end < needed && !extent.growing) {
            clock_sleep(POLL_SECONDS);
        }
    }
    punch_abandon(&punch);
    return NULL;
}

overdub *overdub_create(capture *input, player *output, take *laid, cqt_error *error) {
    if (take_format(laid).channels != 2) {
        cqt_fail(error, CQT_ERROR_ARGUMENT, "only a stereo take can be sung into");
        return NULL;
    }
    take_retain(laid);
    overdub *dub = malloc(sizeof *dub);
    if (dub) {
        *dub = (overdub){.input = input, .output = output, .laid = laid};
        if (pthread_create(&dub->thread, NULL, follow_microphone, dub) == 0) {
            return dub;
        }
    }
    free(dub);
    take_destroy(laid);
    cqt_out_of_memory(error);
    return NULL;
}

void overdub_destroy(overdub *dub) {
    if (!dub) {
        return;
    }
    atomic_store(&dub->quitting, true);
    pthread_join(dub->thread, NULL);
    take_destroy(dub->laid);
    free(dub);
}

take *overdub_take(overdub *dub) {
    return dub->laid;
}

void overdub_arm(overdub *dub, bool armed) {
    atomic_store(&dub->armed_seconds, armed ? clock_seconds() : INFINITY);
}

double overdub_head_seconds(overdub *dub) {
    return atomic_load(&dub->head_seconds);
}
