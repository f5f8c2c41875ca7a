/** Turns GLFW's callbacks into a queue of input events. Part of the window. */
#pragma once

#include "render/widgets/input_event.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

typedef struct {
    input_event event;
    char chord[32], typed[8];
    char *path; /**< Of a drop; owned. */
} queued_event;

typedef struct {
    queued_event *events;
    size_t next, count, capacity;
    queued_event taken; /**< What the caller's event points into. */
    bool resized;       /**< For the window to clear. */
    /** The press that the next character will come from. */
    struct {
        int key, mods;
        bool repeated;
    } last_key;
    struct {
        double seconds, x, y;
        int button, clicks;
    } last_press;
    double x, y;                 /**< The pointer, in GLFW's units. */
    double resting_x, resting_y; /**< The pointer when the window appeared; NAN once it moves. */
} event_queue;

void event_queue_listen(event_queue *queue, GLFWwindow *handle);
void event_queue_release(event_queue *queue);
void event_queue_note_resting_pointer(event_queue *queue, GLFWwindow *handle);
bool event_queue_is_empty(const event_queue *queue);
bool event_queue_pop(event_queue *queue, input_event *event);
