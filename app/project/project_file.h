/** A project as UTF-8 JSON. docs/projects.md describes the format. */
#pragma once

#include "app/platform/output.h"
#include "app/project/project.h"

#define PROJECT_ENDING "tonefall"

enum { PROJECT_FORMAT_VERSION = 1, PROJECT_MAX_MEGABYTES = 256 };

bool project_is_name(const char *path);

/** Its audio is closed, and its history empty. Reading writes nothing. An error names the file. */
project *project_read(const char *path, cqt_error *error);

/** Where a track's sound is on the disk, and which moment of the track the file begins with. */
typedef struct {
    const char *path; /**< Absolute. NULL leaves the track out. */
    decoder_options decoding;
    file_identity identity;
    double start_seconds;
} stored_audio;

/** A project at one moment, which another thread may write while it goes on changing. */
typedef struct project_copy project_copy;

/** `audio` has an entry for each track. `folder` is absolute, and will hold the file. */
project_copy *project_copy_create(const project *work, const stored_audio *audio,
                                  const char *folder, cqt_error *error);
void project_copy_destroy(project_copy *copy);

/** Once only. It does not commit. */
bool project_copy_write(project_copy *copy, output *out, cqt_error *error);
