#include "app/sound/device/stderr_filter.h"

#include <alsa/asoundlib.h>
#include <jack/jack.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static void ignore_alsa(const char *file, int line, const char *function, int code,
                        const char *format, ...) {
    (void)file, (void)line, (void)function, (void)code, (void)format;
}

static void ignore_jack(const char *message) {
    (void)message;
}

/** PortAudio's traces, and what Mesa, fontconfig and libpulse say when the home folder is
 *  read-only. */
static bool is_library_message(const char *bytes, size_t count) {
    static const char *const marks[] = {"' failed in '", " for shader cache ",
                                        "No writable cache directories",
                                        "Failed to create secure directory"};
    bool found = false;
    for (size_t i = 0; i < sizeof marks / sizeof *marks; i++) {
        found = found || memmem(bytes, count, marks[i], strlen(marks[i]));
    }
    return found && !memmem(bytes, count, "tonefall: ", strlen("tonefall: "));
}

static ssize_t write_filtered(void *cookie, const char *bytes, size_t count) {
    (void)cookie;
    if (is_library_message(bytes, count)) {
        return (ssize_t)count;
    }
    const ssize_t written = write(STDERR_FILENO, bytes, count);
    return written < 0 ? 0 : written;
}

void stderr_filter_install(void) {
    snd_lib_error_set_handler(ignore_alsa);
    jack_set_error_function(ignore_jack);
    jack_set_info_function(ignore_jack);

    /* PortAudio traces each failed call to stderr, and does not export its hook for that. glibc
     * lets a program replace the stream, and each line then arrives as one write. */
    FILE *filter = fopencookie(NULL, "w", (cookie_io_functions_t){.write = write_filtered});
    if (filter) {
        static char line[BUFSIZ];
        setvbuf(filter, line, _IOLBF, sizeof line);
        stderr = filter;
    }
}
