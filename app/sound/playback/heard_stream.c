#include "app/sound/playback/heard_stream.h"

#include "app/sound/filter/filtered_take.h"

#include <libavutil/common.h>
#include <stdlib.h>

enum { PIECE_FLOATS = 4096, PIECES_A_SECOND = 100 };

/* Long enough to take the click out of a cut, too short to hear as a fade. */
static const double FADE_SECONDS = 0.004;

struct heard_stream {
    play_course course; /* `filtered` holds its take; its lists are not used. */
    filtered_take *filtered;
    audio_reader input;
    audio_format format;
    retimer *retimer;
    int64_t next_sample, fade_samples;
    audio_span pending;
};

heard_stream *heard_stream_create(const play_course *course, audio_format format, bool fades_out,
                                  cqt_error *error) {
    heard_stream *stream = calloc(1, sizeof *stream);
    if (!stream) {
        cqt_out_of_memory(error);
        return NULL;
    }
    stream->course = *course;
    if ((stream->filtered = filtered_take_create(course->audio, &course->how, error))) {
        stream->input = filtered_take_output(stream->filtered);
        const audio_format given = stream->input.format;
        stream->format = format.channels ? format : given;
        stream->retimer =
            retimer_open(&(retiming){given, stream->format, course->how.speed,
                                     hearing_pitch_ratio(&course->how), course->draft},
                         error);
    }
    if (!stream->retimer) {
        heard_stream_destroy(stream);
        return NULL;
    }
    const double rate = stream->input.format.sample_rate;
    stream->fade_samples = fades_out ? llround(ceil(FADE_SECONDS * rate)) : 0;
    stream->next_sample =
        llround(course->from_seconds * rate) - (int64_t)retimer_lead_in_samples(stream->retimer);
    return stream;
}

void heard_stream_destroy(heard_stream *stream) {
    if (stream) {
        retimer_destroy(stream->retimer);
        filtered_take_destroy(stream->filtered);
    }
    free(stream);
}

audio_format heard_stream_format(const heard_stream *stream) {
    return stream->format;
}

/** Over the last moment of the range, passes from `piece` to what lies before the range's start,
 *  so that a loop joins without a click and keeps its exact length. With no loop, to silence. */
static bool blend_end(const heard_stream *stream, sample_range range, float *piece, size_t count,
                      cqt_error *error) {
    const audio_reader *input = &stream->input;
    float lead_in[PIECE_FLOATS] = {0};
    if (stream->course.range.loop) {
        const int64_t first = stream->next_sample - (range.end - range.first);
        if (range.first < stream->fade_samples) {
            return true; /* Nothing leads in, and a file made to loop needs no help. */
        }
        if (!input->read(input->context, first, count, lead_in, error)) {
            return false;
        }
    }
    for (size_t i = 0; i < count * input->format.channels; i++) {
        const int64_t left =
            range.end - stream->next_sample - (int64_t)(i / input->format.channels);
        const float share = fminf(1, (float)left / (float)stream->fade_samples);
        piece[i] = share * piece[i] + (1 - share) * lead_in[i];
    }
    return true;
}

static reader_result read_piece(heard_stream *stream, cqt_error *error) {
    const audio_reader *input = &stream->input;
    const take_extent extent = take_measure(stream->course.audio);
    const sample_range range = course_samples(&stream->course);
    if (stream->course.range.loop && stream->next_sample >= range.end) {
        stream->next_sample = range.first;
    }

    float piece[PIECE_FLOATS] = {0};
    int64_t count =
        FFMIN(input->format.sample_rate / PIECES_A_SECOND, PIECE_FLOATS / input->format.channels);
    if (stream->next_sample < range.end) {
        /* The filters' context is waited for, unless all of the range is there already. */
        const int64_t end = range.end <= extent.kept.end
                                ? range.end
                                : extent.kept.end - (int64_t)input->reach_samples;
        count = FFMIN(count, end - stream->next_sample);
        if (count <= 0) {
            return READER_STARVED;
        }
        const bool ending = stream->next_sample + count > range.end - stream->fade_samples;
        if (!input->read(input->context, stream->next_sample, (size_t)count, piece, error) ||
            (ending && !blend_end(stream, range, piece, (size_t)count, error))) {
            return READER_FAILED;
        }
        stream->next_sample += count;
    }
    return retimer_run(stream->retimer, piece, (size_t)count, &stream->pending, error)
               ? READER_FILLED
               : READER_FAILED;
}

reader_result heard_stream_read(heard_stream *stream, size_t most, audio_span *audio,
                                cqt_error *error) {
    while (stream->pending.count == 0) {
        const reader_result result = read_piece(stream, error);
        if (result != READER_FILLED) {
            return result;
        }
    }
    *audio = (audio_span){stream->pending.samples, FFMIN(most, stream->pending.count)};
    stream->pending.samples += audio->count * stream->format.channels;
    stream->pending.count -= audio->count;
    return READER_FILLED;
}
