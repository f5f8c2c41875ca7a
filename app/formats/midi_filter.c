#include "app/formats/midi_filter.h"

#include <libavutil/intreadwrite.h>
#include <string.h>

enum {
    HEADER_BYTES = 14,
    CHUNK_HEAD_BYTES = 8,
    RIFF_HEAD_BYTES = 20,
    LONGEST_META_BYTES = 127,
    MOST_TICKS = (1 << 28) - 1,
    MOST_TRACKS = 1024,
    MOST_TEMPOS = 20000,
};

typedef struct {
    const uint8_t *at, *end;
    GByteArray *out;
    uint32_t ticks, written_ticks;
    uint8_t running_status;
    uint32_t fixed_tempo; /* For a file timed in frames: microseconds for its ticks of a second. */
    size_t tempos;
} track_copy;

ptrdiff_t midi_header_offset(const uint8_t *bytes, size_t size) {
    const size_t offset =
        size > RIFF_HEAD_BYTES && memcmp(bytes, "RIFF", 4) == 0 ? RIFF_HEAD_BYTES : 0;
    return size >= offset + 4 && memcmp(bytes + offset, "MThd", 4) == 0 ? (ptrdiff_t)offset : -1;
}

static bool read_quantity(track_copy *copy, uint32_t *value) {
    *value = 0;
    for (int i = 0; i < 4 && copy->at < copy->end; i++) {
        *value = *value << 7 | (*copy->at & 0x7f);
        if (*copy->at++ < 0x80) {
            return true;
        }
    }
    return false;
}

static void write_event(track_copy *copy, const uint8_t *event, size_t size) {
    const uint32_t delta = copy->ticks - copy->written_ticks;
    for (int shift = 21; shift >= 0; shift -= 7) {
        if (delta >> shift || !shift) {
            const uint8_t byte = (uint8_t)((delta >> shift & 0x7f) | (shift ? 0x80 : 0));
            g_byte_array_append(copy->out, &byte, 1);
        }
    }
    g_byte_array_append(copy->out, event, (guint)size);
    copy->written_ticks = copy->ticks;
}

static void copy_meta(track_copy *copy, uint8_t type, const uint8_t *data, size_t size) {
    const bool text = type >= 1 && type <= 5 && size > 0;
    const bool tempo = type == 0x51 && size == 3 && AV_RB24(data) > 0 && !copy->fixed_tempo;
    const bool metre = type == 0x58 && size == 4 && data[0] > 0 && data[1] <= 6;
    if (text || tempo || metre) {
        size_t kept = MIN(size, LONGEST_META_BYTES);
        while (kept < size && kept > LONGEST_META_BYTES - 3 && (data[kept] & 0xc0) == 0x80) {
            kept--; /* To the start of a UTF-8 character. */
        }
        uint8_t event[3 + LONGEST_META_BYTES] = {0xff, type, (uint8_t)kept};
        memcpy(event + 3, data, kept);
        write_event(copy, event, 3 + kept);
        copy->tempos += !text;
    } else if (type == 0x2f) {
        copy->end = copy->at;
    }
}

static bool copy_event(track_copy *copy) {
    uint32_t delta, size;
    if (!read_quantity(copy, &delta) || copy->at == copy->end || delta > MOST_TICKS - copy->ticks) {
        return false;
    }
    copy->ticks += delta;
    const uint8_t status = *copy->at >= 0x80 ? *copy->at++ : copy->running_status;
    if (status == 0xff || status == 0xf0 || status == 0xf7) {
        const uint8_t type = status == 0xff && copy->at < copy->end ? *copy->at++ : 0;
        if (!read_quantity(copy, &size) || size > (size_t)(copy->end - copy->at)) {
            return false;
        }
        copy->at += size;
        copy_meta(copy, type, copy->at - size, size);
        return true;
    }
    const uint8_t kind = status >> 4;
    size = kind == 0xf ? (status == 0xf2 ? 2 : status == 0xf1 || status == 0xf3)
                       : 2 - (kind == 0xc || kind == 0xd);
    if (!status || size > (size_t)(copy->end - copy->at)) {
        return false;
    }
    if (kind == 0x8 || kind == 0x9 || (kind == 0xb && copy->at[0] == MIDI_DAMPER)) {
        write_event(copy, (uint8_t[]){status, copy->at[0] & 0x7f, MIN(copy->at[1], 0x7f)}, 3);
    }
    if (kind == 0xc) {
        write_event(copy, (uint8_t[]){status, copy->at[0] & 0x7f}, 2);
    }
    copy->running_status = kind == 0xf ? copy->running_status : status;
    copy->at += size;
    return true;
}

static bool copy_track(track_copy *copy, bool first) {
    const guint head = copy->out->len;
    g_byte_array_append(copy->out, (const uint8_t *)"MTrk\0\0\0\0", CHUNK_HEAD_BYTES);
    copy->ticks = copy->written_ticks = copy->running_status = 0;
    if (first && copy->fixed_tempo) {
        uint8_t tempo[6] = {0xff, 0x51};
        AV_WB32(tempo + 2, 3U << 24 | copy->fixed_tempo); /* Its length, and three bytes. */
        write_event(copy, tempo, sizeof tempo);
    }
    while (copy->at < copy->end) {
        if (!copy_event(copy)) {
            return false;
        }
    }
    write_event(copy, (uint8_t[]){0xff, 0x2f, 0}, 3);
    AV_WB32(copy->out->data + head + 4, copy->out->len - head - CHUNK_HEAD_BYTES);
    return true;
}

static bool copy_header(track_copy *copy, const uint8_t *header, cqt_error *error) {
    if (AV_RB16(header + 8) > 1) {
        return cqt_fail(error, CQT_ERROR_RANGE, "it is MIDI format %u; save it as format 0 or 1",
                        AV_RB16(header + 8));
    }
    unsigned division = AV_RB16(header + 12);
    if (division >= 0x8000) {
        const unsigned frames = 256 - header[12];
        copy->fixed_tempo = frames == 29 ? 1001000 : 1000000;
        division = (frames == 29 ? 30 : frames) * header[13];
    }
    uint8_t plain[HEADER_BYTES] = {'M', 'T', 'h', 'd', 0, 0, 0, 6, 0, 1};
    AV_WB16(plain + 12, (uint16_t)division);
    g_byte_array_append(copy->out, plain, sizeof plain);
    return division || cqt_fail(error, CQT_ERROR_RANGE, "its MIDI header is damaged");
}

static bool copy_file(track_copy *copy, const uint8_t *bytes, size_t size, cqt_error *error) {
    const ptrdiff_t start = midi_header_offset(bytes, size);
    if (start < 0 || size - (size_t)start < HEADER_BYTES) {
        return cqt_fail(error, CQT_ERROR_RANGE, "it is not a MIDI file");
    }
    if (!copy_header(copy, bytes + start, error)) {
        return false;
    }
    const unsigned declared = AV_RB16(bytes + start + 10);
    unsigned tracks = 0;
    for (size_t at = (size_t)start, length; size - at >= CHUNK_HEAD_BYTES; at += length) {
        const bool is_track = memcmp(bytes + at, "MTrk", 4) == 0;
        const size_t stated = AV_RB32(bytes + at + 4);
        at += CHUNK_HEAD_BYTES;
        length = MIN(stated, size - at);
        copy->at = bytes + at;
        copy->end = copy->at + length;
        if (is_track && !copy_track(copy, tracks++ == 0)) {
            return cqt_fail(error, CQT_ERROR_RANGE, "track %u is damaged or cut short at byte %td",
                            tracks, copy->at - bytes);
        }
        if (is_track && length < stated && memcmp(bytes + size - 3, "\xff\x2f", 3) != 0) {
            return cqt_fail(error, CQT_ERROR_RANGE, "track %u is cut short", tracks);
        }
    }
    if (tracks < declared || !tracks) {
        return cqt_fail(error, CQT_ERROR_RANGE, "it is cut short, after %u of %u MIDI tracks",
                        tracks, declared);
    }
    if (tracks > MOST_TRACKS || copy->tempos > MOST_TEMPOS) {
        return cqt_fail(error, CQT_ERROR_RANGE, "it is past the limit of %d tracks or %d tempos",
                        MOST_TRACKS, MOST_TEMPOS);
    }
    AV_WB16(copy->out->data + 10, (uint16_t)tracks);
    return true;
}

GByteArray *midi_filter(const uint8_t *bytes, size_t size, cqt_error *error) {
    track_copy copy = {.out = g_byte_array_new()};
    if (!copy_file(&copy, bytes, size, error)) {
        g_byte_array_unref(copy.out);
        return NULL;
    }
    return copy.out;
}
