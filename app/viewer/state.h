/** What the viewer shows and how, as plain data. It changes only through view_apply (input.h) and
 *  view_observe, which need no window, no sound and no thread. */
#pragma once

#include "app/project/settings.h"
#include "render/layout.h"

typedef enum {
    SOURCE_LIVE, /**< A take that grows in real time: a microphone, the demo, an open pipe. */
    SOURCE_FILE,
} source_kind;

/** What the main loop knows and the state cannot work out. */
typedef struct {
    double clock_seconds;
    source_kind kind;
    audio_format format; /**< All zeros while there is no audio. */
    /** What there is to look at. While a file loads, its end is a guess. */
    scene_interval time;
    double low_hz, high_hz;      /**< The edges of the transform. */
    double floor_db, ceiling_db; /**< As drawn, so automatic if the settings say so. */
    bool playing;
    double playhead_seconds;
    bool layered;        /**< A second take lies over the first. */
    bool sings;          /**< The microphone is laid over the file. */
    double sung_seconds; /**< Where the singing ends, */
    double head_seconds; /**< and where the newest of it was laid. */
} view_facts;

/** What the main loop must do after an event. The state holds the details. */
typedef enum {
    EFFECT_QUIT = 1 << 0,
    EFFECT_RANGE =
        1 << 1, /**< Play `selection` in a loop, or if it is empty, up to `stop_seconds`. */
    EFFECT_SEEK = 1 << 2, /**< To `facts.playhead_seconds`. */
    EFFECT_PLAY = 1 << 3,
    EFFECT_PAUSE = 1 << 4,
    EFFECT_SPEED = 1 << 5,
    EFFECT_STRIKE = 1 << 6, /**< Sound `drag.note`. */
    EFFECT_FULL_SCREEN = 1 << 7,
    EFFECT_NEXT_INPUT = 1 << 8,
    EFFECT_DEMO = 1 << 9,
    EFFECT_OPEN = 1 << 10, /**< The file that the event names. */
    EFFECT_SAVE_WAV = 1 << 11,
    EFFECT_SAVE_FLAC = 1 << 12,
    EFFECT_SAVE_PICTURE = 1 << 13,
    EFFECT_COPY_COMMAND = 1 << 14,
    EFFECT_REVIEW = 1 << 15, /**< `reviewing` has changed. */
} view_effect;

/** Any of view_effect, or 0. */
typedef unsigned view_effects;

typedef enum {
    DRAG_NONE,
    DRAG_CLICK, /**< Down on the picture, and not yet far enough to be a pan. */
    DRAG_PAN,
    DRAG_SELECT,
    DRAG_OVERVIEW,
    DRAG_KEYBOARD,
    DRAG_CONTROL,
} drag_kind;

typedef struct {
    drag_kind kind;
    double x, y;     /**< Where it began. */
    scene_view view; /**< The view at that moment. */
    area_kind area;
    int control_id;
    int note;
} view_drag;

typedef struct {
    char text[512]; /**< Empty for none. */
    bool is_error;
    double until_seconds;
} view_message;

typedef struct {
    user_settings settings;
    view_facts facts;
    scene_layout layout; /**< Of the picture on screen, which is what the user points at. */

    scene_view view;
    bool following;       /**< A live view whose end is now. */
    double grown_seconds; /**< The clock when the take last grew. */
    bool pitch_zoomed;    /**< Otherwise the view has all of the transform, whatever its range. */
    size_t range;         /**< The last one that the range command chose. */

    bool has_playhead; /**< Always, in a file. */
    scene_interval selection;
    double stop_seconds; /**< Where playback pauses; may be INFINITY. */
    double speed;
    bool reviewing; /**< What plays is the singing, so none is being laid. */

    bool has_pointer;
    double pointer_x, pointer_y;
    view_drag drag;

    bool harmonics, help;
    size_t help_page;
    view_message message;
} view_state;

/** Call view_begin before anything else. */
view_state view_create(const user_settings *opts);

/** Starts over on a new take, keeping the settings: at now if it is live, else playing `excerpt`,
 *  whose end may be INFINITY. */
view_effects view_begin(view_state *state, const view_facts *facts, scene_interval excerpt);

/** Takes in what has changed by itself, and moves the view along with now or the playhead. */
void view_observe(view_state *state, const view_facts *facts);

/** Shows a passing message. */
void view_say(view_state *state, const char *format, ...) __attribute__((format(printf, 2, 3)));

/** Shows an error's first line, for longer. */
void view_complain(view_state *state, const cqt_error *error);

bool view_has_audio(const view_state *state);
bool view_has_selection(const view_state *state);

/** Whether the picture moves by itself. */
bool view_is_moving(const view_state *state);

/** The moment that the spectrum, the keyboard and the tuner show. */
double view_focus_seconds(const view_state *state);
