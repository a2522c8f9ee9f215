#include "wire/naming.h"

#include "base/strings.h"
#include "catalog/name.h"

Naming *naming_new(const Catalog *catalog, const char *op, const GPtrArray *spellings) {
    Naming *naming = g_new0(Naming, 1);
    *naming = (Naming){catalog, g_ptr_array_new_with_free_func(g_free), NULL,
                       g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    guint count = spellings ? spellings->len : 0;
    for (guint i = 0; i <= count; i++) {
        const char *spelling = i < count ? spellings->pdata[i] : op;
        char folded[NAME_SIZE];
        if (!name_fold(spelling, strlen(spelling), folded))
            continue;
        if (!strings_contain(naming->folded, folded))
            g_ptr_array_add(naming->folded, g_strdup(folded));
        if (naming->words == NULL)
            naming->words = name_snake_case(spelling);
    }
    return naming;
}

void naming_free(Naming *naming) {
    g_ptr_array_unref(naming->folded);
    g_free(naming->words);
    g_hash_table_unref(naming->known);
    g_free(naming);
}

static gboolean is_name_byte(char byte) {
    return g_ascii_isalnum(byte) || byte == '_';
}

static gboolean is_word_edge(const char *name, gsize at) {
    return at == 0 || name[at] == '\0' || name[at] == '_' || name_word_starts(name, at);
}

// The end of `folded` where it starts at `at` of `text`, or NULL.
static const char *spelled_at(const char *at, const char *folded) {
    for (const char *letter = folded; *letter != '\0'; letter++, at++) {
        at += *at == '_' && letter != folded;
        if (g_ascii_tolower(*at) != *letter)
            return NULL;
    }
    return at;
}

// Some names are one framework's alone, as GEGLU_ERF is.
static gboolean names_another_op(const Naming *naming, const char *folded) {
    for (guint i = 0; i < naming->catalog->dialects->len; i++) {
        const Dialect *dialect = naming->catalog->dialects->pdata[i];
        const GPtrArray *ops = g_hash_table_lookup(dialect->meanings, folded);
        const char *name = ops != NULL && ops->len > 0 ? ((const Op *)ops->pdata[0])->name : NULL;
        char meant[NAME_SIZE];
        if (name != NULL && name_fold(name, strlen(name), meant) && !strings_contain(naming->folded, meant))
            return TRUE;
    }
    return catalog_meanings(naming->catalog, NULL, folded) != NULL;
}

static gboolean is_in_longer_op(const Naming *naming, const char *name, gsize begin, gsize end) {
    gsize length = strlen(name);
    for (gsize from = 0; from <= begin; from++)
        for (gsize to = end; to <= length && is_word_edge(name, from); to++) {
            char folded[NAME_SIZE];
            if (is_word_edge(name, to) && name_fold(name + from, to - from, folded) &&
                !strings_contain(naming->folded, folded) && names_another_op(naming, folded))
                return TRUE;
        }
    return FALSE;
}

// In one identifier.
static gboolean find(const Naming *naming, const char *name, gsize *begin, gsize *end) {
    for (gsize at = 0; name[at] != '\0' && at < NAME_SIZE; at++)
        for (guint i = 0; i < naming->folded->len; i++) {
            const char *past = spelled_at(name + at, naming->folded->pdata[i]);
            if (past == NULL || !is_word_edge(name, at) || !is_word_edge(name, (gsize)(past - name)) ||
                is_in_longer_op(naming, name, at, (gsize)(past - name)))
                continue;
            *begin = at;
            *end = (gsize)(past - name);
            return TRUE;
        }
    return FALSE;
}

static const char *next_candidate(const Naming *naming, const char *text) {
    for (; *text != '\0'; text++)
        for (guint i = 0; i < naming->folded->len; i++) {
            const char *folded = naming->folded->pdata[i];
            if ((*text | 0x20) == folded[0] && spelled_at(text, folded) != NULL)
                return text;
        }
    return NULL;
}

gboolean naming_may_be_in(const Naming *naming, const char *text) {
    return next_candidate(naming, text) != NULL;
}

// The next identifier from `*at` on that holds the name, or NULL. Free with g_free.
static char *next_name(const Naming *naming, const char *text, const char **at) {
    for (const char *start; (start = next_candidate(naming, *at)) != NULL;) {
        for (*at = start; is_name_byte(**at);)
            ++*at;
        while (start > text && is_name_byte(start[-1]))
            start--;
        g_autofree char *name = g_strndup(start, (gsize)(*at - start));
        gsize begin, end;
        if (*at - start < NAME_SIZE && find(naming, name, &begin, &end))
            return g_steal_pointer(&name);
    }
    return NULL;
}

gboolean naming_in(const Naming *naming, const char *text) {
    const char *at = text;
    g_autofree char *name = next_name(naming, text, &at);
    return name != NULL;
}

void naming_learn(Naming *naming, const char *text) {
    const char *at = text;
    for (char *name; (name = next_name(naming, text, &at)) != NULL;)
        g_hash_table_add(naming->known, name);
}

static void append_styled(GString *out, const char *words, const char *name, gsize begin, gsize end) {
    gboolean has_lower = FALSE, starts_upper = g_ascii_isupper(name[begin]);
    for (gsize i = begin; i < end; i++)
        has_lower |= g_ascii_islower(name[i]);
    gboolean is_camel = has_lower && (starts_upper || g_ascii_isupper(name[end]));
    for (const char *at = words; *at != '\0'; at++) {
        gboolean is_upper = !has_lower || (at == words ? starts_upper : is_camel && at[-1] == '_');
        if (*at != '_' || (!is_camel && !g_ascii_isdigit(at[1])))
            g_string_append_c(out, is_upper ? g_ascii_toupper(*at) : *at);
    }
}

// The project's own identifier with the same text around the name, and the same case of its first letter.
static const char *known_form(const Naming *to, const char *name, gsize begin, gsize end) {
    const char *best = NULL;
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, to->known);
    for (gpointer key; g_hash_table_iter_next(&iterator, &key, NULL);) {
        const char *known = key;
        gsize from, past;
        if (strncmp(known, name, begin) == 0 && find(to, known, &from, &past) && from == begin &&
            g_str_equal(known + past, name + end) &&
            g_ascii_isupper(known[from]) == g_ascii_isupper(name[begin]) &&
            g_ascii_isupper(known[from + 1]) == g_ascii_isupper(name[begin + 1]) &&
            (best == NULL || strcmp(known, best) < 0))
            best = known;
    }
    return best;
}

static void append_renamed(const Naming *from, const Naming *to, const char *name, GString *out) {
    gsize begin = 0, end = 0, start = out->len;
    find(from, name, &begin, &end);
    g_string_append_len(out, name, (gssize)begin);
    append_styled(out, to->words, name, begin, end);
    naming_replace(from, to, name + end, strlen(name + end), out);
    // A bare word in lower case may be known from nothing but a comment.
    gboolean is_word = begin == 0 && name[end] == '\0' && g_ascii_islower(name[0]);
    const char *known = is_word || g_hash_table_contains(to->known, out->str + start)
                            ? NULL
                            : known_form(to, name, begin, end);
    if (known != NULL)
        g_string_append(g_string_truncate(out, start), known);
}

void naming_replace(const Naming *from, const Naming *to, const char *text, gsize length, GString *out) {
    g_autofree char *copy = g_strndup(text, length);
    const char *done = copy, *at = copy;
    for (char *name; (name = next_name(from, copy, &at)) != NULL; done = at) {
        g_string_append_len(out, done, at - strlen(name) - done);
        append_renamed(from, to, name, out);
        g_free(name);
    }
    g_string_append(out, done);
}
