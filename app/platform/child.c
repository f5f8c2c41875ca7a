#include "app/platform/child.h"

#include "app/platform/report.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

struct child_process {
    pid_t id; /**< 0 once it has been waited for. */
    int status;
    int messages;
    double progress;
    cqt_error line, last_line;
    size_t line_bytes;
};

child_process *child_start(char *const *words, cqt_error *error) {
    int ends[2];
    child_process *child = calloc(1, sizeof *child);
    if (!child || pipe2(ends, O_CLOEXEC) != 0) {
        free(child);
        cqt_fail(error, CQT_ERROR_IO, "cannot start the export: %s", strerror(errno));
        return NULL;
    }
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDERR_FILENO);
    char **environment = g_environ_setenv(g_get_environ(), REPORT_PROGRESS_VARIABLE, "1", true);
    const int code = posix_spawn(&child->id, "/proc/self/exe", &actions, NULL, words, environment);
    g_strfreev(environment);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    child->messages = ends[0];
    fcntl(child->messages, F_SETFL, O_NONBLOCK);
    if (code != 0) {
        child->id = 0;
        child_destroy(child);
        cqt_fail(error, CQT_ERROR_IO, "cannot start the export: %s", strerror(code));
        return NULL;
    }
    return child;
}

void child_destroy(child_process *child) {
    if (!child) {
        return;
    }
    close(child->messages);
    if (child->id) { /* Its output has no name until it is whole, so nothing is left behind. */
        kill(child->id, SIGKILL);
        waitpid(child->id, NULL, 0);
    }
    free(child);
}

static void take_byte(child_process *child, char byte) {
    char *line = child->line.message;
    if (byte != '\n') {
        line[child->line_bytes] = byte;
        child->line_bytes += child->line_bytes + 1 < sizeof child->line.message;
        return;
    }
    line[child->line_bytes] = '\0';
    child->line_bytes = 0;
    if (line[0] == '%') {
        child->progress = (double)strtol(line + 1, NULL, 10) / 1000;
    } else {
        child->last_line = child->line;
    }
}

bool child_is_done(child_process *child) {
    if (child->id && waitpid(child->id, &child->status, WNOHANG) != 0) {
        child->id = 0;
    }
    char bytes[4096];
    for (ssize_t count; (count = read(child->messages, bytes, sizeof bytes)) > 0;) {
        for (ssize_t i = 0; i < count; i++) {
            take_byte(child, bytes[i]);
        }
    }
    return child->id == 0;
}

double child_progress(const child_process *child) {
    return child->progress;
}

bool child_check(const child_process *child, cqt_error *error) {
    const char *said = strchr(child->last_line.message, ' '); /* After "tonefall:". */
    return child->status == 0 ||
           cqt_fail(error, CQT_ERROR_IO, "%s", said ? said + 1 : "the export was stopped");
}
