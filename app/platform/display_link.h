/** The connection to the display server that GLFW has made: which kind it is, and whether it still
 *  stands. Part of the window. */
#pragma once

#include <stdbool.h>

struct GLFWwindow;

bool display_link_is_wayland(void);
unsigned long display_link_x11_window(struct GLFWwindow *handle);

/** From now on a lost connection neither ends nor hangs the program. Call it with the window's
 *  context current. */
void display_link_watch(void);

/** Looks, from the main thread. GLFW may not be called once this is true. */
bool display_link_is_lost(void);

/** What the last look found. Any thread. */
bool display_link_was_lost(void);
