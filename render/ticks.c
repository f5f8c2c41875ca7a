#include "render/ticks.h"

#include <math.h>
#include <stdio.h>

#define MINUS "−"

/** Forgives the rounding in a number that should be round. */
static const double SLACK = 1 + 1e-9;

tick_step ticks_decimal_step(double least) {
    double power = pow(10, floor(log10(least)));
    if (least <= power * SLACK) {
        return (tick_step){power, 5};
    }
    if (least <= 2 * power * SLACK) {
        return (tick_step){2 * power, 4};
    }
    return (tick_step){(least <= 5 * power * SLACK ? 5 : 10) * power, 5};
}

tick_step ticks_time_step(double least_seconds) {
    enum { MINUTE = 60, HOUR = 3600 };
    static const tick_step CLOCK[] = {{15, 3},          {30, 6},          {MINUTE, 6},
                                      {2 * MINUTE, 4},  {5 * MINUTE, 5},  {10 * MINUTE, 5},
                                      {15 * MINUTE, 3}, {30 * MINUTE, 6}, {HOUR, 6}};
    if (least_seconds <= 10) {
        return ticks_decimal_step(least_seconds);
    }
    for (size_t i = 0; i < sizeof CLOCK / sizeof *CLOCK; i++) {
        if (least_seconds <= CLOCK[i].major) {
            return CLOCK[i];
        }
    }
    tick_step hours = ticks_decimal_step(least_seconds / HOUR);
    return (tick_step){hours.major * HOUR, hours.divisions};
}

double ticks_next_hz(double hz, double least_ratio) {
    static const struct {
        double closest_ratio, members[11];
    } SERIES[] = {{1.2, {1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10}},
                  {4.0 / 3, {1, 1.5, 2, 3, 5, 7, 10}},
                  {2, {1, 2, 5, 10}},
                  {3, {1, 3, 10}},
                  {10, {1, 10}}};
    if (least_ratio < 1.1) {
        /* The step must last to the next number that coarser steps share, or it leaves a gap. */
        double block =
            10 * pow(10, floor(log10(ticks_decimal_step(hz * (least_ratio - 1)).major * SLACK)));
        double end = block * (floor(hz * SLACK / block) + 1);
        double step = ticks_decimal_step(end * (least_ratio - 1)).major;
        return step * ceil(hz * least_ratio / SLACK / step);
    }
    double decade = pow(10, floor(log10(hz * SLACK)));
    for (size_t i = 0; i < sizeof SERIES / sizeof *SERIES; i++) {
        if (SERIES[i].closest_ratio < least_ratio) {
            continue;
        }
        const double *member = SERIES[i].members;
        while (*member < 10 && *member * decade <= hz * SLACK) {
            member++;
        }
        return *member * decade;
    }
    return decade * pow(10, ceil(log10(least_ratio)));
}

int ticks_decimals(double step) {
    return (int)fmin(fmax(-floor(log10(step * SLACK)), 0), 9);
}

number_label label_time(double time_seconds, double step_seconds, bool as_clock) {
    int decimals = ticks_decimals(step_seconds);
    if (!as_clock) {
        return label_number(time_seconds, decimals, false, " s");
    }
    /* Rounded first, so that 59.96 s carries into the minutes. */
    double unit = pow(10, decimals), rounded = round(fabs(time_seconds) * unit) / unit;
    double hours = floor(rounded / 3600), minutes = fmod(floor(rounded / 60), 60);
    int width = decimals > 0 ? decimals + 3 : 2;
    const char *sign = time_seconds < 0 && rounded > 0 ? MINUS : "";
    number_label label;
    if (hours > 0) {
        snprintf(label.text, sizeof label.text, "%s%.0f:%02.0f:%0*.*f", sign, hours, minutes, width,
                 decimals, fmod(rounded, 60));
    } else {
        snprintf(label.text, sizeof label.text, "%s%.0f:%0*.*f", sign, minutes, width, decimals,
                 fmod(rounded, 60));
    }
    return label;
}

number_label label_round_hz(double hz) {
    number_label label;
    bool kilo = hz * SLACK >= 1000 && fabs(remainder(hz, 100)) < 1e-6;
    snprintf(label.text, sizeof label.text, "%g %s", kilo ? hz / 1000 : hz, kilo ? "kHz" : "Hz");
    return label;
}

number_label label_hz(double hz) {
    return label_number(hz, (hz < 100) + (hz < 2000), false, " Hz");
}

number_label label_number(double value, int decimals, bool always_signed, const char *unit) {
    double rounded = round(value * pow(10, decimals)) / pow(10, decimals);
    const char *sign = rounded < 0 ? MINUS : rounded > 0 && always_signed ? "+" : "";
    number_label label;
    snprintf(label.text, sizeof label.text, "%s%.*f%s", sign, decimals, fabs(rounded), unit);
    return label;
}
