#include "app/project/event.h"

#include "app/platform/text.h"

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { TEXT_BLOCK_BYTES = 256 };

/** Texts are packed into blocks, each twice the size of the last, that never move. */
typedef struct text_block {
    struct text_block *earlier;
    size_t used, capacity;
    char bytes[];
} text_block;

struct event_list {
    atomic_uint holders;
    timed_event *events;
    size_t count, capacity;
    double longest_seconds;
    text_block *texts;
};

event_list *event_list_create(cqt_error *error) {
    event_list *list = calloc(1, sizeof *list);
    if (!list) {
        cqt_out_of_memory(error);
        return NULL;
    }
    list->holders = 1;
    return list;
}

event_list *event_list_retain(event_list *list) {
    if (list) {
        list->holders++;
    }
    return list;
}

void event_list_destroy(event_list *list) {
    if (!list || --list->holders > 0) {
        return;
    }
    while (list->texts) {
        text_block *earlier = list->texts->earlier;
        free(list->texts);
        list->texts = earlier;
    }
    free(list->events);
    free(list);
}

static const char *keep_text(event_list *list, const char *text) {
    if (!text || !*text) {
        return "";
    }
    const size_t size = strlen(text) + 1;
    text_block *block = list->texts;
    if (!block || block->capacity - block->used < size) {
        const size_t capacity = size + (block ? 2 * block->capacity : TEXT_BLOCK_BYTES);
        if (!(block = malloc(sizeof *block + capacity))) {
            return NULL;
        }
        *block = (text_block){list->texts, 0, capacity};
        list->texts = block;
    }
    block->used += size;
    return memcpy(block->bytes + block->used - size, text, size);
}

/** For an event that is known to be valid. */
static bool append(event_list *list, timed_event event, cqt_error *error) {
    if (list->count == EVENT_LIST_MAX_EVENTS) {
        return cqt_fail(error, CQT_ERROR_RANGE, "there are more than %d, which is the limit",
                        EVENT_LIST_MAX_EVENTS);
    }
    if (list->count == list->capacity) {
        const size_t capacity = 2 * list->capacity + 1;
        timed_event *events = reallocarray(list->events, capacity, sizeof *events);
        if (!events) {
            return cqt_out_of_memory(error);
        }
        list->events = events;
        list->capacity = capacity;
    }
    if (!(event.text = keep_text(list, event.text))) {
        return cqt_out_of_memory(error);
    }
    list->events[list->count++] = event;
    list->longest_seconds = fmax(list->longest_seconds, event.end_seconds - event.start_seconds);
    return true;
}

static bool check_pair(double first, double second, double most, const char *names,
                       const char *unit, cqt_error *error) {
    return (first >= 0 && first <= second && second <= most) ||
           cqt_fail(error, CQT_ERROR_RANGE,
                    "the %s must be in order, from 0 to %.0f %s, not %g and %g", names, most, unit,
                    first, second);
}

bool event_list_add(event_list *list, timed_event event, cqt_error *error) {
    if (event.text && strnlen(event.text, EVENT_MAX_TEXT_BYTES + 1) > EVENT_MAX_TEXT_BYTES) {
        return cqt_fail(error, CQT_ERROR_RANGE, "a text may have at most %d bytes",
                        EVENT_MAX_TEXT_BYTES);
    }
    if (event.text && !text_is_utf8(event.text)) {
        return cqt_fail(error, CQT_ERROR_RANGE, "the text is not UTF-8");
    }
    if (!isfinite(event.strength) || !isfinite(event.confidence)) {
        return cqt_fail(error, CQT_ERROR_RANGE, "a strength or a confidence is out of range");
    }
    return check_pair(event.start_seconds, event.end_seconds, EVENT_MAX_SECONDS, "start and end",
                      "s", error) &&
           check_pair(event.low_hz, event.high_hz, EVENT_MAX_HZ, "low and high frequency", "Hz",
                      error) &&
           append(list, event, error);
}

int event_compare(const timed_event *a, const timed_event *b) {
    const double differences[] = {a->start_seconds - b->start_seconds,
                                  a->end_seconds - b->end_seconds,
                                  a->low_hz - b->low_hz,
                                  a->high_hz - b->high_hz,
                                  a->strength - b->strength,
                                  a->confidence - b->confidence};
    for (size_t i = 0; i < sizeof differences / sizeof *differences; i++) {
        if (differences[i] != 0) {
            return differences[i] < 0 ? -1 : 1;
        }
    }
    return strcmp(a->text ? a->text : "", b->text ? b->text : "");
}

static int compare(const void *a, const void *b) {
    return event_compare(a, b);
}

void event_list_sort(event_list *list) {
    if (list->count > 1) {
        qsort(list->events, list->count, sizeof *list->events, compare);
    }
}

event_list *event_list_of(const timed_event *events, size_t count, cqt_error *error) {
    event_list *list = event_list_create(error);
    for (size_t i = 0; list && i < count; i++) {
        if (!event_list_add(list, events[i], error)) {
            event_list_destroy(list);
            return NULL;
        }
    }
    if (list) {
        event_list_sort(list);
    }
    return list;
}

event_span event_list_all(const event_list *list) {
    return list ? (event_span){list->events, list->count} : (event_span){0};
}

static size_t count_starting_before(const event_list *list, double seconds) {
    size_t low = 0, high = list->count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (list->events[middle].start_seconds < seconds) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

event_span event_list_near(const event_list *list, double start_seconds, double end_seconds) {
    if (!list || list->count == 0) {
        return (event_span){0};
    }
    const size_t first = count_starting_before(list, start_seconds - list->longest_seconds);
    const size_t end = count_starting_before(list, nextafter(end_seconds, INFINITY));
    return (event_span){list->events + first, end > first ? end - first : 0};
}

const timed_event *event_list_find(const event_list *list, const timed_event *event) {
    return list && list->count > 0
               ? bsearch(event, list->events, list->count, sizeof *event, compare)
               : NULL;
}

event_list *event_list_edited(const event_list *list, const event_list *removed,
                              const event_list *added, cqt_error *error) {
    const event_span old = event_list_all(list), out = event_list_all(removed),
                     in = event_list_all(added);
    event_list *edited = event_list_create(error);
    bool made = edited != NULL;
    for (size_t i = 0, o = 0, n = 0; made && (i < old.count || n < in.count);) {
        if (i == old.count || (n < in.count && event_compare(&in.events[n], &old.events[i]) < 0)) {
            made = append(edited, in.events[n++], error);
            continue;
        }
        const int order = o < out.count ? event_compare(&out.events[o], &old.events[i]) : 1;
        made = order <= 0 || append(edited, old.events[i], error);
        o += order <= 0;
        i += order >= 0;
    }
    if (!made) {
        event_list_destroy(edited);
        return NULL; // NOLINT(clang-analyzer-unix.Malloc): that was its only holder.
    }
    return edited;
}

bool event_has_pitch(const timed_event *event) {
    return event->high_hz > 0;
}
