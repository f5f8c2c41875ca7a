#include "app/picture/overlay.h"

const picture_overlay music_overlay = {.stage = NULL};
