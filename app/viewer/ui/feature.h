/** The interface's commands that stand among others in the command table. */
#pragma once

#include "app/viewer/command.h"

/** Opens a text field on the chosen mark. */
void interface_rename_mark(viewer *v, const command_args *args);
