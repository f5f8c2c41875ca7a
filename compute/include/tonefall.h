/** libtonefall: an exact constant-Q transform on the CPU or through OpenCL, and pitch analysis.
 *
 *  A **plan** says what to compute, a **device** says where, and an **engine** is a plan made
 *  ready on a device. With sample rate sr and B bins per octave, an engine computes
 *
 *      f[k]   = fmin * 2^(k / B)
 *      alpha  = (2^(2/B) - 1) / (2^(2/B) + 1)
 *      N[k]   = filter_scale * sr / (alpha * f[k] + gamma)
 *      w(n)   = 0.5 + 0.5 cos(2 pi n / N[k])                      for |n| <= N[k] / 2
 *      X[k,t] = 2 / sum(w) * sum_n x[t * hop + n] w(n) exp(-2 pi i f[k] n / sr)
 *
 *  to within -80 dB of the largest magnitude; sound outside the range leaks in under -100 dB.
 *  A sine of amplitude A on a bin reads A. Samples outside the audio count as zero, and so do NaN,
 *  infinity and anything beyond +-1e15.
 *
 *  A function that can fail returns false or NULL and fills its `error`, which may be NULL.
 *  Given NULL for an object, the others return zero or do nothing. The library never prints and
 *  has no global state.
 */
#ifndef TONEFALL_H
#define TONEFALL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

/* ---- Errors ------------------------------------------------------------------------------ */

typedef enum {
    CQT_OK,
    CQT_ERROR_ARGUMENT, /**< A value that can never work, or one past a limit. */
    CQT_ERROR_RANGE,    /**< Bins that do not fit the sample rate. */
    CQT_ERROR_MEMORY,
    CQT_ERROR_DEVICE, /**< A compute, graphics or audio device is missing or failed. */
    CQT_ERROR_IO,
} cqt_status;

typedef struct {
    cqt_status code;
    char message[2048]; /**< One line with no full stop; a compiler's log follows on more lines. */
} cqt_error;

#ifdef __MINGW32__
#define CQT_PRINTF gnu_printf
#else
#define CQT_PRINTF printf
#endif

/** Fills `error` as printf would and returns false. For callbacks that report failure. */
bool cqt_fail(cqt_error *error, cqt_status code, const char *format, ...)
    __attribute__((format(CQT_PRINTF, 3, 4)));

/** The same, for an allocation that failed. */
static inline bool cqt_out_of_memory(cqt_error *error) {
    cqt_fail(error, CQT_ERROR_MEMORY, "out of memory");
    return false;
}

/* ---- Plans ------------------------------------------------------------------------------- */

enum {
    CQT_MIN_SAMPLE_RATE = 100,
    CQT_MAX_SAMPLE_RATE = 768000,
    CQT_MAX_BINS = 16384,
    CQT_MAX_BINS_PER_OCTAVE = 1200,
    CQT_MAX_HOP_SAMPLES = 1 << 24,
    CQT_MAX_WINDOW_SAMPLES = 1 << 23,
    CQT_MAX_KERNEL_MEGABYTES = 256,
    CQT_MAX_THREADS = 256,
    CQT_MAX_ROWS = 65535,
};

/** Every field but `sample_rate` may be left zero for its default. */
typedef struct {
    double sample_rate;
    double fmin_hz;           /**< Default 27.5. */
    double fmax_hz;           /**< Default 20000, or as high as the rate allows. */
    size_t bins;              /**< Instead of `fmax_hz`. */
    unsigned bins_per_octave; /**< Default 48. */
    size_t hop_samples;       /**< Default 256. */
    double gamma_hz;          /**< Above 0, shortens the bass windows. */
    double filter_scale;      /**< Default 1. */
} cqt_params;

/** Immutable, so any number of threads and engines may share one. */
typedef struct cqt_plan cqt_plan;

cqt_plan *cqt_plan_create(const cqt_params *params, cqt_error *error);
void cqt_plan_destroy(cqt_plan *plan);

/** The parameters with every default filled in: `bins`, and `fmax_hz` as the top bin's. */
const cqt_params *cqt_plan_params(const cqt_plan *plan);

/** f[bin]. A picture's edges lie at bins -0.5 and `bins` - 0.5. */
double cqt_plan_bin_hz(const cqt_plan *plan, double bin);

/** N[bin]. librosa's scaling is X * sqrt(N) / 2. */
double cqt_plan_window_samples(const cqt_plan *plan, size_t bin);

/** How far to either side of its centre a frame reads audio. */
size_t cqt_plan_reach_samples(const cqt_plan *plan);

/** How many frames audio of this length has: samples / hop + 1. */
size_t cqt_plan_frames(const cqt_plan *plan, size_t samples);

/** The floating-point operations that transforming this many samples takes. */
double cqt_plan_flop(const cqt_plan *plan, size_t samples);

/* ---- Devices ----------------------------------------------------------------------------- */

typedef enum { CQT_BACKEND_AUTO, CQT_BACKEND_CPU, CQT_BACKEND_OPENCL } cqt_backend;
typedef enum { CQT_DEVICE_CPU, CQT_DEVICE_GPU, CQT_DEVICE_OTHER } cqt_device_type;

typedef struct {
    char *name, *vendor, *version, *profile;
} cqt_platform_info;

typedef struct {
    size_t platform; /**< Index into the inventory's platforms. */
    char *name, *vendor, *version, *driver, *extensions;
    cqt_device_type type;
    uint64_t memory_bytes, local_memory_bytes, max_allocation_bytes;
    unsigned clock_mhz, compute_units;
    size_t max_work_group_size;
} cqt_device_info;

/** What OpenCL offers. A device's place in `devices` is its index in cqt_device_options. */
typedef struct {
    cqt_platform_info *platforms;
    size_t platform_count;
    cqt_device_info *devices;
    size_t device_count;
} cqt_inventory;

/** With no OpenCL runtime the inventory is empty, which is no error. */
cqt_inventory *cqt_inventory_create(cqt_error *error);
void cqt_inventory_destroy(cqt_inventory *inventory);

typedef enum { CQT_GL_NONE, CQT_GL_GLX, CQT_GL_EGL } cqt_gl_api;

/** An OpenGL context as its window system names it. */
typedef struct {
    cqt_gl_api api;
    intptr_t display, context;
} cqt_gl_context;

/** All zeros asks for the fastest GPU that computes right, else the CPU back end. */
typedef struct {
    cqt_backend backend;
    /** An OpenCL device, by index or part of its name. Naming one implies OpenCL. */
    const char *device;
    /** For the CPU back end; 0 is one per core. Results do not depend on it. */
    unsigned threads;
    /** The work ahead (cqt_plan_flop), so that CQT_BACKEND_AUTO can skip a GPU that would take
     *  longer to start than the CPU takes to finish. 0 means open-ended. */
    double expected_flop;
    /** A context, current on this thread, to share textures with if the driver can. */
    cqt_gl_context gl;
    /** Told when CQT_BACKEND_AUTO passes over a faulty GPU, or moves to the CPU back end because
     *  its GPU failed. Called on the thread that met the fault. May be NULL. */
    void (*notice)(void *context, const char *sentence);
    void *notice_context;
} cqt_device_options;

/** An opened back end. It must outlive its engines, patches and surfaces. */
typedef struct cqt_device cqt_device;

/** A named back end or device that fails is an error; only CQT_BACKEND_AUTO falls back.
 *  `options` may be NULL. */
cqt_device *cqt_device_open(const cqt_device_options *options, cqt_error *error);
void cqt_device_close(cqt_device *device);

/** The back end now in use, never CQT_BACKEND_AUTO, and its device's name. Any thread. */
cqt_backend cqt_device_backend(const cqt_device *device);
const char *cqt_device_name(const cqt_device *device);

/** "auto", "cpu" or "opencl". */
const char *cqt_backend_name(cqt_backend backend);

typedef enum {
    CQT_CHECK_TONES,
    CQT_CHECK_NOISE,
    CQT_CHECK_IMPULSES,
    CQT_CHECK_SILENCE,
    CQT_CHECK_NON_FINITE,
    CQT_CHECK_COUNT,
} cqt_check;

enum { CQT_TOLERANCE_DB = -80 };

/** Transforms a test signal and sets `error_db` to the largest difference from the definition,
 *  summed in float64, relative to the largest magnitude. Right is CQT_TOLERANCE_DB or less. */
bool cqt_device_check(cqt_device *device, cqt_check check, double *error_db, cqt_error *error);
const char *cqt_check_name(cqt_check check);

/** Seconds by the device's own clock, with the audio and the result in its memory. */
typedef struct {
    double seconds; /**< From the first kernel's start to the last one's end. */
    double clean_seconds, decimate_seconds, frames_seconds; /**< In each kernel. */
} cqt_profile;

/** Times the magnitudes of `count` samples on an OpenCL device. */
bool cqt_device_profile(cqt_device *device, const cqt_plan *plan, const float *samples,
                        size_t count, cqt_profile *profile, cqt_error *error);

/** Host memory that a GPU reads and writes several times faster than memory from malloc. Any
 *  memory serves for audio and results; this is only quicker. */
typedef struct cqt_pinned cqt_pinned;

/** `device` must outlive it. */
cqt_pinned *cqt_pinned_create(cqt_device *device, size_t floats, cqt_error *error);
float *cqt_pinned_floats(cqt_pinned *pinned);
void cqt_pinned_destroy(cqt_pinned *pinned);

/* ---- Transforming ------------------------------------------------------------------------ */

/** One thread at a time per engine; several engines may work on one device at once. */
typedef struct cqt_engine cqt_engine;

/** `device` and `plan` must outlive the engine. */
cqt_engine *cqt_engine_create(cqt_device *device, const cqt_plan *plan, cqt_error *error);
void cqt_engine_destroy(cqt_engine *engine);

typedef enum {
    CQT_MAGNITUDE, /**< One float a bin. */
    CQT_COMPLEX,   /**< Two floats a bin: real, imaginary. */
    CQT_SHARPENED, /**< One float a bin: each magnitude moved to the bin of its true frequency. */
} cqt_output;

/** Mono audio in memory. `samples[0]` is sample number `first` of the signal. */
typedef struct {
    const float *samples;
    size_t count;
    int64_t first;
} cqt_audio;

/** Writes frames `first` to `first + count - 1` to `out`, frame after frame, each from its lowest
 *  bin up. A frame's value does not depend on which others are asked for with it. */
bool cqt_transform(cqt_engine *engine, cqt_audio audio, int64_t first, size_t count,
                   cqt_output output, float *out, cqt_error *error);

/** Transforms audio that arrives in pieces, to exactly the result of cqt_transform on the whole.
 *  It keeps only the audio that frames not yet pulled need. It counts as a use of its engine. */
typedef struct cqt_stream cqt_stream;

/** The first frame pulled is `first_frame`; audio is always pushed from sample 0. */
cqt_stream *cqt_stream_create(cqt_engine *engine, cqt_output output, int64_t first_frame,
                              cqt_error *error);
void cqt_stream_destroy(cqt_stream *stream);
bool cqt_stream_push(cqt_stream *stream, const float *samples, size_t count, cqt_error *error);

/** Says that the audio has ended, which makes its last frames ready. */
void cqt_stream_finish(cqt_stream *stream);

/** How many frames can be pulled. Pulling thousands at once is faster than a few at a time. */
size_t cqt_stream_ready(const cqt_stream *stream);

/** Writes the next `count` frames, at most cqt_stream_ready, as cqt_transform does. */
bool cqt_stream_pull(cqt_stream *stream, size_t count, float *out, cqt_error *error);

/* ---- Pictures ---------------------------------------------------------------------------- */

/** Mono audio that can be read at any position, however long it is. */
typedef struct {
    /** Writes samples `first` to `first + count - 1`, which all lie in 0 to `samples` - 1.
     *  Several threads may call it at once. */
    bool (*read)(void *context, int64_t first, size_t count, float *out, cqt_error *error);
    void *context;
    int64_t samples;
    /** More will follow. Near the end, analysis then holds its newest complete window instead of
     *  taking the future for silence. */
    bool growing;
    /** If not 0, a promise that samples stay as they were read for as long as this and `context`
     *  stay the same. Painting the live edge over and over is then several times cheaper. */
    uint64_t version;
} cqt_source;

/** The pixels of a picture. Column x covers `samples_per_column` samples from `origin_sample` +
 *  x * `samples_per_column`. Rows divide `low_hz` to `high_hz` evenly in pitch, from the bottom. */
typedef struct {
    double origin_sample;
    double samples_per_column; /**< From 1/256 up. */
    double low_hz, high_hz;
    size_t rows;
    /** Draws each bin at its true frequency and level, found from its phase. */
    bool sharpen;
} cqt_grid;

/** What a pixel reads where there is no sound, or no bin. */
enum { CQT_SILENCE_DB = -200 };

/** A run of columns in dB, kept in the memory of the device that painted it. */
typedef struct cqt_patch cqt_patch;

/** Paints `columns` columns from `first_column`. A pixel is the maximum of the frames and bins
 *  under it; frames are dense enough for each window, whatever the plan's hop. A row with no bin
 *  under it is interpolated. Memory does not grow with the time that the columns cover.
 *  A patch may outlive its engine, and be used and destroyed on another thread. */
cqt_patch *cqt_paint(cqt_engine *engine, const cqt_source *source, const cqt_grid *grid,
                     int64_t first_column, size_t columns, cqt_error *error);
void cqt_patch_destroy(cqt_patch *patch);

/** Columns before this one no longer change as a growing source passes `samples` samples. */
int64_t cqt_settled_columns(const cqt_plan *plan, const cqt_grid *grid, int64_t samples);

/** The patch in host memory: column after column, each from its bottom row up. It is copied
 *  from the device on first use, and valid until the patch is destroyed. */
const float *cqt_patch_values(cqt_patch *patch, cqt_error *error);

/** Whether the patch went down with a GPU that CQT_BACKEND_AUTO has given up. Paint it again. */
bool cqt_patch_lost(const cqt_patch *patch);

/** An OpenGL texture that OpenCL writes directly: GL_TEXTURE_2D, GL_R32F, with a patch's rows
 *  along x and its columns along y. Use surfaces on the thread where their context is current. */
typedef struct cqt_surface cqt_surface;

/** Fails where the device cannot share with the context in its options. Success proves little:
 *  write a patch and read it back with OpenGL to know that sharing works.
 *  Destroy the surface before its texture. */
cqt_surface *cqt_surface_create(cqt_device *device, unsigned texture, cqt_error *error);
void cqt_surface_destroy(cqt_surface *surface);

typedef struct {
    const cqt_patch *patch; /**< One for which cqt_patch_on_device holds. */
    cqt_surface *surface;
    size_t column; /**< The texture's y for the patch's first column. */
} cqt_placement;

/** Whether OpenCL holds the patch, so that it can go to a surface. */
bool cqt_patch_on_device(const cqt_patch *patch);

/** Writes patches to surfaces of one device, in order, with one hand-over from OpenGL and back.
 *  Call glFinish first; the textures are ready on return. */
bool cqt_surfaces_write(const cqt_placement *placements, size_t count, cqt_error *error);

/* ---- Notes ------------------------------------------------------------------------------- */

/* A note is a MIDI number at sounding pitch, in equal temperament: A4 is 69 and C4 is 60.
 * Wherever `a4_hz` is asked for, 0 means CQT_STANDARD_A4_HZ. */

enum { CQT_STANDARD_A4_HZ = 440, CQT_PITCH_CLASSES = 12 };

/** Fractions are kept: 69.5 lies 50 cents above A4. */
double cqt_hz_to_note(double hz, double a4_hz);
double cqt_note_to_hz(double note, double a4_hz);

typedef struct {
    int number;
    double cents; /**< From -50 to 50. */
} cqt_note;

/** All zeros unless `hz` is positive and finite. */
cqt_note cqt_nearest_note(double hz, double a4_hz);

/** 0 for any C, up to 11 for any B. */
int cqt_pitch_class(int note);

/** How far `hz` lies above `reference_hz`, or its nearest octave: from -600 to 600 cents. */
double cqt_folded_cents(double hz, double reference_hz);

typedef enum {
    CQT_NAMES_LETTER,  /**< C, C#, D */
    CQT_NAMES_SOLFEGE, /**< Do, Do#, Re: fixed Do. */
    CQT_NAMES_GERMAN,  /**< C, Cis, D, with B for B flat and H for B. */
} cqt_names;

/** How many semitones above its sound an instrument's part is written. */
enum { CQT_TRANSPOSE_B_FLAT = 2, CQT_TRANSPOSE_F = 7, CQT_TRANSPOSE_E_FLAT = 9 };

/** All zeros is no key, which contains no note. */
typedef struct {
    int tonic;        /**< A pitch class. */
    unsigned degrees; /**< Bit n is set if the scale has the note n semitones above its tonic. */
    bool flats;       /**< Whether the key is written with flats. */
    unsigned flat_degrees; /**< Those of its degrees that, on a black key, are flats. */
} cqt_key;

/** All zeros is concert pitch at 440 Hz, in letters with sharps. */
typedef struct {
    double a4_hz;
    int transpose_semitones; /**< Changes names only, never a note's number or frequency. */
    bool flats;
    cqt_names names;
    cqt_key key; /**< Spells its own notes, such as C# in D harmonic minor, while `flats` agrees. */
} cqt_naming;

typedef enum {
    CQT_ASCII, /**< # and b, for files. */
    CQT_UTF8,  /**< The musical signs, for the screen. */
} cqt_charset;

typedef struct {
    char text[24];
} cqt_name;

/** A note's name with its octave, such as F#2, and without. `naming` may be NULL. */
cqt_name cqt_note_name(int note, const cqt_naming *naming, cqt_charset charset);
cqt_name cqt_class_name(int note, const cqt_naming *naming, cqt_charset charset);

/** Reads a letter in either case, perhaps a sharp or flat in either charset, and an octave from
 *  -1 to 10: A0, F#2, bb3. */
bool cqt_note_parse(const char *text, int *note, cqt_error *error);

/** Reads a tonic and a scale, in any case: "D minor", "Bb", "F#m", "E flat major", "G dorian".
 *  The scales are major, minor, harmonic minor, melodic minor, the church modes, major
 *  pentatonic, minor pentatonic and blues. */
bool cqt_key_parse(const char *text, cqt_key *key, cqt_error *error);

/** Whether the scale has this note. A key is read as the names are, so under a transposition it
 *  is the written key. `naming` may be NULL. */
bool cqt_key_contains(cqt_key key, int note, const cqt_naming *naming);

/** Folds magnitudes that rise from `fmin_hz` into pitch classes, C first. A note's level is that
 *  of its strongest bin, and octaves add as power, so a lone sine keeps its magnitude. */
void cqt_chroma(const float *magnitudes, size_t bins, double fmin_hz, double bins_per_octave,
                double a4_hz, float chroma[CQT_PITCH_CLASSES]);

/* ---- Pitch ------------------------------------------------------------------------------- */

typedef struct {
    float hz;         /**< 0 where nothing is pitched. */
    float confidence; /**< From 0 to 1: how nearly the sound repeats itself. */
    float amplitude;  /**< That of a sine as strong as the sound, less any rumble. */
} cqt_pitch;

/** The lowest is a semitone and a half under A0, for other tunings and stretched pianos. */
enum { CQT_LOWEST_PITCH_HZ = 25, CQT_HIGHEST_PITCH_HZ = 10000 };

/** Follows one voice or instrument from A0 to 10 kHz, or as high as the rate allows. A tracker
 *  remembers its latest work, so give it one signal only, which may grow, and use it from one
 *  thread at a time. It takes about 0.5 MB. */
typedef struct cqt_tracker cqt_tracker;

cqt_tracker *cqt_tracker_create(double sample_rate, cqt_error *error);

/** A tracker that gives only pitches from `fmin_hz` to `fmax_hz`; either may be 0 for no limit. The
 *  range settles a doubtful octave. A clear pitch outside it reads as no pitch. */
cqt_tracker *cqt_tracker_create_in_range(double sample_rate, double fmin_hz, double fmax_hz,
                                         cqt_error *error);
void cqt_tracker_destroy(cqt_tracker *tracker);

/** Writes the pitch at samples `first_sample` + i * `hop_samples`, for i below `count`. A settled
 *  value does not depend on which others are asked for. The cost follows the time covered rather
 *  than `count`, until positions lie about a second apart. */
bool cqt_track(cqt_tracker *tracker, const cqt_source *source, int64_t first_sample,
               size_t hop_samples, size_t count, cqt_pitch *out, cqt_error *error);

/** How far past a position the audio can affect its pitch: positions further than this from the
 *  end of a growing source no longer change. The four seconds before it matter too, and up to
 *  34 where a note is dying away. */
size_t cqt_tracker_reach_samples(const cqt_tracker *tracker);

/** What a tuner shows at `sample`, a playhead or the end of a growing source: quick to follow a
 *  new note, and calmer the longer that the note holds. Where the audio goes on past `sample`, it
 *  looks ahead to follow a step at once. Call it for every picture drawn. */
bool cqt_tuner_read(cqt_tracker *tracker, const cqt_source *source, int64_t sample,
                    cqt_pitch *reading, cqt_error *error);

/** Estimates the A4 to which a recording is tuned, chords and all, from a bounded number of
 *  excerpts. Sound alone cannot tell tunings a semitone apart, so the answer lies within 50 cents
 *  of 440 Hz. It is 0 if the recording has no clear tuning. */
bool cqt_estimate_a4(const cqt_source *source, double sample_rate, double *a4_hz, cqt_error *error);

/** A note as it was played or sung. */
typedef struct {
    int note;
    double start_seconds, end_seconds; /**< From the first pitch pushed. */
    float amplitude;                   /**< The greatest. */
} cqt_note_event;

/** Divides evenly spaced pitches into notes, in constant memory. Vibrato and scoops stay within
 *  their note, and a note that is struck again is a new one. */
typedef struct cqt_segmenter cqt_segmenter;

cqt_segmenter *cqt_segmenter_create(double step_seconds, double a4_hz, cqt_error *error);
void cqt_segmenter_destroy(cqt_segmenter *segmenter);

/** Takes the next pitch. Returns whether that completed a note, which is then in `event`. */
bool cqt_segmenter_push(cqt_segmenter *segmenter, cqt_pitch pitch, cqt_note_event *event);

/** After the last pitch, call this until it returns false, for the notes that remain. */
bool cqt_segmenter_finish(cqt_segmenter *segmenter, cqt_note_event *event);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
