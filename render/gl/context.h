/** Readies the current OpenGL context, whoever made it. */
#pragma once

#include "render/renderer.h"

/** Loads OpenGL's functions, and fails if the context is older than 3.3. */
bool context_load(cqt_error *error);

/** Sends the driver's messages to `options->debug`, where the driver has any. `options` must last
 *  until this is called again with NULL, which stops them. */
void context_debug(const renderer_options *options);

/** Fails if an OpenGL call has failed since the last check. */
bool context_check(cqt_error *error);
