#include "app/viewer/feature.h"

const viewer_feature *const viewer_features[] = {&interface_feature,
                                                 &listening_feature,
                                                 &notes_feature,
                                                 &music_feature,
                                                 &practice_feature,
                                                 &framing_feature,
                                                 NULL};
