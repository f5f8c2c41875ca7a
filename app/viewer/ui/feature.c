#include "app/viewer/viewer_internal.h"

const viewer_feature interface_feature = {.page_name = NULL};
