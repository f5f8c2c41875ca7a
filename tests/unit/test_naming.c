#include "app/commands/naming.h"
#include "tests/unit/support.h"

#include <string.h>

static void adds_only_the_detail_that_is_needed(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"music/alone.v2.flac", "out/alone.v2.npy"},
        {"bare", "out/bare.npy"},
        {".hidden", "out/.hidden.npy"},
        {"-", "out/stdin.npy"},
        {"song.wav", "out/song.wav.npy"},
        {"Song.mp3", "out/Song.mp3.npy"},
        {"../x/01.wav", "out/x_01.wav.npy"},
        {"/y/01.wav", "out/y_01.wav.npy"},
        {"up.wav", "out/up.wav-9.npy"},
        {"../up.wav", "out/up.wav-10.npy"},
        {"bare", NULL},
    };
    enum { COUNT = sizeof cases / sizeof *cases };
    const char *inputs[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        inputs[i] = cases[i][0];
    }
    char **paths = naming_create(inputs, COUNT, "out", "npy");
    for (size_t i = 0; i < COUNT - 1; i++) {
        assert_string_equal(paths[i], cases[i][1]);
    }
    assert_null(paths[COUNT - 1]);
    naming_destroy(paths, COUNT);
}

static void never_gives_one_name_twice(void **state) {
    (void)state;
    enum { COUNT = 300, LENGTH = 5 };
    static const char letters[] = "aA./_-1";
    char names[COUNT][LENGTH + 1] = {0};
    const char *inputs[COUNT];
    uint64_t seed = 3;
    for (size_t i = 0; i < COUNT; i++) {
        for (size_t at = 0; at <= i % LENGTH; at++) {
            names[i][at] = letters[(int)random_between(&seed, 0, sizeof letters - 1)];
        }
        inputs[i] = names[i];
    }
    char **paths = naming_create(inputs, COUNT, "out/", "csv");
    for (size_t i = 0; i < COUNT; i++) {
        assert_true(!paths[i] || !strchr(paths[i] + strlen("out/"), '/'));
        for (size_t other = 0; paths[i] && other < i; other++) {
            assert_true(!paths[other] || strcasecmp(paths[i], paths[other]) != 0);
        }
    }
    naming_destroy(paths, COUNT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(adds_only_the_detail_that_is_needed),
        cmocka_unit_test(never_gives_one_name_twice),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
