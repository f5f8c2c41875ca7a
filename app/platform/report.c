#include "app/platform/report.h"

#include "app/platform/clock.h"
#include "app/platform/text.h"

#include <math.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { MESSAGE_BYTES = 8192, BAR_CELLS = 24, USUAL_COLUMNS = 80 };
static const double BAR_DELAY_SECONDS = 0.3, BAR_PERIOD_SECONDS = 0.1;

/* A process has one standard error, so it has one of these. */
static struct {
    atomic_bool verbose;
    pthread_mutex_t lock; /**< Guards the rest, and the stream. */
    bool working, bar_shown;
    double next_bar_seconds;
} terminal = {.lock = PTHREAD_MUTEX_INITIALIZER};

/** Also takes the stream's own lock, since libraries write to it from their threads. */
static void lock_terminal(void) {
    pthread_mutex_lock(&terminal.lock);
    flockfile(stderr);
}

static void unlock_terminal(void) {
    funlockfile(stderr);
    pthread_mutex_unlock(&terminal.lock);
}

static void erase_bar(void) {
    if (terminal.bar_shown) {
        fputs("\r\033[K", stderr);
        terminal.bar_shown = false;
    }
}

static void write_escaped(FILE *stream, const char *text, bool keep_lines) {
    while (*text) {
        const size_t bytes = keep_lines && *text == '\n' ? 1 : text_printable_bytes(text);
        if (bytes) {
            fwrite(text, 1, bytes, stream);
            text += bytes;
        } else {
            fprintf(stream, "\\x%02x", (unsigned char)*text++);
        }
    }
}

void report_write_escaped(FILE *stream, const char *text) {
    write_escaped(stream, text, false);
}

static void say(const char *kind, const char *message, bool keep_lines) {
    lock_terminal();
    erase_bar();
    fprintf(stderr, "tonefall: %s", kind);
    write_escaped(stderr, message, keep_lines);
    fputc('\n', stderr);
    unlock_terminal();
}

__attribute__((format(printf, 2, 0))) static void
say_formatted(const char *kind, const char *format, va_list values) {
    char message[MESSAGE_BYTES];
    vsnprintf(message, sizeof message, format, values);
    say(kind, message, false);
}

void report_error(const cqt_error *error) {
    say("", error->message, error->code == CQT_ERROR_DEVICE);
}

void report_note(const char *format, ...) {
    va_list values;
    va_start(values, format);
    say_formatted("", format, values);
    va_end(values);
}

void report_warning(const char *format, ...) {
    va_list values;
    va_start(values, format);
    say_formatted("warning: ", format, values);
    va_end(values);
}

void report_verbose(const char *format, ...) {
    if (terminal.verbose) {
        va_list values;
        va_start(values, format);
        say_formatted("", format, values);
        va_end(values);
    }
}

void report_opengl(const char *message) {
    report_verbose("OpenGL: %s", message);
}

void report_set_verbose(bool verbose) {
    terminal.verbose = verbose;
}

/** How wide the terminal is, or 0 if standard error cannot show a bar. */
static size_t terminal_columns(void) {
    const char *kind = getenv("TERM");
    struct winsize size;
    if ((kind && strcmp(kind, "dumb") == 0) || ioctl(STDERR_FILENO, TIOCGWINSZ, &size) != 0) {
        return 0;
    }
    return size.ws_col ? size.ws_col : USUAL_COLUMNS;
}

/** Moves past one character, and returns the most columns that it can take. */
static size_t skip_character(const char **text) {
    const size_t bytes = text_printable_bytes(*text);
    *text += bytes ? bytes : 1;
    return bytes == 0 ? strlen("\\x00") : bytes < 3 ? 1 : 2;
}

/** As much of the end of `label` as fits. */
static const char *label_tail(const char *label, size_t columns) {
    size_t needed = 0;
    for (const char *rest = label; *rest;) {
        needed += skip_character(&rest);
    }
    while (needed > columns) {
        needed -= skip_character(&label);
    }
    return label;
}

static void draw_bar(const char *label, double fraction, size_t columns) {
    const size_t bar_columns = BAR_CELLS + sizeof "[] 100% ";
    if (columns < bar_columns) {
        return;
    }
    const bool known = fraction >= 0;
    const int filled = known ? (int)(fmin(fraction, 1) * BAR_CELLS) : 0;
    const int roving = known ? -1 : (int)fmod(clock_seconds() / BAR_PERIOD_SECONDS, BAR_CELLS);
    fputs("\r[", stderr);
    for (int cell = 0; cell < BAR_CELLS; cell++) {
        fputc(cell < filled || cell == roving ? '#' : '.', stderr);
    }
    fputs("] ", stderr);
    if (known) {
        fprintf(stderr, "%3d%% ", (int)(fmin(fraction, 1) * 100));
    }
    write_escaped(stderr, label_tail(label, columns - bar_columns), false);
    fputs("\033[K", stderr);
    fflush(stderr);
    terminal.bar_shown = true;
}

void report_progress(const char *label, double fraction) {
    lock_terminal();
    const double now = clock_seconds();
    if (!terminal.working) {
        terminal.working = true;
        terminal.next_bar_seconds = now + BAR_DELAY_SECONDS;
    } else if (now >= terminal.next_bar_seconds) {
        terminal.next_bar_seconds = now + BAR_PERIOD_SECONDS;
        if (getenv(REPORT_PROGRESS_VARIABLE)) {
            fprintf(stderr, "%%%.0f\n", fraction > 0 ? 1000 * fraction : 0);
        } else {
            draw_bar(label, fraction, terminal_columns());
        }
    }
    unlock_terminal();
}

void report_progress_end(void) {
    lock_terminal();
    erase_bar();
    fflush(stderr);
    terminal.working = false;
    unlock_terminal();
}
