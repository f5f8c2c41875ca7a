/* tonefall marks: the marks of a project or of a marks file, in any of the three formats. */
#include "app/formats/marks.h"
#include "app/commands/batch.h"
#include "app/commands/commands.h"
#include "app/project/inputs.h"

/** Those of a marks file are taken as they are, even two that are alike. */
static bool gather(batch_job *job, const options *opts, cqt_error *error) {
    size_t count;
    event_list *read = job->work ? NULL : marks_read(job->input, error);
    const bool gathered =
        job->work || (read && (job->work = project_create(error)) &&
                      project_edit_events(job->work, ROLE_MARKS, NULL, read, error));
    event_list_destroy(read);
    return gathered && (!opts->marks || inputs_add_marks(job->work, opts->marks, &count, error));
}

static bool convert(batch_lane *lane, batch_job *job, cqt_error *error) {
    const output_format format = lane->opts->format;
    return gather(job, lane->opts, error) && marks_write(project_events(job->work, ROLE_MARKS),
                                                         format == FORMAT_AUDACITY ? MARKS_AUDACITY
                                                         : format == FORMAT_RAVEN  ? MARKS_RAVEN
                                                                                   : MARKS_CSV,
                                                         job->out, error);
}

int command_marks(const options *opts) {
    return batch_run(opts, &(batch_command){.convert = convert, .needs_no_audio = true});
}
