/* Choosing an audio device. */
#include "app/sound/device/catalog.h"
#include "tests/unit/support.h"

#include <string.h>

static const sound_device_list DESK = {
    .devices =
        {
            {"USB Mic: Audio (hw:1,0)", .channels = {1, 2}},
            {"HDMI 0 (hw:0,3)", .channels = {0, 8}},
            {"default", .channels = {32, 32}, .is_default = {true, true}, .leads_to_server = true},
            {"USB Mic Mono", "alsa_input.usb", .channels = {1, 0}, .is_server_default = true},
            {"Monitor of USB Mic", "alsa_output.usb.monitor", .channels = {2, 0},
             .is_monitor = true},
            {"USB Mic Stereo", "alsa_output.usb", .channels = {0, 2}},
        },
    .count = 6,
};

static ptrdiff_t pick(sound_direction direction, device_request request) {
    const sound_device *device = catalog_pick(&DESK, direction, &request, NULL);
    return device ? device - DESK.devices : -1;
}

static void devices_go_by_index_or_part_of_a_name(void **state) {
    (void)state;
    assert_int_equal(pick(SOUND_INPUT, (device_request){.device = ""}), 2);
    assert_int_equal(pick(SOUND_INPUT, (device_request){.device = "0"}), 0);
    assert_int_equal(pick(SOUND_INPUT, (device_request){.device = "hw:1"}), 0);
    assert_int_equal(pick(SOUND_INPUT, (device_request){.device = "usb"}), 3);
    assert_int_equal(pick(SOUND_INPUT, (device_request){.device = "MONITOR"}), 4);
    assert_int_equal(pick(SOUND_OUTPUT, (device_request){.device = "usb"}), 5);
    assert_int_equal(pick(SOUND_INPUT, (device_request){.device = "1"}), -1);
    assert_int_equal(pick(SOUND_INPUT, (device_request){.device = "99999999999999999999999"}), -1);
}

static void switching_goes_round_the_inputs_that_can_serve(void **state) {
    (void)state;
    assert_int_equal(pick(SOUND_INPUT, (device_request){.steps = 1}), 3);
    assert_int_equal(pick(SOUND_INPUT, (device_request){.steps = 2}), 4);
    assert_int_equal(pick(SOUND_INPUT, (device_request){.steps = 3}), 2);
    assert_int_equal(pick(SOUND_INPUT, (device_request){.steps = 1, .channel = {CHANNEL_SIDE, 0}}),
                     4);
}

static void only_a_wrong_request_is_final(void **state) {
    (void)state;
    static const sound_device_list none;
    cqt_error error;
    assert_null(catalog_pick(&none, SOUND_INPUT, &(device_request){.steps = 1}, &error));
    assert_int_equal(error.code, CQT_ERROR_DEVICE);
    device_request request = {.device = "Headset"};
    assert_null(catalog_pick(&DESK, SOUND_INPUT, &request, &error));
    assert_int_not_equal(error.code, CQT_ERROR_DEVICE);
    assert_non_null(strstr(error.message, "Headset"));
    request.found_before = true;
    assert_null(catalog_pick(&DESK, SOUND_INPUT, &request, &error));
    assert_int_equal(error.code, CQT_ERROR_DEVICE);
    request = (device_request){.device = "3", .channel = {CHANNEL_NUMBERED, 2}};
    assert_null(catalog_pick(&DESK, SOUND_INPUT, &request, &error));
    assert_int_not_equal(error.code, CQT_ERROR_DEVICE);
}

static void the_default_has_the_channels_and_name_of_the_servers_default(void **state) {
    (void)state;
    assert_int_equal(pick(SOUND_INPUT, (device_request){.channel = {CHANNEL_NUMBERED, 2}}), -1);
    char label[SOUND_NAME_BYTES];
    catalog_label(&DESK, &DESK.devices[2], SOUND_INPUT, label);
    assert_string_equal(label, "USB Mic Mono");
    catalog_label(&DESK, &DESK.devices[2], SOUND_OUTPUT, label);
    assert_string_equal(label, "Speakers");
}

static void a_person_is_offered_the_default_and_real_devices(void **state) {
    (void)state;
    static sound_choice_list offered;
    catalog_choices(&DESK, SOUND_INPUT, (channel_choice){0}, &offered);
    assert_int_equal(offered.count, 3);
    assert_string_equal(offered.choices[0].key, "");
    assert_string_equal(offered.choices[1].key, "alsa_input.usb");
    assert_string_equal(offered.choices[2].label, "Monitor of USB Mic");

    static const sound_device_list SERVERLESS = {
        .devices = {{"USB Mic: Audio (hw:1,0)", .channels = {1, 2}},
                    {"sysdefault", .channels = {64, 64}},
                    {"surround51", .channels = {0, 6}},
                    {"default", .channels = {64, 64}, .is_default = {true, true}}},
        .count = 4,
    };
    catalog_choices(&SERVERLESS, SOUND_OUTPUT, (channel_choice){0}, &offered);
    assert_int_equal(offered.count, 2);
    assert_string_equal(offered.choices[0].label, "System speakers");
    assert_string_equal(offered.choices[1].label, "USB Mic: Audio");
    assert_string_equal(offered.choices[1].key, "USB Mic: Audio (hw:1,0)");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(devices_go_by_index_or_part_of_a_name),
        cmocka_unit_test(switching_goes_round_the_inputs_that_can_serve),
        cmocka_unit_test(only_a_wrong_request_is_final),
        cmocka_unit_test(the_default_has_the_channels_and_name_of_the_servers_default),
        cmocka_unit_test(a_person_is_offered_the_default_and_real_devices),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
