/** The window's events are the ones that the widgets read. */
#pragma once

#include "render/widgets/input_event.h"
