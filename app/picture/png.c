#include "app/picture/png.h"

#include <isa-l/igzip_lib.h>
#include <math.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>

/* libpng frames the chunks. ISA-L compresses the rows, several times as fast as its zlib. */
enum { CHUNK_BYTES = 1 << 18 };

static const double METRES_PER_INCH = 0.0254;

struct png_writer {
    png_structp png;
    png_infop info;
    output *out;
    size_t width;
    int rows_left;
    cqt_error failure;
    struct isal_zstream deflater;
    uint8_t workspace[ISAL_DEF_LVL2_DEFAULT], chunk[CHUNK_BYTES];
    uint8_t row[]; /**< The filter's number, the pixels, and a byte to spare. */
};

static void on_error(png_structp png, png_const_charp message) {
    png_writer *writer = png_get_error_ptr(png);
    if (writer->failure.code == CQT_OK) {
        cqt_fail(&writer->failure, CQT_ERROR_IO, "cannot make the PNG: %s", message);
    }
    png_longjmp(png, 1);
}

static void on_write(png_structp png, png_bytep bytes, size_t size) {
    png_writer *writer = png_get_io_ptr(png);
    if (!output_write(writer->out, bytes, size, &writer->failure)) {
        png_error(png, "write failed");
    }
}

/** The output is flushed when it is committed. */
static void on_flush(png_structp png) {
    (void)png;
}

static bool pass_on_failure(const png_writer *writer, cqt_error *error) {
    return cqt_fail(error, writer->failure.code, "%s", writer->failure.message);
}

/** tEXt is Latin-1 and every reader knows it; other scripts need iTXt. */
static void set_text(png_writer *writer, caption_field field) {
    bool ascii = true;
    for (const char *letter = field.value.text; *letter; letter++) {
        ascii = ascii && (unsigned char)*letter < 0x80;
    }
    short_string key = string_of("%s", field.key);
    const png_text text = {
        .compression = ascii ? PNG_TEXT_COMPRESSION_NONE : PNG_ITXT_COMPRESSION_NONE,
        .key = key.text,
        .text = field.value.text,
    };
    png_set_text(writer->png, writer->info, &text, 1);
}

static void write_header(png_writer *writer, pixel_size size, const caption_fields *fields) {
    png_set_write_fn(writer->png, writer, on_write, on_flush);
    png_set_IHDR(writer->png, writer->info, (png_uint_32)size.width, (png_uint_32)size.height, 8,
                 PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT,
                 PNG_FILTER_TYPE_DEFAULT);
    if (fields->dpi > 0) {
        const png_uint_32 per_metre = (png_uint_32)lround(fields->dpi / METRES_PER_INCH);
        png_set_pHYs(writer->png, writer->info, per_metre, per_metre, PNG_RESOLUTION_METER);
    }
    for (size_t i = 0; i < fields->count; i++) {
        set_text(writer, fields->fields[i]);
    }
    png_write_info(writer->png, writer->info);
}

static bool begin(png_writer *writer, pixel_size size, const caption_fields *fields,
                  cqt_error *error) {
    writer->png = png_create_write_struct(PNG_LIBPNG_VER_STRING, writer, on_error, NULL);
    writer->info = png_create_info_struct(writer->png);
    if (!writer->info) {
        return cqt_out_of_memory(error);
    }
    if (setjmp(png_jmpbuf(writer->png))) {
        return pass_on_failure(writer, error);
    }
    write_header(writer, size, fields);
    return true;
}

png_writer *png_writer_create(output *out, pixel_size size, const caption_fields *fields,
                              cqt_error *error) {
    png_writer *writer = calloc(1, sizeof *writer + 3 * (size_t)size.width + 2);
    if (!writer) {
        cqt_out_of_memory(error);
        return NULL;
    }
    writer->out = out;
    writer->width = (size_t)size.width;
    writer->rows_left = size.height;
    struct isal_zstream *deflater = &writer->deflater;
    isal_deflate_init(deflater);
    deflater->gzip_flag = IGZIP_ZLIB;
    deflater->level = 2;
    deflater->level_buf = writer->workspace;
    deflater->level_buf_size = sizeof writer->workspace;
    deflater->next_out = writer->chunk;
    deflater->avail_out = CHUNK_BYTES;
    if (!begin(writer, size, fields, error)) {
        png_writer_destroy(writer);
        return NULL;
    }
    return writer;
}

void png_writer_destroy(png_writer *writer) {
    if (writer) {
        png_destroy_write_struct(&writer->png, &writer->info);
        free(writer);
    }
}

/** Rows are not filtered: colours from a map repeat, and their differences do not. */
static void write_row(png_writer *writer, const uint8_t *rgba) {
    for (size_t x = 0; x < writer->width; x++) {
        memcpy(writer->row + 1 + 3 * x, rgba + 4 * x, 4);
    }
    struct isal_zstream *deflater = &writer->deflater;
    deflater->next_in = writer->row;
    deflater->avail_in = (uint32_t)(1 + 3 * writer->width);
    deflater->end_of_stream = --writer->rows_left == 0;
    bool ended = false;
    while (deflater->avail_in > 0 || (deflater->end_of_stream && !ended)) {
        if (isal_deflate(deflater) != COMP_OK) {
            png_error(writer->png, "compression failed");
        }
        ended = deflater->internal_state.state == ZSTATE_END;
        if (deflater->avail_out == 0 || ended) {
            png_write_chunk(writer->png, (png_const_bytep) "IDAT", writer->chunk,
                            CHUNK_BYTES - deflater->avail_out);
            deflater->next_out = writer->chunk;
            deflater->avail_out = CHUNK_BYTES;
        }
    }
    if (ended) {
        png_write_chunk(writer->png, (png_const_bytep) "IEND", NULL, 0);
    }
}

bool png_writer_add(png_writer *writer, const uint8_t *rgba, int count, cqt_error *error) {
    if (setjmp(png_jmpbuf(writer->png))) {
        return pass_on_failure(writer, error);
    }
    for (int row = 0; row < count; row++) {
        write_row(writer, rgba + 4 * (size_t)row * writer->width);
    }
    return true;
}
