/** Lists of notes, and the choice of notes among candidates. */
#include <tonefall/transcribe.h>

#include <stdlib.h>
#include <string.h>

bool cqt_notes_append(cqt_note_list *list, const cqt_heard_note *notes, size_t count,
                      cqt_error *error) {
    if (!list || (!notes && count)) {
        return cqt_fail(error, CQT_ERROR_ARGUMENT, "%s NULL",
                        list ? "the notes are" : "the list is");
    }
    if (count > list->capacity - list->count) {
        const size_t capacity = 2 * list->capacity + count;
        cqt_heard_note *grown = reallocarray(list->notes, capacity, sizeof *grown);
        if (!grown) {
            return cqt_out_of_memory(error);
        }
        list->notes = grown;
        list->capacity = capacity;
    }
    if (count) {
        memcpy(list->notes + list->count, notes, count * sizeof *notes);
        list->count += count;
    }
    return true;
}

void cqt_notes_free(cqt_note_list *list) {
    if (list) {
        free(list->notes);
        *list = (cqt_note_list){0};
    }
}

static int by_start(const void *left, const void *right) {
    const cqt_heard_note *a = left, *b = right;
    if (a->start_seconds != b->start_seconds) {
        return a->start_seconds < b->start_seconds ? -1 : 1;
    }
    return (a->note > b->note) - (a->note < b->note);
}

/** Quick for a list that was in order before some notes were appended. */
static void sort_notes(cqt_heard_note *notes, size_t count) {
    size_t ordered = 1;
    while (ordered < count && by_start(&notes[ordered - 1], &notes[ordered]) <= 0) {
        ordered++;
    }
    if (ordered == count) {
        return;
    }
    qsort(notes + ordered, count - ordered, sizeof *notes, by_start);
    size_t first = ordered;
    while (first > 0 && by_start(&notes[first - 1], &notes[ordered]) > 0) {
        first--;
    }
    qsort(notes + first, count - first, sizeof *notes, by_start);
}

void cqt_notes_select(cqt_note_list *list, float confidence) {
    if (!list || !list->count) {
        return;
    }
    sort_notes(list->notes, list->count);
    cqt_heard_note *latest[CQT_HEARD_NOTES] = {0};
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        const cqt_heard_note note = list->notes[i];
        const unsigned index = (unsigned)note.note - CQT_LOWEST_HEARD_NOTE;
        cqt_heard_note *before = index < CQT_HEARD_NOTES ? latest[index] : NULL;
        if (note.confidence >= confidence) {
            if (index < CQT_HEARD_NOTES) {
                latest[index] = &list->notes[kept];
            }
            list->notes[kept++] = note;
        } else if (before && before->end_seconds == note.start_seconds) {
            before->end_seconds = note.end_seconds;
        }
    }
    list->count = kept;
}
