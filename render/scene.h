/** Everything that one picture shows, as plain data.
 *
 *  All zeros means absent, so a scene needs only its size, scale, view and levels. Text is UTF-8
 *  and may be NULL. The scene owns nothing: what it points to must last while it is in use.
 *  Positions are in pixels from the top left. Parts that do not fit are left out (layout.h). */
#pragma once

#include "render/icon.h"
#include "render/listening_scene.h"
#include "render/music_scene.h"
#include "render/notes_scene.h"
#include "render/practice_scene.h"
#include "render/style.h"

#include <tonefall.h>

/** Between the items of a subtitle, the last of which are dropped if it does not fit. */
#define SUBTITLE_SEPARATOR "  \u00B7  "

enum {
    SCENE_LAYERS = 6,  /**< The main take, and those over it. Any that are left out come last. */
    SCENE_NOTES = 144, /**< MIDI numbers from 0, which reach past 20 kHz. */
};

/** The time and pitch at the edges of the waterfall. To scroll, change `start_seconds` alone: any
 *  change to the others, however small, needs new tiles. */
typedef struct {
    double start_seconds, span_seconds;
    double low_hz, high_hz;
} scene_view;

typedef struct {
    double start_seconds, end_seconds;
} scene_interval;

typedef struct {
    double start_seconds, end_seconds;
    double low_hz, high_hz; /**< Both 0 for every pitch. */
} scene_selection;

typedef struct {
    double time_seconds;
    float hz; /**< 0 where nothing is pitched. */
} scene_pitch;

typedef struct {
    event_span all, near; /**< The second is a part of the first that has all that are in view. */
    const timed_event *chosen; /**< One of them, or NULL. */
    timed_event chosen_place;  /**< Where to draw that one. */
} scene_marks;

/** One take. Its times are the scene's. */
typedef struct {
    double sample_rate; /**< 0 leaves the layer out. */
    int64_t samples;    /**< As in cqt_source. */
    bool growing;
    /** If not 0, where it is being sung. Its spectrum and tuner listen there, and not to the
     *  earlier attempt that may follow. */
    double head_seconds;
    /** Change it whenever the same grid would paint other values: a new plan, channel or take. */
    unsigned revision;
    const char *name;         /**< For the legend, which several layers get. */
    const scene_pitch *trace; /**< In order of time. */
    size_t trace_count;
    const scene_interval *gaps; /**< Where input was lost. */
    size_t gap_count;
    double kept_from_seconds; /**< What came before this has been dropped from the take. */
} scene_layer;

/** The curve beside the waterfall: the greatest levels in the `span_seconds` before
 *  `time_seconds`. */
typedef struct {
    bool shown, peak_hold;
    double time_seconds, span_seconds;
} scene_spectrum;

/** A small waterfall of the whole main take, with the view marked on it. */
typedef struct {
    bool shown;
    scene_interval time;
    double low_hz, high_hz;
} scene_overview;

typedef struct {
    bool shown;
    float hz;           /**< 0 while nothing is pitched. */
    float reference_hz; /**< If not 0, the needle shows the distance from its nearest octave. */
    /** It takes most of the picture, and shows the trace that is in view as its history. */
    bool large;
    int reference_note; /**< What that is called; 0 for the note nearest to it. */
} scene_tuner;

typedef struct {
    bool shown;
    float levels[CQT_PITCH_CLASSES]; /**< From 0 to 1, sounding C first. */
} scene_chroma;

typedef struct {
    bool shown, clipped;
    float level_db, peak_db;
} scene_meter;

/** Over the waterfall or spectrum it reads time, Hz, note and level. */
typedef struct {
    bool shown, pressed;
    double x, y;
    bool harmonics; /**< Marks the multiples of the pitch under it. */
    bool has_level;
    float level_db;
    /** The nearest partial, which it reads instead if that is close enough. 0 Hz for none. */
    float partial_hz, partial_db;
} scene_pointer;

/** How near the pointer must be to a trace or a partial to snap to it. */
enum { POINTER_SNAP_POINTS = 9 };

/** A passing message. It may have several lines. */
typedef struct {
    const char *text;
    bool is_error;
} scene_toast;

/** A card in the middle of the waterfall, for when there is nothing to see. */
typedef struct {
    const char *heading, *text;
    bool has_button; /**< Room is kept for a widget. */
} scene_banner;

typedef struct {
    int width, height;
    double scale; /**< Pixels per point: 1 on an ordinary screen. */
    layout_kind layout;
    theme_kind theme;
    colormap_kind colormap; /**< Several layers take a colour each instead. */
    bool bare;              /**< Only the waterfall and traces, edge to edge. */
    bool hz_axis;           /**< A plain scale in Hz takes the place of the keyboard. */
    bool axis_titles;       /**< Which carry the units, so that ticks have bare numbers. */

    scene_view view;
    float floor_db, ceiling_db;
    bool sharpen;
    scene_layer layers[SCENE_LAYERS];
    cqt_naming naming;
    const cqt_temperament *temperament;
    cqt_key key;
    bool measures_selection; /**< Its edges have handles, and a label has its length and range. */
    bool lanes; /**< Once zoomed in, each semitone has a lane, with a line at its exact pitch. */
    scene_practice practice;

    const char *title, *subtitle;
    scene_spectrum spectrum;
    scene_overview overview;
    scene_tuner tuner;
    scene_strobe strobe; /**< In the tuner. */
    scene_chroma chroma;
    float key_lights[SCENE_NOTES]; /**< From 0 to 1, by sounding note. */
    int second_note; /**< Lit over keys and chroma in the second layer's colour, unless 0. */

    bool has_playhead;
    double playhead_seconds;
    scene_selection selection; /**< Shown if it is not empty. */
    scene_marks marks;
    scene_notes notes;
    scene_music music;
    scene_listening listening;
    scene_pointer pointer;

    const char *status_left, *status_right; /**< Either one brings the status line. */
    scene_meter meter;                      /**< In the status line. */
    float progress;                         /**< A bar, while it is between 0 and 1. */
    scene_toast toast;
    scene_banner banner;

    /** Drawn last. The other parts keep clear of this many pixels at the top and the right. */
    const struct ui_draw_list *widgets;
    int widgets_top, widgets_right;
} render_scene;
