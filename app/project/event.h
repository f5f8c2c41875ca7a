/** Lists of timed events. An event has no identity but its value.
 *
 *  A list is built with event_list_add and event_list_sort, and never changes once it is shared.
 *  Any number of threads may then read it, and an edit makes a new one. Wherever a list is only
 *  read, NULL is an empty one. */
#pragma once

#include "render/event.h"

#include <tonefall.h>

enum {
    EVENT_LIST_MAX_EVENTS = 1000000,
    EVENT_MAX_TEXT_BYTES = 65535,
    EVENT_MAX_SECONDS = 1000000000,
    EVENT_MAX_HZ = 1000000000,
};

typedef struct event_list event_list;

event_list *event_list_create(cqt_error *error);

/** Adds a holder and returns `list`. Each holder calls event_list_destroy. */
event_list *event_list_retain(event_list *list);
void event_list_destroy(event_list *list);

/** Copies the event and its text, which may be NULL. Fails past a limit, for times or pitches that
 *  are negative or out of order, and for text that is not UTF-8. */
bool event_list_add(event_list *list, timed_event event, cqt_error *error);

/** Call it after the last add. */
void event_list_sort(event_list *list);

/** A sorted list of copies of these events. */
event_list *event_list_of(const timed_event *events, size_t count, cqt_error *error);

/** Valid while the list is held. */
event_span event_list_all(const event_list *list);

/** A run that has every event which touches this time, and perhaps some that end before it. */
event_span event_list_near(const event_list *list, double start_seconds, double end_seconds);

/** The list's own event of this value, or NULL. */
const timed_event *event_list_find(const event_list *list, const timed_event *event);

/** A new list: `list` without one of each of `removed`, and with `added`. */
event_list *event_list_edited(const event_list *list, const event_list *removed,
                              const event_list *added, cqt_error *error);

/** The order of a list: by start, then end, pitch and text. 0 if they are the same. */
int event_compare(const timed_event *a, const timed_event *b);

bool event_has_pitch(const timed_event *event);
