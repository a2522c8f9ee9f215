#include "check/source.h"

#include "base/file.h"
#include "base/inputs.h"
#include "base/strings.h"
#include "check/process.h"
#include "scaffold/kernel.h"

#include <string.h>

enum { MOST_FILES = 256, MOST_LANDMARKS = 4096 };

static char *read_or_empty(const char *path) {
    char *text = file_read_source(path, FILE_SIZE_LIMIT, NULL, NULL);
    return text ? text : g_strdup("");
}

void source_collect(const char *path, GPtrArray *paths) {
    g_autofree char *whole = g_canonicalize_filename(path, NULL);
    if (paths->len >= MOST_FILES || strings_contain(paths, whole) ||
        !g_file_test(whole, G_FILE_TEST_IS_REGULAR))
        return;
    words_add(paths, whole, NULL);
    inputs_note(whole);
    g_autofree char *text = read_or_empty(whole);
    g_autofree char *folder = g_path_get_dirname(whole);
    g_autoptr(GRegex) include = g_regex_new("#[ \t]*include[ \t]*\"([^\"\n]+)\"", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(include, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *name = g_match_info_fetch(match, 1);
        g_autofree char *header = g_canonicalize_filename(name, folder);
        source_collect(header, paths);
    }
}

static void add_bits(GArray *landmarks, guint32 bits) {
    for (guint i = 0; i < landmarks->len; i++)
        if (g_array_index(landmarks, guint32, i) == bits)
            return;
    g_array_append_val(landmarks, bits);
}

static void add_number(GArray *landmarks, const char *text, char **end) {
    double value = g_ascii_strtod(text, end);
    float rounded = (float)value;
    guint32 bits;
    memcpy(&bits, &rounded, sizeof bits);
    add_bits(landmarks, bits);
    gboolean is_integer = strcspn(text, ".pP") >= (size_t)(*end - text);
    if (is_integer && value >= 0x1p23 && value <= G_MAXUINT32)
        add_bits(landmarks, (guint32)value);
}

GArray *source_landmarks(const GPtrArray *paths) {
    GArray *landmarks = g_array_new(FALSE, FALSE, sizeof(guint32));
    for (guint i = 0; i < paths->len; i++) {
        g_autofree char *text = read_or_empty(paths->pdata[i]);
        for (char *at = text; *at != '\0' && landmarks->len < MOST_LANDMARKS;) {
            if (g_ascii_isdigit(at[*at == '.']))
                add_number(landmarks, at, &at);
            else if (g_ascii_isalpha(*at) || *at == '_')
                at += strspn(at, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_");
            else
                at++;
        }
    }
    return landmarks;
}

gboolean source_tests_processor(const char *path) {
    g_autofree char *whole = read_or_empty(path);
    g_autoptr(GString) text = g_string_new(whole);
    g_string_replace(text, KERNEL_NEON_GUARD, "", 1);
    return g_regex_match_simple("\\b__(aarch64|arm|ARM_|AARCH64|x86_64|amd64|SSE|AVX|FMA)", text->str,
                                G_REGEX_RAW, 0);
}

char *source_hash(const GPtrArray *paths) {
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    for (guint i = 0; i < paths->len; i++) {
        g_autofree char *text = read_or_empty(paths->pdata[i]);
        for (const char *at = text; *at != '\0'; at += strspn(at, "\r\n")) {
            size_t length = strcspn(at, "\r\n");
            g_checksum_update(checksum, (const guchar *)at, (gssize)length);
            at += length;
        }
    }
    return g_strdup(g_checksum_get_string(checksum));
}
