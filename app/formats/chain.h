/** Finds where one stream of an input ends and the next begins, so that each link of the chain
 *  gets a demuxer of its own.
 *
 *  FFmpeg loses audio at the joins of Ogg and FLAC, and believes the length in a WAV header. So
 *  those three are read here, front to back; other containers pass through whole. */
#pragma once

#include "app/formats/tags.h"

typedef struct {
    input *in;
    stream_kind kind;
    int64_t bytes_left; /**< Until the next place where the link might end. */
    bool ended;
    bool faulty;       /**< Cut short, or at odds with its own framing. */
    bool past_headers; /**< So the next header met begins another link. */
    /** Whether more bytes are promised: by a WAV's length, or by an Ogg page that is not last. */
    bool promised;
    uint32_t page_serial, next_page; /**< The Ogg stream last seen, and the page due in it. */
    bool lost_page;
    int64_t samples_at; /**< Where in the input a WAV's header ends. */
    bool header_only;   /**< While this is set, a WAV seems to end there. */
} chain_link;

/** The link that starts where `in` stands. */
chain_link chain_begin(input *in);

/** As input_read, within the link. */
size_t chain_read(chain_link *link, uint8_t *bytes, size_t size);

/** Skips the rest of the link, and says whether another follows. */
bool chain_continues(chain_link *link);
