/* The shader loader, on a real context. */
#include "scenes.h"
#include "support.h"

#include "app/platform/headless.h"
#include "render/gl/context.h"
#include "render/gl/program.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define FRAGMENT(body) "#version 330 core\nout vec4 color;\nvoid main() {\n" body "\n}\n"

static const char *const FILES[] = {"trial.frag", "trial.geom", "sum.comp", "canvas.frag"};

typedef struct {
    headless *gl;
    char folder[32];
} shader_rig;

static int open_rig(void **state) {
    shader_rig *rig = *state = calloc(1, sizeof *rig);
    if (!rig) {
        return 1;
    }
    *rig = (shader_rig){headless_open(false, NULL), "/tmp/tonefall-shaders-XXXXXX"};
    return !(rig->gl && context_load(NULL) && mkdtemp(rig->folder) && chdir(rig->folder) == 0);
}

static int remove_files(void **state) {
    (void)state;
    for (size_t i = 0; i < sizeof FILES / sizeof *FILES; i++) {
        unlink(FILES[i]);
    }
    return 0;
}

static int close_rig(void **state) {
    shader_rig *rig = *state;
    rmdir(rig->folder);
    headless_close(rig->gl);
    free(rig);
    return 0;
}

static void write_file(const char *name, const char *text) {
    FILE *file = fopen(name, "w");
    assert_non_null(file);
    fputs(text, file);
    fclose(file);
}

static GLint count_stages(const shader_program *program) {
    GLint count;
    glGetProgramiv(program->id, GL_ATTACHED_SHADERS, &count);
    return count;
}

static void logs_of_every_vendor_name_file_and_line(void **state) {
    (void)state;
    char text[200];
    program_rewrite_log("0:31(5): error: no\n0(7) : error C1008: never\nERROR: 0:12: 'x' : bad\n"
                        "\nERROR: 2 errors\n",
                        "a.frag", text, sizeof text);
    assert_string_equal(text, "a.frag:31: error: no\na.frag:7: error C1008: never\n"
                              "a.frag:12: 'x' : bad\na.frag: ERROR: 2 errors");
    program_rewrite_log("0:31(5): error: no\n0:32(5): error: no", "a.frag", text, 12);
    assert_string_equal(text, "a.frag:31: ");
}

static void a_broken_edit_keeps_the_last_good_program(void **state) {
    (void)state;
    shader_program program;
    write_file("trial.frag", FRAGMENT("color = vec4(1);"));
    assert_true(program_load(&program, "trial", ".", NULL));
    GLuint good = program.id;
    assert_false(program_reload(&program));

    write_file("trial.frag", FRAGMENT("colour = vec4(1);"));
    assert_true(program_reload(&program));
    assert_false(program_reload(&program));
    assert_int_equal(program.id, good);
    assert_true(glIsProgram(good));
    assert_non_null(strstr(program.failure.message, "./trial.frag:4: "));
    assert_non_null(strstr(program.failure.message, "colour"));

    write_file("trial.frag", FRAGMENT("color = vec4(0.25);"));
    assert_true(program_reload(&program));
    assert_int_equal(program.failure.code, CQT_OK);
    assert_int_not_equal(program.id, good);
    program_release(&program);
}

static void stages_come_from_extensions(void **state) {
    (void)state;
    shader_program program;
    write_file("trial.frag", FRAGMENT("color = vec4(1);"));
    assert_true(program_load(&program, "trial", ".", NULL));
    assert_int_equal(count_stages(&program), 2);
    write_file("trial.geom", "#version 330 core\nlayout(triangles) in;\n"
                             "layout(points, max_vertices = 1) out;\n"
                             "void main() { gl_Position = gl_in[0].gl_Position; EmitVertex(); }\n");
    assert_true(program_reload(&program));
    assert_int_equal(count_stages(&program), 3);
    program_release(&program);

    cqt_error error;
    write_file("sum.comp", "#version 430\nlayout(local_size_x = 1) in;\nvoid main() {}\n");
    if (program_load(&program, "sum", ".", &error)) {
        assert_int_equal(count_stages(&program), 1);
    } else {
        assert_non_null(strstr(error.message, "compute shaders need OpenGL 4.3"));
    }
    program_release(&program);
}

static void failures_name_their_cause(void **state) {
    (void)state;
    shader_program program;
    cqt_error error;
    assert_false(program_load(&program, "waterfall", "nowhere", &error));
    assert_non_null(strstr(error.message, "nowhere"));
    assert_false(program_load(&program, "absent", ".", &error));
    assert_non_null(strstr(error.message, "absent"));

    write_file("trial.frag", "#version 330 core\nvoid unsent();\nvoid main() { unsent(); }\n");
    assert_false(program_load(&program, "trial", ".", &error));
    assert_non_null(strstr(error.message, "./trial.frag: "));
    assert_non_null(strstr(error.message, "unsent"));
}

static void an_edit_that_links_but_cannot_draw_is_not_fatal(void **state) {
    (void)state;
    scene_renderer *renderer = renderer_create(&(renderer_options){.shader_dir = "."}, NULL);
    tile_cache *tiles = tile_cache_create(NULL);
    render_scene scene = full_scene(640, 360, 1, LAYOUT_DOWN);
    write_file("canvas.frag", "#version 330 core\nuniform float atlas;\nout vec4 color;\n"
                              "void main() { color = vec4(atlas); }\n");
    assert_true(renderer_reload_shaders(renderer));
    uint8_t column[360 * 4];
    assert_true(
        renderer_capture(renderer, tiles, &scene, &(pixel_rect){100, 0, 1, 360}, column, 4, NULL));
    assert_non_null(renderer_shader_log(renderer));

    unlink("canvas.frag");
    assert_true(renderer_reload_shaders(renderer));
    assert_null(renderer_shader_log(renderer));
    tile_cache_destroy(tiles);
    renderer_destroy(renderer);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(logs_of_every_vendor_name_file_and_line),
        cmocka_unit_test_teardown(a_broken_edit_keeps_the_last_good_program, remove_files),
        cmocka_unit_test_teardown(stages_come_from_extensions, remove_files),
        cmocka_unit_test_teardown(failures_name_their_cause, remove_files),
        cmocka_unit_test_teardown(an_edit_that_links_but_cannot_draw_is_not_fatal, remove_files),
    };
    headless_silence_drivers();
    return cmocka_run_group_tests(tests, open_rig, close_rig);
}
