/** Finds where one stream of an input ends and the next begins, so that each link of the chain
 *  gets a demuxer of its own.
 *
 *  FFmpeg stops at a link of an Ogg chain whose format differs, and believes the length in a WAV
 *  header. So those two are read here, front to back; other containers pass through whole. */
#pragma once

#include "app/media/input.h"

typedef enum { LINK_WHOLE, LINK_OGG, LINK_WAV } link_kind;

typedef struct {
    input *in;
    link_kind kind;
    int64_t bytes_left; /**< Until the next place where the link might end. */
    bool ended;
    bool faulty;       /**< Cut short, or at odds with its own framing. */
    bool past_headers; /**< Ogg: a page that begins no stream has gone by. */
    /** Whether more bytes are promised: by a WAV's length, or by an Ogg page that is not last. */
    bool promised;
} chain_link;

/** The link that starts where `in` stands. */
chain_link chain_begin(input *in);

/** As input_read, within the link. */
size_t chain_read(chain_link *link, uint8_t *bytes, size_t size);

/** Skips the rest of the link, and says whether another follows. */
bool chain_continues(chain_link *link);
