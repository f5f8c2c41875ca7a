/* Linked into every program of a sanitized build, so that it is checked alike however it is run.
 * A report ends the program with a status that no test expects. */
#include <dlfcn.h>

/* NOLINTBEGIN(bugprone-reserved-identifier): the sanitizers look these names up. */
const char *__asan_default_options(void);
const char *__ubsan_default_options(void);
const char *__tsan_default_options(void);
const char *__lsan_default_suppressions(void);
const char *__tsan_default_suppressions(void);

/** LLVM, inside PoCL, replaces a thread's signal stack, which the sanitizer would then unmap.
 *  GCC 12's leak check guesses the size of a loaded driver's thread-local storage from its address,
 *  and crashes when the guess is wrong. */
const char *__asan_default_options(void) {
    return "exitcode=66:allocator_may_return_null=1:print_suppressions=0:use_sigaltstack=0:"
           "intercept_tls_get_addr=0";
}

const char *__ubsan_default_options(void) {
    return "exitcode=66:print_stacktrace=1";
}

/** When closing is slow, as it is here, the viewer's watchdog exits without joining the threads. */
const char *__tsan_default_options(void) {
    return "exitcode=66:halt_on_error=1:allocator_may_return_null=1:report_thread_leaks=0";
}

/** PoCL's compiler, which is C++, leaks. Its C is not listed, so a leaked buffer still shows.
 *  glibc's newlocale leaks its copy of LOCPATH. Fontconfig leaks a little while it reads its
 *  configuration, which shows or not with the lengths of its paths. */
const char *__lsan_default_suppressions(void) {
    return "leak:libLLVM\nleak:libclang-cpp\nleak:operator new\nleak:argz_add_sep\n"
           "leak:libfontconfig\n";
}

/** libpulse passes packets between threads through a lock-free list that the sanitizer cannot
 *  see. */
const char *__tsan_default_suppressions(void) {
    return "race:libpulsecommon\n";
}
/* NOLINTEND(bugprone-reserved-identifier) */

/** Drivers stay loaded, or the memory that their globals hold would look leaked. */
int dlclose(void *handle) {
    (void)handle;
    return 0;
}
