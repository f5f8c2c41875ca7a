#include "app/commands/commands.h"

int command_marks(const options *opts) {
    (void)opts;
    return STATUS_FAILED;
}
