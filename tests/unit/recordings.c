#include "tests/unit/recordings.h"

#include "app/formats/decoder.h"
#include "tests/unit/support.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

float *read_recording(const char *name, size_t count, unsigned sample_rate) {
    char path[4096];
    snprintf(path, sizeof path, "%s/../shared/audio/%s", TONEFALL_SOURCE_DIR, name);
    if (access(path, R_OK) != 0) {
        skip();
    }
    decoder *dec = decoder_open(path, &(decoder_options){.sample_rate = sample_rate}, NULL);
    assert_non_null(dec);
    float *samples = calloc(count, sizeof *samples);
    decoded_audio piece;
    for (size_t done = 0; done < count && decoder_read(dec, &piece, NULL) && piece.count > 0;) {
        for (size_t i = 0; i < piece.count && done < count; i++) {
            samples[done++] = piece.mono[i];
        }
    }
    decoder_close(dec);
    return samples;
}
