#include "app/commands/commands.h"

int command_audio(const options *opts) {
    (void)opts;
    return STATUS_FAILED;
}
