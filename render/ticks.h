/** Round numbers for scales, and how numbers are written. Pure functions. */
#pragma once

#include <stdbool.h>

typedef struct {
    char text[32];
} number_label;

typedef struct {
    double major;
    int divisions; /**< Into which minor ticks cut a major step. */
} tick_step;

/** The smallest of 1, 2 and 5 times a power of ten that is at least `least`. */
tick_step ticks_decimal_step(double least);

/** Likewise, but from seconds up as a clock counts: 15 s, 30 s, 1 min. */
tick_step ticks_time_step(double least_seconds);

/** The first round frequency above `hz`, in a series whose members are at least `least_ratio`
 *  apart. Call it with its own answer to go through the series. */
double ticks_next_hz(double hz, double least_ratio);

/** With as many decimals as `step_seconds` has: "2.5 s", or as a clock "1:02.5" and "1:00:02.5". */
number_label label_time(double time_seconds, double step_seconds, bool as_clock);

/** "440 Hz" or "1.5 kHz", with no needless zeros. */
number_label label_round_hz(double hz);

/** To about a cent: "55.02 Hz", "440.2 Hz", "3520 Hz". */
number_label label_hz(double hz);

/** With a true minus sign, and a plus if `always_signed`. `unit` follows as it is. */
number_label label_number(double value, int decimals, bool always_signed, const char *unit);

/** How many decimals the multiples of a round step need. */
int ticks_decimals(double step);
