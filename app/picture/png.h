/** Writes a PNG row by row, so that a picture never has to be in memory whole. */
#pragma once

#include "app/picture/caption.h"
#include "app/platform/output.h"

typedef struct png_writer png_writer;

/** Writes the header, and `fields` as text chunks. `out` must outlive
 * the writer. */
png_writer *png_writer_create(output *out, pixel_size size, const caption_fields *fields,
                              cqt_error *error);
void png_writer_destroy(png_writer *writer);

/** The next `count` rows, packed, as renderer_capture gives them. The last row ends the file,
 *  which is then ready to commit. */
bool png_writer_add(png_writer *writer, const uint8_t *rgba, int count, cqt_error *error);
