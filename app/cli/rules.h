/** What options mean together. */
#pragma once

#include "app/cli/options.h"

/** Completes options that were read one by one. Of two that clash, the one with the stronger
 *  origin stays; between equals it is an error. So is a flag that could have no effect. */
bool rules_apply(options *opts, cqt_error *error);
