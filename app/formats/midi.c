#include "app/formats/midi.h"

#include <endian.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    TICKS_PER_BEAT = 480,
    TICKS_PER_SECOND = 2 * TICKS_PER_BEAT,
    LONGEST_DELAY_TICKS = (1 << 28) - 1,
    NOTE_OFF = 0x80,
    NOTE_ON = 0x90,
    RELEASE_VELOCITY = 64,
};

struct midi_track {
    FILE *events;
    char *bytes;
    size_t size;
    int64_t tick;
};

static const uint8_t set_tempo[] = {0xff, 0x51, 3, 0x07, 0xa1, 0x20}; /* 500000 us a beat */
static const uint8_t empty_text[] = {0xff, 0x01, 0};
static const uint8_t end_of_track[] = {0xff, 0x2f, 0};

static void put_after(FILE *events, int64_t delay_ticks, const uint8_t *event, size_t size) {
    for (int shift = 21; shift > 0; shift -= 7) {
        if (delay_ticks >> shift) {
            fputc((int)(0x80 | (delay_ticks >> shift & 0x7f)), events);
        }
    }
    fputc((int)(delay_ticks & 0x7f), events);
    fwrite(event, 1, size, events);
}

static void put_note(midi_track *track, double seconds, int status, int note, int velocity) {
    int64_t delay_ticks = llround(seconds * TICKS_PER_SECOND) - track->tick;
    track->tick += delay_ticks;
    for (; delay_ticks > LONGEST_DELAY_TICKS; delay_ticks -= LONGEST_DELAY_TICKS) {
        put_after(track->events, LONGEST_DELAY_TICKS, empty_text, sizeof empty_text);
    }
    const uint8_t event[] = {(uint8_t)status, (uint8_t)note, (uint8_t)velocity};
    put_after(track->events, delay_ticks, event, sizeof event);
}

midi_track *midi_create(cqt_error *error) {
    midi_track *track = calloc(1, sizeof *track);
    if (!track || !(track->events = open_memstream(&track->bytes, &track->size))) {
        free(track);
        cqt_out_of_memory(error);
        return NULL;
    }
    put_after(track->events, 0, set_tempo, sizeof set_tempo);
    return track;
}

void midi_destroy(midi_track *track) {
    if (track) {
        fclose(track->events);
        free(track->bytes);
        free(track);
    }
}

void midi_add(midi_track *track, cqt_note_event note, double origin_seconds) {
    /* Synthesizers make amplitude the square of velocity. Velocity 0 would mean "off". */
    const int velocity = (int)fmin(127, 1 + 126 * sqrtf(note.amplitude));
    put_note(track, origin_seconds + note.start_seconds, NOTE_ON, note.note, velocity);
    put_note(track, origin_seconds + note.end_seconds, NOTE_OFF, note.note, RELEASE_VELOCITY);
}

bool midi_write(midi_track *track, output *out, cqt_error *error) {
    put_after(track->events, 0, end_of_track, sizeof end_of_track);
    if (fflush(track->events) != 0 || ferror(track->events)) {
        return cqt_out_of_memory(error);
    }
    const uint16_t layout[] = {htobe16(0), htobe16(1), htobe16(TICKS_PER_BEAT)}; /* Type, tracks. */
    const uint32_t layout_size = htobe32(sizeof layout), size = htobe32((uint32_t)track->size);
    output_write(out, "MThd", 4, NULL);
    output_write(out, &layout_size, sizeof layout_size, NULL);
    output_write(out, layout, sizeof layout, NULL);
    output_write(out, "MTrk", 4, NULL);
    output_write(out, &size, sizeof size, NULL);
    return output_write(out, track->bytes, track->size, error);
}
