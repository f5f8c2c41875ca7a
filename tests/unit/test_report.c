#include "app/platform/clock.h"
#include "app/platform/report.h"
#include "tests/unit/support.h"

#include <pthread.h>
#include <pty.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { THREADS = 4, LINES_EACH = 50, TERMINAL_COLUMNS = 50 };

typedef struct {
    char text[1 << 14];
} transcript;

static void run_with_stderr(int file, void (*speak)(void)) {
    const int saved = dup(STDERR_FILENO);
    dup2(file, STDERR_FILENO);
    speak();
    dup2(saved, STDERR_FILENO);
    close(saved);
}

static transcript said_to_file(void (*speak)(void)) {
    transcript said = {""};
    const int file = memfd_create("stderr", 0);
    run_with_stderr(file, speak);
    assert_true(pread(file, said.text, sizeof said.text - 1, 0) >= 0);
    close(file);
    return said;
}

static transcript said_to_terminal(void (*speak)(void)) {
    transcript said = {""};
    int screen, line;
    const struct winsize size = {.ws_row = 24, .ws_col = TERMINAL_COLUMNS};
    assert_int_equal(openpty(&screen, &line, NULL, NULL, &size), 0);
    setenv("TERM", "xterm", 1);
    run_with_stderr(line, speak);
    close(line);
    for (ssize_t got, size_so_far = 0; (got = read(screen, said.text + size_so_far, 256)) > 0;) {
        size_so_far += got;
    }
    close(screen);
    return said;
}

static void speak_of_odd_names(void) {
    report_note("%s", "a\033[2J\n\xc2\x9b\xff\xc0\x80\xe2\x82 \xc3\xa9\xe6\xad\x8c");
    report_error(&(cqt_error){CQT_ERROR_IO, "b\nc"});
    report_error(&(cqt_error){CQT_ERROR_DEVICE, "build failed\nlog\a"});
    report_verbose("unseen");
}

static void control_characters_are_escaped(void **state) {
    (void)state;
    assert_string_equal(said_to_file(speak_of_odd_names).text,
                        "tonefall: a\\x1b[2J\\x0a\\xc2\\x9b\\xff\\xc0\\x80\\xe2\\x82 "
                        "\xc3\xa9\xe6\xad\x8c\n"
                        "tonefall: b\\x0ac\n"
                        "tonefall: build failed\nlog\\x07\n");
}

static void work_for_a_while(void) {
    report_progress("starting", 0);
    clock_sleep(0.35);
    report_progress("a name that is far too long for_the line\033.wav", 0.5);
    report_warning("odd");
    report_progress_end();
}

static void the_bar_is_for_terminals_and_gives_way_to_messages(void **state) {
    (void)state;
    assert_string_equal(said_to_file(work_for_a_while).text, "tonefall: warning: odd\n");
    assert_string_equal(said_to_terminal(work_for_a_while).text,
                        "\r[############............]  50% _the line\\x1b.wav\033[K"
                        "\r\033[Ktonefall: warning: odd\r\n");
}

static void *chatter(void *unused) {
    for (int i = 0; i < LINES_EACH; i++) {
        report_progress("busy", 0.5);
        report_note("one whole line");
    }
    return unused;
}

static void chatter_on_threads(void) {
    pthread_t threads[THREADS];
    for (size_t i = 0; i < THREADS; i++) {
        pthread_create(&threads[i], NULL, chatter, NULL);
    }
    for (size_t i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
    }
    report_progress_end();
}

static void assert_whole_lines(void (*speak)(void), size_t speakers) {
    static const char line[] = "tonefall: one whole line\n";
    const transcript said = said_to_file(speak);
    assert_int_equal(strlen(said.text), strlen(line) * speakers * LINES_EACH);
    for (const char *at = said.text; *at; at += strlen(line)) {
        assert_memory_equal(at, line, strlen(line));
    }
}

static void threads_do_not_break_into_each_others_lines(void **state) {
    (void)state;
    assert_whole_lines(chatter_on_threads, THREADS);
}

static void *trace_as_a_library_does(void *unused) {
    for (int i = 0; i < LINES_EACH; i++) {
        fputs("tonefall: one whole line\n", stderr);
        clock_sleep(0.0001);
    }
    return unused;
}

static void chatter_beside_a_library(void) {
    pthread_t library;
    pthread_create(&library, NULL, trace_as_a_library_does, NULL);
    chatter_on_threads();
    pthread_join(library, NULL);
}

static void a_library_does_not_break_into_a_line(void **state) {
    (void)state;
    for (int round = 0; round < 10; round++) {
        assert_whole_lines(chatter_beside_a_library, THREADS + 1);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(control_characters_are_escaped),
        cmocka_unit_test(the_bar_is_for_terminals_and_gives_way_to_messages),
        cmocka_unit_test(threads_do_not_break_into_each_others_lines),
        cmocka_unit_test(a_library_does_not_break_into_a_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
