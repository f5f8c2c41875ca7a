#include "app/commands/commands.h"

int command_chords(const options *opts) {
    (void)opts;
    return STATUS_FAILED;
}
