// Finds the bodies of functions without parsing them, so that the parser sees none until it is wanted.
#include "front/rust/reader.h"

const TSLanguage *tree_sitter_rust(void);

static gboolean is_name_part(char c) {
    return g_ascii_isalnum(c) || c == '_' || (c & 0x80);
}

static const char *comment_end(const char *at) {
    if (at[1] == '/')
        return at + strcspn(at, "\n");
    for (int depth = 0; *at != '\0'; at++) {
        int step = (at[0] == '/' && at[1] == '*') - (at[0] == '*' && at[1] == '/');
        at += step != 0;
        if ((depth += step) == 0)
            return at + 1;
    }
    return at;
}

static const char *string_end(const char *at) {
    for (at++; *at != '\0' && *at != '"'; at++)
        at += *at == '\\' && at[1] != '\0';
    return at + (*at != '\0');
}

// `at` is past the `r`.
static const char *raw_string_end(const char *at) {
    gsize hashes = strspn(at, "#");
    if (at[hashes] != '"')
        return at;
    for (at += hashes + 1; *at != '\0'; at++) {
        if (*at == '"' && strspn(at + 1, "#") >= hashes)
            return at + 1 + hashes;
    }
    return at;
}

const char *rust_token_end(const char *at) {
    const char *end = at + 1;
    if (*at == '/' && (*end == '/' || *end == '*'))
        return comment_end(at);
    if (*at == '"')
        return string_end(at);
    if (*at == '\'' && *end == '\\' && end[1] != '\0')
        return end + 2 + strcspn(end + 2, "'\n") + (end[2 + strcspn(end + 2, "'\n")] == '\'');
    if (*at == '\'')
        return *end != '\0' && end[1] == '\'' ? end + 2 : end; // else a lifetime, or a character of no harm
    while (is_name_part(*at) && is_name_part(*end))
        end++;
    return end[-1] == 'r' && (end - at == 1 || (end - at == 2 && strchr("bc", *at))) ? raw_string_end(end)
                                                                                     : end;
}

// The brace that closes the one at `at`, or NULL.
static const char *closing_brace(const char *at, const char *end) {
    for (int depth = 0; at < end; at = rust_token_end(at)) {
        depth += (*at == '{') - (*at == '}');
        if (depth == 0)
            return at;
    }
    return NULL;
}

static void outline(Excerpt *excerpt, const char *at, const char *end) {
    const char *kept = at;
    gboolean in_head = FALSE, is_balanced = TRUE;
    for (int depth = 0; at < end;) {
        const char *next = MIN(rust_token_end(at), end), *from = next, *to = NULL;
        // A comment goes, and so does a word for which the grammar is too old.
        if ((*at == '/' && next > at + 1) || strncmp(at, "unsafe extern", strlen("unsafe extern")) == 0) {
            from = at;
            to = next;
        } else if (next == at + 2 && strncmp(at, "fn", 2) == 0 && g_ascii_isspace(*next)) {
            in_head = TRUE;
            depth = 0;
        } else if (*at == '{' && in_head && depth == 0 && is_balanced) {
            is_balanced = (to = closing_brace(at, end)) != NULL;
        } else if (*at == '[') {
            to = numbers_end(next);
        }
        depth += (*at == '(' || *at == '[') - (*at == ')' || *at == ']');
        in_head &= depth > 0 || (depth == 0 && strchr("{;=", *at) == NULL) || (*at == '=' && *next != '>');
        if (to != NULL && to <= end) {
            excerpt_keep(excerpt, kept, from);
            excerpt_replace(excerpt, from, to, *at == '[' ? ".." : " ");
            next = kept = to;
        }
        at = next;
    }
    excerpt_keep(excerpt, kept, end);
}

const Syntax *rust_parse(Reader *reader, const char *before, Place inside, const char *after) {
    const char *begin = reader->tree.text + inside.begin, *end = reader->tree.text + inside.end;
    g_auto(Excerpt) excerpt = excerpt_of(reader->tree.text);
    excerpt_replace(&excerpt, begin, begin, before);
    outline(&excerpt, begin, end);
    excerpt_replace(&excerpt, end, end, after);
    return tree_parse(&reader->tree, tree_sitter_rust(), &excerpt);
}
