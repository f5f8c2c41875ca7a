#include "app/analysis/beat_search.h"

bool beat_search(const cqt_source *source, double sample_rate, double origin_seconds,
                 cqt_note_list candidates, beat_list *out, cqt_error *error) {
    cqt_note_list notes = {0};
    bool done = cqt_notes_append(&notes, candidates.notes, candidates.count, error);
    cqt_notes_select(&notes, CQT_DEFAULT_CONFIDENCE);
    for (size_t i = 0; i < notes.count; i++) {
        notes.notes[i].start_seconds -= origin_seconds;
        notes.notes[i].end_seconds -= origin_seconds;
    }
    cqt_beats *found =
        done ? cqt_find_beats(source, sample_rate, notes.notes, notes.count, error) : NULL;
    done = found && beat_list_copy(*found, out, error);
    for (size_t i = 0; done && i < out->count; i++) {
        out->beats[i].seconds += origin_seconds;
    }
    cqt_beats_destroy(found);
    cqt_notes_free(&notes);
    return done;
}
