#include "app/picture/png.h"

#include <png.h>
#include <stdlib.h>

struct png_writer {
    png_structp png;
    png_infop info;
    output *out;
    size_t row_bytes;
    int rows_left;
    cqt_error failure;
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
    png_set_filter(writer->png, PNG_FILTER_TYPE_BASE, PNG_FILTER_NONE);
    png_set_compression_level(writer->png, 1);
    for (size_t i = 0; i < fields->count; i++) {
        set_text(writer, fields->fields[i]);
    }
    png_write_info(writer->png, writer->info);
    png_set_filler(writer->png, 0, PNG_FILLER_AFTER);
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
    png_writer *writer = malloc(sizeof *writer);
    if (!writer) {
        cqt_out_of_memory(error);
        return NULL;
    }
    *writer =
        (png_writer){.out = out, .row_bytes = 4 * (size_t)size.width, .rows_left = size.height};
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

bool png_writer_add(png_writer *writer, const uint8_t *rgba, int count, cqt_error *error) {
    if (setjmp(png_jmpbuf(writer->png))) {
        return pass_on_failure(writer, error);
    }
    for (int row = 0; row < count; row++) {
        png_write_row(writer->png, rgba + (size_t)row * writer->row_bytes);
    }
    writer->rows_left -= count;
    if (writer->rows_left == 0) {
        png_write_end(writer->png, NULL);
    }
    return true;
}
