#include "app/sound/playback/playback_reader.h"

#include "app/sound/playback/accompaniment.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Long enough to take the click out of a cut, too short to hear as a fade. */
static const double FADE_SECONDS = 0.004;
/* The take leaves this much room for its own notes, which peak when it does. */
static const float GAIN_UNDER_NOTES = 0.6F;

struct playback_reader {
    play_course course;
    unsigned sample_rate;
    heard_stream *stream;
    int64_t count_in_blocks;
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
    *run = (playback_reader){
        .course = *course,
        .sample_rate = sample_rate,
        .stream = heard_stream_create(course, (audio_format){sample_rate, 2}, true, error),
        .count_in_blocks =
            llround(ceil(course_count_in_seconds(course) * sample_rate / BLOCK_SAMPLES)),
    };
    course_retain(course);
    if (!run->stream) {
        playback_reader_destroy(run);
        return NULL;
    }
    return run;
}

void playback_reader_destroy(playback_reader *run) {
    if (run) {
        heard_stream_destroy(run->stream);
        course_release(&run->course);
    }
    free(run);
}

/** Counted from where the take starts to sound. */
static int64_t first_sample_of(const playback_reader *run, uint64_t index) {
    return ((int64_t)index - run->count_in_blocks) * BLOCK_SAMPLES;
}

play_mark playback_reader_mark(const playback_reader *run, uint64_t index) {
    const play_course *course = &run->course;
    const double elapsed = (double)first_sample_of(run, index) / run->sample_rate;
    const double speed = elapsed < 0 ? 0 : course->how.speed;
    return (play_mark){
        .pass = course->pass,
        .position_seconds = course_fold(course, course->from_seconds + elapsed * speed),
        .speed = speed,
    };
}

reader_result playback_reader_fill(playback_reader *run, output_block *block, cqt_error *error) {
    const int64_t first = first_sample_of(run, run->blocks_out);
    const float take_gain = run->course.take_muted                ? 0
                            : run->course.parts[PART_NOTES].notes ? GAIN_UNDER_NOTES
                                                                  : 1;
    if (first < 0) {
        memset(block->stereo, 0, sizeof block->stereo);
    }
    while (first >= 0 && run->filled < BLOCK_SAMPLES) {
        audio_span piece;
        const reader_result result =
            heard_stream_read(run->stream, BLOCK_SAMPLES - run->filled, &piece, error);
        if (result != READER_FILLED) {
            return result;
        }
        for (size_t i = 0; i < 2 * piece.count; i++) {
            block->stereo[2 * run->filled + i] = take_gain * piece.samples[i];
        }
        run->filled += piece.count;
    }
    accompaniment_add(&run->course, run->sample_rate, first, block->stereo);
    if (first == 0 && run->course.from_seconds > 0 && !run->course.continues) {
        const float samples = fminf(BLOCK_SAMPLES, (float)(FADE_SECONDS * run->sample_rate));
        for (size_t i = 0; i < BLOCK_FLOATS; i++) {
            block->stereo[i] *= fminf(1, (float)i / 2 / samples);
        }
    }
    block->mark = playback_reader_mark(run, run->blocks_out++);
    run->filled = 0;
    return READER_FILLED;
}
