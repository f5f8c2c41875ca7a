/** `tonefall notes`: every note as CSV, or as MIDI with the tempo map, metre and key. */
#include "app/commands/commands.h"
#include "app/commands/transcription.h"
#include "app/formats/midi.h"

static bool write_csv(cqt_note_list list, const cqt_naming *naming, output *out, cqt_error *error) {
    output_printf(out, NULL, "start,end,midi,note,velocity,confidence\n");
    for (size_t i = 0; i < list.count; i++) {
        const cqt_heard_note *note = &list.notes[i];
        output_printf(out, NULL, "%.4f,%.4f,%d,%s,%d,%.3f\n", note->start_seconds,
                      note->end_seconds, note->note,
                      cqt_note_name(note->note, naming, CQT_ASCII).text, note->velocity,
                      note->confidence);
    }
    return output_check(out, error);
}

static bool write_midi(const transcription *found, const options *opts, output *out,
                       cqt_error *error) {
    midi_track *track = midi_create(error);
    for (size_t i = 0; track && i < found->notes.count; i++) {
        const cqt_heard_note *note = &found->notes.notes[i];
        midi_add_note(
            track, (midi_note){note->start_seconds, note->end_seconds, note->note, note->velocity});
    }
    const midi_score score = {.beats = found->beats,
                              .key = found->key,
                              .quantise = opts->quantise,
                              .beat_grid = opts->beat_grid,
                              .trim = opts->quantise};
    const bool done = track && midi_write_score(track, &score, out, error);
    midi_destroy(track);
    return done;
}

static bool convert(batch_lane *lane, batch_job *job, cqt_error *error) {
    const options *opts = lane->opts;
    transcription found;
    const bool done = transcription_run(lane, job, &found, error) &&
                      (opts->format == FORMAT_MID
                           ? write_midi(&found, opts, job->out, error)
                           : write_csv(found.notes, &opts->settings.naming, job->out, error));
    transcription_free(&found);
    return done;
}

int command_notes(const options *opts) {
    return batch_run(opts, &(batch_command){.convert = convert, .release = note_device_release});
}
