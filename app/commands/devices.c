#include "app/commands/commands.h"

int command_devices(const options *opts) {
    return opts ? STATUS_FAILED : STATUS_USAGE;
}
