#include "app/sound/playback/playback_reader.h"

#include "app/sound/playback/retimer.h"

#include <libavutil/common.h>
#include <stdlib.h>
#include <string.h>

enum { PIECE_FLOATS = 4096, PIECES_A_SECOND = 100 };

/* Long enough to take the click out of a cut, too short to hear as a fade. */
static const double FADE_SECONDS = 0.004;

struct playback_reader {
    play_course course;
    audio_format format;
    unsigned sample_rate;
    retimer *retimer;
    int64_t first_sample, next_sample, fade_samples;
    stereo_span pending;
    size_t filled;       /* Samples in the block so far. */
    uint64_t blocks_out; /* Before that one. */
};

playback_reader *playback_reader_create(const play_course *course, unsigned sample_rate,
                                        cqt_error *error) {
    playback_reader *run = malloc(sizeof *run);
    if (!run) {
        cqt_out_of_memory(error);
        return NULL;
    }
    const audio_format format = take_format(course->audio);
    const int64_t first = llround(course->from_seconds * format.sample_rate);
    *run = (playback_reader){
        .course = *course,
        .format = format,
        .sample_rate = sample_rate,
        .retimer = retimer_create(format, sample_rate, 1 / course->speed, error),
        .first_sample = first,
        .next_sample = first,
        .fade_samples = llround(ceil(FADE_SECONDS * format.sample_rate)),
    };
    if (!run->retimer) {
        free(run);
        return NULL;
    }
    return run;
}

void playback_reader_destroy(playback_reader *run) {
    if (run) {
        retimer_destroy(run->retimer);
    }
    free(run);
}

/** Over the last moment of the range, passes from `piece` to what lies before the range's start,
 *  so that a loop joins without a click and keeps its exact length. With no loop, to silence. */
static bool blend_end(const playback_reader *run, sample_range range, float *piece, size_t count,
                      cqt_error *error) {
    float lead_in[PIECE_FLOATS] = {0};
    if (run->course.range.loop) {
        const int64_t first = run->next_sample - (range.end - range.first);
        if (range.first < run->fade_samples) {
            return true; /* Nothing leads in, and a file made to loop needs no help. */
        }
        if (!take_read(run->course.audio, first, count, lead_in, error)) {
            return false;
        }
    }
    for (size_t i = 0; i < count * run->format.channels; i++) {
        const int64_t left = range.end - run->next_sample - (int64_t)(i / run->format.channels);
        const float share = fminf(1, (float)left / (float)run->fade_samples);
        piece[i] = share * piece[i] + (1 - share) * lead_in[i];
    }
    return true;
}

static playback_reader_result read_piece(playback_reader *run, cqt_error *error) {
    const sample_range range = course_samples(&run->course);
    if (run->course.range.loop && run->next_sample >= range.end) {
        run->next_sample = range.first;
    }

    float piece[PIECE_FLOATS] = {0};
    int64_t count =
        FFMIN(run->format.sample_rate / PIECES_A_SECOND, PIECE_FLOATS / run->format.channels);
    if (run->next_sample < range.end) {
        const int64_t end = FFMIN(range.end, take_measure(run->course.audio).kept.end);
        count = FFMIN(count, end - run->next_sample);
        if (count <= 0) {
            return READER_STARVED;
        }
        const bool ending = run->next_sample + count > range.end - run->fade_samples;
        if (!take_read(run->course.audio, run->next_sample, (size_t)count, piece, error) ||
            (ending && !blend_end(run, range, piece, (size_t)count, error))) {
            return READER_FAILED;
        }
        run->next_sample += count;
    }
    return retimer_run(run->retimer, piece, (size_t)count, &run->pending, error) ? READER_FILLED
                                                                                 : READER_FAILED;
}

static void fade_in(const playback_reader *run, float *stereo) {
    const float samples = fminf(BLOCK_SAMPLES, (float)(FADE_SECONDS * run->sample_rate));
    for (size_t i = 0; i < BLOCK_FLOATS; i++) {
        stereo[i] *= fminf(1, (float)i / 2 / samples);
    }
}

playback_reader_result playback_reader_fill(playback_reader *run, output_block *block,
                                            cqt_error *error) {
    while (run->filled < BLOCK_SAMPLES) {
        if (run->pending.count == 0) {
            const playback_reader_result result = read_piece(run, error);
            if (result != READER_FILLED) {
                return result;
            }
            continue;
        }
        const size_t count = FFMIN(run->pending.count, BLOCK_SAMPLES - run->filled);
        memcpy(block->stereo + 2 * run->filled, run->pending.samples, 2 * count * sizeof(float));
        run->pending = (stereo_span){run->pending.samples + 2 * count, run->pending.count - count};
        run->filled += count;
    }
    if (run->blocks_out == 0 && run->first_sample > 0) {
        fade_in(run, block->stereo);
    }

    const play_course *course = &run->course;
    const double elapsed = (double)(run->blocks_out++ * BLOCK_SAMPLES) / run->sample_rate;
    block->mark = (play_mark){
        .pass = course->pass,
        .position_seconds = course_fold(course, course->from_seconds + elapsed * course->speed),
        .speed = course->speed,
    };
    run->filled = 0;
    return READER_FILLED;
}
