/** `tonefall chords`: the chords as CSV, or as a .lab file. */
#include "app/commands/commands.h"
#include "app/commands/transcription.h"

static bool convert(batch_lane *lane, batch_job *job, cqt_error *error) {
    transcription found;
    const bool done = transcription_run(lane, job, &found, error);
    const char separator = lane->opts->format == FORMAT_LAB ? '\t' : ',';
    if (done && lane->opts->format != FORMAT_LAB) {
        output_printf(job->out, NULL, "start,end,chord\n");
    }
    for (size_t i = 0; done && i < found.chords.count; i++) {
        const cqt_chord_span span = found.chords.spans[i];
        output_printf(job->out, NULL, "%.6f%c%.6f%c%s\n", span.start_seconds, separator,
                      span.end_seconds, separator, cqt_chord_label(span.chord, found.key).text);
    }
    transcription_free(&found);
    return done && output_check(job->out, error);
}

int command_chords(const options *opts) {
    return batch_run(opts, &(batch_command){.convert = convert, .release = note_device_release});
}
