/** A performance's summary and its notes in words, for the panel and the pupil's page. */
#pragma once

#include "app/platform/text.h"
#include "app/practice/assessment.h"

/** "71% in tune". */
short_string wording_score(const cqt_summary *summary);

/** "Mean error 22¢", "range C3–A3" and "drift −4¢", with `separator` between them. */
short_string wording_figures(const cqt_summary *summary, const cqt_temperament *temperament,
                             const cqt_naming *naming, const char *separator);

/** "−64¢ flat", or "missed". */
short_string wording_verdict(const cqt_result *result);

/** What is sung to a ranked note, in quotation marks; or "". */
short_string wording_syllable(const assessment *judged, const cqt_result *result);

/** "Work on: G4 at 0:02, −64¢ flat", and so on for the few worst notes. */
short_string wording_advice(const assessment *judged, const cqt_naming *naming);
