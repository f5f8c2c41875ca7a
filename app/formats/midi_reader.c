#include "app/formats/midi_reader.h"

#include "app/formats/input.h"
#include "app/formats/lenient_text.h"
#include "app/formats/midi_filter.h"
#include "app/platform/output.h"

#include <math.h>
#include <smf.h>
#include <stdlib.h>
#include <string.h>

enum { CHANNELS = 16, KEYS = 128, DRUM_CHANNEL = 9, MOST_BEATS = 1000000 };
enum { META_TEXT = 1, META_TRACK_NAME = 3, META_INSTRUMENT = 4, META_LYRIC = 5 };

#define TEXT_SEPARATOR "\f"
#define SHORTEST_NOTE_SECONDS 0.001
#define SYLLABLE_SLACK_SECONDS 0.06

/** What is sounding on one channel of a track, as indices into the song's notes. */
typedef struct {
    GQueue held[KEYS], sustained;
    bool pedal, used;
    const char *instrument;
} channel_state;

typedef struct {
    GArray *notes, *parts, *lyrics, *texts;
    char **next_text; /* In what decode_texts made. */
    bool karaoke;     /* The words are in text events. */
    bool new_line;    /* The latest lyric ended its line. */
    channel_state channels[CHANNELS];
    char name[SONG_TEXT_BYTES];
} song_builder;

bool song_is_midi(const char *path) {
    if (output_has_extension(path, "mid") || output_has_extension(path, "midi") ||
        output_has_extension(path, "kar")) {
        return true;
    }
    FILE *file = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? fopen(path, "rbe") : NULL;
    if (!file) {
        return false;
    }
    uint8_t head[24];
    const size_t size = fread(head, 1, sizeof head, file);
    fclose(file);
    return midi_header_offset(head, size) >= 0;
}

static song_note *pop_note(song_builder *builder, GQueue *queue) {
    return &g_array_index(builder->notes, song_note, GPOINTER_TO_SIZE(g_queue_pop_head(queue)));
}

static void lift_pedal(song_builder *builder, channel_state *channel, double seconds) {
    while (channel->sustained.length) {
        pop_note(builder, &channel->sustained)->damped_seconds = seconds;
    }
}

static void release_key(song_builder *builder, channel_state *channel, int key, double seconds) {
    if (channel->pedal) {
        g_queue_push_tail(&channel->sustained, g_queue_peek_head(&channel->held[key]));
    }
    song_note *note = pop_note(builder, &channel->held[key]);
    note->end_seconds = note->damped_seconds = seconds;
}

/** The family of a General MIDI program. */
static const char *instrument_name(unsigned program) {
    static const char *const families[] = {
        "Piano",       "Mallets",         "Organ",      "Guitar", "Bass", "Strings",
        "Strings",     "Brass",           "Reed",       "Flute",  "Lead", "Pad",
        "Synthesiser", "Folk instrument", "Percussion", "Effects"};
    return program >= 52 && program <= 54 ? "Voice" : families[program / 8];
}

static void read_channel_event(song_builder *builder, const smf_event_t *event) {
    const uint8_t *bytes = event->midi_buffer;
    const size_t number = bytes[0] & 0xf;
    channel_state *channel = &builder->channels[number];
    if (number == DRUM_CHANNEL) {
        return;
    }
    if (bytes[0] >> 4 == 0xc) {
        channel->instrument = channel->used ? channel->instrument : instrument_name(bytes[1]);
    } else if (bytes[0] >> 4 == 0xb) {
        channel->pedal = bytes[2] >= 64;
        if (!channel->pedal) {
            lift_pedal(builder, channel, event->time_seconds);
        }
    } else if (bytes[0] >> 4 == 0x9 && bytes[2] > 0) {
        const song_note note = {event->time_seconds, .note = bytes[1], bytes[2], number};
        g_queue_push_tail(&channel->held[bytes[1]], GSIZE_TO_POINTER(builder->notes->len));
        g_array_append_val(builder->notes, note);
        channel->used = true;
    } else if (channel->held[bytes[1]].length) {
        release_key(builder, channel, bytes[1], event->time_seconds);
    }
}

/** Karaoke files begin a line with / or \, and others end one with a line break. */
static void add_syllable(song_builder *builder, GArray *list, const smf_event_t *event,
                         char *text) {
    const size_t marks = strspn(text, "/\\\n"), length = strlen(text);
    const bool starts_line = builder->new_line || marks > 0;
    builder->new_line = marks == length || text[length - 1] == '\n';
    if (marks < length) {
        const song_syllable syllable = {event->time_seconds,
                                        g_strdelimit(g_strdup(text + marks), "\n\t", ' '),
                                        starts_line, (size_t)event->track_number};
        g_array_append_val(list, syllable);
    }
}

static bool is_text(const smf_event_t *event) {
    return smf_event_is_metadata(event) && event->midi_buffer[1] <= META_LYRIC;
}

/** The texts of all tracks in order, decoded at once: a syllable alone does not show its encoding.
 */
static char **decode_texts(const smf_t *file) {
    GString *all = g_string_new(NULL);
    for (int number = 1; number <= file->number_of_tracks; number++) {
        const smf_track_t *track = smf_get_track_by_number(file, number);
        for (int index = 1; index <= track->number_of_events; index++) {
            const smf_event_t *event = smf_track_get_event_by_number(track, index);
            for (int i = 3; is_text(event) && i <= event->midi_buffer_length; i++) {
                const int byte = i < event->midi_buffer_length ? event->midi_buffer[i] : -1;
                if (byte && byte != TEXT_SEPARATOR[0]) {
                    g_string_append_c(all, (char)(byte < 0 ? TEXT_SEPARATOR[0] : byte));
                }
            }
        }
    }
    char *decoded = text_decode(all->str, all->len);
    char **texts = g_strsplit(decoded, TEXT_SEPARATOR, 0);
    g_free(decoded);
    g_string_free(all, true);
    return texts;
}

static void read_text_event(song_builder *builder, const smf_event_t *event) {
    const uint8_t type = event->midi_buffer[1];
    if (!*builder->next_text) {
        return;
    }
    char *text = *builder->next_text++;
    if (type == META_LYRIC) {
        add_syllable(builder, builder->lyrics, event, text);
    } else if (type == META_TEXT) {
        builder->karaoke |= text[0] == '\\' || (text[0] == '@' && g_ascii_isupper(text[1]));
        if (text[0] != '@') {
            add_syllable(builder, builder->texts, event, text);
        }
    } else if ((type == META_TRACK_NAME || type == META_INSTRUMENT) && !builder->name[0]) {
        const char *valid_end;
        g_strlcpy(builder->name, g_strstrip(g_strdelimit(text, "\n\t", ' ')), SONG_TEXT_BYTES);
        g_utf8_validate(builder->name, -1, &valid_end);
        builder->name[valid_end - builder->name] = 0;
    }
}

static void read_track(song_builder *builder, const smf_track_t *track) {
    const size_t first_note = builder->notes->len;
    memset(builder->channels, 0, sizeof builder->channels);
    builder->name[0] = 0;
    builder->new_line = true;
    for (int number = 1; number <= track->number_of_events; number++) {
        const smf_event_t *event = smf_track_get_event_by_number(track, number);
        if (!smf_event_is_metadata(event)) {
            read_channel_event(builder, event);
        } else if (is_text(event)) {
            read_text_event(builder, event);
        }
    }
    const double end_seconds = smf_track_get_last_event(track)->time_seconds;
    size_t part_of[CHANNELS];
    for (size_t number = 0; number < CHANNELS; number++) {
        channel_state *channel = &builder->channels[number];
        for (int key = 0; key < KEYS; key++) {
            while (channel->held[key].length) {
                release_key(builder, channel, key, end_seconds);
            }
        }
        lift_pedal(builder, channel, end_seconds);
        part_of[number] = builder->parts->len;
        if (channel->used) {
            song_part part = {.track = (size_t)track->track_number};
            snprintf(part.name, sizeof part.name, "Part %u", builder->parts->len + 1);
            if (builder->name[0] || channel->instrument) {
                g_strlcpy(part.name, builder->name[0] ? builder->name : channel->instrument,
                          sizeof part.name);
            }
            g_array_append_val(builder->parts, part);
        }
    }
    for (size_t i = first_note; i < builder->notes->len; i++) {
        song_note *note = &g_array_index(builder->notes, song_note, i);
        note->part = part_of[note->part];
        note->end_seconds = fmax(note->end_seconds, note->start_seconds + SHORTEST_NOTE_SECONDS);
        note->damped_seconds = fmax(note->damped_seconds, note->end_seconds);
        g_array_index(builder->parts, song_part, note->part).note_count++;
    }
}

/** In 6/8, 9/8 and 12/8 a beat is three quavers. A new time signature begins a bar. */
static GArray *read_beats(const smf_t *file) {
    GArray *beats = g_array_new(false, false, sizeof(song_beat));
    const int last = smf_get_length_pulses(file);
    const smf_tempo_t *tempo = smf_get_tempo_by_number(file, 0), *next;
    int following = 1;
    unsigned place = 0;
    for (double pulses = 0; (pulses <= last || beats->len < 2) && beats->len < MOST_BEATS;) {
        while ((next = smf_get_tempo_by_number(file, following)) && next->time_pulses <= pulses) {
            if (next->numerator != tempo->numerator || next->denominator != tempo->denominator) {
                place = 0;
            }
            tempo = next;
            following++;
        }
        const int group =
            tempo->denominator >= 8 && tempo->numerator > 3 && tempo->numerator % 3 == 0 ? 3 : 1;
        const double quarters = (pulses - tempo->time_pulses) / file->ppqn;
        const song_beat beat = {tempo->time_seconds +
                                    quarters * tempo->microseconds_per_quarter_note / 1e6,
                                place, (unsigned)(tempo->numerator / group)};
        g_array_append_val(beats, beat);
        place = (place + 1) % beat.beats_per_bar;
        pulses += 4.0 * file->ppqn * group / tempo->denominator;
    }
    return beats;
}

static int compare_notes(const void *a, const void *b) {
    const song_note *left = a, *right = b;
    const int order =
        (left->start_seconds > right->start_seconds) - (left->start_seconds < right->start_seconds);
    return order ? order : left->note - right->note;
}

static int compare_syllables(const void *a, const void *b) {
    const song_syllable *left = a, *right = b;
    return (left->seconds > right->seconds) - (left->seconds < right->seconds);
}

static void free_syllables(song_syllable *syllables, size_t count) {
    for (size_t i = 0; i < count; i++) {
        g_free(syllables[i].text);
    }
    g_free(syllables);
}

static void *take_items(GArray *array, size_t *count) {
    *count = array->len;
    return g_array_free(array, false);
}

static song *build_song(const smf_t *file) {
    song_builder *builder = g_new0(song_builder, 1);
    char **texts = builder->next_text = decode_texts(file);
    builder->notes = g_array_new(false, false, sizeof(song_note));
    builder->parts = g_array_new(false, false, sizeof(song_part));
    builder->lyrics = g_array_new(false, false, sizeof(song_syllable));
    builder->texts = g_array_new(false, false, sizeof(song_syllable));
    for (int number = 1; number <= file->number_of_tracks; number++) {
        read_track(builder, smf_get_track_by_number(file, number));
    }
    const bool in_texts = builder->karaoke && builder->texts->len > builder->lyrics->len;
    GArray *words = in_texts ? builder->texts : builder->lyrics;
    g_array_sort(words, compare_syllables);
    g_array_sort(builder->notes, compare_notes);
    song *music = g_new0(song, 1);
    music->notes = take_items(builder->notes, &music->note_count);
    music->parts = take_items(builder->parts, &music->part_count);
    music->syllables = take_items(words, &music->syllable_count);
    music->beats = take_items(read_beats(file), &music->beat_count);
    size_t unused_count;
    song_syllable *unused = take_items(in_texts ? builder->lyrics : builder->texts, &unused_count);
    free_syllables(unused, unused_count);
    g_free(builder);
    g_strfreev(texts);
    for (size_t i = 0; i < music->note_count; i++) {
        music->seconds = fmax(music->seconds, music->notes[i].damped_seconds);
    }
    return music;
}

/** smf_delete alone searches a track for each event, and rebuilds the tempo map for each tempo. */
static void close_file(smf_t *file) {
    for (int number = 1; number <= file->number_of_tracks; number++) {
        smf_track_t *track = smf_get_track_by_number(file, number);
        for (guint i = 0; i < track->events_array->len; i++) {
            smf_event_t *event = g_ptr_array_index(track->events_array, i);
            event->track = NULL;
            smf_event_delete(event);
        }
        g_ptr_array_set_size(track->events_array, 0);
        track->number_of_events = 0;
    }
    smf_delete(file);
}

song *song_parse(const uint8_t *bytes, size_t size, cqt_error *error) {
    GByteArray *plain = midi_filter(bytes, size, error);
    if (!plain) {
        return NULL;
    }
    smf_t *file = smf_load_from_memory(plain->data, (int)plain->len);
    g_byte_array_unref(plain);
    if (!file) {
        cqt_fail(error, CQT_ERROR_RANGE, "it cannot be read as MIDI");
        return NULL;
    }
    song *music = build_song(file);
    close_file(file);
    if (!music->note_count) {
        cqt_fail(error, CQT_ERROR_RANGE, "it has no notes to sing (drums are no part)");
    } else if (music->seconds > SONG_MAX_HOURS * 3600) {
        cqt_fail(error, CQT_ERROR_RANGE, "it is longer than the limit of %d hours", SONG_MAX_HOURS);
    } else {
        return music;
    }
    song_destroy(music);
    return NULL;
}

song *song_read(const char *path, cqt_error *error) {
    size_t size;
    char *bytes = input_read_all(path, SONG_MAX_MEGABYTES, &size, error);
    song *music = bytes ? song_parse((const uint8_t *)bytes, size, error) : NULL;
    free(bytes);
    return music;
}

void song_destroy(song *music) {
    if (music) {
        g_free(music->notes);
        g_free(music->parts);
        free_syllables(music->syllables, music->syllable_count);
        g_free(music->beats);
        g_free(music);
    }
}

static size_t syllables_in(const song *music, size_t track) {
    size_t count = 0;
    for (size_t i = 0; i < music->syllable_count; i++) {
        count += music->syllables[i].track == track;
    }
    return count;
}

size_t song_words_track(const song *music, size_t part) {
    size_t best = music->parts[part].track, most = 0, last = 0;
    if (syllables_in(music, best) > 1) {
        return best;
    }
    for (size_t i = 0; i < music->syllable_count; i++) {
        last = MAX(last, music->syllables[i].track);
    }
    for (size_t track = 1; track <= last; track++) {
        const size_t count = syllables_in(music, track);
        best = count > most ? track : best;
        most = MAX(most, count);
    }
    return best;
}

/** The part whose notes best keep time with the syllables. A later one must be clearly better. */
static size_t part_with_words(const song *music) {
    size_t *hits = g_new0(size_t, music->part_count), next = 0, best = 0;
    double *latest = g_new0(double, music->part_count), best_share = 0;
    for (size_t i = 0; i < music->note_count; i++) {
        const song_note *note = &music->notes[i];
        while (next < music->syllable_count &&
               music->syllables[next].seconds < note->start_seconds - SYLLABLE_SLACK_SECONDS) {
            next++;
        }
        if (next < music->syllable_count && note->start_seconds >= latest[note->part] &&
            music->syllables[next].seconds < note->start_seconds + SYLLABLE_SLACK_SECONDS) {
            hits[note->part]++;
            latest[note->part] = note->start_seconds + SYLLABLE_SLACK_SECONDS;
        }
    }
    for (size_t part = 0; part < music->part_count; part++) {
        const double share =
            (double)hits[part] / (double)(music->parts[part].note_count + music->syllable_count);
        if (share > 1.2 * best_share) {
            best = part;
            best_share = share;
        }
    }
    g_free(hits);
    g_free(latest);
    return best;
}

/** 2 for the same name, 1 for a piece of it. */
static int name_match(const char *name, const char *wanted) {
    char *valid = g_utf8_make_valid(wanted, -1);
    char *folded_name = g_utf8_casefold(name, -1), *folded = g_utf8_casefold(g_strstrip(valid), -1);
    const int match = (strcmp(folded_name, folded) == 0) + (strstr(folded_name, folded) != NULL);
    g_free(valid);
    g_free(folded_name);
    g_free(folded);
    return match;
}

bool song_find_part(const song *music, const char *wanted, size_t *part, cqt_error *error) {
    if (!wanted || !*wanted) {
        *part = part_with_words(music);
        return true;
    }
    const bool numbered = wanted[strspn(wanted, "0123456789")] == 0;
    int best = 0;
    GString *list = g_string_new(NULL);
    for (size_t i = 0; i < music->part_count; i++) {
        const int match = numbered ? strtoull(wanted, NULL, 10) == i + 1
                                   : name_match(music->parts[i].name, wanted);
        *part = match > best ? i : best ? *part : 0;
        best = MAX(best, match);
        g_string_append_printf(list, "%s%zu '%s'", i ? ", " : "", i + 1, music->parts[i].name);
    }
    if (!best) {
        cqt_fail(error, CQT_ERROR_RANGE, "it has no part '%s'; its parts are %s", wanted,
                 list->str);
    }
    g_string_free(list, true);
    return best > 0;
}
