#include "discover/sniff.h"

#include "catalog/name.h"
#include "rules/reference.h"

#include <string.h>

enum { LINE_LIMIT = 240 };

static const char WORD_PARTS[] = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_";

static gboolean add_op(GHashTable *ops, const char *word, gsize length, Vocabulary vocabulary) {
    const GPtrArray *meanings = length > 1 ? vocabulary_find(vocabulary, word, length) : NULL;
    if (meanings != NULL)
        g_hash_table_add(ops, meanings->pdata[0]);
    return meanings != NULL;
}

// A function's or a file's name may have one word before or after the op's.
static void add_name(GHashTable *ops, const char *name, Vocabulary vocabulary) {
    gsize length = strspn(name, WORD_PARTS), first = strcspn(name, "_") + 1, last = length;
    while (last > 0 && name[last - 1] != '_')
        last--;
    if (!add_op(ops, name, length, vocabulary) && first < length &&
        !add_op(ops, name + first, length - first, vocabulary))
        add_op(ops, name, last, vocabulary);
}

// Words that are quoted, or are the later parts of a path, and are not called.
static void add_references(GHashTable *ops, const char *line, gboolean takes_capitals,
                           Vocabulary vocabulary) {
    for (const char *at = line; *at != '\0' && *at != '#';) {
        gsize length = strspn(at, WORD_PARTS);
        gboolean is_marked =
            at == line || strchr("\"'.:", at[-1]) != NULL || (takes_capitals && g_ascii_isupper(*at));
        if (length > 0 && is_marked && (at[length] != '(' || g_ascii_isupper(*at) || takes_capitals))
            add_op(ops, at, length, vocabulary);
        at += MAX(length, 1);
    }
}

static const char *after_keyword(const char *line) {
    static const char *const KEYWORDS[] = {"def ", "fn ", "pub fn ", "class "};
    for (gsize i = 0; i < G_N_ELEMENTS(KEYWORDS); i++) {
        if (g_str_has_prefix(line, KEYWORDS[i]))
            return line + strlen(KEYWORDS[i]);
    }
    return NULL;
}

// A key, an item of a list or a pattern starts with its op; the rest say what they do.
static gboolean may_register(char *line) {
    gsize word = strspn(line, WORD_PARTS), path = strspn(line, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_.:");
    if (strchr("\"'(|{*@", *line) != NULL || strstr(line, "=>") || strstr(line, " == ") ||
        strstr(line, " is ") || strstr(line, " in ") || strstr(line, "] = ") || strstr(line, "= {") ||
        g_str_has_prefix(line, "case "))
        return TRUE;
    if (path > word && (line[path] == '\0' || line[path] == ',' || line[path - 1] == ':'))
        return TRUE;
    char after = line[word];
    line[word] = '\0';
    gboolean names_op = (after == ' ' || after == ':') && (words_are(REGISTRY_WORDS("op_attributes"), line) ||
                                                           words_in(REGISTRY_WORDS("supporting"), line));
    line[word] = after;
    return names_op;
}

static void read_line(Scent *scent, char *line, gboolean *is_registered, Vocabulary vocabulary) {
    const char *defined = after_keyword(line);
    gboolean says_register = strstr(line, "egist") != NULL || strstr(line, ".insert(") != NULL;
    if (defined != NULL) {
        add_name(*is_registered ? scent->registered : scent->defined, defined, vocabulary);
        *is_registered = FALSE;
    } else if (*line == '-' && line[1] == ' ') {
        const char *value = strstr(line, ": ");
        add_references(scent->registered, value ? value + 2 : line + 2, TRUE, vocabulary);
    } else if (g_ascii_isupper(*line) && g_str_equal(line + strspn(line, WORD_PARTS), ",")) {
        add_references(scent->registered, line, TRUE, vocabulary);
    } else if (says_register || may_register(line)) {
        add_references(scent->registered, line, says_register, vocabulary);
        *is_registered |= *line == '@' && (says_register || words_in(REGISTRY_WORDS("decorating"), line));
    }
}

Scent scent_of(const SourceFile *file, Vocabulary vocabulary) {
    Scent scent = {g_hash_table_new(NULL, NULL), g_hash_table_new(NULL, NULL)};
    gboolean is_registered = FALSE;
    char line[LINE_LIMIT + 1];
    add_name(scent.defined, source_name(file), vocabulary);
    for (const char *at = file->text; at != NULL && *at != '\0';) {
        at += strspn(at, " \t\r\n");
        gsize length = strcspn(at, "\r\n");
        line[MIN(length, LINE_LIMIT)] = '\0';
        memcpy(line, at, MIN(length, LINE_LIMIT));
        if (length > 0 && *line != '#' && *line != '/')
            read_line(&scent, line, &is_registered, vocabulary);
        at += length;
    }
    return scent;
}

void scent_clear(Scent *scent) {
    g_hash_table_unref(scent->registered);
    g_hash_table_unref(scent->defined);
}
