/** Where the parts of a scene go, and what lies under a point. Pure functions, with no OpenGL. */
#pragma once

#include "render/rect.h"
#include "render/scene.h"

typedef enum {
    AREA_NONE,
    AREA_WATERFALL,
    AREA_SPECTRUM,
    AREA_KEYBOARD,
    AREA_HZ_AXIS,
    AREA_TIME_AXIS,
    AREA_LEVEL_AXIS,
    AREA_COLOR_BAR,
    AREA_OVERVIEW,
    AREA_HEADER,
    AREA_STATUS,
    AREA_TUNER,
    AREA_CHROMA,
    AREA_CHORDS,
    AREA_BEATS,
    AREA_COUNT,
} area_kind;

/** What a title takes of the outer side of its axis. */
enum { AXIS_TITLE_POINTS = 18 };

/** Areas lie within the picture and never overlap, and the waterfall is never empty. A part that
 *  is left out is all zeros. */
typedef struct {
    layout_kind kind;
    double scale;
    scene_view view;
    scene_interval overview_time;
    cqt_naming naming;
    pixel_rect areas[AREA_COUNT];
    pixel_rect banner; /**< Over the waterfall. */
    pixel_rect banner_button;
} scene_layout;

/** Depends on the size and on which parts the scene has, never on what the audio holds. */
scene_layout layout_scene(const render_scene *scene);

typedef struct {
    area_kind area;
    int note; /**< On the keyboard, the sounding note of the key. */
} layout_hit;

layout_hit layout_hit_test(const scene_layout *layout, double x, double y);

/** The time and pitch at a point. Beyond the waterfall, its scales carry on. */
double layout_time_at(const scene_layout *layout, double x, double y);
double layout_hz_at(const scene_layout *layout, double x, double y);
double layout_overview_time_at(const scene_layout *layout, double x);

/** The x or the y of a time or pitch, whichever it runs along. */
double layout_time_position(const scene_layout *layout, double time_seconds);
double layout_hz_position(const scene_layout *layout, double hz);
double layout_overview_position(const scene_layout *layout, double time_seconds);

/** The waterfall's pixels along time, and along pitch. */
int layout_columns(const scene_layout *layout);
int layout_rows(const scene_layout *layout);

/** The y where the keyboard's black keys end, or in `across` the x. */
int layout_black_key_end(const scene_layout *layout);

/** Whether a sounding note is written as a black key. */
bool layout_is_black_key(const scene_layout *layout, int note);

/** The keys alone: in `across`, the keyboard's area also holds their names. */
pixel_rect layout_keys(const scene_layout *layout);

/** Points as whole pixels, at least one. */
int layout_pixels(const scene_layout *layout, double points);
