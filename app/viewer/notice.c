#include "app/viewer/notice.h"

#include "app/platform/paths.h"
#include "app/platform/report.h"

void notice_failure(view_state *state, const cqt_error *error) {
    report_error(error);
    view_complain(state, error);
}

void notice_saved(view_state *state, const char *path) {
    report_note("saved %s", path);
    view_say(state, "Saved %s", path_absolute(path).text);
}
