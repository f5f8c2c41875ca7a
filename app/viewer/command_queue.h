/** Commands that are waiting to be applied. Keys, menus, buttons, gestures and tests all add to it.
 */
#pragma once

#include "app/project/project.h"

/** Each command says which of these it reads. */
typedef struct {
    int step; /**< 1, or -1 for the previous one instead of the next. 0 is taken as 1. */
    const char *text;
    double number;
    setting_id setting;
    track_id track;
    const timed_event *event;
    bool continues; /**< It is part of a drag, and is undone together with the one before. */
} command_args;

/** It owns what its arguments point to. */
typedef struct queued_command {
    struct queued_command *next;
    const char *name;
    command_args args;
    timed_event event;
    char texts[];
} queued_command;

/** All zeros is empty. */
typedef struct {
    queued_command *first;
} command_queue;

/** Copies the name and the arguments. With no memory left, the command is dropped. */
void command_queue_add(command_queue *queue, const char *name, command_args args);

/** The oldest, to be freed, or NULL. */
queued_command *command_queue_take(command_queue *queue);
void command_queue_clear(command_queue *queue);
