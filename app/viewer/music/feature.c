#include "app/viewer/viewer_internal.h"

const viewer_feature music_feature = {.page_name = NULL};
