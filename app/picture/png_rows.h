/** Compresses rows of a PNG into stretches of deflate data, which can be joined in order. ISA-L is
 *  several times as fast as libpng's zlib, and each stretch has a thread of its own. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { PNG_STRETCHES = 4 };

typedef struct {
    const uint8_t *rgba;
    size_t width, rows;
    uint8_t *bytes; /**< The caller frees them. NULL if memory ran out. */
    size_t size;
    uint32_t adler; /**< Of the rows as they were before compression. */
} png_stretch;

void png_rows_compress(const uint8_t *rgba, size_t width, size_t rows,
                       png_stretch stretches[PNG_STRETCHES]);

/** The Adler-32 sum of data whose sum was `adler`, followed by this stretch. */
uint32_t png_rows_extend_adler(uint32_t adler, const png_stretch *stretch);
