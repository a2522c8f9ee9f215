#include "matrix/narrowing.h"

#include "logic/phrases.h"
#include "logic/when.h"

#include <string.h>

static gboolean is_name_part(char c) {
    return g_ascii_isalnum(c) || c == '_' || (guchar)c >= 0x80;
}

// An expression less what cannot change its meaning: spacing, `this->`, and whether a member is reached
// through a pointer. Another name is never taken for the same: only the evaluator knows what a variable
// holds.
static char *bare_expression(const char *text) {
    GString *out = g_string_new(NULL);
    char quote = '\0';
    for (const char *c = text; *c != '\0'; c++) {
        gboolean follows_name = out->len > 0 && is_name_part(out->str[out->len - 1]);
        if (quote != '\0') {
            if (*c == '\\' && c[1] != '\0')
                g_string_append_c(out, *c++);
            else if (*c == quote)
                quote = '\0';
            g_string_append_c(out, *c);
        } else if (!follows_name && g_str_has_prefix(c, "this->")) {
            c += strlen("this->") - 1;
        } else if (g_str_has_prefix(c, "->")) {
            g_string_append_c(out, '.');
            c++;
        } else if (!g_ascii_isspace(*c) || (follows_name && is_name_part(c[1]))) {
            quote = (char)(*c == '"' || *c == '\'' ? *c : '\0');
            g_string_append_c(out, *c);
        }
    }
    return g_string_free(out, FALSE);
}

// Old opaque text -> the new one that says the same.
static GHashTable *rewordings(Logic *old_logic, Cond was, Logic *new_logic, Cond is) {
    GHashTable *texts = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) by_bare = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GArray) new_subjects = logic_subjects(new_logic, is),
                      old_subjects = logic_subjects(old_logic, was);
    for (guint i = 0; i < new_subjects->len; i++) {
        const Subject *subject = &g_array_index(new_subjects, Subject, i);
        if (subject->about == ABOUT_OPAQUE)
            g_hash_table_insert(by_bare, bare_expression(subject->text), (char *)subject->text);
    }
    for (guint i = 0; i < 2; i++) {
        const GArray *subjects = i == 0 ? old_subjects : new_subjects;
        for (guint j = 0; j < subjects->len; j++) {
            const Subject *subject = &g_array_index(subjects, Subject, j);
            g_autofree char *bare = subject->about == ABOUT_OPAQUE ? bare_expression(subject->text) : NULL;
            if (bare != NULL && g_hash_table_contains(by_bare, bare))
                g_hash_table_insert(texts, (char *)subject->text, g_hash_table_lookup(by_bare, bare));
        }
    }
    return texts;
}

static Subject reword(Subject subject, void *texts) {
    if (subject.about == ABOUT_OPAQUE && g_hash_table_contains(texts, subject.text))
        subject.text = g_hash_table_lookup(texts, subject.text);
    return subject;
}

static GArray *subjects_of_both(Logic *logic, Cond a, Cond b) {
    g_autoptr(GArray) more = logic_subjects(logic, b);
    return g_array_append_vals(logic_subjects(logic, a), more->data, more->len);
}

// -1 for what is more than a number.
static gint64 bound_in(const char *text) {
    char *end = NULL;
    gint64 number = g_ascii_strtoll(text, &end, 0);
    return end != text && *end == '\0' ? number : -1;
}

// A build with `SDK >= 7` has `SDK >= 5` too.
static Cond versions_agree(Logic *logic, Cond a, Cond b) {
    g_autoptr(GArray) subjects = subjects_of_both(logic, a, b);
    Cond agree = COND_TRUE;
    for (guint i = 0; i < subjects->len; i++) {
        Subject high = g_array_index(subjects, Subject, i);
        const char *sign = high.about == ABOUT_FLAG ? strstr(high.text, " >= ") : NULL;
        gsize head = sign != NULL ? sign - high.text + strlen(" >= ") : 0;
        for (guint j = 0; sign != NULL && j < subjects->len; j++) {
            Subject low = g_array_index(subjects, Subject, j);
            if (low.about == ABOUT_FLAG && strncmp(low.text, high.text, head) == 0 &&
                bound_in(low.text + head) >= 0 && bound_in(low.text + head) <= bound_in(high.text + head))
                agree = logic_and(
                    logic, agree,
                    logic_or(logic, logic_not(logic, logic_holds(logic, high)), logic_holds(logic, low)));
        }
    }
    return agree;
}

// The N of "(size % N)", with `head` the length of what stands before it; or 0.
static gint64 modulus_in(Subject subject, gsize *head) {
    const char *sign =
        subject.about == ABOUT_OPAQUE && subject.text[0] == '(' ? g_strrstr(subject.text, " % ") : NULL;
    char *end = NULL;
    *head = sign != NULL ? sign - subject.text + strlen(" % ") : 0;
    gint64 modulus = sign != NULL ? g_ascii_strtoll(subject.text + *head, &end, 10) : 0;
    return modulus > 0 && g_str_equal(end, ")") ? modulus : 0;
}

// A multiple of 16 is one of 4, and if it is made of sizes, it is 16 or more.
static Cond remainders_agree(Logic *logic, Cond a, Cond b) {
    g_autoptr(GArray) subjects = subjects_of_both(logic, a, b);
    Cond agree = COND_TRUE;
    for (guint i = 0; i < subjects->len; i++) {
        Subject coarse = g_array_index(subjects, Subject, i);
        gsize head, other_head;
        gint64 step = modulus_in(coarse, &head);
        for (guint j = 0; step > 0 && j < subjects->len; j++) {
            Subject fine = g_array_index(subjects, Subject, j);
            gint64 part = modulus_in(fine, &other_head);
            gboolean is_measured = fine.about == ABOUT_OPAQUE && strlen(fine.text) + strlen("( % ") == head &&
                                   strncmp(fine.text, coarse.text + 1, strlen(fine.text)) == 0;
            Cond follows = is_measured && strstr(fine.text, "dimension ") != NULL
                               ? logic_between(logic, fine, step, G_MAXINT64)
                           : part > 0 && step % part == 0 && head == other_head &&
                                   strncmp(coarse.text, fine.text, head) == 0
                               ? logic_between(logic, fine, 0, 0)
                               : COND_TRUE;
            agree = logic_and(logic, agree,
                              logic_or(logic, logic_not(logic, logic_between(logic, coarse, 0, 0)), follows));
        }
    }
    return agree;
}

static Cond stated_flags(Logic *logic, const Backend *old_backend, const Backend *new_backend) {
    Cond old = logic_copy(logic, old_backend->logic, old_backend->built);
    Cond both = logic_and(logic, old, logic_copy(logic, new_backend->logic, new_backend->built));
    return logic_possible(logic, both) ? both : old;
}

// Whether an enum that the old backend had has gained it. No node that ran had such a dtype.
static gboolean is_new_dtype(const Backend *old_backend, const EnumDtype *dtype) {
    gboolean had_enum = FALSE;
    for (guint i = 0; i < old_backend->enum_dtypes->len; i++) {
        const EnumDtype *old = &g_array_index(old_backend->enum_dtypes, EnumDtype, i);
        if (g_str_equal(old->dtype, dtype->dtype))
            return FALSE;
        had_enum |= g_str_equal(old->enum_name, dtype->enum_name);
    }
    return had_enum;
}

// Where no operand that `a` speaks of has a dtype that is new.
static Cond has_old_dtypes(Logic *logic, Cond a, const Backend *old_backend, const Backend *new_backend) {
    g_autoptr(GArray) subjects = logic_subjects_about(logic, a, 1 << ABOUT_DTYPE);
    Cond is_old = COND_TRUE;
    for (guint i = 0; subjects->len > 0 && i < new_backend->enum_dtypes->len; i++) {
        const EnumDtype *each = &g_array_index(new_backend->enum_dtypes, EnumDtype, i);
        guint count = is_new_dtype(old_backend, each) ? subjects->len : 0;
        for (guint j = 0; j < count; j++)
            is_old = logic_and(
                logic, is_old,
                logic_not(logic, logic_is(logic, g_array_index(subjects, Subject, j), each->dtype)));
    }
    return is_old;
}

static Cond has_one_of(Logic *logic, const GPtrArray *dtypes) {
    Cond any = COND_FALSE;
    for (guint i = 0; i < dtypes->len; i++)
        any = logic_or(logic, any, logic_is(logic, (Subject){.about = ABOUT_DTYPE}, dtypes->pdata[i]));
    return any;
}

static const Limit *limit_within(Logic *logic, Cond lost, const Backend *backend, const Cell *cell) {
    for (guint i = 0; i < cell->limits->len; i++) {
        const Limit *limit = &g_array_index(cell->limits, Limit, i);
        if (logic_possible(logic, logic_and(logic, lost, logic_copy(logic, backend->logic, limit->when))))
            return limit;
    }
    return NULL;
}

// What `a` asks beyond `given`. Empty only where that is nothing.
static GPtrArray *asks_beyond(Logic *logic, Cond a, Cond given) {
    if (logic_implies(logic, given, a))
        return g_ptr_array_new();
    Cond beyond = logic_simplify(logic, a, given);
    return logic_words(logic, beyond == COND_TRUE || beyond == COND_FALSE ? a : beyond);
}

Narrowing narrowing_of(const Backend *old_backend, const Cell *was, const Backend *new_backend,
                       const Cell *is) {
    Logic *logic = logic_new();
    g_autoptr(GHashTable) texts = rewordings(old_backend->logic, was->strict, new_backend->logic, is->strict);
    Cond new = logic_copy_renamed(logic, new_backend->logic, is->strict, reword, texts);
    Cond old = logic_copy_renamed(logic, old_backend->logic, was->strict, reword, texts);
    Cond flags = stated_flags(logic, old_backend, new_backend);
    flags = logic_and(logic, flags, versions_agree(logic, logic_and(logic, old, flags), new));
    flags = logic_and(logic, flags, remainders_agree(logic, old, new));
    Cond took = logic_and(logic, old, flags);
    Cond ran = logic_and(logic, took, has_old_dtypes(logic, new, old_backend, new_backend));
    // The words must hold for the new dtypes too.
    gboolean is_narrower = ran == took || !logic_implies(logic, ran, new);
    Narrowing narrowing = {logic, .needs = is_narrower ? asks_beyond(logic, new, took) : g_ptr_array_new(),
                           .needed = asks_beyond(logic, old, logic_and(logic, new, flags))};
    if (logic_take_overflow(logic)) {
        g_ptr_array_set_size(narrowing.needs, 0);
        g_ptr_array_set_size(narrowing.needed, 0);
        if (!g_str_equal(logic_to_json(old_backend->logic, was->strict),
                         logic_to_json(new_backend->logic, is->strict)))
            g_ptr_array_add(narrowing.needs,
                            "another condition, which is too large to compare with the old one");
    } else if (narrowing.needs->len > 0) {
        gboolean by_dtypes = logic_implies(logic, logic_and(logic, ran, has_one_of(logic, is->dtypes)), new);
        narrowing.is_by_dtypes_alone = by_dtypes && !logic_take_overflow(logic);
        narrowing.limit = limit_within(logic, logic_and(logic, ran, logic_not(logic, new)), new_backend, is);
    }
    return narrowing;
}

static Cond fails_after_check(Logic *logic, const Backend *backend, const Cell *cell) {
    return logic_and(logic, logic_copy(logic, backend->logic, cell->accepts),
                     logic_not(logic, logic_copy(logic, backend->logic, cell->strict)));
}

gboolean lets_more_fail(const Backend *old_backend, const Cell *was, const Backend *new_backend,
                        const Cell *is) {
    g_autoptr(Logic) logic = logic_new();
    Cond new = fails_after_check(logic, new_backend, is), old = fails_after_check(logic, old_backend, was);
    return !logic_implies(logic, new, old) || logic_take_overflow(logic);
}

void narrowing_clear(Narrowing *narrowing) {
    g_ptr_array_unref(narrowing->needs);
    g_ptr_array_unref(narrowing->needed);
    logic_unref(narrowing->logic);
}
