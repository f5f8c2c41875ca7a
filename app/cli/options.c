#include "app/cli/options.h"

#include "app/cli/table.h"
#include "app/platform/report.h"
#include "app/project/defaults.h"

static bool is_setting(option_id option) {
    return option < SETTING_COUNT;
}

static void *owner_of(options *opts, option_id option) {
    return is_setting(option) ? (void *)&opts->settings : opts;
}

void options_restore(options *opts, option_id option) {
    if (is_setting(option)) {
        defaults_restore(&opts->settings, option);
    } else {
        value_reset(option_spec(option), opts, option_default(opts->command, option));
        opts->origin[option - SETTING_COUNT] = ORIGIN_DEFAULT;
    }
}

options options_default(command_id command) {
    options opts = {.command = command, .settings.command = command};
    for (option_id option = 0; option < OPTION_COUNT; option++) {
        options_restore(&opts, option);
    }
    return opts;
}

value_origin options_origin(const options *opts, option_id option) {
    return is_setting(option) ? opts->settings.origin[option]
                              : opts->origin[option - SETTING_COUNT];
}

bool options_given(const options *opts, option_id option) {
    return options_origin(opts, option) != ORIGIN_DEFAULT;
}

bool options_read(options *opts, option_id option, const char *text, value_origin origin,
                  cqt_error *error) {
    if (is_setting(option)) {
        return settings_set(&opts->settings, option, text, origin, error);
    }
    opts->origin[option - SETTING_COUNT] = origin;
    return value_read(option_spec(option), opts, text, error);
}

void options_invert(options *opts, option_id option) {
    value_invert(option_spec(option), owner_of(opts, option));
}

const char *options_text(const options *opts, option_id option, short_string *buffer) {
    return is_setting(option) ? settings_text(&opts->settings, option, buffer)
                              : value_text(option_spec(option), opts, buffer);
}

short_string options_cited(const options *opts, option_id option) {
    return is_setting(option)
               ? settings_cited(&opts->settings, option)
               : value_cited(option_spec(option), opts, options_origin(opts, option));
}

static void warn(void *context, const char *sentence) {
    (void)context;
    report_warning("%s", sentence);
}

cqt_device_options options_device(const options *opts, size_t index) {
    return (cqt_device_options){
        .backend = opts->backend,
        .device = index < opts->devices.count ? opts->devices.names[index] : NULL,
        .threads = opts->threads,
        .notice = warn,
    };
}

drawing_options options_drawing(const options *opts, cqt_device_options device) {
    return (drawing_options){device, opts->interop, opts->shader_dir, opts->verbose};
}
