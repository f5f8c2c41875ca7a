/** When to draw the next frame, and the record of those drawn: their rate and their latency. */
#pragma once

#include <stdint.h>

enum { LATENCY_BUCKETS = 8192 };

typedef struct {
    double shortest_period_seconds;
    double work_seconds; /**< What a frame has lately taken. */
    double next_seconds; /**< The earliest start of the next one. */

    int64_t frames;
    double first_seconds, last_seconds; /**< When the first and the last frame were shown. */

    double frames_per_second; /**< Over the last second of motion; 0 until there has been one. */
    double count_began_seconds;
    int64_t count_began_frames;

    uint32_t latencies[LATENCY_BUCKETS];
} frame_pacing;

/** Paces at the whole fraction of the monitor's rate that is nearest 60 Hz. Start from all
 *  zeros. */
void pacing_start(frame_pacing *pacing, double refresh_hz);

/** Notes a frame that was begun, ready for the swap, and shown at these times. */
void pacing_note_frame(frame_pacing *pacing, double begun_seconds, double ready_seconds,
                       double shown_seconds);

void pacing_note_latency(frame_pacing *pacing, double seconds);

/** 0 if none was noted. */
double pacing_latency_ms_p99(const frame_pacing *pacing);
