#include "compute/engine/excerpt.h"

bool excerpt_read(source_excerpt *kept, const cqt_source *source, cqt_audio *audio,
                  cqt_error *error) {
    const int64_t end = audio->first + (int64_t)audio->count;
    const bool same = source->version && source->version == kept->source.version &&
                      source->context == kept->source.context;
    if (!same || audio->first < kept->first || audio->first > kept->end ||
        end - kept->first > (int64_t)kept->samples.capacity) {
        kept->source = *source;
        kept->first = kept->end = audio->first;
        if (!float_buffer_reserve(&kept->samples, audio->count * (source->growing ? 2 : 1),
                                  error)) {
            return false;
        }
    }
    if (end > kept->end) {
        cqt_fail(error, CQT_ERROR_IO,
                 "the source cannot be read"); /* Unless it says more itself. */
        if (!source->read(source->context, kept->end, (size_t)(end - kept->end),
                          kept->samples.data + (kept->end - kept->first), error)) {
            return false;
        }
        kept->end = end;
    }
    audio->samples = kept->samples.data + (audio->first - kept->first);
    return true;
}
