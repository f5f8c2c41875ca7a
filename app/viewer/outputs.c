#include "app/viewer/outputs.h"

static bool open_one(output **out, const char *path, output_mode mode,
                     const viewer_request *request, cqt_error *error) {
    return !path || ((!request->file || output_spares(path, request->file, error)) &&
                     (!request->compare || output_spares(path, request->compare, error)) &&
                     (*out = output_open(path, mode, error)));
}

bool outputs_open(view_outputs *outputs, const viewer_request *request, cqt_error *error) {
    return output_apart(request->record, request->screenshot, error) &&
           output_apart(request->record, request->stats, error) &&
           output_apart(request->screenshot, request->stats, error) &&
           (!request->record || recorder_check_name(request->record, error)) &&
           open_one(&outputs->record, request->record, OUTPUT_KEEP_OLD, request, error) &&
           open_one(&outputs->screenshot, request->screenshot, OUTPUT_REPLACE, request, error) &&
           open_one(&outputs->stats, request->stats, OUTPUT_REPLACE, request, error);
}

bool outputs_keep_recording(view_outputs *outputs, take *heard, cqt_error *error) {
    if (outputs->record && heard) {
        outputs->recorder =
            recorder_follow(heard, take_stored(heard).first, outputs->record, error);
        outputs->record = NULL;
        outputs->recorded = heard;
        return outputs->recorder != NULL;
    }
    return !outputs->recorder || !recorder_done(outputs->recorder) ||
           outputs_finish_recording(outputs, error);
}

bool outputs_finish_recording(view_outputs *outputs, cqt_error *error) {
    if (outputs->record) {
        return cqt_fail(error, CQT_ERROR_DEVICE, "no sound was heard, so %s was not recorded",
                        output_path(outputs->record));
    }
    const bool finished = !outputs->recorder || recorder_finish(outputs->recorder, error);
    recorder_destroy(outputs->recorder);
    outputs->recorder = NULL;
    return finished;
}

bool outputs_save_screenshot(view_outputs *outputs, const view_display *display, cqt_error *error) {
    if (!outputs->screenshot) {
        return true;
    }
    screenshot *shot = screenshot_start(display, &display->scene, outputs->screenshot, error);
    outputs->screenshot = NULL;
    const bool saved = shot && screenshot_finish(shot, error);
    screenshot_destroy(shot);
    return saved;
}

void outputs_close(view_outputs *outputs) {
    recorder_destroy(outputs->recorder);
    output_close(outputs->record);
    output_close(outputs->screenshot);
    output_close(outputs->stats);
}
