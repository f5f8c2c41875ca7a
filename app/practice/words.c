#include "app/practice/words.h"

#include <glib.h>
#include <math.h>
#include <stdlib.h>

#define EARLY_SECONDS 0.15 /* Karaoke files may show a syllable a little before its note. */
#define UNSUNG_SECONDS 0.5 /* The length of one that has no note. */

static bool runs_right_to_left(const char *text) {
    const GUnicodeScript script = g_unichar_get_script(g_utf8_get_char(text + (text[0] == ' ')));
    return script == G_UNICODE_SCRIPT_HEBREW || script == G_UNICODE_SCRIPT_ARABIC;
}

bool words_lay(target_words *words, const song *music, size_t part, double offset_seconds,
               cqt_timing timing, assessment *judged, cqt_error *error) {
    words_release(words);
    if (!music || !judged->target_count) {
        return true;
    }
    words->syllables = calloc(music->syllable_count + 1, sizeof *words->syllables);
    if (!words->syllables) {
        return cqt_out_of_memory(error);
    }
    const size_t track = song_words_track(music, part), count = judged->target_count;
    for (size_t i = 0, note = 0; i < music->syllable_count; i++) {
        const song_syllable *syllable = &music->syllables[i];
        double seconds = syllable->seconds + offset_seconds;
        if (syllable->track != track) {
            continue;
        }
        while (note + 1 < count && judged->written[note + 1].start_seconds - seconds <=
                                       seconds - judged->written[note].start_seconds) {
            note++;
        }
        scene_target *target = &judged->targets[note];
        const bool sung = fabs(judged->written[note].start_seconds - seconds) < EARLY_SECONDS;
        if (timing == CQT_OWN_TIME) {
            seconds = cqt_sung_seconds(judged->written, judged->answers, count, seconds);
        }
        target->syllable = sung && !target->syllable ? syllable->text : target->syllable;
        words->syllables[words->count++] =
            (scene_syllable){seconds, sung ? target->note.end_seconds : seconds + UNSUNG_SECONDS,
                             syllable->text, syllable->starts_line};
        words->right_to_left |= runs_right_to_left(syllable->text);
    }
    return true;
}

void words_release(target_words *words) {
    free(words->syllables);
    *words = (target_words){0};
}
