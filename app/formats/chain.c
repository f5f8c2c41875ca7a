#include "app/formats/chain.h"

#include <libavutil/avstring.h>
#include <libavutil/intreadwrite.h>
#include <libavutil/macros.h>
#include <stdlib.h>
#include <string.h>

enum {
    OGG_HEADER_BYTES = 27,
    OGG_FLAGS_AT = 5,
    OGG_FIRST_PAGE = 2,
    OGG_LAST_PAGE = 4,
    FLAC_SIGNATURE_BYTES = 8,
    FLAC_SCAN_BYTES = 2048,
    RIFF_HEADER_BYTES = 12,
    CHUNK_HEADER_BYTES = 8,
    DS64_DATA_SIZE_AT = 16,
    LARGEST_TAG_BYTES = 1 << 26,
    LARGEST_PADDING_BYTES = 4096,
};

static bool is_at(const uint8_t *bytes, const char *text) {
    return memcmp(bytes, text, strlen(text)) == 0;
}

/** The magic number, then the header of a STREAMINFO block. */
static bool is_flac_start(const uint8_t *bytes) {
    return is_at(bytes, "fLaC") && (AV_RB32(bytes + 4) & INT32_MAX) == 34;
}

static link_kind kind_ahead(input *in) {
    const uint8_t *bytes;
    if (input_peek(in, RIFF_HEADER_BYTES, &bytes) < RIFF_HEADER_BYTES) {
        return LINK_WHOLE;
    }
    if ((is_at(bytes, "RIFF") || is_at(bytes, "RF64")) && is_at(bytes + 8, "WAVE")) {
        return LINK_WAV;
    }
    return is_at(bytes, "OggS") ? LINK_OGG : is_flac_start(bytes) ? LINK_FLAC : LINK_WHOLE;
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
}

static void scan_flac(chain_link *link) {
    const uint8_t *bytes;
    const size_t present = input_peek(link->in, FLAC_SCAN_BYTES, &bytes);
    size_t clear = !link->past_headers;
    while (clear + FLAC_SIGNATURE_BYTES <= present && !is_flac_start(bytes + clear)) {
        clear++;
    }
    link->past_headers = true;
    link->bytes_left = (int64_t)(present < FLAC_SIGNATURE_BYTES ? present : clear);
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
            link->bytes_left = (int64_t)at + CHUNK_HEADER_BYTES + stated;
            link->promised = !is_placeholder(stated);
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

static bool is_wav_trailer(const uint8_t *bytes) {
    return is_chunk(bytes) || is_at(bytes, "RIFF") || is_at(bytes, "RF64") || is_at(bytes, "ID3") ||
           is_at(bytes, "APETAGEX");
}

/** At the stated end of the samples: only a tag, padding or another file bears it out. */
static void judge_wav_end(chain_link *link) {
    const uint8_t *bytes;
    const size_t enough = link->promised ? LARGEST_PADDING_BYTES : CHUNK_HEADER_BYTES + 1;
    const size_t present = input_peek(link->in, enough, &bytes);
    if (present < enough) {
        link->ended = link->promised || (present == CHUNK_HEADER_BYTES && is_chunk(bytes));
    } else {
        link->ended = is_wav_trailer(bytes) || (bytes[0] == 0 && is_wav_trailer(bytes + 1));
    }
    link->faulty |= !link->ended && link->promised;
    link->promised = false;
    link->bytes_left = INT64_MAX;
}

chain_link chain_begin(input *in) {
    chain_link link = {.in = in, .kind = kind_ahead(in)};
    if (link.kind == LINK_WHOLE || (link.kind == LINK_WAV && !find_wav_data(&link))) {
        return (chain_link){.in = in, .kind = LINK_WHOLE};
    }
    return link;
}

size_t chain_read(chain_link *link, uint8_t *bytes, size_t size) {
    if (link->kind == LINK_WHOLE) {
        return input_read(link->in, bytes, size);
    }
    if (link->header_only && input_position(link->in) >= link->samples_at) {
        return 0;
    }
    if (link->bytes_left == 0 && !link->ended) {
        static void (*const look_ahead[])(chain_link *) = {
            [LINK_OGG] = next_ogg_page, [LINK_FLAC] = scan_flac, [LINK_WAV] = judge_wav_end};
        look_ahead[link->kind](link);
    }
    if (link->ended) {
        return 0;
    }
    size = input_read(link->in, bytes, (size_t)FFMIN((int64_t)size, link->bytes_left));
    link->bytes_left -= (int64_t)size;
    link->ended = size == 0;
    link->faulty |= link->ended && (link->promised || link->kind == LINK_OGG);
    return size;
}

static void skip_wav_tags(input *in) {
    const uint8_t *bytes;
    while (kind_ahead(in) == LINK_WHOLE &&
           input_peek(in, CHUNK_HEADER_BYTES, &bytes) == CHUNK_HEADER_BYTES &&
           (bytes[0] == 0 || is_chunk(bytes))) {
        input_skip(in, bytes[0] == 0 ? 1 : CHUNK_HEADER_BYTES + (int64_t)AV_RL32(bytes + 4));
    }
}

bool chain_continues(chain_link *link) {
    if (link->kind == LINK_WHOLE) {
        return false;
    }
    uint8_t unwanted[4096];
    while (chain_read(link, unwanted, sizeof unwanted) > 0) {
    }
    if (link->kind == LINK_WAV) {
        skip_wav_tags(link->in);
    }
    const uint8_t *bytes;
    return kind_ahead(link->in) != LINK_WHOLE &&
           input_peek(link->in, OGG_HEADER_BYTES, &bytes) == OGG_HEADER_BYTES;
}
