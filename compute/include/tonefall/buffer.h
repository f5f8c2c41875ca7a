/** Audio in memory as a cqt_source, whose analysis another thread can cancel. */
#ifndef TONEFALL_BUFFER_H
#define TONEFALL_BUFFER_H

#include <tonefall.h>

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

typedef struct cqt_buffer cqt_buffer;

/** The samples are not copied, and must outlive the buffer. */
cqt_buffer *cqt_buffer_create(const float *samples, size_t count, cqt_error *error);
void cqt_buffer_destroy(cqt_buffer *buffer);

/** Valid for as long as the buffer. */
const cqt_source *cqt_buffer_source(const cqt_buffer *buffer);

/** Makes every later read fail with CQT_ERROR_IO, and so whatever is reading. Any thread. */
void cqt_buffer_cancel(cqt_buffer *buffer);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
