/** Stands in front of cmocka's runner under qemu, which has no OpenCL and is about a hundred times
 *  slower at floating point. It leaves out the tests that need OpenCL and the longest ones. */
#include "tests/unit/engines.h"

#include <stdlib.h>
#include <string.h>

/* The linker gives these names. */
__typeof__(_cmocka_run_group_tests) __real__cmocka_run_group_tests, __wrap__cmocka_run_group_tests;

static bool is_left_out(const struct CMUnitTest *test) {
    /* By the start of their names. */
    static const char *const longest[] = {
        "a_sweep_leaves_no_alias",
        "any_tone_at_any_rate",
        "chords_and_vibrato_give_their_tuning",
        "finds_the_mistakes_at_any_tempo",
        "noise_within_the_range_comes_back",
        "notes_are_found_at_any_rate",
        "random_settings_match_the_definition",
        "rounding_does_not_pile_up",
        "settled_columns_are_those_of_the_whole",
        "the_needle_is_calm",
        "the_tuner_settles",
        "threads_stretches_and_live_audio",
    };
    bool found = test->setup_func == open_opencl;
    for (size_t i = 0; i < sizeof longest / sizeof *longest; i++) {
        found |= !getenv("TONEFALL_ALL_TESTS") && strstr(test->name, longest[i]) == test->name;
    }
    return found;
}

int __wrap__cmocka_run_group_tests(const char *group, const struct CMUnitTest *const tests,
                                   const size_t count, CMFixtureFunction setup,
                                   CMFixtureFunction teardown) {
    struct CMUnitTest *chosen = calloc(count, sizeof *chosen);
    if (!chosen) {
        return 1;
    }
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (is_left_out(&tests[i])) {
            print_message("Left out: %s\n", tests[i].name);
        } else {
            chosen[kept++] = tests[i];
        }
    }
    const int failures = __real__cmocka_run_group_tests(group, chosen, kept, setup, teardown);
    free(chosen);
    return failures;
}
