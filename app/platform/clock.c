#include "app/platform/clock.h"

#include <math.h>

double clock_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

void clock_sleep(double seconds) {
    if (seconds > 0) {
        const time_t whole = (time_t)seconds;
        nanosleep(&(struct timespec){whole, (long)((seconds - (double)whole) * 1e9)}, NULL);
    }
}

struct timespec clock_deadline(double seconds) {
    const double until = clock_seconds() + fmin(fmax(seconds, 0), 1e9);
    return (struct timespec){(time_t)until, (long)((until - floor(until)) * 1e9)};
}
