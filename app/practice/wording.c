#include "app/practice/wording.h"

#include "render/scene.h"
#include "render/ticks.h"

#include <glib.h>
#include <math.h>
#include <string.h>

enum { ADVISED_NOTES = 5 };

short_string wording_score(const cqt_summary *summary) {
    return string_of("%.0f%% in tune", 100 * summary->share_in_tune);
}

static cqt_name name_at(double hz, const cqt_temperament *temperament, const cqt_naming *naming) {
    return cqt_note_name(cqt_temperament_note(temperament, hz, naming->a4_hz).number, naming,
                         CQT_UTF8);
}

short_string wording_figures(const cqt_summary *summary, const cqt_temperament *temperament,
                             const cqt_naming *naming, const char *separator) {
    if (summary->notes == summary->verdicts[CQT_MISSED]) {
        return string_of("Nothing was sung");
    }
    const cqt_name lowest = name_at(summary->lowest_hz, temperament, naming);
    const cqt_name highest = name_at(summary->highest_hz, temperament, naming);
    const short_string range = strcmp(lowest.text, highest.text) == 0
                                   ? string_of("sung on %s", lowest.text)
                                   : string_of("range %s–%s", lowest.text, highest.text);
    return string_of("Mean error %.0f¢%s%s%sdrift %s", summary->mean_error_cents, separator,
                     range.text, separator, label_number(summary->drift_cents, 0, true, "¢").text);
}

short_string wording_verdict(const cqt_result *result) {
    const char *verdict = cqt_verdict_name(result->verdict);
    return result->verdict == CQT_MISSED
               ? string_of("%s", verdict)
               : string_of("%s %s", label_number(result->cents, 0, true, "¢").text, verdict);
}

short_string wording_syllable(const assessment *judged, const cqt_result *result) {
    short_string syllable = string_of("%s", assessment_syllable(judged, result));
    return *g_strstrip(syllable.text) ? string_of("“%s”", syllable.text) : syllable;
}

short_string wording_advice(const assessment *judged, const cqt_naming *naming) {
    const size_t faults = judged->summary.notes - judged->summary.verdicts[CQT_GOOD];
    short_string advice = string_of("%s", faults                  ? "Work on:  "
                                          : judged->summary.notes ? "Every note was in tune"
                                                                  : "");
    for (size_t i = 0; i < faults && i < ADVISED_NOTES; i++) {
        const cqt_result *result = &judged->ranked[i];
        const short_string syllable = wording_syllable(judged, result);
        const size_t length = strlen(advice.text);
        const short_string item = string_of(
            "%s%s%s%s at %s, %s", i ? SUBTITLE_SEPARATOR : "",
            cqt_note_name(result->note, naming, CQT_UTF8).text, syllable.text[0] ? " " : "",
            syllable.text, label_time(fmax(0, result->sung.start_seconds), 0.1, true).text,
            wording_verdict(result).text);
        if (g_strlcat(advice.text, item.text, sizeof advice.text) >= sizeof advice.text) {
            advice.text[length] = '\0';
            break;
        }
    }
    return advice;
}
