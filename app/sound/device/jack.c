#include "app/sound/device/jack.h"

#include "app/platform/wakeup.h"

#include <dlfcn.h>
#include <jack/jack.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

static const double REMINDER_SECONDS = 0.02;

/* PortAudio has one client at a time. These are set before it is activated. */
static JackShutdownCallback tell_portaudio;
static void *portaudio_context;
static atomic_bool server_gone;

/** Sets a function pointer to libjack's own function of this name. */
#define FIND_IN_LIBJACK(pointer, name)                                                             \
    memcpy(&(pointer), &(void *){dlsym(RTLD_NEXT, name)}, sizeof(pointer))

/* PortAudio asserts that these three succeed. */

int jack_deactivate(jack_client_t *client) {
    int (*deactivate)(jack_client_t *);
    FIND_IN_LIBJACK(deactivate, "jack_deactivate");
    deactivate(client);
    return 0;
}

int jack_client_close(jack_client_t *client) {
    int (*close_client)(jack_client_t *);
    FIND_IN_LIBJACK(close_client, "jack_client_close");
    close_client(client);
    return 0;
}

int jack_port_unregister(jack_client_t *client, jack_port_t *port) {
    int (*unregister)(jack_client_t *, jack_port_t *);
    FIND_IN_LIBJACK(unregister, "jack_port_unregister");
    unregister(client, port);
    return 0;
}

static void handle_shutdown(void *context) {
    tell_portaudio(context);
    atomic_store(&server_gone, true);
}

void jack_on_shutdown(jack_client_t *client, JackShutdownCallback shutdown_callback, void *arg) {
    void (*on_shutdown)(jack_client_t *, JackShutdownCallback, void *);
    FIND_IN_LIBJACK(on_shutdown, "jack_on_shutdown");
    tell_portaudio = shutdown_callback;
    portaudio_context = arg;
    atomic_store(&server_gone, false);
    on_shutdown(client, handle_shutdown, arg);
}

/** Pa_StopStream waits for either the server's next cycle or the news of its shutdown, even if that
 *  news has come already. This repeats it until the stream has stopped. */
static void *repeat_shutdown(void *stopped) {
    while (!wakeup_wait(stopped, REMINDER_SECONDS)) {
        if (atomic_load(&server_gone)) {
            tell_portaudio(portaudio_context);
        }
    }
    return NULL;
}

bool jack_stream_stop(PaStream *stream) {
    wakeup stopped;
    wakeup_init(&stopped);
    pthread_t thread;
    const bool repeating = pthread_create(&thread, NULL, repeat_shutdown, &stopped) == 0;
    Pa_StopStream(stream);
    wakeup_signal(&stopped);
    if (repeating) {
        pthread_join(thread, NULL);
    }
    wakeup_destroy(&stopped);
    return !atomic_load(&server_gone);
}
