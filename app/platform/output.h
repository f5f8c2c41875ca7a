/** Files that appear whole or not at all.
 *
 *  Bytes go to a file with no name, which takes the output's name on commit. Until then an
 *  existing file is untouched, whatever ends the process. Standard output ("-"), pipes and
 *  devices are written in place. One thread at a time per output. */
#pragma once

#include "app/platform/files.h"

typedef struct output output;

typedef enum {
    OUTPUT_REPLACE,
    OUTPUT_FRESH_NAME, /**< If a.png exists, becomes a-2.png, a-3.png and so on. */
    /** Replaces a.wav, which lives on as a-2.wav. If writing then fails, they change places. */
    OUTPUT_KEEP_OLD,
} output_mode;

/** Open before the work: this is where an unwritable path is refused. */
output *output_open(const char *path, output_mode mode, cqt_error *error);

/** Discards what was written, unless it was committed. */
void output_close(output *out);

/** Fails if `path` is the same file as `input`, by any name or link. Either may be "-". */
bool output_spares(const char *path, const char *input, cqt_error *error);

/** Fails if two outputs, either of which may be NULL, lead to one file, even one yet to be made. */
bool output_apart(const char *path, const char *other, cqt_error *error);

/** Whether `path` ends in a dot and `extension`, in any letter case. */
bool output_has_extension(const char *path, const char *extension);

/** Writes are buffered. After one fails, all later ones and the commit fail with the same error,
 *  so a caller may pass NULL for `error` and look only at the commit. */
bool output_write(output *out, const void *bytes, size_t size, cqt_error *error);
bool output_printf(output *out, cqt_error *error, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/** Fails if any write has. */
bool output_check(output *out, cqt_error *error);

/** The space that its disk has left; infinite for a pipe, or where there is no telling. */
double output_room_bytes(const output *out);

bool output_is_terminal(const output *out);

/** Whether output_seek and output_read work: not where the output is written in place. */
bool output_seekable(const output *out);
bool output_seek(output *out, int64_t offset, cqt_error *error);

/** Reads back up to `size` bytes from `offset`. Returns how many, or -1. */
int64_t output_read(output *out, int64_t offset, void *bytes, size_t size, cqt_error *error);

/** Lets nobody but its owner read the file. */
void output_make_private(output *out);

/** Call it after the last write and before the commit, so that the file is locked from the moment
 *  that it has its name. */
bool output_lock(output *out, file_lock *lock, cqt_error *error);

/** Makes everything written so far appear under the output's name. A file that must be useful
 *  while it grows, such as a recording, may write on and commit again. If it has been deleted
 * meanwhile, that puts it back whole, with a warning. */
bool output_commit(output *out, cqt_error *error);

/** Whether it has been put back. */
bool output_was_restored(const output *out);

/** The name asked for; after a commit, the name given. */
const char *output_path(const output *out);
