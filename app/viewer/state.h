/** What the viewer shows and how. It changes through events (input.h), commands (command.h) and
 *  view_observe, none of which needs a window, a sound device or a thread. */
#pragma once

#include "app/sound/playback/player.h"
#include "app/viewer/command_queue.h"
#include "render/layout/events.h"
#include "render/widgets/input_event.h"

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
    bool layered;             /**< Several tracks are drawn. */
    track_id recording_track; /**< The live take or the singing; 0 for none. */
    bool sings;               /**< The microphone is laid over the file. */
    double sung_seconds;      /**< Where the singing ends, */
    double head_seconds;      /**< and where the newest of it was laid. */
} view_facts;

/** What the player must be told after an event or a command. The state holds the details. */
typedef enum {
    EFFECT_RANGE = 1 << 0, /**< Loop `selection`, or if it is empty, play up to `stop_seconds`. */
    EFFECT_SEEK = 1 << 1,  /**< To `facts.playhead_seconds`. */
    EFFECT_PLAY = 1 << 2,
    EFFECT_PAUSE = 1 << 3,
    EFFECT_STRIKE = 1 << 4, /**< Sound `drag.note`. */
    EFFECT_REVIEW = 1 << 5, /**< `reviewing` has changed. */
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
    DRAG_MARK,
    DRAG_TRACK,
    DRAG_FEATURE, /**< A feature does the dragging, and the view keeps still until the release. */
} drag_kind;

typedef struct {
    drag_kind kind;
    double x, y;     /**< Where it began. */
    scene_view view; /**< The view at that moment. */
    area_kind area;
    /** For a selection or a mark: what it was, and which of its edges are being moved. */
    timed_event grabbed;
    unsigned edges;
    bool moved;
    int note;
} view_drag;

typedef struct {
    char text[512]; /**< Empty for none. */
    bool is_error;
    double until_seconds;
} view_message;

typedef struct {
    project *work;
    user_settings settings;
    command_queue queue;
    view_facts facts;
    scene_layout layout; /**< Of the picture on screen, which is what the user points at. */

    scene_view view;
    bool following;       /**< A live view whose end is now. */
    double grown_seconds; /**< The clock when the take last grew. */
    bool pitch_zoomed;    /**< Otherwise the view has all of the transform, whatever its range. */
    bool follows_range;   /**< The workspace chooses the range of pitch, as the user has not. */
    size_t range;         /**< The last one that the range command chose. */
    struct {
        frequency fmin, fmax;
        unsigned bins;
    } own_range; /**< What that command found at first, and comes back to. */

    bool has_playhead; /**< Always, in a file. */
    scene_selection selection;
    /** Times that a selection's edges are drawn to, such as beats. Whoever sets it keeps it valid.
     */
    event_span snap_times;
    double stop_seconds;    /**< Where playback pauses; may be INFINITY. */
    play_count_in count_in; /**< Before playback starts; usually none. */
    track_id chosen_track;
    bool reviewing; /**< What plays is the singing, so none is being laid. */

    bool has_pointer;
    double pointer_x, pointer_y;
    view_drag drag;
    pointer_shape offered_shape; /**< A feature may set it as it prepares each scene. */

    /** What the next press on the waterfall begins, for someone who holds no key. */
    enum { NEXT_DRAG_USUAL, NEXT_DRAG_SELECTS, NEXT_DRAG_BOXES } next_drag;
    bool drags_track; /**< A plain drag moves the chosen track, and does not pan. */

    bool harmonics, diagnostics;
    view_message message;
} view_state;

/** Starts over on a new take, keeping the settings: at now if it is live, else playing `excerpt`,
 *  whose end may be INFINITY. */
view_effects view_begin(view_state *state, const view_facts *facts, scene_interval excerpt);

/** Goes back to a view that was kept, if it is one; with `playhead`, to its playhead too. */
void view_restore(view_state *state, const project_view *kept, bool playhead);
project_view view_to_keep(const view_state *state);

/** Queues a command. */
void view_queue(view_state *state, const char *name, command_args args);

/** Changes a setting to `text` as it would be typed, or with NULL to its default. A value that it
 *  cannot have is refused with a message. */
bool view_set(view_state *state, setting_id id, const char *text);

/** Takes in what has changed by itself, and moves the view along with now or the playhead. */
void view_observe(view_state *state, const view_facts *facts);

/** Shows a passing message. */
void view_say(view_state *state, const char *format, ...) __attribute__((format(printf, 2, 3)));

/** Shows an error's first line, for longer. */
void view_complain(view_state *state, const cqt_error *error);

/** The nearest of `snap_times` if that is close on the screen, else `seconds` itself. */
double view_snap(const view_state *state, double seconds);

bool view_has_audio(const view_state *state);
bool view_has_selection(const view_state *state);

/** Whether the picture moves by itself. */
bool view_is_moving(const view_state *state);

/** The moment that the spectrum, the keyboard and the tuner show. */
double view_focus_seconds(const view_state *state);
