#include <tonefall.h>

#include <stdarg.h>
#include <stdio.h>

bool cqt_fail(cqt_error *error, cqt_status code, const char *format, ...) {
    if (error) {
        /* Formatted apart, so that a caller may quote the error that it is replacing. */
        cqt_error made = {.code = code};
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(made.message, sizeof made.message, format, arguments);
        va_end(arguments);
        *error = made;
    }
    return false;
}
