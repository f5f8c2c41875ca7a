/** From the files that a user names to the tracks of a project. */
#pragma once

#include "app/project/project.h"

#define ROLE_TARGET "target"

/** The track that has this file, by any name, or NULL. */
const project_track *inputs_find_file(const project *work, const char *path,
                                      decoder_options decoding);

/** Adds a closed track for the file. Any but the first is muted, and a target is hidden too.
 * Returns its id, or 0. */
track_id inputs_add_file(project *work, const char *role, const char *path,
                         decoder_options decoding, cqt_error *error);

/** Adds the marks of a marks file that the project lacks. An error names the file. */
bool inputs_add_marks(project *work, const char *path, size_t *count, cqt_error *error);

/** Fails if writing `path` would replace the audio of a track. */
bool inputs_are_spared(const project *work, const char *path, cqt_error *error);

/** What to call an input: its name without its folder. */
const char *inputs_name(const char *path);
