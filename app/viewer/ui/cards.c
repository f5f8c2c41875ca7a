/* Cards over the picture, which goes on moving: what the first start offers, an export's progress,
 * and the offer of a file's project. */
#include "app/viewer/ui/parts.h"

/** In points. */
enum { WIDTH = 680, PADDING = 14, GAP = 8, HEADING = 30, TILE = 58, NARROW = 560 };

static const struct {
    const char *label, *text;
    icon_kind icon;
} OFFERS[] = {{"Explore", "See every sound", ICON_EXPLORE},
              {"Sing", "Follow your voice", ICON_MICROPHONE},
              {"Transcribe", "Work out a piece", ICON_NOTES},
              {"Tune", "Tune an instrument", ICON_TUNER}};

static bool describe_tile(const interface_pass *pass, pixel_rect rect, size_t index, bool roomy) {
    ui_context *ui = pass->ui;
    const bool clicked =
        ui_button(ui, rect,
                  &(ui_button_spec){OFFERS[index].text, .label = roomy ? NULL : OFFERS[index].label,
                                    .icon = roomy ? ICON_NONE : OFFERS[index].icon});
    ui_tooltip(ui, roomy ? NULL : OFFERS[index].text, NULL);
    if (roomy) {
        rect = rect_inset(rect, ui_px(ui, 12), ui_px(ui, 10));
        pixel_rect top = rect_cut(&rect, SIDE_TOP, rect.height / 2);
        ui_icon(ui, rect_cut(&top, SIDE_LEFT, ui_px(ui, 16)), OFFERS[index].icon,
                ui_theme(ui)->accent);
        rect_cut(&top, SIDE_LEFT, ui_px(ui, 7));
        ui_label(ui, top, OFFERS[index].label, (ui_text_style){13, .bold = true});
        ui_label(ui, rect, OFFERS[index].text,
                 (ui_text_style){11, .color = ui_theme(ui)->dim_text});
    }
    return clicked;
}

static void describe_heading(const interface_pass *pass, pixel_rect row) {
    static const ui_button_spec BUTTONS[] = {{"open", "Open a file…", .icon = ICON_OPEN},
                                             {"demo", "Play the demo", .icon = ICON_PLAY}};
    ui_context *ui = pass->ui;
    const pixel_rect close = rect_cut(&row, SIDE_RIGHT, row.height);
    const int gap = ui_px(ui, GAP), width = ui_button_width(ui, &BUTTONS[1]);
    pixel_rect buttons = rect_cut(&row, SIDE_RIGHT, 2 * (width + gap));
    if (row.width > ui_px(ui, 190)) {
        ui_label(ui, row, "What would you like to do?", (ui_text_style){14, .bold = true});
    }
    for (size_t i = 0; i < COUNT(BUTTONS); i++) {
        ui_button_spec button = BUTTONS[i];
        button.name = NULL;
        if (ui_button(ui, rect_cut(&buttons, SIDE_LEFT, width), &button)) {
            send_request(pass, BUTTONS[i].name, (command_args){0});
            pass->state->welcome = false;
        }
        rect_cut(&buttons, SIDE_LEFT, gap);
    }
    if (ui_button(ui, close,
                  &(ui_button_spec){"close welcome", .icon = ICON_CLOSE, .kind = UI_BUTTON_FLAT})) {
        pass->state->welcome = false;
    }
}

void describe_welcome(const interface_pass *pass) {
    ui_context *ui = pass->ui;
    const int padding = ui_px(ui, PADDING), gap = ui_px(ui, GAP);
    pixel_rect room = rect_inset(pass->facts->waterfall, gap, gap);
    const bool roomy = room.width >= ui_px(ui, NARROW) && room.height >= ui_px(ui, 260);
    const int tile = ui_px(ui, roomy ? TILE : UI_ROW_POINTS);
    const int height = 2 * padding + ui_px(ui, HEADING) + gap + tile;
    if (room.height < height || room.width < ui_px(ui, 340)) {
        return;
    }
    const pixel_rect card =
        rect_centred(rect_cut(&room, SIDE_BOTTOM, height), ui_px(ui, WIDTH), height);
    if (!rect_is_empty(rect_intersection(card, pass->facts->banner))) {
        return;
    }
    pass->state->welcome = !ui_take_key(ui, "Esc");
    ui_surface(ui, card, UI_SURFACE_CARD);
    pixel_rect inside = rect_inset(card, padding, padding);
    describe_heading(pass, rect_cut(&inside, SIDE_TOP, ui_px(ui, HEADING)));
    pixel_rect tiles = rect_cut(&inside, SIDE_BOTTOM, tile);
    const int width = (tiles.width + gap) / (int)COUNT(OFFERS) - gap;
    for (size_t i = 0; i < COUNT(OFFERS); i++) {
        if (describe_tile(pass, rect_cut(&tiles, SIDE_LEFT, width), i, roomy)) {
            send_setting(pass, SETTING_WORKSPACE, settings_word(SETTING_WORKSPACE, (int)i));
            pass->state->welcome = false;
        }
        rect_cut(&tiles, SIDE_LEFT, gap);
    }
}

void describe_banner_buttons(const interface_pass *pass) {
    pixel_rect row = pass->facts->banner_button;
    const int width = max_int(row.width - ui_px(pass->ui, GAP), 0) / 2;
    const bool missing = pass->facts->sound_is_missing;
    command_button(pass, rect_cut(&row, SIDE_LEFT, width), missing ? "find-track" : "demo",
                   (ui_button_spec){"banner's first", missing ? "Find the file…" : "Play the demo",
                                    .kind = UI_BUTTON_PRIMARY});
    command_button(
        pass, rect_cut(&row, SIDE_RIGHT, width), "open",
        (ui_button_spec){"banner's second", .label = missing ? "Open another…" : "Open a file…"});
}

void describe_notice(const interface_pass *pass) {
    enum { NOTICE_WIDTH = 380, NOTICE_HEIGHT = 56, BUTTON = 72 };
    ui_context *ui = pass->ui;
    const interface_facts *facts = pass->facts;
    if (!facts->exported_name && (!facts->offered_project || pass->state->offer_declined)) {
        return;
    }
    const int gap = ui_px(ui, GAP), height = ui_px(ui, UI_ROW_POINTS);
    pixel_rect room = rect_inset(facts->waterfall, gap, gap);
    room = rect_cut(&room, SIDE_TOP, ui_px(ui, NOTICE_HEIGHT));
    const pixel_rect card = rect_cut(&room, SIDE_RIGHT, ui_px(ui, NOTICE_WIDTH));
    ui_surface(ui, card, UI_SURFACE_CARD);
    pixel_rect text = rect_inset(card, ui_px(ui, PADDING), gap);
    const int close_width = facts->exported_name ? 0 : height + gap;
    pixel_rect buttons = rect_cut(&text, SIDE_RIGHT, ui_px(ui, BUTTON) + close_width);
    buttons = rect_centred(buttons, buttons.width, height);
    rect_cut(&text, SIDE_RIGHT, ui_px(ui, PADDING));
    const pixel_rect heading = rect_cut(&text, SIDE_TOP, text.height / 2);
    if (facts->exported_name) {
        ui_label(ui, heading,
                 string_of("%s %s", facts->quits_after_export ? "Quitting after" : "Exporting",
                           facts->exported_name)
                     .text,
                 (ui_text_style){0});
        ui_progress_bar(ui, text, facts->exported_share);
        command_button(pass, buttons, "cancel-export", (ui_button_spec){.label = "Cancel"});
        return;
    }
    ui_label(ui, heading, "This sound has a project", (ui_text_style){.bold = true});
    ui_label(ui, text, path_name(facts->offered_project),
             (ui_text_style){.color = ui_theme(ui)->dim_text});
    if (ui_button(ui, rect_cut(&buttons, SIDE_LEFT, ui_px(ui, BUTTON)),
                  &(ui_button_spec){.label = "Open it", .kind = UI_BUTTON_PRIMARY})) {
        send_request(pass, "open", (command_args){.text = facts->offered_project});
    }
    pass->state->offer_declined =
        ui_button(ui, rect_cut(&buttons, SIDE_RIGHT, height),
                  &(ui_button_spec){"decline", .icon = ICON_CLOSE, .kind = UI_BUTTON_FLAT});
}
