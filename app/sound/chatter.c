#include "app/sound/chatter.h"

#include <alsa/asoundlib.h>
#include <jack/jack.h>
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

static ssize_t write_unless_trace(void *cookie, const char *bytes, size_t count) {
    (void)cookie;
    static const char trace[] = "Expression '";
    if (count >= sizeof trace - 1 && memcmp(bytes, trace, sizeof trace - 1) == 0) {
        return (ssize_t)count;
    }
    const ssize_t written = write(STDERR_FILENO, bytes, count);
    return written < 0 ? 0 : written;
}

void chatter_silence(void) {
    snd_lib_error_set_handler(ignore_alsa);
    jack_set_error_function(ignore_jack);
    jack_set_info_function(ignore_jack);

    /* PortAudio traces each failed call to stderr, and does not export its hook for that. glibc
     * lets a program replace the stream, and each line then arrives as one write. */
    FILE *filter = fopencookie(NULL, "w", (cookie_io_functions_t){.write = write_unless_trace});
    if (filter) {
        static char line[BUFSIZ];
        setvbuf(filter, line, _IOLBF, sizeof line);
        stderr = filter;
    }
}
