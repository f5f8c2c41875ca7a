/** The words that say what a picture shows, on it and in its file. */
#pragma once

#include "app/platform/text.h"
#include "app/project/settings.h"
#include "render/scene.h"

enum { CAPTION_MAX_FIELDS = 28 };

typedef struct {
    const char *key;
    short_string value; /**< Valid UTF-8. */
} caption_field;

typedef struct {
    caption_field fields[CAPTION_MAX_FIELDS];
    size_t count;
    double dpi; /**< 0 if the picture has no size on paper. */
} caption_fields;

/** The settings behind a scene, each under the name of its option, and where its waterfall is.
 *  `params` is the main take's transform. */
caption_fields caption_settings(const render_scene *scene, const user_settings *settings,
                                const cqt_params *params);

/** The few settings that a reader needs, as a line to go under the title. */
short_string caption_subtitle(const render_scene *scene, const user_settings *settings,
                              const cqt_params *params);
