/** What PortAudio's callbacks do, and the rings that join them to the other threads.
 *
 *  A callback has a deadline. It may use rings, atomics, a wakeup and the clock; it may not lock,
 *  allocate, print or touch a file. */
#pragma once

#include "app/formats/channel.h"
#include "app/sound/device/ring.h"

#include <stdatomic.h>

/** Every callback handles this many samples. */
enum { BLOCK_SAMPLES = 512, BLOCK_FLOATS = 2 * BLOCK_SAMPLES };

/** What a callback knows about the audio that it handles. Times are clock_seconds. */
typedef struct {
    uint64_t attempt; /**< Tells one opening of a device from the next. */
    audio_format format;
    double called_seconds;
    double sounded_seconds; /**< When the first sample was recorded or will be played. */
    bool overflowed;        /**< The device lost input before it. */
} callback_facts;

typedef struct {
    callback_facts facts;
    size_t dropped_before; /**< Samples for which the ring had no room. */
    size_t count;
    float samples[BLOCK_FLOATS];
} input_block;

typedef struct {
    ring *blocks;   /**< Of input_block. */
    size_t dropped; /**< The callback's own. */
} input_queue;

bool input_queue_init(input_queue *queue);
void input_queue_destroy(input_queue *queue);
void input_queue_receive(input_queue *queue, callback_facts facts, const float *samples,
                         size_t count);

/** A stretch of a take, and when it is heard. */
typedef struct {
    uint64_t pass;
    double position_seconds, speed;
    double sounded_seconds, duration_seconds; /**< On the clock; the callback fills these in. */
} play_mark;

typedef struct {
    play_mark mark;
    uint64_t revision, serial; /**< See output_track. */
    float stereo[BLOCK_FLOATS];
} output_block;

/** A writer keeps this many blocks of its pass queued; the ring has room for as many old ones. */
enum { TRACK_LEAD_BLOCKS = 32 };

/** A queue of audio to play. A pass is one unbroken run of it. */
typedef struct {
    ring *blocks; /**< Of output_block. */
    /** Raising this fades out and discards the blocks of earlier passes. */
    _Atomic uint64_t pass;
    /** To change queued audio without a gap, queue blocks with the same serials and a higher
     *  revision behind it, and then raise this. The callback cross-fades to them. */
    _Atomic uint64_t revision;
    _Atomic uint64_t next_serial; /**< Blocks with a lower one are too late, and are skipped. */
    bool sounding;                /**< The callback's own. */
} output_track;

typedef struct {
    output_track music, tone;
    ring *marks; /**< Of play_mark: one for each block of music that went out. */
} output_queue;

bool output_queue_init(output_queue *queue);
void output_queue_destroy(output_queue *queue);

/** Writes BLOCK_SAMPLES samples of one or two channels. */
void output_queue_send(output_queue *queue, callback_facts facts, float *samples);
