/* What practice asks of the player: the target's parts, the count-in, the drone and the metronome.
 */
#include "app/viewer/practice/practice_view.h"

#define ACCOMPANIMENT_GAIN 0.7

bool practice_has_drone(const viewer *v) {
    bool any = false;
    for (size_t note = 0; note < SCENE_NOTES; note++) {
        any |= v->practice->drone[note];
    }
    return any;
}

static void follow_drone(viewer *v) {
    const cqt_temperament *temperament = practice_temperament(v->practice->session);
    double hz[PLAYER_MAX_DRONE_TONES];
    size_t count = 0;
    for (int note = 0; note < SCENE_NOTES && count < PLAYER_MAX_DRONE_TONES; note++) {
        if (v->practice->drone[note]) {
            hz[count++] = cqt_temperament_hz(temperament, note, v->state.layout.naming.a4_hz);
        }
    }
    player_set_drone(v->sources.speaker, hz, count);
}

/** A bar of the beats at this moment of the song. */
static play_count_in bar_at(const song *music, double seconds) {
    size_t beat = 0;
    while (beat + 2 < music->beat_count && music->beats[beat + 1].seconds <= seconds) {
        beat++;
    }
    const unsigned beats = music->beats[beat].beats_per_bar;
    return (play_count_in){beats < 3 || beats > 7 ? 4 : beats,
                           music->beats[beat + 1].seconds - music->beats[beat].seconds};
}

static void follow_metronome(viewer *v, event_list *beats) {
    practice_view *practice = v->practice;
    const user_settings *settings = &v->state.settings;
    const bool with_song = practice->metronome && beats;
    if (with_song || practice->clicks_with_song) {
        player_set_part(v->sources.speaker, PART_METRONOME,
                        (player_part){with_song ? beats : NULL, SYNTH_CLICK, 1});
    }
    practice->clicks_with_song = with_song;
    player_set_metronome(v->sources.speaker,
                         practice->metronome && !beats ? settings->metronome_tempo : 0,
                         settings->metronome_beats);
}

void practice_follow_sound(viewer *v) {
    static const double own_gains[] = {[OWN_PART_LOUDER] = 1.2,
                                       [OWN_PART_EVEN] = 0.6,
                                       [OWN_PART_SOFTER] = 0.25,
                                       [OWN_PART_SILENT] = 0};
    view_state *state = &v->state;
    const target_sound *sound = practice_sound(v->practice->session);
    const project_track *track = roles_target(state->work);
    size_t part;
    const song *music = practice_song(v->practice->session, &part);
    /* A song is played from its notes in place of its track, so that its parts can be balanced and
     * tuned. Over a recording only the own part is. The singing is heard back alone, but for
     * a looped note, which is heard against what it should be. */
    const bool is_main = track && track == project_audio(state->work, 0);
    const bool plays_song = track && music && sound->own && !track->muted;
    const bool guides =
        (!state->reviewing || practice_loops_note(v)) &&
        (plays_song || (sound->own && !is_main && state->facts.sings && (music || !track)));
    v->sources.line.silenced = plays_song ? track->id : 0;
    const double own_gain = own_gains[state->settings.own_part];
    player_set_part(
        v->sources.speaker, PART_TARGET,
        (player_part){guides && own_gain > 0 ? sound->own : NULL, SYNTH_ORGAN, own_gain});
    player_set_part(v->sources.speaker, PART_ACCOMPANIMENT,
                    (player_part){plays_song && guides ? sound->others : NULL, SYNTH_PIANO,
                                  ACCOMPANIMENT_GAIN});
    state->count_in = plays_song && state->settings.count_in && !state->reviewing
                          ? bar_at(music, state->facts.playhead_seconds - track->offset_seconds)
                          : (play_count_in){0};
    follow_metronome(v, plays_song ? sound->beats : NULL);
    follow_drone(v);
}
