/** Something that is drawn over the waterfall of a picture or a video, and has work to do first.
 *  Each keeps its state behind its own pointer in the clip. Any function may be NULL. */
#pragma once

#include "app/picture/clip.h"

typedef struct {
    /** Once, with the audio loaded and the scene framed on all of the clip's stretch. What it adds
     * to the scene must last until `close`. */
    bool (*stage)(picture_clip *clip, const progress_meter *progress, render_scene *scene,
                  cqt_error *error);
    /** For each picture or frame, once it has its view and its readouts. */
    void (*finish_scene)(const picture_clip *clip, render_scene *scene);
    void (*close)(picture_clip *clip);
} picture_overlay;

extern const picture_overlay notes_overlay, music_overlay, practice_overlay;
