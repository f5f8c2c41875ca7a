#include "app/sound/device/driver.h"

#include "app/platform/clock.h"
#include "app/platform/report.h"
#include "app/sound/device/alsa.h"
#include "app/sound/device/catalog.h"
#include "app/sound/device/jack.h"
#include "app/sound/device/server_stream.h"

#include <math.h>
#include <pa_linux_alsa.h>
#include <portaudio.h>
#include <stdlib.h>

/** Of PortAudio or of the server. */
struct driver_stream {
    stream_target target;
    PaStream *handle;
    bool on_jack;
    server_stream *on_server;
};

bool driver_start(cqt_error *error) {
    if (!alsa_load(error)) {
        return false;
    }
    const PaError result = Pa_Initialize();
    return result == paNoError ||
           cqt_fail(error, CQT_ERROR_DEVICE, "cannot start PortAudio: %s", Pa_GetErrorText(result));
}

void driver_stop(void) {
    Pa_Terminate();
    alsa_unload();
}

static unsigned usable_channels(int offered) {
    return offered < AUDIO_MAX_CHANNELS ? (unsigned)offered : AUDIO_MAX_CHANNELS;
}

static PaHostApiTypeId host_type(const PaDeviceInfo *info) {
    return Pa_GetHostApiInfo(info->hostApi)->type;
}

void driver_list_devices(sound_device_list *list) {
    list->count = 0;
    sound_device *device;
    for (PaDeviceIndex i = 0; i < Pa_GetDeviceCount() && (device = catalog_add(list)); i++) {
        const PaDeviceInfo *info = Pa_GetDeviceInfo(i);
        snprintf(device->name, sizeof device->name, "%s", info->name);
        snprintf(device->host_api, sizeof device->host_api, "%s",
                 Pa_GetHostApiInfo(info->hostApi)->name);
        device->sample_rate = (unsigned)lround(info->defaultSampleRate);
        device->channels[SOUND_INPUT] = usable_channels(info->maxInputChannels);
        device->channels[SOUND_OUTPUT] = usable_channels(info->maxOutputChannels);
        device->is_default[SOUND_INPUT] = i == Pa_GetDefaultInputDevice();
        device->is_default[SOUND_OUTPUT] = i == Pa_GetDefaultOutputDevice();
        device->leads_to_server = host_type(info) == paALSA && alsa_leads_to_server(info->name);
    }
}

static int call_back(const void *input, void *output, unsigned long count,
                     const PaStreamCallbackTimeInfo *times, PaStreamCallbackFlags flags,
                     void *context) {
    const stream_target *target = context;
    const double now = clock_seconds();
    /* PortAudio has a clock of its own, and a host API that does not know a time says 0. */
    const PaTime sounded = input ? times->inputBufferAdcTime : times->outputBufferDacTime;
    const callback_facts facts = {
        .attempt = target->attempt,
        .format = target->format,
        .called_seconds = now,
        .sounded_seconds = sounded > 0 ? now + (sounded - times->currentTime) : now,
        .overflowed = flags & paInputOverflow,
    };
    if (input) {
        input_queue_receive(&target->ports->input, facts, input, count);
    } else if (output) {
        output_queue_send(&target->ports->output, facts, output);
    }
    device_link_called_back(target->link, target->attempt);
    return paContinue;
}

static void note_end(void *context) {
    const stream_target *target = context;
    device_link_ended(target->link, target->attempt);
}

static PaError start_stream(driver_stream *stream, sound_direction direction,
                            const sound_device *device, size_t index) {
    PaStreamParameters parameters = {
        .device = (PaDeviceIndex)index,
        .channelCount = (int)stream->target.format.channels,
        .sampleFormat = paFloat32,
        .suggestedLatency = stream_latency_seconds(direction),
    };
    PaAlsaStreamInfo route;
    if (device->id[0]) {
        PaAlsa_InitializeStreamInfo(&route);
        if (!(route.deviceString = alsa_route(device->id))) {
            return paDeviceUnavailable;
        }
        parameters.device = paUseHostApiSpecificDeviceSpecification;
        parameters.hostApiSpecificStreamInfo = &route;
    }
    PaStream *handle;
    const PaError result = Pa_OpenStream(&handle, direction == SOUND_INPUT ? &parameters : NULL,
                                         direction == SOUND_OUTPUT ? &parameters : NULL,
                                         stream->target.format.sample_rate, BLOCK_SAMPLES,
                                         paDitherOff, call_back, &stream->target);
    if (result != paNoError) {
        return result;
    }
    stream->handle = handle;
    stream->on_jack = !device->id[0] && host_type(Pa_GetDeviceInfo(parameters.device)) == paJACK;
    Pa_SetStreamFinishedCallback(handle, note_end);
    return Pa_StartStream(handle);
}

driver_stream *driver_open(sound_ports *ports, sound_direction direction,
                           const device_request *request, const sound_device_list *list,
                           const sound_device *device, cqt_error *error) {
    const sound_device *actual = catalog_resolve(list, device, direction);
    driver_stream *stream = malloc(sizeof *stream);
    if (!stream) {
        cqt_out_of_memory(error);
        return NULL;
    }
    const unsigned usual = actual->channels[direction] < 2 ? 1 : 2;
    const unsigned needed = channel_needs(request->channel);
    const audio_format format = {actual->sample_rate, needed > usual ? needed : usual};
    *stream =
        (driver_stream){.target = {ports, &ports->links[direction], request->attempt, format}};
    const char *word = catalog_direction_word(direction), *reason;
    bool started;
    if (actual->needs_own_labels) {
        started = (stream->on_server = server_stream_open(&stream->target, actual->id, &reason));
    } else {
        const PaError result =
            start_stream(stream, direction, device, (size_t)(device - list->devices));
        started = result == paNoError;
        reason = Pa_GetErrorText(result);
    }
    if (!started) {
        cqt_fail(error, CQT_ERROR_DEVICE, "cannot open the audio %s \"%s\": %s", word, actual->name,
                 reason);
        driver_close(stream);
        return NULL;
    }
    report_verbose("audio %s \"%s\" (%s): %u Hz, %u channels", word, actual->name, actual->host_api,
                   stream->target.format.sample_rate, stream->target.format.channels);
    return stream;
}

/** Returns whether the stream may now be closed. */
static bool stop_stream(const driver_stream *stream) {
    if (stream->on_jack) {
        return jack_stream_stop(stream->handle);
    }
    Pa_StopStream(stream->handle);
    return true;
}

void driver_close(driver_stream *stream) {
    if (!stream) {
        return;
    }
    /* Closing alone would cancel the callback's thread wherever it happens to be. */
    if (stream->handle && stop_stream(stream)) {
        Pa_CloseStream(stream->handle);
    }
    server_stream_close(stream->on_server);
    free(stream);
}
