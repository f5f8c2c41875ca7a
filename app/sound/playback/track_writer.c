#include "app/sound/playback/track_writer.h"

#include <libavutil/macros.h>

enum {
    /* A run takes over from the one before when it is this far ahead of what is due. */
    TAKEOVER_BLOCKS = 6,
    SETTLED_BLOCKS = 20,
};

static uint64_t due_serial(const track_writer *writer) {
    return FFMAX(atomic_load(&writer->track->next_serial), writer->run_serial);
}

static void begin_run(track_writer *writer, uint64_t serial) {
    writer->revision = FFMAX(writer->revision, atomic_load(&writer->track->revision)) + 1;
    writer->run_serial = writer->serial = serial;
}

void track_writer_start(track_writer *writer) {
    begin_run(writer, due_serial(writer) + 4 * (uint64_t)TRACK_LEAD_BLOCKS);
    atomic_store(&writer->track->revision, writer->revision);
}

void track_writer_splice(track_writer *writer) {
    begin_run(writer, due_serial(writer));
}

uint64_t track_writer_due(const track_writer *writer) {
    return due_serial(writer) - writer->run_serial;
}

bool track_writer_settled(const track_writer *writer) {
    return writer->serial >= due_serial(writer) + SETTLED_BLOCKS ||
           writer->serial - writer->run_serial >= TRACK_LEAD_BLOCKS;
}

output_block *track_writer_claim(track_writer *writer) {
    const bool ahead = writer->serial >= due_serial(writer) + TRACK_LEAD_BLOCKS;
    return ahead ? NULL : ring_claim(writer->track->blocks);
}

void track_writer_publish(track_writer *writer, output_block *block) {
    block->revision = writer->revision;
    block->serial = writer->serial++;
    ring_publish(writer->track->blocks);
    if (writer->serial >= due_serial(writer) + TAKEOVER_BLOCKS) {
        atomic_store(&writer->track->revision, writer->revision);
    }
}
