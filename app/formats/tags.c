#include "app/formats/tags.h"

#include <libavutil/avstring.h>
#include <libavutil/intreadwrite.h>
#include <libavutil/macros.h>
#include <string.h>

enum {
    HEAD_BYTES = 16,
    CHUNK_HEADER_BYTES = 8,
    ID3V1_BYTES = 128,
    ID3V1_YEAR_AT = 93,
    ID3V1_EXTENSION_BYTES = 227,
    ID3V2_HEADER_BYTES = 10,
    STREAMINFO_BYTES = 34,
    LARGEST_TAG_BYTES = 1 << 26,
    LARGEST_PADDING_BYTES = 4096,
};

/* How everything that may follow audio starts. There are at most 32. */
static const char *const SIGNATURES[] = {"fLaC", "RIFF", "RF64", "TAG",  "ID3",  "APET", "LYRI",
                                         "LIST", "id3 ", "cue ", "bext", "iXML", "axml", "smpl",
                                         "inst", "acid", "cart", "_PMX", "JUNK", "PEAK", "DISP"};

static bool is_at(const uint8_t *bytes, const char *text) {
    return memcmp(bytes, text, strlen(text)) == 0;
}

/** The functions on `head` need HEAD_BYTES. */
static stream_kind stream_at(const uint8_t *head) {
    if ((is_at(head, "RIFF") || is_at(head, "RF64")) && is_at(head + 8, "WAVE")) {
        return STREAM_WAV;
    }
    if (is_at(head, "fLaC") && (AV_RB32(head + 4) & INT32_MAX) == STREAMINFO_BYTES) {
        return STREAM_FLAC;
    }
    return is_at(head, "OggS") ? STREAM_OGG : STREAM_OTHER;
}

/** 0 if there is no such tag. */
static size_t id3v2_bytes(const uint8_t *head) {
    enum { HAS_FOOTER = 0x10 };
    if (!is_at(head, "ID3") || head[3] < 2 || head[3] > 4 || head[4] != 0 || (head[5] & 0x0f) ||
        (AV_RB32(head + 6) & 0x80808080)) {
        return 0;
    }
    const size_t size = (size_t)(head[6] << 21 | head[7] << 14 | head[8] << 7 | head[9]);
    return size + ID3V2_HEADER_BYTES * (size_t)(head[5] & HAS_FOOTER ? 2 : 1);
}

static bool is_chunk(const uint8_t *bytes) {
    for (int i = 0; i < 4; i++) {
        const int letter = av_tolower(bytes[i]);
        if (!av_isdigit(letter) && (letter < 'a' || letter > 'z') && letter != ' ' &&
            letter != '_') {
            return false;
        }
    }
    return AV_RL32(bytes + 4) < LARGEST_TAG_BYTES;
}

/** Whether the head has a signature too long to turn up in audio by chance. */
static bool is_unmistakable(const uint8_t *head) {
    const bool frame_follows = av_isgraph(head[ID3V2_HEADER_BYTES]) || !head[ID3V2_HEADER_BYTES];
    return stream_at(head) != STREAM_OTHER || (id3v2_bytes(head) && frame_follows) ||
           is_at(head, "APETAGEX") || is_at(head, "LYRICSBEGIN") ||
           (is_chunk(head) &&
            (is_at(head + 8, "INFO") || is_at(head + 8, "adtl") || is_at(head + 8, "ID3")));
}

/** A short signature counts only if its length leads to the end, or to something else of the sort.
 */
static bool is_tag_ahead(input *in) {
    const uint8_t *bytes;
    size_t present = input_peek(in, HEAD_BYTES, &bytes);
    if (present == HEAD_BYTES && is_unmistakable(bytes)) {
        return true;
    }
    if (present < CHUNK_HEADER_BYTES || (!is_at(bytes, "TAG") && !is_chunk(bytes))) {
        return false;
    }
    const bool id3v1 = is_at(bytes, "TAG");
    const size_t stated = AV_RL32(bytes + 4);
    const size_t size = !id3v1            ? CHUNK_HEADER_BYTES + stated + stated % 2
                        : bytes[3] == '+' ? ID3V1_BYTES + ID3V1_EXTENSION_BYTES
                                          : ID3V1_BYTES;
    if (size + HEAD_BYTES > INPUT_MAX_PEEK_BYTES) {
        return false;
    }
    present = input_peek(in, size + HEAD_BYTES, &bytes);
    if (present < size + HEAD_BYTES) {
        return present + 1 >= size;
    }
    const uint8_t *next = bytes + size;
    return is_unmistakable(next) || (!id3v1 && (is_chunk(next) || is_at(next, "TAG")));
}

/** The offset of the first signature, or of what may be the start of one; else `size`. */
static size_t find_signature(const uint8_t *bytes, size_t size) {
    uint32_t first[256] = {0}, second[256] = {0};
    for (size_t i = 0; i < FF_ARRAY_ELEMS(SIGNATURES); i++) {
        first[(uint8_t)SIGNATURES[i][0]] |= 1U << i;
        second[(uint8_t)SIGNATURES[i][1]] |= 1U << i;
    }
    for (size_t at = 0; at < size; at++) {
        uint32_t matches = first[bytes[at]] & (at + 1 < size ? second[bytes[at + 1]] : UINT32_MAX);
        for (const char *const *name = SIGNATURES; matches; matches >>= 1, name++) {
            if ((matches & 1) && memcmp(bytes + at, *name, FFMIN(strlen(*name), size - at)) == 0) {
                return at;
            }
        }
    }
    return size;
}

size_t tags_audio_bytes(input *in) {
    const uint8_t *bytes;
    size_t present = input_peek_present(in, &bytes);
    const size_t clear = find_signature(bytes, present);
    if (clear > 0 || present == 0) {
        return clear;
    }
    present = input_peek(in, 4, &bytes);
    return find_signature(bytes, present) == 0 && is_tag_ahead(in) ? 0 : 1;
}

stream_kind tags_stream_ahead(input *in) {
    const uint8_t *head;
    return input_peek(in, HEAD_BYTES, &head) == HEAD_BYTES ? stream_at(head) : STREAM_OTHER;
}

bool tags_end_wav(input *in) {
    const uint8_t *bytes;
    if (input_peek(in, LARGEST_PADDING_BYTES, &bytes) < LARGEST_PADDING_BYTES) {
        return true;
    }
    for (size_t padding = 0; padding <= (bytes[0] == 0); padding++) {
        const uint8_t *head = bytes + padding;
        if (is_chunk(head) || is_at(head, "ID3") || is_unmistakable(head)) {
            return true;
        }
    }
    return false;
}

void tags_skip_leading(input *in) {
    const uint8_t *bytes;
    const size_t size = input_peek(in, HEAD_BYTES, &bytes) == HEAD_BYTES ? id3v2_bytes(bytes) : 0;
    const int64_t start = input_position(in);
    if (size > 0 && input_seekable(in)) {
        input_seek(in, start + (int64_t)size);
        if (tags_stream_ahead(in) == STREAM_OTHER) {
            input_seek(in, start);
        }
    } else if (size > 0 && input_peek(in, size + HEAD_BYTES, &bytes) == size + HEAD_BYTES &&
               stream_at(bytes + size) != STREAM_OTHER) {
        input_skip(in, (int64_t)size);
    }
}

void tags_hide_trailing(input *in) {
    const int64_t start = input_position(in);
    if (!input_seekable(in) || input_size(in) <= start + ID3V1_BYTES) {
        return;
    }
    const uint8_t *tag;
    input_seek(in, input_size(in) - ID3V1_BYTES);
    bool found = input_peek(in, ID3V1_BYTES, &tag) == ID3V1_BYTES && is_at(tag, "TAG");
    for (size_t i = ID3V1_YEAR_AT; found && i < ID3V1_YEAR_AT + 4; i++) {
        found = av_isdigit(tag[i]) || tag[i] == ' ' || tag[i] == 0;
    }
    if (found) {
        input_hide_end(in, ID3V1_BYTES);
    }
    input_seek(in, start);
}

bool tags_skip_to_stream(input *in) {
    const uint8_t *bytes;
    while (tags_stream_ahead(in) == STREAM_OTHER && input_peek(in, 1, &bytes) > 0) {
        const size_t clear = tags_audio_bytes(in);
        input_skip(in, clear > 0 ? (int64_t)clear : 1);
    }
    return tags_stream_ahead(in) != STREAM_OTHER;
}
