#include "app/picture/png_rows.h"

#include <isa-l/igzip_lib.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum { GROWTH_BYTES = 1 << 18, ADLER_MODULUS = 65521 };

typedef struct {
    struct isal_zstream stream;
    uint8_t workspace[ISAL_DEF_LVL2_DEFAULT];
    uint8_t row[]; /**< The filter's number, the pixels, and a byte to spare. */
} row_deflater;

static size_t row_bytes(const png_stretch *stretch) {
    return 1 + 3 * stretch->width;
}

static bool make_room(png_stretch *stretch, struct isal_zstream *stream) {
    uint8_t *bytes = realloc(stretch->bytes, (size_t)stream->total_out + GROWTH_BYTES);
    if (bytes) {
        stretch->bytes = bytes;
        stream->next_out = bytes + stream->total_out;
        stream->avail_out = GROWTH_BYTES;
    }
    return bytes != NULL;
}

/** Rows are not filtered: colours from a map repeat, and their differences do not. */
static bool add_row(png_stretch *stretch, row_deflater *deflater, size_t row) {
    const uint8_t *rgba = stretch->rgba + 4 * row * stretch->width;
    for (size_t x = 0, width = stretch->width; x < width; x++) {
        memcpy(deflater->row + 1 + 3 * x, rgba + 4 * x, 4);
    }
    stretch->adler = isal_adler32(stretch->adler, deflater->row, row_bytes(stretch));
    struct isal_zstream *stream = &deflater->stream;
    stream->next_in = deflater->row;
    stream->avail_in = (uint32_t)row_bytes(stretch);
    stream->flush = row + 1 == stretch->rows ? SYNC_FLUSH : NO_FLUSH;
    do {
        if ((stream->avail_out == 0 && !make_room(stretch, stream)) ||
            isal_deflate(stream) != COMP_OK) {
            return false;
        }
    } while (stream->avail_in > 0 ||
             (stream->flush != NO_FLUSH && stream->internal_state.state != ZSTATE_NEW_HDR));
    return true;
}

static void *compress_stretch(void *context) {
    png_stretch *stretch = context;
    row_deflater *deflater = calloc(1, sizeof *deflater + row_bytes(stretch) + 1);
    if (!deflater) {
        return NULL;
    }
    struct isal_zstream *stream = &deflater->stream;
    isal_deflate_init(stream);
    stream->level = 2;
    stream->level_buf = deflater->workspace;
    stream->level_buf_size = sizeof deflater->workspace;
    bool well = make_room(stretch, stream);
    for (size_t row = 0; well && row < stretch->rows; row++) {
        well = add_row(stretch, deflater, row);
    }
    stretch->size = stream->total_out;
    if (!well) {
        free(stretch->bytes);
        stretch->bytes = NULL;
    }
    free(deflater);
    return NULL;
}

void png_rows_compress(const uint8_t *rgba, size_t width, size_t rows,
                       png_stretch stretches[PNG_STRETCHES]) {
    pthread_t threads[PNG_STRETCHES];
    size_t started = 0;
    for (size_t i = 0; i < PNG_STRETCHES; i++) {
        const size_t first = rows * i / PNG_STRETCHES, end = rows * (i + 1) / PNG_STRETCHES;
        stretches[i] = (png_stretch){rgba + 4 * first * width, width, end - first, .adler = 1};
        if (i + 1 < PNG_STRETCHES &&
            pthread_create(&threads[started], NULL, compress_stretch, &stretches[i]) == 0) {
            started++;
        } else {
            compress_stretch(&stretches[i]);
        }
    }
    while (started > 0) {
        pthread_join(threads[--started], NULL);
    }
}

uint32_t png_rows_extend_adler(uint32_t adler, const png_stretch *stretch) {
    /* Each running sum of the stretch is larger by the sum of the bytes before it. */
    const uint64_t before = (adler & 0xffff) + ADLER_MODULUS - 1;
    const uint64_t low = before + (stretch->adler & 0xffff);
    const uint64_t high =
        (adler >> 16) + (stretch->adler >> 16) + before * stretch->rows * row_bytes(stretch);
    return (uint32_t)(high % ADLER_MODULUS << 16 | low % ADLER_MODULUS);
}
