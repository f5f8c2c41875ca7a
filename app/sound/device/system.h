/** The computer's sound system, called from a thread of its own.
 *
 *  PortAudio's calls hang for as long as a sound server is frozen, so one thread makes them all,
 *  and nothing declared in this folder waits for it unless it says so. That thread also opens a
 *  device again after it was lost. There is one sound system to a process, with at most one
 *  capture and one player on it at a time. */
#pragma once

#include "app/formats/channel.h"

enum { SOUND_NAME_BYTES = 256, SOUND_MAX_DEVICES = 128 };

typedef struct sound_system sound_system;

sound_system *sound_system_create(cqt_error *error);

/** Destroy its capture and player first. Takes at most half a second: a thread that is stuck in
 *  PortAudio is left behind, for the process's exit to end. */
void sound_system_destroy(sound_system *sound);

typedef enum { SOUND_INPUT, SOUND_OUTPUT, SOUND_DIRECTIONS } sound_direction;

typedef struct {
    char name[SOUND_NAME_BYTES];
    char id[SOUND_NAME_BYTES]; /**< The sound server's own name for it; else empty. */
    char host_api[32];
    unsigned sample_rate;
    unsigned channels[SOUND_DIRECTIONS]; /**< 0 in a direction that it does not serve. */
    bool is_default[SOUND_DIRECTIONS];
    bool is_monitor;        /**< An input that carries what an output plays. */
    bool is_server_default; /**< The server's own default source or sink. */
    bool leads_to_server;   /**< An ALSA name for whichever device that is. */
    /** The server labels its channels in a way that ALSA's plugins would mix up. */
    bool needs_own_labels;
} sound_device;

/** A device's place in the list is its index for --input and --output-device. */
typedef struct {
    sound_device devices[SOUND_MAX_DEVICES];
    size_t count;
} sound_device_list;

/** Copies the newest list, waiting at most `seconds` for the first. It is empty on failure. */
bool sound_system_devices(sound_system *sound, double seconds, sound_device_list *list,
                          cqt_error *error);

/** Asks for the list to be made again, with the devices that have come or gone. */
void sound_system_refresh(sound_system *sound);

typedef struct {
    char key[SOUND_NAME_BYTES];   /**< What selects it, in any run. Empty for the default. */
    char label[SOUND_NAME_BYTES]; /**< What to show. */
} sound_choice;

typedef struct {
    sound_choice choices[SOUND_MAX_DEVICES];
    size_t count;
} sound_choice_list;

/** The devices of the newest list that are worth offering to a person and have `channel`, the
 *  default first. Does not wait. */
void sound_system_choices(sound_system *sound, sound_direction direction, channel_choice channel,
                          sound_choice_list *offered);

typedef enum {
    SOUND_CLOSED,  /**< Not asked for. */
    SOUND_OPENING, /**< It has a sentence only once it takes unusually long. */
    SOUND_RUNNING,
    SOUND_ABSENT, /**< There is no such device yet, or it is busy. Tries go on. */
    SOUND_LOST,   /**< It ran, then it or the server failed or froze. Tries go on. */
    SOUND_FAILED, /**< What was asked for cannot work, or the disk is full. No more tries. */
} sound_state;

typedef struct {
    sound_state state;
    char device[SOUND_NAME_BYTES];       /**< The last one opened, as a person calls it. */
    char key[SOUND_NAME_BYTES];          /**< The key of its sound_choice. */
    char sentence[2 * SOUND_NAME_BYTES]; /**< What is wrong, for the user; else empty. */
} sound_status;
