#include "app/picture/overlay.h"

const picture_overlay notes_overlay = {.stage = NULL};
