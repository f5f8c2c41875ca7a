#include "app/commands/commands.h"

int command_render(const options *opts) {
    return opts ? STATUS_FAILED : STATUS_USAGE;
}
