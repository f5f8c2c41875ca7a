/* The bytes are written here because libsmf, the C library for the format, saves only to a named
 * file and aborts on what it does not like. */
#include "app/formats/midi.h"

#include "app/formats/midi_grid.h"

#include <tonefall/harmony.h>

#include <endian.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    QUARTER_TICKS = 480,
    LONGEST_DELAY_TICKS = (1 << 28) - 1,
    NOTES = 128,
    NOTE_OFF = 0x80,
    NOTE_ON = 0x90,
    META = 0xff,
    RELEASE_VELOCITY = 64,
};

/* How far the tempo map may stray from a beat. MuseScore wants played notes within 1/32. */
#define PLAYED_TOLERANCE_BEATS 0.02
#define QUANTISED_TOLERANCE_BEATS 0.125

struct midi_track {
    midi_note *notes;
    size_t count, capacity;
    bool out_of_memory;
};

typedef struct {
    int64_t tick;
    uint8_t size, bytes[7];
} message;

typedef struct {
    message *messages; /**< With room for all that will be added. */
    size_t count;
    int beat_ticks;
} message_list;

midi_track *midi_create(cqt_error *error) {
    midi_track *track = calloc(1, sizeof *track);
    if (!track) {
        cqt_out_of_memory(error);
    }
    return track;
}

void midi_destroy(midi_track *track) {
    if (track) {
        free(track->notes);
        free(track);
    }
}

void midi_add_note(midi_track *track, midi_note note) {
    if (note.note < 0 || note.note >= NOTES || !isfinite(note.start_seconds + note.end_seconds)) {
        return;
    }
    if (track->count == track->capacity) {
        const size_t capacity = 2 * track->capacity + 64;
        midi_note *notes = reallocarray(track->notes, capacity, sizeof *notes);
        if (!notes) {
            track->out_of_memory = true;
            return;
        }
        track->notes = notes;
        track->capacity = capacity;
    }
    note.start_seconds = fmax(0, note.start_seconds);
    note.velocity = (int)fmin(fmax(note.velocity, 1), 127); /* 0 would mean "off". */
    track->notes[track->count++] = note;
}

void midi_add(midi_track *track, cqt_note_event note, double origin_seconds) {
    /* Synthesizers make amplitude the square of velocity. */
    midi_add_note(track, (midi_note){.start_seconds = origin_seconds + note.start_seconds,
                                     .end_seconds = origin_seconds + note.end_seconds,
                                     .note = note.note,
                                     .velocity = (int)fmin(127, 1 + 126 * sqrtf(note.amplitude))});
}

static int compare_starts(const void *a, const void *b) {
    const midi_note *first = a, *second = b;
    return (first->start_seconds > second->start_seconds) -
           (first->start_seconds < second->start_seconds);
}

/** At one tick: tempo and signatures, then the ends of notes, then their starts. */
static int compare_messages(const void *a, const void *b) {
    const message *first = a, *second = b;
    if (first->tick != second->tick) {
        return first->tick < second->tick ? -1 : 1;
    }
    const int meta = (second->bytes[0] == META) - (first->bytes[0] == META);
    return meta ? meta : memcmp(first->bytes, second->bytes, sizeof first->bytes);
}

static void add(message_list *list, message added) {
    list->messages[list->count++] = added;
}

static void add_tempo(message_list *list, cqt_beats beats) {
    long previous = -1;
    for (size_t i = 0; i == 0 || i + 1 < beats.count; i++) {
        const double seconds =
            cqt_beats_seconds(beats, (double)i + 1) - cqt_beats_seconds(beats, (double)i);
        const long us = lround(fmax(1, 1e6 * seconds * QUARTER_TICKS / list->beat_ticks));
        if (us != previous) {
            add(list,
                (message){(int64_t)i * list->beat_ticks,
                          6,
                          {META, 0x51, 3, (uint8_t)(us >> 16), (uint8_t)(us >> 8), (uint8_t)us}});
        }
        previous = us;
    }
}

/** Every bar has its true length, so a pick-up is a short bar, as notation programs expect. */
static void add_metre(message_list *list, cqt_beats beats, unsigned per_bar) {
    const bool eighths = list->beat_ticks != QUARTER_TICKS;
    const size_t units = eighths ? (size_t)list->beat_ticks / (QUARTER_TICKS / 2) : 1;
    const uint8_t clocks = (uint8_t)(24 * list->beat_ticks / QUARTER_TICKS);
    size_t previous = 0;
    for (size_t first = 0, end; first + 1 < beats.count; first = end) {
        for (end = first + 1; end < beats.count && beats.beats[end].number != 1 &&
                              (end - first + 1) * units <= INT8_MAX;) {
            end++;
        }
        const bool unfinished = end == beats.count && end - first < per_bar;
        const size_t length = unfinished
                                  ? per_bar + 1 - (size_t)fmin(per_bar, beats.beats[first].number)
                                  : end - first;
        if (length != previous) {
            add(list,
                (message){(int64_t)first * list->beat_ticks,
                          7,
                          {META, 0x58, 4, (uint8_t)(length * units), eighths ? 3 : 2, clocks, 8}});
        }
        previous = length;
    }
}

static void add_key(message_list *list, cqt_key key) {
    add(list,
        (message){0, 5, {META, 0x59, 2, (uint8_t)cqt_key_sharps(key), cqt_key_is_minor(key)}});
}

/** `notes` are timed in beats. Going backwards shows where the next note of each pitch starts. */
static void add_notes(message_list *list, const midi_note *notes, size_t count) {
    int64_t next_start[NOTES];
    for (int note = 0; note < NOTES; note++) {
        next_start[note] = INT64_MAX;
    }
    for (size_t i = count; i-- > 0;) {
        const uint8_t note = (uint8_t)notes[i].note;
        const int64_t start = llround(fmax(0, notes[i].start_seconds) * list->beat_ticks);
        const int64_t end =
            llround(fmax(notes[i].end_seconds * list->beat_ticks, (double)start + 1));
        if (start >= next_start[note]) {
            continue;
        }
        add(list, (message){start, 3, {NOTE_ON, note, (uint8_t)notes[i].velocity}});
        add(list, (message){end < next_start[note] ? end : next_start[note],
                            3,
                            {NOTE_OFF, note, RELEASE_VELOCITY}});
        next_start[note] = start;
    }
}

static void put_after(FILE *events, int64_t delay_ticks, const uint8_t *event, size_t size) {
    for (int shift = 21; shift > 0; shift -= 7) {
        if (delay_ticks >> shift) {
            fputc((int)(0x80 | (delay_ticks >> shift & 0x7f)), events);
        }
    }
    fputc((int)(delay_ticks & 0x7f), events);
    fwrite(event, 1, size, events);
}

static void put_messages(FILE *events, const message_list *list) {
    static const uint8_t empty_text[] = {META, 0x01, 0}, end_of_track[] = {META, 0x2f, 0};
    for (size_t i = 0; i < list->count; i++) {
        const message *next = &list->messages[i];
        int64_t delay_ticks = next->tick - (i ? next[-1].tick : 0);
        for (; delay_ticks > LONGEST_DELAY_TICKS; delay_ticks -= LONGEST_DELAY_TICKS) {
            put_after(events, LONGEST_DELAY_TICKS, empty_text, sizeof empty_text);
        }
        put_after(events, delay_ticks, next->bytes, next->size);
    }
    put_after(events, 0, end_of_track, sizeof end_of_track);
}

static bool write_file(const message_list *list, output *out, cqt_error *error) {
    char *bytes = NULL;
    size_t size = 0;
    FILE *events = open_memstream(&bytes, &size);
    if (!events) {
        return cqt_out_of_memory(error);
    }
    put_messages(events, list);
    const bool whole = !ferror(events);
    if (fclose(events) != 0 || !whole) {
        free(bytes);
        return cqt_out_of_memory(error);
    }
    const uint16_t layout[] = {htobe16(0), htobe16(1), htobe16(QUARTER_TICKS)}; /* Type, tracks. */
    const uint32_t layout_size = htobe32(sizeof layout), track_size = htobe32((uint32_t)size);
    output_write(out, "MThd", 4, NULL);
    output_write(out, &layout_size, sizeof layout_size, NULL);
    output_write(out, layout, sizeof layout, NULL);
    output_write(out, "MTrk", 4, NULL);
    output_write(out, &track_size, sizeof track_size, NULL);
    const bool written = output_write(out, bytes, size, error);
    free(bytes);
    return written;
}

/** Fills `list` from `notes`, which are sorted by start, and whose times it changes to beats. */
static void arrange(midi_note *notes, size_t count, const midi_score *score, midi_grid *grid,
                    message_list *list) {
    const cqt_beats beats = {grid->beats, grid->count};
    const unsigned per_bar = cqt_beats_per_bar(score->beats);
    const bool eighths = beats.count && per_bar == 6;
    list->beat_ticks = QUARTER_TICKS / 2 * (grid->compound ? 3 : eighths ? 1 : 2);
    if (!score->quantise) {
        midi_grid_steady(grid, PLAYED_TOLERANCE_BEATS);
    }
    const double origin = score->trim && count && !beats.count ? notes[0].start_seconds : 0;
    for (size_t i = 0; i < count; i++) {
        notes[i].start_seconds = cqt_beats_position(beats, notes[i].start_seconds - origin);
        notes[i].end_seconds = cqt_beats_position(beats, notes[i].end_seconds - origin);
    }
    if (score->quantise) {
        midi_quantise(notes, count, grid->compound, score->beat_grid);
        midi_grid_steady(grid, QUANTISED_TOLERANCE_BEATS);
    }
    add_tempo(list, beats);
    add_metre(list, beats, per_bar);
    if (score->key.degrees) {
        add_key(list, score->key);
    }
    add_notes(list, notes, count);
    qsort(list->messages, list->count, sizeof *list->messages, compare_messages);
}

bool midi_write_score(midi_track *track, const midi_score *score, output *out, cqt_error *error) {
    const size_t count = track->count;
    midi_note *notes = track->out_of_memory ? NULL : calloc(count + 1, sizeof *notes);
    if (!notes) {
        return cqt_out_of_memory(error);
    }
    if (count) {
        qsort(memcpy(notes, track->notes, count * sizeof *notes), count, sizeof *notes,
              compare_starts);
    }
    midi_grid grid = {0};
    message_list list = {0};
    bool done = score->beats.count < 2 || midi_grid_create(score, notes, count, &grid, error);
    if (done) {
        list.messages = calloc(2 * (count + grid.count + 1), sizeof *list.messages);
        done = list.messages || cqt_out_of_memory(error);
    }
    if (done) {
        arrange(notes, count, score, &grid, &list);
        done = write_file(&list, out, error);
    }
    free(list.messages);
    free(grid.beats);
    free(notes);
    return done;
}

bool midi_write(midi_track *track, output *out, cqt_error *error) {
    return midi_write_score(track, &(midi_score){0}, out, error);
}
