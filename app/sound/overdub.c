#include "app/sound/overdub.h"

#include "app/sound/retimer.h"
#include "app/system/clock.h"
#include "app/system/report.h"

#include <libavutil/common.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { PIECE_SAMPLES = 128, STRAY_PIECES = 32 };

static const double POLL_SECONDS = 0.05;
/* A leap is a seek or a loop. A smaller slip may be jitter in the devices' times, and is mended
 * only once it has lasted for STRAY_PIECES. */
static const double LEAP_SECONDS = 0.08, SLIP_SECONDS = 0.004;

/** An unbroken run of the microphone, laid from one position on. */
typedef struct {
    retimer *retimer; /* NULL while nothing is heard. */
    double speed;
    double expected_seconds; /* The position for the next piece. */
    int64_t next_sample;     /* Where the retimer's next result goes. */
    unsigned strays;
} punch_in;

struct overdub {
    capture *input;
    player *output;
    take *laid;
    pthread_t thread;
    atomic_bool quitting;
    _Atomic double head_seconds;
    _Atomic double armed_seconds; /* By the clock. What sounded before then is not laid. */
    punch_in run;                 /* The thread's own. */
};

static bool has_strayed(punch_in *run, double position_seconds, double speed) {
    const double distance = fabs(position_seconds - run->expected_seconds);
    run->strays = distance > SLIP_SECONDS ? run->strays + 1 : 0;
    return speed != run->speed || distance > LEAP_SECONDS || run->strays > STRAY_PIECES;
}

static bool lay_piece(overdub *dub, take *microphone, int64_t first, cqt_error *error) {
    const audio_format format = take_format(microphone);
    const unsigned rate = take_format(dub->laid).sample_rate;
    const double sounded = capture_sounded_seconds(dub->input, first);
    const double position =
        sounded >= atomic_load(&dub->armed_seconds) ? player_heard_at(dub->output, sounded) : NAN;
    const double speed = player_read_status(dub->output).speed;
    punch_in *run = &dub->run;
    if (isnan(position) || has_strayed(run, position, speed)) {
        retimer_destroy(run->retimer);
        run->retimer = NULL;
    }
    if (isnan(position)) {
        return true;
    }
    if (!run->retimer) {
        *run = (punch_in){retimer_create(format, rate, speed, error), speed, position,
                          llround(position * rate), 0};
    }

    float piece[PIECE_SAMPLES * AUDIO_MAX_CHANNELS];
    stereo_span span;
    if (!run->retimer || !take_read(microphone, first, PIECE_SAMPLES, piece, error) ||
        !retimer_run(run->retimer, piece, PIECE_SAMPLES, &span, error) ||
        !take_overwrite(dub->laid, run->next_sample, span.samples, span.count, error)) {
        return false;
    }
    run->expected_seconds += speed * PIECE_SAMPLES / format.sample_rate;
    run->next_sample += (int64_t)span.count;
    atomic_store(&dub->head_seconds, (double)run->next_sample / rate);
    return true;
}

static void *follow_microphone(void *context) {
    overdub *dub = context;
    take *microphone = capture_take(dub->input);
    int64_t next = microphone ? take_measure(microphone).kept.end : 0;
    while (!atomic_load(&dub->quitting)) {
        microphone = capture_take(dub->input);
        const take_extent extent = microphone
                                       ? take_wait(microphone, next + PIECE_SAMPLES, POLL_SECONDS)
                                       : (take_extent){0};
        cqt_error error;
        if (extent.kept.end >= next + PIECE_SAMPLES) {
            if (!lay_piece(dub, microphone, next, &error)) {
                report_warning("the microphone is no longer drawn: %s", error.message);
                break;
            }
            next += PIECE_SAMPLES;
        } else if (!extent.growing) {
            clock_sleep(POLL_SECONDS);
        }
    }
    retimer_destroy(dub->run.retimer);
    return NULL;
}

overdub *overdub_create(capture *input, player *output, unsigned sample_rate, cqt_error *error) {
    take *laid = take_create((audio_format){sample_rate, 2}, 0, error);
    if (!laid) {
        return NULL;
    }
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
