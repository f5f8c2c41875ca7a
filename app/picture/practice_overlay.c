#include "app/picture/overlay.h"

const picture_overlay practice_overlay = {.stage = NULL};
