#include "app/commands/commands.h"

int command_measure(const options *opts) {
    (void)opts;
    return STATUS_FAILED;
}
