#include "app/commands/commands.h"

int command_notes(const options *opts) {
    (void)opts;
    return STATUS_FAILED;
}
