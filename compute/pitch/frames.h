/** What each moment of the audio says, on its own, about its pitch. */
#pragma once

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
    float evidence;   /**< For this pitch against none at all, like a logarithm of the odds. */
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

/** Starts as all zeros, then frames_prepare. */
typedef struct {
    pyramid *audio;
    partial_finder finder;
    frame_spectrum spectra[PYRAMID_LEVELS][FRAME_SPECTRA_KEPT];
    pitch_frame frames[FRAMES_KEPT];
    pyramid_stamp loudest_stamp;
    float loudest_power;
} frame_cache;

void frames_prepare(frame_cache *cache, pyramid *audio);

/** The frame at tick `index` * FRAME_TICKS. It stays until one FRAMES_KEPT away is asked for. */
const pitch_frame *frames_get(frame_cache *cache, int64_t index);

/** One of a frame's candidates, measured closely; past the last candidate, no pitch. */
cqt_pitch frames_pitch(frame_cache *cache, int64_t index, size_t candidate);
