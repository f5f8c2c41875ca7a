#include "app/viewer/viewer_internal.h"

const viewer_feature listening_feature = {.page_name = NULL};
