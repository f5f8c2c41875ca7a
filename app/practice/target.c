#include "app/practice/target.h"

#include "app/formats/decoder.h"
#include "app/project/loader.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool open_recording(const char *path, const char *part, progress_hook progress,
                           target_file *out, cqt_error *error) {
    if (part && *part && strcmp(part, "1") != 0) {
        return cqt_fail(error, CQT_ERROR_RANGE,
                        "a recording has one part, its melody; only a MIDI file has a part '%s'",
                        part);
    }
    loader *load = loader_start(path, &(loader_options){.channel_only = true}, error);
    performance sung = {0};
    bool done = load && loader_wait(load, error);
    if (done) {
        take_channel audio = {.audio = loader_take(load)};
        const cqt_source source = take_source(&audio);
        const performance_request request = {
            &source, take_format(audio.audio).sample_rate, 0, INFINITY, 0, progress};
        done = performance_measure(&request, &sung, error) &&
               (sung.notes.count || cqt_fail(error, CQT_ERROR_RANGE, "no melody is heard in it"));
    }
    out->melody = sung.notes;
    sung.notes = (cqt_measurements){0};
    performance_release(&sung);
    loader_destroy(load);
    return done;
}

bool target_open(const char *path, const char *part, progress_hook progress, target_file *out,
                 cqt_error *error) {
    *out = (target_file){0};
    cqt_error cause;
    bool done;
    if (song_is_midi(path)) {
        out->music = song_read(path, &cause);
        done = out->music && song_find_part(out->music, part, &out->part, &cause);
    } else {
        done = open_recording(path, part, progress, out, &cause);
    }
    return done || cqt_fail(error, cause.code, "%s: %s", decoder_name(path), cause.message);
}

void target_release(target_file *target) {
    song_destroy(target->music);
    cqt_measurements_release(&target->melody);
    *target = (target_file){0};
}

cqt_target *target_notes(const target_file *target, const cqt_temperament *temperament,
                         double a4_hz, size_t *count, cqt_error *error) {
    const song *music = target->music;
    cqt_target *notes = calloc(
        1 + (music ? music->parts[target->part].note_count : target->melody.count), sizeof *notes);
    *count = 0;
    if (!notes) {
        cqt_out_of_memory(error);
        return NULL;
    }
    for (size_t i = 0; music && i < music->note_count; i++) {
        const song_note *note = &music->notes[i];
        if (note->part == target->part) {
            notes[(*count)++] = (cqt_target){note->start_seconds, note->end_seconds, note->note,
                                             cqt_temperament_hz(temperament, note->note, a4_hz)};
        }
    }
    for (size_t i = 0; !music && i < target->melody.count; i++) {
        const cqt_measurement *note = &target->melody.notes[i];
        notes[(*count)++] =
            (cqt_target){note->start_seconds, note->end_seconds,
                         cqt_temperament_nearest(temperament, note->hz, a4_hz).note, note->hz};
    }
    return notes;
}
