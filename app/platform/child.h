/** Another run of this program, in the background, with its progress and its last words. */
#pragma once

#include <tonefall.h>

typedef struct child_process child_process;

/** `words` starts with the program's name and ends with NULL. */
child_process *child_start(char *const *words, cqt_error *error);

/** Asks it to stop if it is running, and waits for that. */
void child_destroy(child_process *child);

/** Takes in what it has said. Never waits. */
bool child_is_done(child_process *child);
double child_progress(const child_process *child);

/** Once it is done: fails with its last message unless it succeeded. */
bool child_check(const child_process *child, cqt_error *error);
