#include "rules/template.h"

#include "base/error.h"
#include "catalog/dtype.h"
#include "catalog/name.h"

#include <string.h>

// Each one multiplies the time that a match can take.
enum { WILDCARD_LIMIT = 4 };

static const char OP[] = "{op}", DTYPE[] = "{dtype}";

static gboolean is_boundary(const char *name, const char *at) {
    return at == name || !g_ascii_isalnum(*at) || name_word_starts(name, at - name);
}

static gboolean match_from(const char *template, const char *name, const char *at, gboolean has_prefix,
                           Capture *capture) {
    for (; *template != '{' && *template != '*'; template ++, at++) {
        // What follows the dot of aten::add.Tensor is an overload of the op.
        if (*template != *at)
            return *template == '\0' && *at == '.';
        if (*at == '\0')
            return TRUE;
        has_prefix = TRUE;
    }
    gboolean is_any = *template == '*', is_op = !is_any && template[1] == 'o';
    const char *rest = template + (is_any ? 1 : is_op ? strlen(OP) : strlen(DTYPE));
    if (is_op && (at == name || at[-1] == '.' || at[-1] == ':'))
        at += strspn(at, "_"); // aten::_softmax
    // Nothing shows where the prefix of DSPGELUTask ends, but the template does.
    gboolean joins_capitals =
        is_op && at - name >= 2 && g_ascii_isupper(at[-1]) && g_ascii_isupper(at[0]) && has_prefix;
    if (!is_any && !joins_capitals && !name_word_starts(name, at - name))
        return FALSE;
    for (const char *end = at + strcspn(at, is_any ? ":" : ":."); end >= at + !is_any; end--) {
        if (!is_any && !is_boundary(name, end) &&
            !(is_op && g_ascii_isupper(rest[0]) && g_ascii_isupper(rest[1])))
            continue;
        const char *dtype = is_any || is_op ? "" : dtype_spelt(at, end - at);
        if (dtype == NULL || !match_from(rest, name, end, FALSE, capture))
            continue;
        if (is_op) {
            capture->op = at;
            capture->op_length = end - at;
        } else if (!is_any) {
            capture->dtype = dtype;
        }
        return TRUE;
    }
    return FALSE;
}

gboolean template_match(const char *template, const char *name, Capture *capture) {
    *capture = (Capture){0};
    if (match_from(template, name, name, FALSE, capture))
        return TRUE;
    const char *colon = strrchr(name, ':');
    return colon != NULL && match_from(template, name, colon + 1, FALSE, capture);
}

gboolean template_check(const char *template, GError **error) {
    guint ops = 0, wildcards = 0;
    for (const char *at = template; (at = strpbrk(at, "{*")) != NULL; at++, wildcards++) {
        ops += g_str_has_prefix(at, OP);
        if (*at == '{' && !g_str_has_prefix(at, OP) && !g_str_has_prefix(at, DTYPE))
            return fail(error, "in \"%s\", braces may hold only op or dtype", template);
    }
    if (ops != 1)
        return fail(error, "\"%s\" must hold {op} once", template);
    return wildcards <= WILDCARD_LIMIT ||
           fail(error, "\"%s\" has more than %d wildcards and braces", template, WILDCARD_LIMIT);
}

gboolean pattern_match(const char *pattern, const char *text) {
    const char *star = NULL, *resume = NULL;
    while (*text != '\0') {
        if (*pattern == '*') {
            star = ++pattern;
            resume = text;
        } else if (*pattern == *text) {
            pattern++;
            text++;
        } else if (star != NULL) {
            pattern = star;
            text = ++resume;
        } else {
            return FALSE;
        }
    }
    return pattern[strspn(pattern, "*")] == '\0';
}

// Most texts are told from a pattern at once by how they end.
static gboolean ends_alike(const char *pattern, const char *text, gsize length) {
    for (gsize left = strlen(pattern); left > 0 && pattern[left - 1] != '*';) {
        if (length == 0 || pattern[--left] != text[--length])
            return FALSE;
    }
    return TRUE;
}

gboolean patterns_match(char *const *patterns, const char *text, char separator) {
    if (patterns == NULL || *patterns == NULL)
        return TRUE;
    for (gsize length = strlen(text); *patterns != NULL; patterns++) {
        if (!ends_alike(*patterns, text, length))
            continue;
        for (const char *part = text; part != NULL; part = strchr(part, separator)) {
            part += *part == separator;
            if (pattern_match(*patterns, part))
                return TRUE;
        }
    }
    return FALSE;
}

char *template_longest_text(const char *template) {
    const char *longest = template;
    gsize most = 0;
    for (const char *at = template; *at != '\0';) {
        gsize length = strcspn(at, "{*:.");
        longest = length > most ? at : longest;
        most = MAX(most, length);
        at += length;
        at += *at == '{' ? strcspn(at, "}") : 0;
        at += *at != '\0';
    }
    return g_strndup(longest, most);
}
