/* tonefall-chooser: shows the desktop's file chooser for app/platform/chooser.c, and prints the
 * chosen path. It prints nothing if the user cancels.
 *
 *     tonefall-chooser open|save TITLE FOLDER NAME KIND EXTENSIONS X11_PARENT */
#include <gtk/gtk.h>
#ifdef GDK_WINDOWING_X11
#include <gdk/gdkx.h>
#endif
#include <signal.h>
#include <stdbool.h>
#include <sys/prctl.h>

enum { MODE = 1, TITLE, FOLDER, NAME, KIND, EXTENSIONS, PARENT, ARGUMENT_COUNT };
enum { PORTAL_WAIT_MS = 2000 };

/** Whether the desktop offers a chooser of its own, which GTK then shows in place of GTK's. */
static bool desktop_has_portal(void) {
    if (!g_getenv("XDG_CURRENT_DESKTOP") || !g_getenv("DBUS_SESSION_BUS_ADDRESS")) {
        return false;
    }
    g_autoptr(GDBusConnection) bus = g_bus_get_sync(G_BUS_TYPE_SESSION, NULL, NULL);
    if (!bus) {
        return false;
    }
    g_autoptr(GVariant) version = g_dbus_connection_call_sync(
        bus, "org.freedesktop.portal.Desktop", "/org/freedesktop/portal/desktop",
        "org.freedesktop.DBus.Properties", "Get",
        g_variant_new("(ss)", "org.freedesktop.portal.FileChooser", "version"), NULL,
        G_DBUS_CALL_FLAGS_NONE, PORTAL_WAIT_MS, NULL, NULL);
    return version != NULL;
}

/** GTK 3's patterns tell capitals from small letters, so "wav" becomes "*.[wW][aA][vV]". */
static void add_extension(GtkFileFilter *filter, const char *extension) {
    g_autoptr(GString) pattern = g_string_new("*.");
    for (const char *letter = extension; *letter; letter++) {
        g_string_append_printf(pattern, "[%c%c]", g_ascii_tolower(*letter),
                               g_ascii_toupper(*letter));
    }
    gtk_file_filter_add_pattern(filter, pattern->str);
}

static void add_filters(GtkFileChooser *chooser, const char *kind, const char *extensions) {
    GtkFileFilter *wanted = gtk_file_filter_new(), *all = gtk_file_filter_new();
    g_auto(GStrv) list = g_strsplit(extensions, " ", -1);
    for (char **extension = list; *extension; extension++) {
        add_extension(wanted, *extension);
    }
    gtk_file_filter_set_name(wanted, kind);
    gtk_file_filter_set_name(all, "All files");
    gtk_file_filter_add_pattern(all, "*");
    gtk_file_chooser_add_filter(chooser, wanted);
    gtk_file_chooser_add_filter(chooser, all);
}

/** GTK takes only its own windows as parents, so its dialog is told directly. */
static void keep_above(unsigned long parent_id) {
#ifdef GDK_WINDOWING_X11
    GdkDisplay *display = gdk_display_get_default();
    GdkWindow *parent = parent_id && GDK_IS_X11_DISPLAY(display)
                            ? gdk_x11_window_foreign_new_for_display(display, parent_id)
                            : NULL;
    g_autoptr(GList) windows = gtk_window_list_toplevels();
    for (GList *link = windows; parent && link; link = link->next) {
        if (GTK_IS_FILE_CHOOSER_DIALOG(link->data)) {
            gtk_widget_realize(link->data);
            gdk_window_set_transient_for(gtk_widget_get_window(link->data), parent);
        }
    }
#else
    (void)parent_id;
#endif
}

static void suggest(GtkFileChooser *chooser, const char *folder, const char *name) {
    g_autofree char *absolute = g_canonicalize_filename(folder, NULL);
    g_autofree char *shown = g_filename_display_name(name);
    gtk_file_chooser_set_current_folder(chooser, absolute);
    if (gtk_file_chooser_get_action(chooser) == GTK_FILE_CHOOSER_ACTION_SAVE) {
        gtk_file_chooser_set_current_name(chooser, shown);
    }
}

static bool ask(GtkFileChooser *chooser) {
    return gtk_native_dialog_run(GTK_NATIVE_DIALOG(chooser)) == GTK_RESPONSE_ACCEPT;
}

/** If adding the extension names a file that exists, the chooser comes back to ask about that. */
static void ask_where_to_save(GtkFileChooser *chooser, const char *extension) {
    gtk_file_chooser_set_do_overwrite_confirmation(chooser, TRUE);
    while (ask(chooser)) {
        g_autofree char *typed = gtk_file_chooser_get_filename(chooser);
        if (!typed) {
            return;
        }
        const char *dot = strrchr(strrchr(typed, '/'), '.');
        const bool complete =
            !extension ||
            (dot && g_regex_match_simple("^\\.[A-Za-z][A-Za-z0-9]*$", dot, G_REGEX_RAW, 0));
        g_autofree char *path = g_strconcat(typed, complete ? "" : extension, NULL);
        if (complete || !g_file_test(path, G_FILE_TEST_EXISTS)) {
            fputs(path, stdout);
            return;
        }
        g_autofree char *folder = g_path_get_dirname(path);
        suggest(chooser, folder, strrchr(path, '/') + 1);
    }
}

int main(int argc, char **argv) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    g_set_prgname("tonefall-chooser");
    if (argc == ARGUMENT_COUNT && desktop_has_portal()) {
        g_setenv("GTK_USE_PORTAL", "1", FALSE);
    }
    if (argc != ARGUMENT_COUNT || !gtk_init_check(NULL, NULL)) {
        return EXIT_FAILURE;
    }
    gtk_window_set_default_icon_name("tonefall");
    const bool save = strcmp(argv[MODE], "save") == 0;
    GtkFileChooser *chooser = GTK_FILE_CHOOSER(gtk_file_chooser_native_new(
        argv[TITLE], NULL, save ? GTK_FILE_CHOOSER_ACTION_SAVE : GTK_FILE_CHOOSER_ACTION_OPEN, NULL,
        NULL));
    if (*argv[EXTENSIONS]) {
        add_filters(chooser, argv[KIND], argv[EXTENSIONS]);
    }
    suggest(chooser, argv[FOLDER], argv[NAME]);
    keep_above(strtoul(argv[PARENT], NULL, 10));
    if (save) {
        ask_where_to_save(chooser, strrchr(argv[NAME], '.'));
    } else if (ask(chooser)) {
        g_autofree char *path = gtk_file_chooser_get_filename(chooser);
        fputs(path ? path : "", stdout);
    }
    return fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
