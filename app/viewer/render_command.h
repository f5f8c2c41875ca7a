/** The `tonefall render` command that draws a view, as text for a shell. */
#pragma once

#include "app/formats/decoder.h"
#include "app/project/settings.h"

typedef struct {
    user_settings settings;
    bool has_config; /**< The user's config, which the command must then shut out. */
    bool of_project; /**< `path` is one, whose settings need not be spelt out. */
    const char *path, *output;
    const char *compare; /**< May be NULL. */
    decoder_options decoding;
    double start_seconds, duration_seconds;
} render_recipe;

/** One line of printable UTF-8, whatever bytes the names hold. Free it; NULL is out of memory. */
char *render_command_write(const render_recipe *recipe);
