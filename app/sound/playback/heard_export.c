#include "app/sound/playback/heard_export.h"

#include "app/formats/audio_file.h"
#include "app/sound/playback/playback_reader.h"

#include <math.h>
#include <stdlib.h>

struct heard_export {
    take *audio; /* The stream or the reader holds it. */
    sample_range range;
    double speed;
    heard_stream *stream;
    playback_reader *reader; /* In place of the stream, if there are parts. */
    output_block block;
    muxer *mux;
    int64_t written;
};

static bool open_source(heard_export *job, const play_course *course, audio_format *format,
                        cqt_error *error) {
    for (size_t i = 0; i < PLAYER_PARTS; i++) {
        if (course->take_muted || event_list_all(course->parts[i].notes).count > 0) {
            *format = (audio_format){take_format(job->audio).sample_rate, 2};
            job->reader = playback_reader_create(course, format->sample_rate, error);
            return job->reader;
        }
    }
    if ((job->stream = heard_stream_create(course, (audio_format){0}, false, error))) {
        *format = heard_stream_format(job->stream);
    }
    return job->stream;
}

static reader_result read_source(heard_export *job, size_t most, audio_span *piece,
                                 cqt_error *error) {
    if (job->stream) {
        return heard_stream_read(job->stream, most, piece, error);
    }
    *piece = (audio_span){job->block.stereo, FFMIN(most, BLOCK_SAMPLES)};
    return playback_reader_fill(job->reader, &job->block, error);
}

heard_export *heard_export_create(const play_course *heard, sample_range range, output *out,
                                  bool flac, bool ends_now, cqt_error *error) {
    heard_export *job = malloc(sizeof *job);
    if (!job) {
        cqt_out_of_memory(error);
        return NULL;
    }
    const double rate = take_format(heard->audio).sample_rate;
    const int64_t end = take_measure(heard->audio).kept.end;
    range.end = ends_now ? FFMIN(range.end, end) : range.end;
    *job = (heard_export){.audio = heard->audio, .range = range, .speed = heard->how.speed};
    /* The stream runs on past the range, so that its end is filtered like any other moment. */
    play_course course = *heard;
    course.range = (play_range){0, ends_now ? (double)end / rate : INFINITY, false};
    course.from_seconds = (double)range.first / rate;
    course.count_in = (play_count_in){0};
    audio_format format;
    if (!open_source(job, &course, &format, error) ||
        !(job->mux = audio_file_start(out, flac, format, error))) {
        heard_export_destroy(job);
        return NULL;
    }
    return job;
}

void heard_export_destroy(heard_export *job) {
    if (job) {
        muxer_destroy(job->mux);
        heard_stream_destroy(job->stream);
        playback_reader_destroy(job->reader);
    }
    free(job);
}

export_state heard_export_step(heard_export *job, cqt_error *error) {
    const take_extent extent = take_measure(job->audio);
    const int64_t end = FFMIN(job->range.end, extent.kept.end);
    const int64_t left =
        llround(ceil((double)(end - job->range.first) / job->speed)) - job->written;
    if (left <= 0 && extent.growing && end < job->range.end) {
        return EXPORT_STARVED;
    }
    if (left <= 0) {
        return muxer_finish(job->mux, error) ? EXPORT_DONE : EXPORT_FAILED;
    }
    audio_span piece;
    const reader_result result = read_source(job, (size_t)left, &piece, error);
    if (result != READER_FILLED) {
        return result == READER_STARVED ? EXPORT_STARVED : EXPORT_FAILED;
    }
    job->written += (int64_t)piece.count;
    return muxer_write_audio(job->mux, piece.samples, piece.count, error) ? EXPORT_GOING
                                                                          : EXPORT_FAILED;
}

int64_t heard_export_position(const heard_export *job) {
    return job->range.first + llround((double)job->written * job->speed);
}
