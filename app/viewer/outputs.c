#include "app/viewer/outputs.h"

#include "app/project/inputs.h"

static bool open_one(output **out, const char *path, output_mode mode,
                     const viewer_request *request, cqt_error *error) {
    const char *const inputs[] = {request->file, request->compare, request->marks, request->target};
    for (size_t i = 0; path && i < sizeof inputs / sizeof *inputs; i++) {
        if (inputs[i] && !output_spares(path, inputs[i], error)) {
            return false;
        }
    }
    return !path ||
           (output_apart(path, request->project, error) && (*out = output_open(path, mode, error)));
}

bool outputs_spare_project(const viewer_request *request, const project *work, cqt_error *error) {
    const char *const paths[] = {request->record, request->screenshot, request->stats};
    for (size_t i = 0; i < sizeof paths / sizeof *paths; i++) {
        if (paths[i] && !inputs_are_spared(work, paths[i], error)) {
            return false;
        }
    }
    return true;
}

bool outputs_cover(const view_outputs *outputs, const take *audio) {
    return audio && outputs->recorded == take_id(audio);
}

bool outputs_need_input(const view_outputs *outputs, capture *input) {
    return input && outputs->recorder && outputs_cover(outputs, capture_take(input));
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
        outputs->recorded = outputs->recorder ? take_id(heard) : 0;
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
    outputs->recorded = finished ? outputs->recorded : 0;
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
