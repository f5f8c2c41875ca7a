#include "app/picture/png.h"

#include "app/picture/png_rows.h"

#include <math.h>
#include <png.h>
#include <stdlib.h>

static const double METRES_PER_INCH = 0.0254;

struct png_writer {
    png_structp png;
    png_infop info;
    output *out;
    size_t width;
    int rows_left;
    cqt_error failure;
    uint32_t adler; /**< Of the rows so far. */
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

static void write_data(png_writer *writer, const png_byte *bytes, size_t size) {
    if (size > 0) {
        png_write_chunk(writer->png, (png_const_bytep) "IDAT", bytes, size);
    }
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
    static const png_byte ZLIB_HEADER[] = {0x78, 0x01};
    write_data(writer, ZLIB_HEADER, sizeof ZLIB_HEADER);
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
    png_writer *writer = calloc(1, sizeof *writer);
    if (!writer) {
        cqt_out_of_memory(error);
        return NULL;
    }
    writer->out = out;
    writer->width = (size_t)size.width;
    writer->rows_left = size.height;
    writer->adler = 1;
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

static void write_end(png_writer *writer) {
    png_byte end[6] = {0x03, 0x00}; /* An empty last block, and then the sum. */
    png_save_uint_32(end + 2, writer->adler);
    write_data(writer, end, sizeof end);
    png_write_chunk(writer->png, (png_const_bytep) "IEND", NULL, 0);
}

static bool write_stretches(png_writer *writer, const png_stretch *stretches, cqt_error *error) {
    if (setjmp(png_jmpbuf(writer->png))) {
        return pass_on_failure(writer, error);
    }
    for (size_t i = 0; i < PNG_STRETCHES; i++) {
        if (!stretches[i].bytes) {
            return cqt_out_of_memory(error);
        }
        write_data(writer, stretches[i].bytes, stretches[i].size);
        writer->adler = png_rows_extend_adler(writer->adler, &stretches[i]);
    }
    if (writer->rows_left == 0) {
        write_end(writer);
    }
    return true;
}

bool png_writer_add(png_writer *writer, const uint8_t *rgba, int count, cqt_error *error) {
    png_stretch stretches[PNG_STRETCHES];
    png_rows_compress(rgba, writer->width, (size_t)count, stretches);
    writer->rows_left -= count;
    const bool written = write_stretches(writer, stretches, error);
    for (size_t i = 0; i < PNG_STRETCHES; i++) {
        free(stretches[i].bytes);
    }
    return written;
}
