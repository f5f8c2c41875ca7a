#include "app/platform/signals.h"

#include <signal.h>
#include <stdatomic.h>
#include <stddef.h>

static atomic_int stop_signal;

static void request_stop(int number) {
    stop_signal = number;
}

void signals_install(void) {
    static const int stoppers[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < sizeof stoppers / sizeof *stoppers; i++) {
        struct sigaction before;
        sigaction(stoppers[i], NULL, &before);
        const bool under_nohup = stoppers[i] == SIGHUP && before.sa_handler == SIG_IGN;
        if (!under_nohup) {
            sigaction(stoppers[i], &(struct sigaction){.sa_handler = request_stop}, NULL);
        }
    }
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}

bool signals_stop_requested(void) {
    return stop_signal != 0;
}

void signals_pass_on(void) {
    const int number = stop_signal;
    if (number) {
        signal(number, SIG_DFL);
        raise(number);
    }
}
