#include "app/platform/output.h"
#include "tests/unit/scratch.h"
#include "tests/unit/support.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static output *begin(const char *path, output_mode mode, const char *text) {
    output *out = output_open(path, mode, NULL);
    assert_non_null(out);
    assert_true(output_printf(out, NULL, "%s", text));
    return out;
}

static void finish(output *out, const char *expected_path) {
    assert_true(output_commit(out, NULL));
    assert_string_equal(output_path(out), expected_path);
    output_close(out);
}

static void save(const char *path, const char *text) {
    finish(begin(path, OUTPUT_REPLACE, text), path);
}

static void assert_reads(int descriptor, const char *expected) {
    char text[64] = "";
    assert_true(read(descriptor, text, sizeof text - 1) >= 0);
    close(descriptor);
    assert_string_equal(text, expected);
}

static void assert_holds(const char *path, const char *expected) {
    assert_reads(open(path, O_RDONLY), expected);
}

static mode_t mode_of(const char *path) {
    struct stat status;
    assert_int_equal(lstat(path, &status), 0);
    return status.st_mode;
}

static void replaces_only_on_commit_and_keeps_permissions(void **state) {
    (void)state;
    save("a", "old");
    chmod("a", 0640);
    output_close(begin("a", OUTPUT_REPLACE, "abandoned"));
    output *out = begin("a", OUTPUT_REPLACE, "new");
    assert_true(output_seek(out, 0, NULL));
    assert_holds("a", "old");
    finish(out, "a");
    assert_holds("a", "new");
    assert_int_equal(mode_of("a") & ACCESSPERMS, 0640);
    assert_int_equal(scratch_count(), 1);
}

static void a_fresh_name_is_chosen_at_commit(void **state) {
    (void)state;
    output *first = begin("a.png", OUTPUT_FRESH_NAME, "1");
    output *second = begin("a.png", OUTPUT_FRESH_NAME, "2");
    finish(first, "a.png");
    assert_int_equal(symlink("nowhere", "a-2.png"), 0);
    finish(second, "a-3.png");
    assert_holds("a.png", "1");
    assert_holds("a-3.png", "2");
    assert_int_equal(scratch_count(), 3);
}

static void a_kept_file_comes_back_if_its_successor_fails(void **state) {
    (void)state;
    save("a.wav", "first");
    finish(begin("a.wav", OUTPUT_KEEP_OLD, "second"), "a.wav");
    assert_holds("a-2.wav", "first");

    output *out = begin("a.wav", OUTPUT_KEEP_OLD, "third");
    assert_true(output_commit(out, NULL));
    assert_holds("a.wav", "third");
    assert_false(output_seek(out, -1, NULL));
    output_close(out);
    assert_holds("a.wav", "second");
    assert_holds("a-3.wav", "third");
}

static void writes_through_links_and_into_pipes(void **state) {
    (void)state;
    assert_int_equal(mkdir("folder", 0700) || symlink("../real", "folder/link"), 0);
    save("folder/link", "through");
    assert_true(S_ISLNK(mode_of("folder/link")));
    assert_holds("real", "through");

    assert_int_equal(mkfifo("pipe", 0600), 0);
    const int reader = open("pipe", O_RDONLY | O_NONBLOCK);
    save("pipe", "piped");
    assert_reads(reader, "piped");
    assert_true(S_ISFIFO(mode_of("pipe")));
}

static void refuses_at_once_what_cannot_be_written(void **state) {
    (void)state;
    char too_long[300] = "";
    memset(too_long, 'x', sizeof too_long - 1);
    assert_int_equal(symlink("loop", "loop"), 0);
    const char *const paths[] = {"missing/a", ".", "loop", too_long};
    for (size_t i = 0; i < sizeof paths / sizeof *paths; i++) {
        cqt_error error;
        assert_null(output_open(paths[i], OUTPUT_REPLACE, &error));
        assert_non_null(strstr(error.message, paths[i]));
    }
}

static void knows_its_input_by_any_name(void **state) {
    (void)state;
    save("input", "sound");
    save("other", "sound");
    assert_int_equal(link("input", "hard") || symlink("input", "soft"), 0);
    assert_false(output_spares("./input", "input", NULL));
    assert_false(output_spares("hard", "input", NULL));
    assert_false(output_spares("input", "soft", NULL));
    assert_true(output_spares("other", "input", NULL));
    assert_true(output_spares("new", "input", NULL));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(replaces_only_on_commit_and_keeps_permissions),
        scratch_test(a_fresh_name_is_chosen_at_commit),
        scratch_test(a_kept_file_comes_back_if_its_successor_fails),
        scratch_test(writes_through_links_and_into_pipes),
        scratch_test(refuses_at_once_what_cannot_be_written),
        scratch_test(knows_its_input_by_any_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
