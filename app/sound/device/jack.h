/** Lets PortAudio outlive a JACK server, or PipeWire in its place.
 *
 *  PortAudio joins JACK whichever device is used. Once the server has gone, version 19 aborts when
 *  it tidies up (its issue 819), and takes ten minutes to stop a stream. jack.c therefore defines
 *  four of libjack's functions, which the dynamic linker then gives to PortAudio. */
#pragma once

#include <portaudio.h>
#include <stdbool.h>

/** Pa_StopStream for a stream on JACK. False if the server has gone: PortAudio then keeps a pointer
 *  to the stream, so leave it to Pa_Terminate to close. */
bool jack_stream_stop(PaStream *stream);
