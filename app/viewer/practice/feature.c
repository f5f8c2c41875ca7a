#include "app/viewer/viewer_internal.h"

const viewer_feature practice_feature = {.page_name = NULL};
