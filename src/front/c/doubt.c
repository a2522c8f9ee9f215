#include "front/c/doubt.h"

#include <string.h>

typedef enum { OPENS, CONTINUES, CLOSES, DEFINES, INCLUDES, OTHER } Kind;

typedef struct {
    Kind kind;
    guint line;
    gboolean asks_only_if_defined; // #ifdef and its like
    char **names;
} Directive;

typedef struct {
    gboolean of_value;
    char *pattern;
    const char *reason; // in the same block as `pattern`
} Doubt;

struct Doubts {
    GArray *given;       // Doubt
    GPtrArray *files;    // GArray of Directive
    const GArray *main;  // one of them
    GHashTable *stated;  // the names of -D, -U and include guards
    GHashTable *removed; // the names of -U
    GHashTable *certain; // names that a file defines under no condition
    GHashTable *derived; // name -> reason
    const char *for_all; // the reason, if a file that may define anything is included under a doubt
    GArray *lines;       // DoubtfulLines
};

static void doubt_clear(void *doubt) {
    g_free(((Doubt *)doubt)->pattern);
}

static void directive_clear(void *directive) {
    g_strfreev(((Directive *)directive)->names);
}

Doubts *doubts_new(void) {
    Doubts *doubts = g_new0(Doubts, 1);
    doubts->given = g_array_new(FALSE, FALSE, sizeof(Doubt));
    g_array_set_clear_func(doubts->given, doubt_clear);
    doubts->files = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    doubts->stated = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    doubts->removed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    doubts->certain = g_hash_table_new(g_str_hash, g_str_equal);
    doubts->derived = g_hash_table_new(g_str_hash, g_str_equal);
    doubts->lines = g_array_new(FALSE, FALSE, sizeof(DoubtfulLines));
    return doubts;
}

void doubts_free(Doubts *doubts) {
    g_array_unref(doubts->given);
    g_ptr_array_unref(doubts->files);
    g_hash_table_unref(doubts->stated);
    g_hash_table_unref(doubts->removed);
    g_hash_table_unref(doubts->certain);
    g_hash_table_unref(doubts->derived);
    g_array_unref(doubts->lines);
    g_free(doubts);
}

gboolean doubts_take_flag(Doubts *doubts, const char *flag) {
    if (g_str_has_prefix(flag, "-D") || g_str_has_prefix(flag, "-U"))
        g_hash_table_add(doubts->stated, g_strndup(flag + 2, strcspn(flag + 2, "=(")));
    if (g_str_has_prefix(flag, "-U"))
        g_hash_table_add(doubts->removed, g_strdup(flag + 2));
    if ((*flag != *DOUBT_MACRO && *flag != *DOUBT_VALUE) || strchr(flag, ' ') == NULL)
        return FALSE;
    char *pattern = g_strdup(flag + 1), *space = strchr(pattern, ' ');
    *space = '\0';
    g_array_append_val(doubts->given, ((Doubt){*flag == *DOUBT_VALUE, pattern, space + 1}));
    return TRUE;
}

// The end of the comment, the string or the line splice at `at`, or `at` itself.
static const char *skip_inert(const char *at, const char *end) {
    const char *next = at + 1;
    if (next < end && *at == '/' && *next == '*') {
        for (next += 2; next < end && !(next[-1] == '*' && *next == '/');)
            next++;
        return MIN(next + 1, end);
    }
    if (next < end && *at == '\\' && (*next == '\n' || *next == '\r'))
        return MIN(next + 1 + (*next == '\r'), end);
    gboolean is_comment = next < end && *at == '/' && *next == '/';
    if (!is_comment && *at != '"' && *at != '\'')
        return at;
    while (next < end && *next != '\n' && (is_comment || *next != *at))
        next += *next == '\\' && next + 1 < end ? 2 : 1;
    return next + (next < end && *next != '\n');
}

static Kind kind_of(const char *keyword, gboolean has_quotes) {
    if (g_str_has_prefix(keyword, "if"))
        return OPENS;
    if (g_str_has_prefix(keyword, "el"))
        return CONTINUES;
    if (g_str_equal(keyword, "endif"))
        return CLOSES;
    if (g_str_equal(keyword, "define") || g_str_equal(keyword, "undef"))
        return DEFINES;
    return has_quotes && (g_str_equal(keyword, "include") || g_str_equal(keyword, "import")) ? INCLUDES
                                                                                             : OTHER;
}

// `at` follows the `#`. Returns the end of the line.
static const char *read_directive(GArray *directives, const char *at, const char *end, guint line) {
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    g_autofree char *keyword = NULL;
    gboolean has_quotes = FALSE;
    while (at < end && *at != '\n') {
        const char *start = at;
        while (at < end && (g_ascii_isalnum(*at) || *at == '_'))
            at++;
        if (at == start) {
            has_quotes |= *at == '"';
            at = MAX(skip_inert(at, end), at + 1);
        } else if (keyword == NULL) {
            keyword = g_strndup(start, at - start);
        } else if (!g_ascii_isdigit(*start)) {
            g_autofree char *name = g_strndup(start, at - start);
            g_strv_builder_add(names, name);
        }
    }
    Kind kind = keyword ? kind_of(keyword, has_quotes) : OTHER;
    if (kind != OTHER)
        g_array_append_val(directives, ((Directive){kind, line, g_str_has_suffix(keyword, "def"),
                                                    g_strv_builder_end(names)}));
    return at;
}

static GArray *read_directives(const char *text, const char *end) {
    GArray *directives = g_array_new(FALSE, FALSE, sizeof(Directive));
    g_array_set_clear_func(directives, directive_clear);
    guint line = 1;
    gboolean starts_line = TRUE;
    for (const char *at = text; at < end;) {
        const char *next =
            *at == '#' && starts_line ? read_directive(directives, at + 1, end, line) : skip_inert(at, end);
        if (next == at) {
            starts_line = *at == '\n' || (starts_line && !g_ascii_isgraph(*at));
            next++;
        }
        for (; at < next; at++)
            line += *at == '\n';
    }
    return directives;
}

static const char *include_guard(const GArray *directives) {
    const Directive *all = (const Directive *)directives->data;
    if (directives->len < 3 || all[0].kind != OPENS || all[1].kind != DEFINES ||
        g_strv_length(all[1].names) != 1 || all[2].kind == CLOSES)
        return NULL;
    return g_strv_contains((const char *const *)all[0].names, all[1].names[0]) ? all[1].names[0] : NULL;
}

void doubts_add_file(Doubts *doubts, const char *text, gsize length, gboolean is_main) {
    GArray *directives = read_directives(text, text + length);
    g_ptr_array_add(doubts->files, directives);
    if (is_main)
        doubts->main = directives;
    const char *guard = include_guard(directives);
    if (guard != NULL)
        g_hash_table_add(doubts->stated, g_strdup(guard));
    int depth = guard ? -1 : 0;
    for (guint i = 0; i < directives->len; i++) {
        const Directive *directive = &g_array_index(directives, Directive, i);
        depth += (directive->kind == OPENS) - (directive->kind == CLOSES);
        if (directive->kind == DEFINES && depth <= 0 && directive->names[0] != NULL)
            g_hash_table_add(doubts->certain, directive->names[0]);
    }
}

typedef enum { USE_DEFINED, USE_VALUE, USE_IN_BODY } Use;

static const char *reason_for(const Doubts *doubts, const char *name, Use use) {
    const char *derived = g_hash_table_lookup(doubts->derived, name);
    if (derived != NULL)
        return derived;
    gboolean is_known =
        g_hash_table_contains(doubts->stated, name) || g_hash_table_contains(doubts->certain, name);
    // A body's other names are mostly not macros, and the language's own are the same in every compiler.
    gboolean may_be_any = !is_known && use != USE_IN_BODY && *name != '_' && !g_str_equal(name, "defined");
    is_known |= g_str_equal(name, "__cplusplus") || g_str_has_prefix(name, "__VA_") ||
                g_str_equal(name, "__FILE__") || g_str_equal(name, "__LINE__") ||
                g_str_equal(name, "__func__");
    gboolean needs_value = use != USE_DEFINED && !g_hash_table_contains(doubts->removed, name);
    for (guint i = 0; i < doubts->given->len; i++) {
        const Doubt *doubt = &g_array_index(doubts->given, Doubt, i);
        gboolean applies = doubt->of_value                          ? needs_value
                           : g_str_equal(doubt->pattern, DOUBT_ANY) ? may_be_any
                                                                    : !is_known;
        if (applies && g_pattern_match_simple(doubt->pattern, name))
            return doubt->reason;
    }
    return may_be_any ? doubts->for_all : NULL;
}

// Its `reason` is NULL where no name that the directive reads is in doubt.
static DoubtfulLines first_doubt(const Doubts *doubts, const Directive *directive) {
    gboolean is_body = directive->kind == DEFINES;
    for (char **name = directive->names + is_body; *name != NULL; name++) {
        gboolean is_asked = name > directive->names && g_str_equal(name[-1], "defined");
        Use use = is_body                                       ? USE_IN_BODY
                  : directive->asks_only_if_defined || is_asked ? USE_DEFINED
                                                                : USE_VALUE;
        const char *reason = reason_for(doubts, *name, use);
        if (reason != NULL)
            return (DoubtfulLines){directive->line, G_MAXUINT, *name, reason, directive->kind == OPENS};
    }
    return (DoubtfulLines){0};
}

static void spread_through(Doubts *doubts, const GArray *directives) {
    DoubtfulLines open = {0};
    int depth = 0, open_depth = 0;
    for (guint i = 0; i < directives->len; i++) {
        const Directive *directive = &g_array_index(directives, Directive, i);
        depth += directive->kind == OPENS;
        if (directive->kind == CLOSES) {
            if (open.reason != NULL && depth == open_depth) {
                open.last = directive->line;
                g_array_append_vals(doubts->lines, &open, directives == doubts->main);
                open.reason = NULL;
            }
            depth--;
        } else if (directive->kind == INCLUDES) {
            doubts->for_all = doubts->for_all ? doubts->for_all : open.reason;
        } else if (directive->kind != DEFINES && open.reason == NULL) {
            open = first_doubt(doubts, directive);
            open_depth = depth;
        } else if (directive->kind == DEFINES && directive->names[0] != NULL) {
            const char *reason = open.reason ? open.reason : first_doubt(doubts, directive).reason;
            if (reason != NULL)
                g_hash_table_insert(doubts->derived, directive->names[0], (char *)reason);
        }
    }
}

// The order of the files is not followed, so a doubt may reach further than it must, and never less far.
const GArray *doubts_settle(Doubts *doubts) {
    for (guint before = G_MAXUINT, now = 0; now != before;) {
        g_array_set_size(doubts->lines, 0);
        for (guint i = 0; i < doubts->files->len; i++)
            spread_through(doubts, doubts->files->pdata[i]);
        before = now;
        now = g_hash_table_size(doubts->derived) + (doubts->for_all != NULL);
    }
    return doubts->lines;
}

gboolean doubts_cover(const Doubts *doubts, const char *name) {
    return reason_for(doubts, name, USE_IN_BODY) != NULL;
}
