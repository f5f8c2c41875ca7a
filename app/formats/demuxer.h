/** The decoded frames of one link's sound track, by libavformat and libavcodec.
 *
 *  FFmpeg is given bytes and no name, and may open nothing else. */
#pragma once

#include "app/formats/chain.h"

#include <libavutil/frame.h>

typedef struct demuxer demuxer;

/** `link` and `damaged` must outlive it. `damaged` is set whenever it meets damage. */
demuxer *demuxer_open(chain_link *link, bool *damaged, cqt_error *error);
void demuxer_close(demuxer *demux);

/** Sets `frame` to the next one, valid until the next call, or to NULL at the end. Fails if there
 *  is no sound to decode; damage is skipped. */
bool demuxer_read(demuxer *demux, const AVFrame **frame, cqt_error *error);

/** The length that the container claims, or else that the bit rate suggests. */
double demuxer_stated_seconds(const demuxer *demux);

/** Where in the input the latest frame's packet began, or the page that held it. */
int64_t demuxer_position(const demuxer *demux);
