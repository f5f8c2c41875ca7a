/** What each moment of the audio says, on its own, about its pitch. */
#pragma once

#include "compute/pitch/loudness.h"
#include "compute/pitch/period.h"
#include "compute/pitch/series.h"

enum {
    FRAME_TICKS = 256,
    FRAME_CANDIDATES = 5,
    /** A frame depends on no audio further ahead than this, filters apart. */
    FRAME_REACH_TICKS = 6144,
    FRAMES_KEPT = 256,
    FRAME_SPECTRA_KEPT = 16,
};

typedef struct {
    float hz;
    float note;       /**< The same, in semitones. */
    float likeness;   /**< As in period_match. */
    float power;      /**< That of the sound, without rumble far below this pitch. */
    float voicing;    /**< For this pitch against none at all, like a logarithm of the odds. */
    float evidence;   /**< The same, bounded, and less what a rival has over it. */
    float refined_hz; /**< 0 until frames_pitch needs it. */
} pitch_candidate;

typedef struct {
    pyramid_stamp stamp;
    bool at_edge; /**< Even its short windows lacked audio. */
    float power;
    size_t count;
    pitch_candidate candidates[FRAME_CANDIDATES];
} pitch_frame;

typedef struct {
    pyramid_stamp stamp;
    partial_list partials;
    series_list proposals;
} frame_spectrum;

typedef struct {
    float low_hz, high_hz;
} pitch_range;

/** Starts as all zeros, then frames_prepare. */
typedef struct {
    pyramid *audio;
    pitch_range range;
    partial_finder finder;
    frame_spectrum spectra[PYRAMID_LEVELS][FRAME_SPECTRA_KEPT];
    pitch_frame frames[FRAMES_KEPT];
    loudness_cache loudness;
    pyramid_stamp struck_stamp;
    float struck_hz; /**< The pitch at the start of the latest decay, or 0. */
} frame_cache;

void frames_prepare(frame_cache *cache, pyramid *audio, pitch_range range);

/** The frame at tick `index` * FRAME_TICKS. It stays until one FRAMES_KEPT away is asked for. */
const pitch_frame *frames_get(frame_cache *cache, int64_t index);

/** One of a frame's candidates, measured closely; past the last candidate, no pitch. */
cqt_pitch frames_pitch(frame_cache *cache, int64_t index, size_t candidate);
