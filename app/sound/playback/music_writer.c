#include "app/sound/playback/music_writer.h"

enum {
    BLOCKS_A_CALL = 4,
    /* A change to stretched sound is heard sooner as a draft. That is replaced once this many of
     * its blocks have been played with no further change. */
    DRAFT_BLOCKS = 24,
};

static bool follow(music_writer *queue, play_course course, unsigned sample_rate,
                   cqt_error *error) {
    track_writer *writer = &queue->writer;
    if (!queue->reader || course.pass != queue->pass) {
        track_writer_start(writer);
    } else {
        const play_mark due = playback_reader_mark(queue->reader, track_writer_due(writer));
        const bool counting_in = due.speed == 0;
        const bool changed = course.revision != queue->revision;
        const bool refines = queue->draft && track_writer_due(writer) >= DRAFT_BLOCKS;
        if (!(changed || refines) || counting_in ||
            !(queue->starved || track_writer_settled(writer))) {
            return true;
        }
        const uint64_t run_serial = writer->run_serial;
        track_writer_splice(writer);
        const play_mark next = playback_reader_mark(queue->reader, writer->serial - run_serial);
        course.from_seconds = course_fold(&course, next.position_seconds);
        course.count_in = (play_count_in){0};
        course.continues = true;
        course.draft = changed && course.how.speed != hearing_pitch_ratio(&course.how);
    }
    playback_reader_destroy(queue->reader);
    queue->reader = playback_reader_create(&course, sample_rate, error);
    queue->pass = course.pass;
    queue->revision = course.revision;
    queue->draft = course.draft;
    return queue->reader;
}

bool music_writer_serve(music_writer *queue, const play_course *course, unsigned sample_rate,
                        bool *more, cqt_error *error) {
    *more = false;
    if (!follow(queue, *course, sample_rate, error)) {
        return false;
    }
    for (size_t i = 0; i < BLOCKS_A_CALL; i++) {
        output_block *block = track_writer_claim(&queue->writer);
        if (!block) {
            return true;
        }
        const reader_result result = playback_reader_fill(queue->reader, block, error);
        queue->starved = result == READER_STARVED;
        if (result != READER_FILLED) {
            return queue->starved;
        }
        track_writer_publish(&queue->writer, block);
    }
    *more = true;
    return true;
}

void music_writer_clear(music_writer *queue) {
    playback_reader_destroy(queue->reader);
    queue->reader = NULL;
}
