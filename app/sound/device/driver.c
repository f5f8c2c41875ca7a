#include "app/sound/device/driver.h"

#include "app/platform/clock.h"
#include "app/platform/report.h"
#include "app/sound/device/alsa.h"
#include "app/sound/device/catalog.h"

#include <math.h>
#include <pa_linux_alsa.h>
#include <portaudio.h>
#include <stdlib.h>

/* With more, PortAudio gathers input into bursts; with less, output breaks up under load. */
static const double LATENCY_SECONDS[SOUND_DIRECTIONS] = {
    [SOUND_INPUT] = 0.025, [SOUND_OUTPUT] = 0.06};

struct driver_stream {
    PaStream *handle;
    sound_ports *ports;
    device_link *link;
    uint64_t attempt;
    audio_format format;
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
        device->leads_to_server =
            Pa_GetHostApiInfo(info->hostApi)->type == paALSA && alsa_leads_to_server(info->name);
    }
}

static int call_back(const void *input, void *output, unsigned long count,
                     const PaStreamCallbackTimeInfo *times, PaStreamCallbackFlags flags,
                     void *context) {
    const driver_stream *stream = context;
    const double now = clock_seconds();
    /* PortAudio has a clock of its own, and a host API that does not know a time says 0. */
    const PaTime sounded = input ? times->inputBufferAdcTime : times->outputBufferDacTime;
    const callback_facts facts = {
        .attempt = stream->attempt,
        .format = stream->format,
        .called_seconds = now,
        .sounded_seconds = sounded > 0 ? now + (sounded - times->currentTime) : now,
        .overflowed = flags & paInputOverflow,
    };
    if (input) {
        input_queue_receive(&stream->ports->input, facts, input, count);
    } else if (output) {
        output_queue_send(&stream->ports->output, facts, output);
    }
    device_link_called_back(stream->link, stream->attempt);
    return paContinue;
}

static void note_end(void *context) {
    const driver_stream *stream = context;
    device_link_ended(stream->link, stream->attempt);
}

static PaError start_stream(driver_stream *stream, sound_direction direction,
                            const sound_device *device, size_t index) {
    PaStreamParameters parameters = {
        .device = (PaDeviceIndex)index,
        .channelCount = (int)stream->format.channels,
        .sampleFormat = paFloat32,
        .suggestedLatency = LATENCY_SECONDS[direction],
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
    const PaError result =
        Pa_OpenStream(&handle, direction == SOUND_INPUT ? &parameters : NULL,
                      direction == SOUND_OUTPUT ? &parameters : NULL, stream->format.sample_rate,
                      BLOCK_SAMPLES, paDitherOff, call_back, stream);
    if (result != paNoError) {
        return result;
    }
    stream->handle = handle;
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
    *stream = (driver_stream){
        .ports = ports,
        .link = &ports->lines[direction],
        .attempt = request->attempt,
        .format = {actual->sample_rate, needed > usual ? needed : usual},
    };
    const char *word = catalog_direction_word(direction);
    const PaError result =
        start_stream(stream, direction, device, (size_t)(device - list->devices));
    if (result != paNoError) {
        cqt_fail(error, CQT_ERROR_DEVICE, "cannot open the audio %s \"%s\": %s", word, actual->name,
                 Pa_GetErrorText(result));
        driver_close(stream);
        return NULL;
    }
    report_verbose("audio %s \"%s\" (%s): %u Hz, %u channels", word, actual->name, actual->host_api,
                   stream->format.sample_rate, stream->format.channels);
    return stream;
}

void driver_close(driver_stream *stream) {
    if (stream && stream->handle) {
        /* Closing alone would cancel the callback's thread wherever it happens to be. */
        Pa_StopStream(stream->handle);
        Pa_CloseStream(stream->handle);
    }
    free(stream);
}
