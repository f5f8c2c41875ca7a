#include "app/formats/measurements.h"

#include <jansson.h>
#include <math.h>

/** The columns between the note's name and its verdict. */
enum { FIGURES = 5 };
static const char *const figure_names[FIGURES] = {"cents", "drift", "vibrato_hz", "vibrato_cents",
                                                  "db"};
static const int figure_decimals[FIGURES] = {2, 1, 2, 1, 1};

/** Never to -0. */
static double rounded(double value, int decimals) {
    return round(value * pow(10, decimals)) / pow(10, decimals) + 0.0;
}

/** NaN for one that the note does not have. */
static double figure(const cqt_result *result, size_t column) {
    const cqt_measurement *sung = &result->sung;
    const bool vibrato = sung->vibrato_hz > 0;
    const double values[FIGURES] = {result->cents, sung->drift_cents_per_second,
                                    vibrato ? sung->vibrato_hz : NAN,
                                    vibrato ? sung->vibrato_cents : NAN, sung->db};
    return result->verdict == CQT_MISSED ? NAN : rounded(values[column], figure_decimals[column]);
}

void measurements_write_csv(const measured_notes *notes, output *out) {
    output_printf(out, NULL, "start,end,midi,note");
    for (size_t column = 0; column < FIGURES; column++) {
        output_printf(out, NULL, ",%s", figure_names[column]);
    }
    output_printf(out, NULL, ",verdict\n");
    for (size_t i = 0; i < notes->count; i++) {
        const cqt_result *result = &notes->results[i];
        output_printf(out, NULL, "%.3f,%.3f,%d,%s", result->sung.start_seconds,
                      result->sung.end_seconds, result->note,
                      cqt_note_name(result->note, &notes->naming, CQT_ASCII).text);
        for (size_t column = 0; column < FIGURES; column++) {
            const double value = figure(result, column);
            output_printf(out, NULL, isnan(value) ? "," : ",%.*f", figure_decimals[column], value);
        }
        output_printf(out, NULL, ",%s\n", cqt_verdict_name(result->verdict));
    }
}

static json_t *note_json(const cqt_result *result, const cqt_naming *naming) {
    json_t *note = json_pack("{sf sf si ss}", "start", rounded(result->sung.start_seconds, 3),
                             "end", rounded(result->sung.end_seconds, 3), "midi", result->note,
                             "note", cqt_note_name(result->note, naming, CQT_ASCII).text);
    for (size_t column = 0; column < FIGURES; column++) {
        const double value = figure(result, column);
        json_object_set_new(note, figure_names[column],
                            isnan(value) ? json_null() : json_real(value));
    }
    json_object_set_new(note, "verdict", json_string(cqt_verdict_name(result->verdict)));
    return note;
}

static json_t *pitch_json(const measured_notes *notes, double hz) {
    const int note = cqt_temperament_nearest(notes->temperament, hz, notes->naming.a4_hz).note;
    return json_pack("{si ss sf}", "midi", note, "note",
                     cqt_note_name(note, &notes->naming, CQT_ASCII).text, "hz", rounded(hz, 2));
}

static json_t *summary_json(const measured_notes *notes) {
    const cqt_summary summary = cqt_summarize(notes->results, notes->count, notes->targeted);
    json_t *object = json_pack("{sI}", "notes", (json_int_t)summary.notes);
    for (cqt_verdict verdict = CQT_GOOD; verdict <= CQT_MISSED; verdict++) {
        json_object_set_new(object, cqt_verdict_name(verdict),
                            json_integer((json_int_t)summary.verdicts[verdict]));
    }
    const bool sung = summary.notes > summary.verdicts[CQT_MISSED];
    json_object_set_new(object, "share_in_tune", json_real(rounded(summary.share_in_tune, 4)));
    const char *const names[] = {"mean_error_cents", "mean_cents", "drift_cents"};
    const double values[] = {summary.mean_error_cents, summary.mean_cents, summary.drift_cents};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        json_object_set_new(object, names[i],
                            sung ? json_real(rounded(values[i], 2)) : json_null());
    }
    json_object_set_new(object, "range",
                        sung ? json_pack("{so so}", "lowest", pitch_json(notes, summary.lowest_hz),
                                         "highest", pitch_json(notes, summary.highest_hz))
                             : json_null());
    return object;
}

static int write_text(const char *text, size_t size, void *out) {
    return output_write(out, text, size, NULL) ? 0 : -1;
}

bool measurements_write_json(const measured_notes *notes, output *out, cqt_error *error) {
    json_t *list = json_array();
    for (size_t i = 0; i < notes->count; i++) {
        json_array_append_new(list, note_json(&notes->results[i], &notes->naming));
    }
    const bool whole = json_array_size(list) == notes->count;
    json_t *root = json_pack("{so so}", "summary", summary_json(notes), "notes", list);
    if (root && whole) {
        json_dump_callback(root, write_text, out, JSON_INDENT(2) | JSON_REAL_PRECISION(10));
    }
    const bool made = root && whole;
    json_decref(root);
    return made ? output_write(out, "\n", 1, error) : cqt_out_of_memory(error);
}
