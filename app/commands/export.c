#include "app/commands/commands.h"

int command_export(const options *opts) {
    return opts ? STATUS_FAILED : STATUS_USAGE;
}
