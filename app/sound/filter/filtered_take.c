#include "app/sound/filter/filtered_take.h"

#include "app/sound/filter/boxes.h"
#include "app/sound/filter/frames.h"
#include "app/sound/filter/notes.h"

#include <stdlib.h>

struct filtered_take {
    take *audio;
    hearing how;
    frame_cache channel;
    box_filter *boxes;
    note_filter *notes;
    audio_reader output;
};

static bool compute_channel(void *context, int64_t first, float *frame, cqt_error *error) {
    const filtered_take *filtered = context;
    const audio_reader all = take_reader(filtered->audio);
    return channel_read(filtered->how.channel, &all, first, filtered->channel.step_samples, frame,
                        error);
}

static bool connect_filters(filtered_take *filtered, cqt_error *error) {
    const hearing *how = &filtered->how;
    const audio_format format = take_format(filtered->audio);
    filtered->output = take_reader(filtered->audio);
    if (how->channel.kind != CHANNEL_MIX && channel_needs(how->channel) <= format.channels) {
        const size_t reach = channel_reach_samples(how->channel, format.sample_rate);
        const size_t step = format.sample_rate / 8 + 1;
        filtered->channel = (frame_cache){1, step, 1, compute_channel, .filter = filtered};
        filtered->output = (audio_reader){
            frame_cache_read, &filtered->channel, {format.sample_rate, 1}, step + reach};
        if (!frame_cache_init(&filtered->channel, error)) {
            return false;
        }
    }
    /* Notes come first, as they are told apart better with all their overtones there. */
    if (hearing_has(how, HEARING_SOLO) || hearing_has(how, HEARING_MUTE)) {
        if (!(filtered->notes = note_filter_create(filtered->output, how, error))) {
            return false;
        }
        filtered->output = note_filter_output(filtered->notes);
    }
    if (hearing_has(how, HEARING_KEEP) || hearing_has(how, HEARING_REMOVE)) {
        if (!(filtered->boxes = box_filter_create(filtered->output, how, error))) {
            return false;
        }
        filtered->output = box_filter_output(filtered->boxes);
    }
    return true;
}

filtered_take *filtered_take_create(take *audio, const hearing *how, cqt_error *error) {
    filtered_take *filtered = malloc(sizeof *filtered);
    if (!filtered) {
        cqt_out_of_memory(error);
        return NULL;
    }
    *filtered = (filtered_take){.audio = take_retain(audio), .how = *how};
    hearing_retain(how);
    if (!connect_filters(filtered, error)) {
        filtered_take_destroy(filtered);
        return NULL;
    }
    return filtered;
}

void filtered_take_destroy(filtered_take *filtered) {
    if (filtered) {
        box_filter_destroy(filtered->boxes);
        note_filter_destroy(filtered->notes);
        frame_cache_free(&filtered->channel);
        hearing_release(&filtered->how);
        take_destroy(filtered->audio);
    }
    free(filtered);
}

audio_reader filtered_take_output(const filtered_take *filtered) {
    return filtered->output;
}
