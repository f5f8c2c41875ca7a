/** The bytes of a file or a pipe, with look-ahead. Waiting on a pipe can be interrupted.
 *  After a failure the input seems to have ended: input_check tells the difference. */
#pragma once

#include <tonefall.h>

enum { INPUT_MAX_PEEK_BYTES = 1 << 20 };

typedef struct input input;

/** "-" is standard input. */
input *input_open(const char *path, cqt_error *error);
void input_close(input *in);

/** Sets `bytes` to what lies ahead, until the next call, and returns how much that is: `size`,
 *  or less at the end. */
size_t input_peek(input *in, size_t size, const uint8_t **bytes);

/** The same for all that has arrived, waiting only for the first byte. */
size_t input_peek_present(input *in, const uint8_t **bytes);

/** Reads what is there, at most `size` bytes, waiting only for the first. Returns 0 at the end. */
size_t input_read(input *in, uint8_t *bytes, size_t size);

void input_skip(input *in, int64_t size);
int64_t input_position(const input *in);

/** Whether it is a file, which has a size and can seek. */
bool input_seekable(const input *in);
int64_t input_size(const input *in);
void input_seek(input *in, int64_t position);

/** Makes a file seem to end `size` bytes earlier. Call input_seek next. */
void input_hide_end(input *in, int64_t size);

/** Copies a pipe, of which nothing has been read, to the disk, and goes on from there. */
void input_make_seekable(input *in);

/** Any thread. */
void input_interrupt(input *in);

/** Fails after a read error, an interruption or a signal to stop. */
bool input_check(const input *in, cqt_error *error);

/** The whole of a file or of standard input, to be freed. Fails past `max_megabytes`. */
char *input_read_all(const char *path, size_t max_megabytes, size_t *size, cqt_error *error);
