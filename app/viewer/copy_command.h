/** The command that puts this view's `tonefall render` command on the clipboard. */
#pragma once

#include "app/viewer/command.h"

void copy_render_command(viewer *v, const command_args *args);
