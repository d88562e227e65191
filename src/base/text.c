#include "base/text.h"

#include <ctype.h>
#include <math.h>
#include <stdarg.h>
#include <string.h>
#include <time.h>

void say(FILE *stream, const char *format, ...) {
    if (!stream) return;
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stream, format, arguments);
    va_end(arguments);
    fflush(stream);
}

void text_append(char *text, size_t size, const char *format, ...) {
    const size_t used = strlen(text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + used, size - used, format, arguments);
    va_end(arguments);
}

void text_disarm(char *text) {
    for (; *text; text++)
        if (iscntrl((unsigned char)*text)) *text = '?';
}

Words words_for_seconds(double seconds) {
    Words words = {{0}};
    const long whole = lround(seconds);
    if (whole >= 120)
        text_append(words.text, sizeof words.text, "%ld min %ld s", whole / 60, whole % 60);
    else
        text_append(words.text, sizeof words.text, "%.*f s",
                    whole >= 10  ? 0
                    : whole >= 2 ? 1
                                 : 2,
                    seconds);
    return words;
}

Words words_for_bytes(double bytes) {
    static const char units[] = "kMGTPE";
    int unit = 0;
    for (bytes /= 1e3; bytes >= 999.5 && units[unit + 1]; bytes /= 1e3) unit++;
    Words words = {{0}};
    text_append(words.text, sizeof words.text, "%.3g %cB", bytes, units[unit]);
    return words;
}

Words words_for_count(int64_t count) {
    if (count < 1000) {
        Words words = {{0}};
        text_append(words.text, sizeof words.text, "%d", (int)count);
        return words;
    }
    Words words = words_for_count(count / 1000);
    text_append(words.text, sizeof words.text, ",%03d", (int)(count % 1000));
    return words;
}

Words words_for_utc(double seconds) {
    const time_t whole = (time_t)seconds;
    struct tm utc;
    Words words = {{0}};
    strftime(words.text, sizeof words.text, "%Y-%m-%dT%H:%M:%S", gmtime_r(&whole, &utc));
    text_append(words.text, sizeof words.text, ".%03dZ", (int)(1e3 * (seconds - (double)whole)));
    return words;
}

Words words_for_size(int64_t bytes) {
    static const char *const units[] = {"", "K", "M", "G"};
    int unit = 0;
    for (; unit < 3 && bytes > 0 && bytes % 1024 == 0; unit++) bytes /= 1024;
    Words words = {{0}};
    text_append(words.text, sizeof words.text, "%lld%s", (long long)bytes, units[unit]);
    return words;
}
