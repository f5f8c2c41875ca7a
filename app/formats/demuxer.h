/** The decoded frames of one link's sound track, by libavformat and libavcodec.
 *
 *  FFmpeg is given bytes and no name, and may open nothing else. */
#pragma once

#include "app/formats/chain.h"

#include <libavutil/frame.h>

typedef struct demuxer demuxer;

/** `track` counts from 1; 0 is the default one. `link` and `damaged` must outlive the demuxer.
 *  `damaged` is set whenever it meets damage. */
demuxer *demuxer_open(chain_link *link, unsigned track, bool *damaged, cqt_error *error);
void demuxer_close(demuxer *demux);

/** Sets `frame` to the next one, which the caller frees, or to NULL at the end; and `clock_seconds`
 *  to its time on the container's clock, or NaN. Fails if there is no sound to decode; damage is
 *  skipped. */
bool demuxer_read(demuxer *demux, AVFrame **frame, double *clock_seconds, cqt_error *error);

/** Whether the format is a weak guess. Until demuxer_trust, any damage then makes reading fail. */
bool demuxer_guessed(const demuxer *demux);
void demuxer_trust(demuxer *demux);

typedef struct {
    double origin_seconds; /**< When the earliest of the other streams starts, or infinity. */
    double played_seconds; /**< How much of them came before the track. */
    bool rough_clock;      /**< The codec's timestamps are known to be inexact. */
    bool dsd;
} demuxer_start;

/** Valid after the first frame. */
demuxer_start demuxer_describe_start(const demuxer *demux);

/** How many audio tracks are known so far, and which is being read, from 1. */
unsigned demuxer_track_count(const demuxer *demux);
unsigned demuxer_track(const demuxer *demux);

/** Whether an Ogg page was missing or corrupt since the last call. */
bool demuxer_lost_page(demuxer *demux);

/** The length that the container claims, or else that the bit rate suggests. */
double demuxer_stated_seconds(const demuxer *demux);

/** Where in the input the latest frame's packet began, or the page that held it. */
int64_t demuxer_position(const demuxer *demux);
