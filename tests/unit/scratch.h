/** A cmocka fixture that runs a test in an empty folder of its own. */
#pragma once

#include <stddef.h>

int scratch_enter(void **state);
int scratch_leave(void **state);

#define scratch_test(test) cmocka_unit_test_setup_teardown(test, scratch_enter, scratch_leave)

/** How many names the folder holds, hidden ones included. */
size_t scratch_count(void);
