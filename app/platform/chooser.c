#include "app/platform/chooser.h"

#include "app/platform/text.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

struct file_chooser {
    pid_t process; /**< 0 once it has ended. */
    int answer;    /**< Its standard output: the path. */
    char *path;
    chooser_state state;
};

/** Beside the program in a build, and in libexec once installed. */
static bool find_helper(char path[PATH_MAX]) {
    static const char *const PLACES[] = {".", "../libexec/tonefall"};
    char program[PATH_MAX];
    if (!realpath("/proc/self/exe", program)) {
        return false;
    }
    const char *folder = dirname(program);
    for (size_t i = 0; i < sizeof PLACES / sizeof *PLACES; i++) {
        if (snprintf(path, PATH_MAX, "%s/%s/tonefall-chooser", folder, PLACES[i]) < PATH_MAX &&
            access(path, X_OK) == 0) {
            return true;
        }
    }
    return false;
}

/** Returns 0 or an errno. */
static int spawn(file_chooser *chooser, const char *helper, const chooser_request *request) {
    const short_string parent = string_of("%lu", request->parent);
    const char *words[] = {helper,
                           request->save ? "save" : "open",
                           request->title,
                           request->folder,
                           request->name,
                           request->kind,
                           request->extensions,
                           parent.text};
    enum { COUNT = sizeof words / sizeof *words };
    char *arguments[COUNT + 1] = {NULL};
    int failure = 0;
    for (size_t i = 0; i < COUNT; i++) {
        arguments[i] = strdup(words[i] ? words[i] : "");
        failure = arguments[i] ? failure : ENOMEM;
    }
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, chooser->answer, STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&files, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);
    if (failure == 0) {
        failure = posix_spawn(&chooser->process, helper, &files, NULL, arguments, environ);
    }
    posix_spawn_file_actions_destroy(&files);
    for (size_t i = 0; i < COUNT; i++) {
        free(arguments[i]);
    }
    return failure;
}

file_chooser *chooser_start(const chooser_request *request, cqt_error *error) {
    char helper[PATH_MAX];
    if (!find_helper(helper)) {
        cqt_fail(
            error, CQT_ERROR_DEVICE,
            "cannot show the file chooser: tonefall-chooser is not installed with the program");
        return NULL;
    }
    file_chooser *chooser = calloc(1, sizeof *chooser);
    if (!chooser) {
        cqt_out_of_memory(error);
        return NULL;
    }
    chooser->answer = memfd_create("chosen files", MFD_CLOEXEC);
    const int failure = chooser->answer < 0 ? errno : spawn(chooser, helper, request);
    if (failure == 0) {
        return chooser;
    }
    cqt_fail(error, CQT_ERROR_DEVICE, "cannot show the file chooser: %s", strerror(failure));
    chooser->process = 0;
    chooser_close(chooser);
    return NULL;
}

static chooser_state read_answer(file_chooser *chooser) {
    struct stat file;
    if (fstat(chooser->answer, &file) != 0 ||
        !(chooser->path = calloc((size_t)file.st_size + 1, 1)) ||
        pread(chooser->answer, chooser->path, (size_t)file.st_size, 0) != file.st_size) {
        return CHOOSER_FAILED;
    }
    return file.st_size > 0 ? CHOOSER_CHOSEN : CHOOSER_CANCELLED;
}

chooser_state chooser_poll(file_chooser *chooser, cqt_error *error) {
    int status = 0;
    if (chooser->process && waitpid(chooser->process, &status, WNOHANG) != 0) {
        chooser->process = 0;
        chooser->state = status == 0 ? read_answer(chooser) : CHOOSER_FAILED;
    }
    if (chooser->state == CHOOSER_FAILED) {
        cqt_fail(error, CQT_ERROR_DEVICE, "the file chooser ended with no answer; it needs GTK 3");
    }
    return chooser->state;
}

const char *chooser_path(const file_chooser *chooser) {
    return chooser->path;
}

void chooser_close(file_chooser *chooser) {
    if (!chooser) {
        return;
    }
    if (chooser->process) {
        kill(chooser->process, SIGKILL);
        waitpid(chooser->process, NULL, 0);
    }
    if (chooser->answer >= 0) {
        close(chooser->answer);
    }
    free(chooser->path);
    free(chooser);
}
