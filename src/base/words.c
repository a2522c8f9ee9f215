#include "base/words.h"

#include "base/embedded.h"
#include "base/json.h"

#include <string.h>

enum { TEXT_LIMIT = 256, WORD_LIMIT = 48, PAIRS = 32 * 32 };

typedef struct {
    const char *text;
    gsize length;
    gboolean is_prefix;
    guint64 lists;
} Entry;

struct Words {
    GSList *by_opening[PAIRS]; // Entry, by its first two letters
};

typedef struct {
    char folded[TEXT_LIMIT + 1];
    guint8 starts[WORD_LIMIT + 1]; // and the end, after the last
    guint count;
} Split;

static guint opening(char first, char second) {
    return (first & 31) * 32 + (second & 31);
}

static void add_list(Words *words, const cJSON *list, guint64 bit) {
    g_auto(GStrv) lines = json_strings(list);
    g_autofree char *joined = g_strjoinv(" ", lines);
    g_auto(GStrv) texts = g_strsplit(joined, " ", -1);
    for (char **text = texts; *text != NULL; text++) {
        gsize length = strcspn(*text, "*");
        if (length == 0)
            continue;
        Entry entry = {g_strndup(*text, length), length, (*text)[length] == '*', bit};
        GSList **bucket = &words->by_opening[opening(entry.text[0], entry.text[1])];
        *bucket = g_slist_prepend(*bucket, g_memdup2(&entry, sizeof entry));
    }
}

static Words *load(const char *file, const char *const *keys) {
    g_autofree char *path = g_strdup_printf("words/%s.json", file);
    g_autoptr(cJSON) json = embedded_text(path) ? cJSON_Parse(embedded_text(path)) : NULL;
    Words *words = g_new0(Words, 1);
    for (guint i = 0; keys[i] != NULL; i++) {
        if (json_get(json, keys[i]) == NULL)
            g_error("rules/%s has no list %s", path, keys[i]);
        add_list(words, json_get(json, keys[i]), (guint64)1 << i);
    }
    return words;
}

static const Words *find(const char *name, const char *file, gsize length, const char *const *keys) {
    static GMutex lock;
    static GHashTable *loaded;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    loaded = loaded ? loaded : g_hash_table_new(g_str_hash, g_str_equal);
    Words *words = g_hash_table_lookup(loaded, name);
    if (words == NULL) {
        g_autofree char *stem = g_strndup(file, length);
        g_hash_table_insert(loaded, g_strdup(name), words = load(stem, keys));
    }
    return words;
}

const Words *words_named(const char *path) {
    const char *slash = strchr(path, '/');
    return find(path, path, slash - path, (const char *[]){slash + 1, NULL});
}

const Words *words_joined(const char *file, const char *const *keys) {
    g_autofree char *all = g_strjoinv(" ", (char **)keys), *name = g_strconcat(file, " ", all, NULL);
    return find(name, file, strlen(file), keys);
}

static gboolean starts_word(const char *text, gsize at) {
    if (at == 0 || !g_ascii_isalnum(text[at - 1]))
        return TRUE;
    if (g_ascii_isdigit(text[at]))
        return g_ascii_isalpha(text[at - 1]);
    return g_ascii_isupper(text[at]) && (g_ascii_islower(text[at - 1]) || g_ascii_islower(text[at + 1]));
}

static void split(const char *text, Split *words) {
    guint used = 0;
    words->count = 0;
    for (gsize at = 0; text[at] != '\0' && used < TEXT_LIMIT - 1; at++) {
        if (!g_ascii_isalnum(text[at]))
            continue;
        if (starts_word(text, at)) {
            if (words->count == WORD_LIMIT)
                break;
            words->starts[words->count++] = used;
        }
        words->folded[used++] = (char)(text[at] | 0x20);
    }
    words->folded[used] = words->folded[used + 1] = '\0';
    words->starts[words->count] = used;
}

// The word after the entry's last, where it stands at word `first`; else 0.
static guint entry_end(const Entry *entry, const Split *words, guint first) {
    if (strncmp(entry->text, words->folded + words->starts[first], entry->length) != 0)
        return 0;
    guint end = first + 1, reach = words->starts[first] + entry->length;
    while (end < words->count && words->starts[end] < reach)
        end++;
    return entry->is_prefix || words->starts[end] == reach ? end : 0;
}

WordMarks words_mark(const Words *words, const char *text) {
    Split parts;
    split(text ? text : "", &parts);
    WordMarks marks = {.strays = ((guint64)1 << parts.count) - 1};
    for (guint i = 0; i < 2 * parts.count; i++) {
        // An entry of one letter is filed under no second one.
        guint first = i / 2;
        const char *word = parts.folded + parts.starts[first];
        for (const GSList *link = words->by_opening[opening(word[0], (char)(i % 2 ? '\0' : word[1]))];
             link != NULL; link = link->next) {
            const Entry *entry = link->data;
            guint end = entry_end(entry, &parts, first);
            if (end == 0)
                continue;
            marks.any |= entry->lists;
            marks.first |= first == 0 ? entry->lists : 0;
            marks.last |= end == parts.count ? entry->lists : 0;
            marks.whole |= first == 0 && end == parts.count ? entry->lists : 0;
            marks.strays &= ~(((guint64)1 << end) - ((guint64)1 << first));
        }
    }
    return marks;
}

gboolean words_in(const Words *words, const char *text) {
    return words_mark(words, text).any != 0;
}

gboolean words_are(const Words *words, const char *text) {
    return words_mark(words, text).whole != 0;
}
