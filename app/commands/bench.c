#include "app/commands/commands.h"

int command_bench(const options *opts) {
    return opts ? STATUS_FAILED : STATUS_USAGE;
}
