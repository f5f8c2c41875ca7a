#include "app/formats/timeline.h"

#include <math.h>
#include <string.h>

/* A weak guess at the format must decode this many frames before any is used. */
enum { TRIAL_FRAMES = 32, JITTER_MARGIN = 3 };

/* The least that counts: as a late start, as a jump of a steady clock, and as drift of any. */
static const double LEAST_DELAY_SECONDS = 0.002, LEAST_JUMP_SECONDS = 0.015,
                    LEAST_DRIFT_SECONDS = 0.1;

static double frame_seconds(const AVFrame *frame) {
    return (double)frame->nb_samples / frame->sample_rate;
}

/** Queues frames until there are `count`, or the link ends. */
static bool look_ahead(timeline *line, demuxer *demux, size_t count, cqt_error *error) {
    while (line->queued < count) {
        queued_frame *last = &line->queue[line->queued];
        if (!demuxer_read(demux, &last->frame, &last->clock_seconds, error)) {
            return false;
        }
        if (!last->frame) {
            break;
        }
        line->queued++;
    }
    return true;
}

/** How much later than due a queued frame is. */
static double drift_of(const timeline *line, size_t index) {
    double due_seconds = line->due_seconds;
    for (size_t i = 0; i < index; i++) {
        due_seconds += frame_seconds(line->queue[i].frame);
    }
    return line->queue[index].clock_seconds - due_seconds;
}

static bool is_jump(const timeline *line, double drift) {
    const double least = fmax(LEAST_JUMP_SECONDS, JITTER_MARGIN * line->jitter_seconds);
    return fabs(drift) > LEAST_DRIFT_SECONDS ||
           (drift > least && drift - line->drift_seconds > least);
}

/** Ogg stamps a page with its end, so a loss shows only in the time of the page after next. */
static bool find_drift_past_page(timeline *line, demuxer *demux, double *drift, cqt_error *error) {
    const int64_t page = demuxer_position(demux);
    for (size_t count = line->queued + 1; count <= TIMELINE_MAX_FRAMES_AHEAD; count++) {
        if (!look_ahead(line, demux, count, error)) {
            return false;
        }
        if (line->queued < count || demuxer_position(demux) != page) {
            break;
        }
    }
    *drift = drift_of(line, line->queued - 1);
    for (size_t i = 1; i + 1 < line->queued; i++) {
        line->queue[i].clock_seconds = NAN;
    }
    return true;
}

/** Sets `jump` to how far the clock jumps at the first frame in the queue. */
static bool find_jump(timeline *line, demuxer *demux, double *jump, cqt_error *error) {
    double drift = drift_of(line, 0);
    if (demuxer_lost_page(demux)) {
        if (!find_drift_past_page(line, demux, &drift, error)) {
            return false;
        }
        *jump = drift > LEAST_JUMP_SECONDS ? drift : 0;
    } else if (is_jump(line, drift)) {
        /* One wrong timestamp is no jump: the next frame must bear it out. */
        if (!look_ahead(line, demux, 2, error)) {
            return false;
        }
        const double next = line->queued > 1 ? drift_of(line, 1) : NAN;
        drift = fabs(next) < fabs(drift) ? next : drift;
        *jump = is_jump(line, drift) ? drift : 0;
    }
    if (*jump != 0) {
        line->drift_seconds = 0;
    } else if (!isnan(drift)) {
        line->jitter_seconds = fmax(line->jitter_seconds, fabs(drift - line->drift_seconds));
        line->drift_seconds = drift;
    }
    return true;
}

static void fill(timeline *line, double seconds, double most_seconds, timed_frame *next) {
    if (seconds <= most_seconds) {
        next->silence_seconds = seconds;
        line->silence_seconds += seconds;
    } else {
        next->leap_seconds = seconds;
    }
}

bool timeline_read(timeline *line, demuxer *demux, timed_frame *next, cqt_error *error) {
    *next = (timed_frame){.lost = line->started};
    if (line->handed_out) {
        av_frame_free(&line->queue[0].frame);
        memmove(line->queue, line->queue + 1, --line->queued * sizeof *line->queue);
        line->handed_out = false;
    }
    const bool on_trial = !line->started && demuxer_guessed(demux);
    if (!look_ahead(line, demux, on_trial ? TRIAL_FRAMES : 1, error)) {
        return false;
    }
    demuxer_trust(demux);
    if (line->queued == 0) {
        return true;
    }
    const double room_seconds =
        TIMELINE_MAX_SILENCE_SECONDS - fmax(line->silence_seconds - line->sound_seconds, 0);
    if (!line->started) {
        const demuxer_start start = demuxer_describe_start(demux);
        line->started = true;
        line->due_seconds = line->queue[0].clock_seconds;
        line->jitter_seconds = start.rough_clock ? LEAST_DRIFT_SECONDS : 0;
        const double delay = line->due_seconds - start.origin_seconds;
        fill(line, delay > LEAST_DELAY_SECONDS ? delay : 0, room_seconds + start.played_seconds,
             next);
    } else if (isnan(line->due_seconds)) {
        line->due_seconds = line->queue[0].clock_seconds;
    } else {
        double jump = 0;
        if (!find_jump(line, demux, &jump, error)) {
            return false;
        }
        line->due_seconds += jump;
        fill(line, fmax(jump, 0), room_seconds, next); /* No sound is dropped for a jump back. */
    }
    next->frame = line->queue[0].frame;
    line->handed_out = true;
    line->due_seconds += frame_seconds(next->frame);
    line->sound_seconds += frame_seconds(next->frame);
    return true;
}

void timeline_end_link(timeline *line) {
    while (line->queued > 0) {
        av_frame_free(&line->queue[--line->queued].frame);
    }
    line->started = line->handed_out = false;
    line->drift_seconds = 0;
}
