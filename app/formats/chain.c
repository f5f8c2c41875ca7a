#include "app/formats/chain.h"

#include <libavutil/crc.h>
#include <libavutil/intreadwrite.h>
#include <libavutil/macros.h>
#include <stdlib.h>
#include <string.h>

enum {
    OGG_HEADER_BYTES = 27,
    OGG_FLAGS_AT = 5,
    OGG_FIRST_PAGE = 2,
    OGG_LAST_PAGE = 4,
    OGG_SERIAL_AT = 14,
    OGG_SEQUENCE_AT = 18,
    OGG_CHECKSUM_AT = 22,
    RIFF_HEADER_BYTES = 12,
    CHUNK_HEADER_BYTES = 8,
    DS64_DATA_SIZE_AT = 16,
};

static bool is_at(const uint8_t *bytes, const char *text) {
    return memcmp(bytes, text, strlen(text)) == 0;
}

static bool is_intact(const uint8_t *page, size_t size) {
    const AVCRC *table = av_crc_get_table(AV_CRC_32_IEEE);
    const size_t rest = OGG_CHECKSUM_AT + 4;
    uint32_t sum = av_crc(table, 0, page, OGG_CHECKSUM_AT);
    sum = av_crc(table, sum, (const uint8_t[4]){0}, 4);
    return av_crc(table, sum, page + rest, size - rest) == AV_RB32(page + OGG_CHECKSUM_AT);
}

static void check_ogg_sequence(chain_link *link) {
    const uint8_t *page;
    const size_t size = (size_t)link->bytes_left;
    if (input_peek(link->in, size, &page) == size && is_intact(page, size)) {
        const uint32_t serial = AV_RL32(page + OGG_SERIAL_AT);
        const uint32_t number = AV_RL32(page + OGG_SEQUENCE_AT);
        link->lost_page |= serial == link->page_serial && number > link->next_page;
        link->page_serial = serial;
        link->next_page = number + 1;
    }
}

static void next_ogg_page(chain_link *link) {
    const uint8_t *page;
    bool junk = false;
    for (;; input_skip(link->in, 1)) {
        if (input_peek(link->in, OGG_HEADER_BYTES, &page) < OGG_HEADER_BYTES) {
            link->ended = true;
            link->faulty |= link->promised;
            return;
        }
        if (is_at(page, "OggS")) {
            break;
        }
        junk = true;
    }
    const uint8_t flags = page[OGG_FLAGS_AT];
    link->faulty |= junk && link->promised;
    link->ended = (flags & OGG_FIRST_PAGE) && link->past_headers;
    link->past_headers |= !(flags & OGG_FIRST_PAGE);
    link->promised = !(flags & OGG_LAST_PAGE);

    const size_t header = OGG_HEADER_BYTES + (size_t)page[OGG_HEADER_BYTES - 1];
    const size_t present = input_peek(link->in, header, &page);
    link->bytes_left = (int64_t)header;
    for (size_t segment = OGG_HEADER_BYTES; segment < present; segment++) {
        link->bytes_left += page[segment];
    }
    check_ogg_sequence(link);
}

/** Sets the link to run as far as no tag or other file is seen to start. */
static void scan_audio(chain_link *link) {
    link->bytes_left = (int64_t)tags_audio_bytes(link->in);
    link->ended = link->bytes_left == 0;
}

/** Programs that write to a pipe state no length, or one near the largest possible. */
static bool is_placeholder(int64_t size) {
    return size == 0 || llabs(size - INT32_MAX) < 0x10000 || llabs(size - UINT32_MAX) < 0x10000;
}

/** Sets the link to run to the stated end of the samples. Fails on an unusual header. */
static bool find_wav_data(chain_link *link) {
    int64_t long_size = -1;
    bool has_format = false;
    const uint8_t *bytes;
    for (size_t at = RIFF_HEADER_BYTES;
         input_peek(link->in, at + CHUNK_HEADER_BYTES, &bytes) == at + CHUNK_HEADER_BYTES;) {
        const uint32_t size = AV_RL32(bytes + at + 4);
        const size_t long_size_end = at + DS64_DATA_SIZE_AT + sizeof(uint64_t);
        if (is_at(bytes + at, "data")) {
            const int64_t stated = long_size >= 0 ? long_size : size;
            link->promised = !is_placeholder(stated);
            link->bytes_left = (int64_t)at + CHUNK_HEADER_BYTES + (link->promised ? stated : 0);
            link->samples_at = input_position(link->in) + (int64_t)at + CHUNK_HEADER_BYTES;
            return has_format;
        }
        has_format |= is_at(bytes + at, "fmt ");
        if (is_at(bytes + at, "ds64") &&
            input_peek(link->in, long_size_end, &bytes) == long_size_end) {
            long_size = (int64_t)FFMIN(AV_RL64(bytes + at + DS64_DATA_SIZE_AT), INT64_MAX / 2);
        }
        at += CHUNK_HEADER_BYTES + FFMIN((size_t)size + size % 2, INPUT_MAX_PEEK_BYTES);
    }
    return false;
}

/** Only a tag, padding or another file bears out the stated end of the samples. */
static void judge_wav_end(chain_link *link) {
    link->ended = link->promised && tags_end_wav(link->in);
    link->faulty |= link->promised && !link->ended;
    link->promised = false;
    if (!link->ended) {
        scan_audio(link);
    }
}

chain_link chain_begin(input *in) {
    tags_skip_leading(in);
    chain_link link = {.in = in, .kind = tags_stream_ahead(in)};
    if (link.kind == STREAM_OTHER || (link.kind == STREAM_WAV && !find_wav_data(&link))) {
        tags_hide_trailing(in);
        return (chain_link){.in = in, .kind = STREAM_OTHER};
    }
    link.bytes_left += link.kind == STREAM_FLAC; /* Past its own signature. */
    return link;
}

size_t chain_read(chain_link *link, uint8_t *bytes, size_t size) {
    if (link->kind == STREAM_OTHER) {
        return input_read(link->in, bytes, size);
    }
    if (link->header_only && input_position(link->in) >= link->samples_at) {
        return 0;
    }
    if (link->bytes_left == 0 && !link->ended) {
        static void (*const look_ahead[])(chain_link *) = {
            [STREAM_OGG] = next_ogg_page, [STREAM_FLAC] = scan_audio, [STREAM_WAV] = judge_wav_end};
        look_ahead[link->kind](link);
    }
    if (link->ended) {
        return 0;
    }
    size = input_read(link->in, bytes, (size_t)FFMIN((int64_t)size, link->bytes_left));
    link->bytes_left -= (int64_t)size;
    link->ended = size == 0;
    link->faulty |= link->ended && (link->promised || link->kind == STREAM_OGG);
    return size;
}

bool chain_continues(chain_link *link) {
    if (link->kind == STREAM_OTHER) {
        return false;
    }
    uint8_t unwanted[4096];
    while (chain_read(link, unwanted, sizeof unwanted) > 0) {
    }
    const uint8_t *bytes;
    return tags_skip_to_stream(link->in) &&
           input_peek(link->in, OGG_HEADER_BYTES, &bytes) == OGG_HEADER_BYTES;
}
