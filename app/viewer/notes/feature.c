#include "app/viewer/viewer_internal.h"

const viewer_feature notes_feature = {.page_name = NULL};
