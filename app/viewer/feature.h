/** A part of the viewer that has its own state, commands, gestures and drawing.
 *
 *  Every function may be NULL, and all run on the main thread. A feature keeps its state behind its
 *  own pointer in `viewer`, and what should last in the project, as settings or as event tracks. */
#pragma once

#include "app/viewer/command.h"
#include "render/widgets/widgets.h"

typedef struct {
    command_rows commands;

    /** Once the window and the player exist. It must be quick. `stop` is called even if it fails.
     */
    bool (*start)(viewer *v, cqt_error *error);
    void (*stop)(viewer *v);

    /** A project is now in `v->state.work`: the first, or another. Its audio may still be opening.
     */
    void (*begin)(viewer *v);

    /** For each round of the main loop, at least ten times a second, once the state is up to date.
     *  Returns whether the window needs drawing. Another thread can call window_wake to hasten it.
     */
    bool (*update)(viewer *v);

    /** Sees each event before the viewer does, and returns whether it took it. The state's pointer
     *  has already moved. */
    bool (*handle)(viewer *v, const input_event *event);

    /** Before the scene is laid out and analysed, and after it has its readouts. What they point to
     *  must last until the next call. */
    void (*prepare_scene)(viewer *v, render_scene *scene);
    void (*finish_scene)(viewer *v, render_scene *scene);

    /** A page of the side panel: rows in the current panel. */
    const char *page_name;
    void (*page)(viewer *v, ui_context *ui);

    /** Whether it is reading text, and so sees keys before every other feature. */
    bool (*is_typing)(const viewer *v);
} viewer_feature;

/** In the order in which they see events. It ends with NULL. */
extern const viewer_feature *const viewer_features[];

extern const viewer_feature interface_feature, listening_feature, notes_feature, music_feature,
    practice_feature, framing_feature;
