#include "app/sound/capture/punch.h"

#include <math.h>

/** A leap is a seek or a loop. */
static const double LEAP_SECONDS = 0.08;
/** Playback's times jitter, and leave pieces with no position for less than this. */
static const double UNPLACED_SECONDS = 0.03;

/** A smaller slip is mended only once it has lasted, because a splice can be heard and seen. */
typedef struct {
    double slip_seconds, lasting_seconds;
} tolerance;

/** A young run may have begun on a wrong time, and is held to a closer one. */
static const tolerance YOUNG = {0.004, 0.1}, SETTLED = {0.015, 0.5};
static const double YOUNG_SECONDS = 0.5;

/** A run's ends fade into what lies there. No longer than a piece, which is all that is left of the
 *  microphone when a run ends. */
static const double FADE_SECONDS = 0.002;
/** More than a retimer holds back. */
static const double LONGEST_FLUSH_SECONDS = 2;

void punch_abandon(punch_in *punch) {
    retimer_destroy(punch->run.retimer);
    punch->run = (punch_run){0};
}

static double piece_seconds(const take *microphone) {
    return (double)PUNCH_PIECE_SAMPLES / take_format(microphone).sample_rate;
}

static bool is_over(punch_run *run, double position_seconds, double speed, double step_seconds) {
    run->unplaced_seconds = isnan(position_seconds) ? run->unplaced_seconds + step_seconds : 0;
    return speed != run->speed || run->unplaced_seconds > UNPLACED_SECONDS ||
           fabs(position_seconds - run->expected_seconds) > LEAP_SECONDS;
}

/** Whether the run has been off by `run->slip_seconds` or more for too long. */
static bool has_slipped(punch_run *run, double position_seconds, double step_seconds) {
    const tolerance allowed = run->age_seconds < YOUNG_SECONDS ? YOUNG : SETTLED;
    const double slip = position_seconds - run->expected_seconds;
    if (run->stray_seconds == 0 || fabs(slip) < fabs(run->slip_seconds)) {
        run->slip_seconds = slip;
    }
    run->stray_seconds = fabs(slip) > allowed.slip_seconds ? run->stray_seconds + step_seconds : 0;
    return run->stray_seconds > allowed.lasting_seconds;
}

/** After a skip, the piece fades in over the one that would have come. */
static bool read_piece(const punch_in *punch, take *microphone, float *piece, cqt_error *error) {
    const int64_t skipped = punch->run.skipped;
    const size_t channels = take_format(microphone).channels;
    float old[PUNCH_PIECE_SAMPLES * AUDIO_MAX_CHANNELS];
    if (!take_read(microphone, punch->next, PUNCH_PIECE_SAMPLES, piece, error) ||
        (skipped &&
         !take_read(microphone, punch->next - skipped, PUNCH_PIECE_SAMPLES, old, error))) {
        return false;
    }
    for (size_t sample = 0; skipped && sample < PUNCH_PIECE_SAMPLES; sample++) {
        for (size_t i = sample * channels; i < (sample + 1) * channels; i++) {
            piece[i] = old[i] + (piece[i] - old[i]) * (float)sample / PUNCH_PIECE_SAMPLES;
        }
    }
    return true;
}

/** Writes at the head, as far as the run's `end` and its fade. */
static bool write_faded(punch_in *punch, audio_span span, int64_t end, cqt_error *error) {
    enum { BLOCK_SAMPLES = 256 };
    const double fade = ceil(FADE_SECONDS * take_format(punch->laid).sample_rate);
    const int64_t stop =
        (int64_t)fmin((double)punch->head + (double)span.count, (double)end + fade);
    for (const float *sung = span.samples; punch->head < stop;) {
        float block[2 * BLOCK_SAMPLES];
        const size_t count = (size_t)fmin((double)(stop - punch->head), BLOCK_SAMPLES);
        if (!take_read(punch->laid, punch->head, count, block, error)) {
            return false;
        }
        for (size_t i = 0; i < 2 * count; i++, sung++) {
            const int64_t at = punch->head + (int64_t)(i / 2);
            const double share =
                fmin((double)(at - punch->run.start), (double)(end - at) + fade) / fade;
            block[i] = share < 1 ? (float)(block[i] + (*sung - block[i]) * share) : *sung;
        }
        if (!take_overwrite(punch->laid, punch->head, block, count, error)) {
            return false;
        }
        punch->head += (int64_t)count;
    }
    return true;
}

bool punch_out(punch_in *punch, take *microphone, cqt_error *error) {
    const punch_run *run = &punch->run;
    const double rate = take_format(punch->laid).sample_rate;
    const int64_t end = llround(run->expected_seconds * rate);
    const int pieces = run->retimer ? (int)(LONGEST_FLUSH_SECONDS / piece_seconds(microphone)) : 0;
    bool written = true;
    for (int i = 0; written && i < pieces && (double)(punch->head - end) < FADE_SECONDS * rate;
         i++) {
        float piece[PUNCH_PIECE_SAMPLES * AUDIO_MAX_CHANNELS];
        audio_span span;
        written = take_read(microphone, punch->next + (int64_t)i * PUNCH_PIECE_SAMPLES,
                            PUNCH_PIECE_SAMPLES, piece, error) &&
                  retimer_run(run->retimer, piece, PUNCH_PIECE_SAMPLES, &span, error) &&
                  write_faded(punch, span, end, error);
    }
    punch_abandon(punch);
    return written;
}

static bool lay_piece(punch_in *punch, take *microphone, cqt_error *error) {
    punch_run *run = &punch->run;
    float piece[PUNCH_PIECE_SAMPLES * AUDIO_MAX_CHANNELS];
    audio_span span;
    if (!read_piece(punch, microphone, piece, error) ||
        !retimer_run(run->retimer, piece, PUNCH_PIECE_SAMPLES, &span, error) ||
        !write_faded(punch, span, INT64_MAX, error)) {
        return false;
    }
    run->skipped = 0;
    run->age_seconds += piece_seconds(microphone);
    run->expected_seconds += run->speed * piece_seconds(microphone);
    punch->next += PUNCH_PIECE_SAMPLES;
    return true;
}

static bool begin_run(punch_in *punch, take *microphone, double position_seconds, double speed,
                      cqt_error *error) {
    const unsigned rate = take_format(punch->laid).sample_rate;
    punch->run = (punch_run){retimer_create(take_format(microphone), rate, speed, error), speed,
                             punch->next, .expected_seconds = position_seconds};
    punch->head = punch->run.start = llround(position_seconds * rate);
    return punch->run.retimer != NULL;
}

/** A young run is laid again in its right place, which takes no splice. */
static bool move_run(punch_in *punch, take *microphone, cqt_error *error) {
    const punch_run old = punch->run;
    const int64_t end = punch->next;
    const double start_seconds =
        old.expected_seconds + old.slip_seconds - old.speed * old.age_seconds;
    punch_abandon(punch);
    punch->next = old.first;
    bool laid = begin_run(punch, microphone, fmax(start_seconds, 0), old.speed, error);
    /* What was sung before the timeline's start has no place. */
    punch->next +=
        llround(fmax(-start_seconds, 0) / old.speed * take_format(microphone).sample_rate);
    punch->run.first = punch->next;
    while (laid && punch->next + PUNCH_PIECE_SAMPLES <= end) {
        laid = lay_piece(punch, microphone, error);
    }
    return laid;
}

/** Moving in the microphone rather than on the timeline leaves no hole. */
static void skip(punch_in *punch, unsigned sample_rate) {
    punch_run *run = &punch->run;
    run->skipped = llround(-run->slip_seconds / run->speed * sample_rate);
    run->stray_seconds = 0;
    punch->next += run->skipped;
}

bool punch_lay(punch_in *punch, take *microphone, double position_seconds, double speed,
               cqt_error *error) {
    punch_run *run = &punch->run;
    if (run->retimer && is_over(run, position_seconds, speed, piece_seconds(microphone)) &&
        !punch_out(punch, microphone, error)) {
        return false;
    }
    if (!run->retimer && isnan(position_seconds)) {
        punch->next += PUNCH_PIECE_SAMPLES;
        return true;
    }
    if (!run->retimer) {
        return begin_run(punch, microphone, position_seconds, speed, error) &&
               lay_piece(punch, microphone, error);
    }
    if (isnan(position_seconds) || !has_slipped(run, position_seconds, piece_seconds(microphone))) {
        return lay_piece(punch, microphone, error);
    }
    if (run->age_seconds < YOUNG_SECONDS) {
        return move_run(punch, microphone, error);
    }
    skip(punch, take_format(microphone).sample_rate);
    return true;
}
