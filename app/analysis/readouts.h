/** The numbers that go with a scene, measured on the CPU whatever device paints its tiles.
 *  Each is measured again only when what it depends on has changed. */
#pragma once

#include "app/analysis/key_lights.h"
#include "app/analysis/levels.h"
#include "app/analysis/partial.h"
#include "render/layout.h"

/** What to measure. */
typedef struct {
    render_scene scene; /**< A copy, whose pointers must not be followed. */
    scene_layout layout;
    bool trace, auto_level, auto_tuning;
} readout_query;

typedef struct {
    sounding_notes sounding;
    cqt_pitch pitches[SCENE_LAYERS]; /**< What the tuner hears in each take. */
    bool has_pointer_level;
    float pointer_db;
    found_partial partial; /**< Near the pointer. */
    level_range levels;
    double a4_hz; /**< 0 until a tuning is found. */
} readings;

/** One column of a take, as far as the take went. */
typedef struct {
    cqt_grid grid;
    int64_t samples;
} probe_place;

/** All zeros but `cpu` and `layers` has measured nothing. */
typedef struct {
    cqt_device *cpu;
    analysis_layer *layers; /**< SCENE_LAYERS of them. */
    readout_query query;

    readings values;
    bool changed; /**< Set when the values or a trace change, for the owner to clear. */

    probe_place notes_place, pointer_place;
    int64_t probed_samples, tuner_samples[SCENE_LAYERS], tuning_samples;
    level_survey survey;
} readouts;

/** Has everything measured again, for layers with new subjects. The last values stand until then,
 *  unless they are of other audio. */
void readouts_restart(readouts *meters, bool new_input);

/** Measures what follows the sound from picture to picture: keys, chroma, tuner and pointer. */
bool readouts_ask(readouts *meters, const readout_query *query, cqt_error *error);

/** Whether the slow ones are done too: traces, automatic levels and tuning. */
bool readouts_are_complete(const readouts *meters);

/** Works on those for a few milliseconds. */
bool readouts_advance(readouts *meters, cqt_error *error);
