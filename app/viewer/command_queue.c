#include "app/viewer/command_queue.h"

#include <stdlib.h>
#include <string.h>

static size_t size_of(const char *text) {
    return text ? strlen(text) + 1 : 0;
}

static const char *keep(char **room, const char *text) {
    *room += size_of(text);
    return text ? memcpy(*room - size_of(text), text, size_of(text)) : NULL;
}

void command_queue_add(command_queue *queue, const char *name, command_args args) {
    const char *event_text = args.event ? args.event->text : NULL;
    queued_command *call =
        calloc(1, sizeof *call + size_of(name) + size_of(args.text) + size_of(event_text));
    if (!call) {
        return;
    }
    char *room = call->texts;
    call->name = keep(&room, name);
    call->args = args;
    call->args.step = args.step < 0 ? -1 : 1;
    call->args.text = keep(&room, args.text);
    if (args.event) {
        call->event = *args.event;
        call->event.text = keep(&room, event_text);
        call->args.event = &call->event;
    }
    queued_command **end = &queue->first;
    while (*end) {
        end = &(*end)->next;
    }
    *end = call;
}

queued_command *command_queue_take(command_queue *queue) {
    queued_command *call = queue->first;
    queue->first = call ? call->next : NULL;
    return call;
}

void command_queue_clear(command_queue *queue) {
    while (queue->first) {
        free(command_queue_take(queue));
    }
}
