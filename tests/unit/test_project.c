/* The project with no window: edits, undo, and its file. */
#include "app/project/project_file.h"
#include "app/project/store.h"
#include "app/project/unsaved.h"
#include "tests/unit/scratch.h"
#include "tests/unit/support.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

/** The last is known to nothing but this test. */
static const char *const ROLES[] = {ROLE_MARKS, "bird calls"};

/** Everything that an edit can change, as text. The caller frees it. */
static char *describe(const project *work) {
    char *text = NULL;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    for (const project_track *track = work->tracks; track < work->tracks + work->track_count;
         track++) {
        fprintf(out, "%s %s %d %d %a\n", track->role, track->name.text, track->hidden, track->muted,
                track->offset_seconds);
        const event_span all = event_list_all(track->events);
        for (const timed_event *event = all.events; all.count && event < all.events + all.count;
             event++) {
            fprintf(out, "%a %a %a %a %a %s\n", event->start_seconds, event->end_seconds,
                    event->low_hz, event->high_hz, (double)event->strength, event->text);
        }
    }
    fclose(out);
    return text;
}

static void assert_described(const project *work, const char *expected) {
    char *actual = describe(work);
    assert_string_equal(actual, expected);
    free(actual);
}

static timed_event random_event(uint64_t *seed) {
    static const char *const TEXTS[] = {"", "a\n\"b\"", "息", "=1"};
    const double start = (int)random_between(seed, 0, 4) / 3.0;
    const double low_hz = random_unit(seed) < 0.5 ? 0 : random_between(seed, 20, 2000);
    return (timed_event){start,
                         start + (random_unit(seed) < 0.5 ? 0 : random_unit(seed)),
                         low_hz,
                         2 * low_hz,
                         .strength = random_unit(seed) < 0.5 ? 0 : 0.3F,
                         .text = TEXTS[(int)random_between(seed, 0, 4)]};
}

static void add_audio(project *work) {
    track_audio *sound =
        track_audio_of_file("a.wav", (decoder_options){0}, (file_identity){0}, NULL);
    assert_true(project_add_track(work, track_of_audio(ROLE_FILE, "a.wav", sound), NULL));
    track_audio_destroy(sound);
}

static void edit_at_random(project *work, uint64_t *seed) {
    const char *role = ROLES[random_unit(seed) < 0.5];
    const event_span all = event_list_all(project_events(work, role));
    const project_track *audio = project_audio(work, 0);
    const double choice = random_unit(seed);
    if (choice < 0.7) {
        const timed_event added = random_event(seed);
        const timed_event *removed =
            all.count && choice < 0.4 ? &all.events[(size_t)(random_unit(seed) * (double)all.count)]
                                      : NULL;
        assert_true(project_replace_event(work, role, removed,
                                          removed && choice < 0.2 ? NULL : &added, NULL));
    } else if (!audio || choice < 0.8) {
        add_audio(work);
    } else if (choice < 0.9) {
        project_track track = *audio;
        track.offset_seconds = random_between(seed, -5, 5);
        track.muted = !track.muted;
        assert_true(project_change_track(work, track, NULL));
    } else {
        assert_true(project_remove_track(work, audio->id, NULL));
    }
}

static void undo_and_redo_retrace_any_edits(void **state) {
    (void)state;
    enum { STEPS = 60 };
    for (uint64_t trial = 1; trial <= 20; trial++) {
        uint64_t seed = trial;
        project *work = project_create(NULL);
        char *after[STEPS + 1] = {describe(work)};
        for (int step = 1; step <= STEPS; step++) {
            project_begin_step(work, "Edit", false);
            for (int edits = 0; edits <= step % 3; edits++) {
                edit_at_random(work, &seed);
            }
            after[step] = describe(work);
        }
        for (int step = STEPS; step > 0; step--) {
            assert_true(project_undo(work, NULL));
            assert_described(work, after[step - 1]);
        }
        assert_null(project_undo_label(work));
        for (int step = 1; step <= STEPS; step++) {
            assert_true(project_redo(work, NULL));
            assert_described(work, after[step]);
        }
        assert_null(project_redo_label(work));
        for (int step = 0; step <= STEPS; step++) {
            free(after[step]);
        }
        project_destroy(work);
    }
}

static void a_drag_is_one_step_and_an_edit_ends_redo(void **state) {
    (void)state;
    project *work = project_create(NULL);
    timed_event mark = {1, 1, .text = "a"};
    project_begin_step(work, "Add", false);
    assert_true(project_replace_event(work, ROLE_MARKS, NULL, &mark, NULL));
    for (int i = 0; i < 5; i++) {
        const timed_event moved = {mark.start_seconds + 1, mark.end_seconds + 1, .text = "a"};
        project_begin_step(work, "Move", i > 0);
        assert_true(project_replace_event(work, ROLE_MARKS, &mark, &moved, NULL));
        mark = moved;
    }
    assert_true(project_undo(work, NULL));
    assert_near(event_list_all(project_events(work, ROLE_MARKS)).events->start_seconds, 1, 0);
    assert_string_equal(project_redo_label(work), "Move");

    const uint64_t revision = work->revision;
    project_begin_step(work, "Add", false);
    assert_false(
        project_replace_event(work, ROLE_MARKS, NULL, &(timed_event){2, 1, .text = ""}, NULL));
    assert_int_equal(work->revision, revision);
    assert_true(project_replace_event(work, ROLE_MARKS, NULL, &mark, NULL));
    assert_null(project_redo_label(work));
    project_destroy(work);
}

static void the_file_gives_back_any_project_exactly(void **state) {
    (void)state;
    for (uint64_t seed = 1, trial = 0; trial < 10; trial++) {
        project *work = project_create(NULL);
        work->view = (project_view){{1.0 / 3, 7, 55, 880}, 2.5, {1, 2, 110, 220}};
        for (int i = 0; i < 40; i++) {
            edit_at_random(work, &seed);
        }
        project_store *store = store_create(work, "a.tonefall", NULL);
        assert_true(store_finish(store, NULL));
        store_destroy(store, false);
        project *read = project_read("a.tonefall", NULL);
        char *expected = describe(work);
        assert_described(read, expected);
        assert_true(project_view_equal(&read->view, &work->view));
        free(expected);
        project_destroy(read);
        project_destroy(work);
    }
}

static void a_file_that_another_program_changed_is_left_alone(void **state) {
    (void)state;
    uint64_t seed = 1;
    project *work = project_create(NULL);
    project_store *store = store_create(work, "a.tonefall", NULL);
    assert_true(store_finish(store, NULL));
    assert_null(store_create(work, "a.tonefall", NULL));
    FILE *other = fopen("other", "w");
    fputs("theirs", other);
    fclose(other);
    assert_int_equal(rename("other", "a.tonefall"), 0);

    edit_at_random(work, &seed);
    assert_true(store_finish(store, NULL));
    assert_string_equal(path_name(store_path(store)), "a-2.tonefall");
    struct stat status;
    assert_int_equal(stat("a.tonefall", &status), 0);
    assert_int_equal(status.st_size, strlen("theirs"));
    store_destroy(store, false);
    project_destroy(work);
}

static file_path leave_unsaved(project *work) {
    project_store *store = store_create_unnamed(work, NULL);
    assert_true(store_finish(store, NULL));
    const file_path path = path_of("%s", store_file(store));
    assert_string_not_equal(unsaved_find().path.text, path.text); /* It is still open. */
    store_destroy(store, false);
    return path;
}

static void unsaved_work_is_bounded_in_age_and_number(void **state) {
    (void)state;
    setenv("XDG_STATE_HOME", path_absolute(".").text, 1);
    project *work = project_create(NULL);
    const file_path old = leave_unsaved(work);
    assert_string_equal(unsaved_find().path.text, old.text);
    const struct timespec then = {time(NULL) - (UNSAVED_MAX_DAYS + 1) * 86400L, 0};
    assert_int_equal(utimensat(AT_FDCWD, old.text, (struct timespec[]){then, then}, 0), 0);
    assert_string_equal(unsaved_find().path.text, "");
    assert_int_not_equal(access(old.text, F_OK), 0);

    for (int i = 0; i < UNSAVED_MAX_PROJECTS + 3; i++) {
        leave_unsaved(work);
    }
    int offered = 0;
    for (; unsaved_find().path.text[0]; offered++) {
        unsaved_decline(unsaved_find().path.text);
    }
    assert_int_equal(offered, UNSAVED_MAX_PROJECTS);
    assert_int_equal(rmdir("tonefall"), 0);
    project_destroy(work);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(undo_and_redo_retrace_any_edits),
        scratch_test(a_drag_is_one_step_and_an_edit_ends_redo),
        scratch_test(the_file_gives_back_any_project_exactly),
        scratch_test(a_file_that_another_program_changed_is_left_alone),
        scratch_test(unsaved_work_is_bounded_in_age_and_number),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
