/** The desktop's own chooser of files. It runs as another program, tonefall-chooser, so that it
 *  holds nothing up and its toolkit is loaded only when it is wanted. Main thread only. */
#pragma once

#include <tonefall.h>

typedef struct file_chooser file_chooser;

typedef struct {
    const char *title;
    bool save; /**< It asks before a file is replaced. */
    /** These may be NULL. When saving, a name typed with no extension gets that of `name`. */
    const char *folder, *name;
    /** What is listed first, such as "Marks" and "csv txt". "All files" is always offered. */
    const char *kind, *extensions;
    unsigned long parent; /**< window_x11_id, or 0. */
} chooser_request;

typedef enum { CHOOSER_WAITING, CHOOSER_CHOSEN, CHOOSER_CANCELLED, CHOOSER_FAILED } chooser_state;

file_chooser *chooser_start(const chooser_request *request, cqt_error *error);

/** Never waits. `error` is set with CHOOSER_FAILED. */
chooser_state chooser_poll(file_chooser *chooser, cqt_error *error);

/** After CHOOSER_CHOSEN: an absolute path, which lasts until chooser_close. */
const char *chooser_path(const file_chooser *chooser);

/** Cancels it if it is still open. `chooser` may be NULL. */
void chooser_close(file_chooser *chooser);
