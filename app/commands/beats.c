#include "app/commands/commands.h"

int command_beats(const options *opts) {
    (void)opts;
    return STATUS_FAILED;
}
