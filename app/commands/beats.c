/** `tonefall beats`: the beats as CSV, or with the tempo, metre and key as JSON. */
#include "app/commands/commands.h"
#include "app/commands/transcription.h"

#include <jansson.h>
#include <math.h>
#include <stdlib.h>

static bool write_csv(cqt_beats beats, output *out, cqt_error *error) {
    output_printf(out, NULL, "time,beat\n");
    for (size_t i = 0; i < beats.count; i++) {
        output_printf(out, NULL, "%.3f,%u\n", beats.beats[i].seconds, beats.beats[i].number);
    }
    return output_check(out, error);
}

static bool write_json(const transcription *found, output *out, cqt_error *error) {
    json_t *list = json_array();
    bool whole = true;
    for (size_t i = 0; whole && i < found->beats.count; i++) {
        const cqt_beat beat = found->beats.beats[i];
        whole = json_array_append_new(list, json_pack("{s:f, s:i}", "time",
                                                      round(1000 * beat.seconds) / 1000, "beat",
                                                      (int)beat.number)) == 0;
    }
    const double tempo = round(100 * cqt_beats_tempo(found->beats)) / 100;
    const unsigned metre = cqt_beats_per_bar(found->beats);
    const cqt_name key = cqt_key_name(found->key, CQT_ASCII);
    json_t *root =
        json_pack("{s:o, s:o, s:s?, s:o}", "tempo", tempo > 0 ? json_real(tempo) : json_null(),
                  "metre", metre ? json_integer(metre) : json_null(), "key",
                  *key.text ? key.text : NULL, "beats", list);
    char *text = whole ? json_dumps(root, JSON_INDENT(2) | JSON_REAL_PRECISION(12)) : NULL;
    const bool done = text ? output_printf(out, error, "%s\n", text) : cqt_out_of_memory(error);
    free(text);
    json_decref(root);
    return done;
}

static bool convert(batch_lane *lane, batch_job *job, cqt_error *error) {
    transcription found;
    const bool done = transcription_run(lane, job, &found, error) &&
                      (lane->opts->format == FORMAT_JSON ? write_json(&found, job->out, error)
                                                         : write_csv(found.beats, job->out, error));
    transcription_free(&found);
    return done;
}

int command_beats(const options *opts) {
    return batch_run(opts, &(batch_command){.convert = convert, .release = note_device_release});
}
