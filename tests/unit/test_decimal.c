#include "app/formats/decimal.h"
#include "tests/unit/support.h"

#include <float.h>
#include <math.h>
#include <stdio.h>

static void assert_as_printf(float value) {
    char written[DECIMAL_MAX_BYTES], expected[32];
    *decimal_write(written, value) = '\0';
    snprintf(expected, sizeof expected, "%.7g", value);
    assert_string_equal(written, expected);
}

static void agrees_with_printf_at_the_edges(void **state) {
    (void)state;
    const float values[] = {0, -0.0F, 0.5F, -200, 1234567.5F, FLT_MAX, FLT_MIN, FLT_TRUE_MIN};
    for (size_t i = 0; i < sizeof values / sizeof *values; i++) {
        assert_as_printf(values[i]);
    }
    for (int power = -45; power <= 38; power++) {
        const float round = (float)pow(10, power);
        assert_as_printf(round);
        assert_as_printf(nextafterf(round, 0));
        assert_as_printf(nextafterf(round, INFINITY));
    }
}

static void agrees_with_printf_at_every_size(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (int i = 0; i < 200000; i++) {
        assert_as_printf((float)((i % 2 ? -1 : 1) * exp2(random_between(&seed, -149, 127))));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(agrees_with_printf_at_the_edges),
        cmocka_unit_test(agrees_with_printf_at_every_size),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
