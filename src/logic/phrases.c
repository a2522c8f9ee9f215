#include "logic/phrases.h"

#include "base/strings.h"
#include "catalog/dtype.h"
#include "logic/form.h"

static void append_operand(GString *out, Operand operand) {
    g_string_append_printf(out, "%s %d", operand.is_output ? "output" : "input", operand.index);
}

// As it stands before a verb or a comparison.
static void append_subject(GString *out, const Subject *subject) {
    static const char *const NAMES[] = {
        [ABOUT_DOMAIN] = "the domain",    [ABOUT_OPSET] = "opset", [ABOUT_RANK] = "rank",
        [ABOUT_ATTRIBUTE] = "attribute ", [ABOUT_OPAQUE] = NULL,
    };
    if (NAMES[subject->about] != NULL)
        g_string_append(out, NAMES[subject->about]);
    if (subject->about == ABOUT_RANK && operand_compare(subject->operand, (Operand){0}) == 0)
        return;
    if (subject->about == ABOUT_RANK)
        g_string_append(out, " of ");
    else if (subject->about == ABOUT_DIMENSION && subject->axis == -1)
        g_string_append(out, "the last dimension of ");
    else if (subject->about == ABOUT_DIMENSION)
        g_string_append_printf(out, "dimension %d of ", subject->axis);
    if (subject_has_operand(subject))
        append_operand(out, subject->operand);
    else if (subject->text != NULL)
        g_string_append(out, subject->text);
}

char *subject_words(const Subject *subject) {
    static const char *const LEADS[] = {
        [ABOUT_OPSET] = "the ",        [ABOUT_DTYPE] = "the dtype of ", [ABOUT_SAME_DTYPE] = "the dtypes of ",
        [ABOUT_PRESENCE] = "whether ", [ABOUT_RANK] = "the ",           [ABOUT_FLAG] = "the build flag ",
        [ABOUT_OPAQUE] = NULL,
    };
    GString *out = g_string_new(LEADS[subject->about]);
    if (subject->about == ABOUT_SAME_DTYPE) {
        append_operand(out, subject->other);
        g_string_append(out, " and ");
    }
    append_subject(out, subject);
    if (subject->about == ABOUT_PRESENCE)
        g_string_append(out, " is given");
    if (subject->about == ABOUT_RANK && operand_compare(subject->operand, (Operand){0}) == 0)
        g_string_append(out, " of input 0");
    return g_string_free(out, FALSE);
}

// "a, b or c"
static void append_list(GString *out, const GPtrArray *items, const char *last) {
    for (guint i = 0; i < items->len; i++) {
        if (i > 0)
            g_string_append(out, i + 1 == items->len ? last : ", ");
        const char *item = items->pdata[i];
        g_string_append(out, *item != '\0' ? item : "empty");
    }
}

// Where the words hold every known dtype of those kinds, puts `name` in their place.
static gboolean fold_kinds(GPtrArray *words, guint kinds, const char *name) {
    for (const DtypeInfo *dtype = dtype_table(); dtype->name != NULL; dtype++)
        if ((kinds >> dtype->kind & 1) != 0 && !strings_contain(words, dtype->name))
            return FALSE;
    for (guint i = words->len; i-- > 0;) {
        const DtypeInfo *dtype = dtype_info(words->pdata[i]);
        if (dtype != NULL && (kinds >> dtype->kind & 1) != 0)
            g_ptr_array_remove_index(words, i);
    }
    g_ptr_array_add(words, (char *)name);
    return TRUE;
}

// A test such as is_quantized() stands for dozens of dtypes.
static void fold_dtypes(GPtrArray *words, gboolean *is_negated) {
    guint quantized = 1U << DTYPE_QUANTIZED | 1U << DTYPE_BLOCK;
    if (fold_kinds(words, ~quantized, "any unquantised type") && words->len == 1 && *is_negated) {
        words->pdata[0] = "quantised";
        *is_negated = FALSE;
    }
    fold_kinds(words, 1U << DTYPE_FLOAT, "any float type");
    fold_kinds(words, 1U << DTYPE_SIGNED | 1U << DTYPE_UNSIGNED, "any integer type");
    fold_kinds(words, quantized, "any quantised type");
}

static void append_words(GString *out, const Logic *logic, Cond literal) {
    const Variable *variable = variable_of(logic, literal);
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    add_named_words(logic, literal, words);
    sort_words(variable, words);
    if (variable->subject.about == ABOUT_DOMAIN && *(char *)words->pdata[0] == '\0')
        words->pdata[0] = "the default";
    gboolean is_negated = literal_is_open(logic, literal);
    if (variable->subject.about == ABOUT_DTYPE)
        fold_dtypes(words, &is_negated);
    append_subject(out, &variable->subject);
    g_string_append(out, is_negated ? " is not " : " is ");
    append_list(out, words, " or ");
}

static void add_range(GPtrArray *items, gint64 least, gint64 most) {
    const char *lead = least == G_MININT64 ? "at most " : most == G_MAXINT64 ? "at least " : NULL;
    if (lead != NULL) {
        g_ptr_array_add(items,
                        g_strdup_printf("%s%" G_GINT64_FORMAT, lead, least == G_MININT64 ? most : least));
    } else if (least < most - 1) {
        g_ptr_array_add(items, g_strdup_printf("%" G_GINT64_FORMAT " to %" G_GINT64_FORMAT, least, most));
    } else {
        for (gint64 number = least; number <= most; number++)
            g_ptr_array_add(items, g_strdup_printf("%" G_GINT64_FORMAT, number));
    }
}

static void append_numbers(GString *out, const Logic *logic, Cond literal) {
    const Variable *variable = variable_of(logic, literal);
    guint count = logic->nodes[literal].count;
    gint64 floor = variable_least(variable), cut = edge_of(logic, literal, 0).most;
    gboolean holds_first = literal_is_open(logic, literal);
    append_subject(out, &variable->subject);
    if (variable->subject.modulus > 0 && count == 2 && cut == 0) {
        g_string_append_printf(out, " is %sa multiple of %d", holds_first ? "" : "not ",
                               variable->subject.modulus);
        return;
    }
    if (variable->subject.modulus > 0)
        g_string_append_printf(out, " modulo %d", variable->subject.modulus);
    if (count == 2 && !(holds_first && cut == floor)) {
        g_string_append_printf(out, " %s %" G_GINT64_FORMAT,
                               holds_first ? "<=" : ">=", holds_first ? cut : cut + 1);
        return;
    }
    gboolean lists_gaps = holds_first && count % 2 == 1;
    g_autoptr(GPtrArray) items = g_ptr_array_new_with_free_func(g_free);
    // "3 or at most 1" cannot be misread as "at most 1 or 3" can.
    guint start = holds_first && !lists_gaps && floor == G_MININT64;
    for (guint n = 0; n < count; n++) {
        guint i = (n + start) % count;
        Edge edge = edge_of(logic, literal, i);
        if ((edge.child == COND_TRUE) != lists_gaps)
            add_range(items, MAX(edge_least(logic, literal, i), floor),
                      MIN(edge.most, variable_most(variable)));
    }
    g_string_append(out, lists_gaps ? " is not " : " is ");
    append_list(out, items, " or ");
}

// The text's only space-parted sign outside brackets and quotes, as in "rank of input 0 > most"; or NULL.
// `spaces` gets how many such spaces there are.
static const char *find_operator(const char *text, guint *spaces) {
    const char *first = NULL;
    int depth = 0;
    char quote = '\0';
    guint signs = *spaces = 0;
    for (const char *c = text; *c != '\0'; c++) {
        if (quote != '\0' && *c == '\\' && c[1] != '\0')
            c++;
        else if (*c == quote)
            quote = '\0';
        else if (quote == '\0' && (*c == '"' || *c == '\''))
            quote = *c;
        else if (quote == '\0')
            depth += (strchr("([{", *c) != NULL) - (strchr(")]}", *c) != NULL);
        if (*c != ' ' || depth != 0 || quote != '\0')
            continue;
        ++*spaces;
        gsize length = strspn(c + 1, "=!<>&|^+-*/%?:,");
        if (length > 0 && c[1 + length] == ' ' && signs++ == 0)
            first = c;
    }
    return signs == 1 ? first : NULL;
}

// The opposite of a source's expression, without a second "not". FALSE where it takes one.
static gboolean append_opposite(GString *out, const char *text) {
    static const char *const OPPOSITES[] = {" == ", " != ", " < ", " >= ", " > ", " <= "};
    guint spaces;
    const char *middle = find_operator(text, &spaces);
    if (spaces == 0 && text[0] == '!') {
        g_string_append(out, text + 1);
        return TRUE;
    }
    for (gsize i = 0; middle != NULL && i < G_N_ELEMENTS(OPPOSITES); i++) {
        if (!g_str_has_prefix(middle, OPPOSITES[i]))
            continue;
        g_string_append_len(out, text, middle - text);
        g_string_append(out, OPPOSITES[i ^ 1]);
        g_string_append(out, middle + strlen(OPPOSITES[i]));
        return TRUE;
    }
    return FALSE;
}

static void append_expression(GString *out, const char *text, gboolean holds, const char *yes,
                              const char *no) {
    gsize start = out->len;
    g_string_append(out, yes);
    if (holds) {
        g_string_append(out, text);
    } else if (!append_opposite(out, text)) {
        guint spaces;
        find_operator(text, &spaces);
        g_string_truncate(out, start);
        g_string_append_printf(out, spaces > 0 ? "%s(%s)" : "%s%s", no, text);
    }
}

static void append_truth(GString *out, const Subject *subject, gboolean holds) {
    if (subject->about == ABOUT_FLAG) {
        append_expression(out, subject->text, holds, "built with ", "built without ");
        return;
    }
    if (subject->about == ABOUT_OPAQUE) {
        append_expression(out, subject->text, holds, "", "not ");
        return;
    }
    append_subject(out, subject);
    if (subject->about == ABOUT_SAME_DTYPE) {
        g_string_append(out, holds ? " has the type of " : " differs in type from ");
        append_operand(out, subject->other);
    } else if (subject->about == ABOUT_PRESENCE) {
        g_string_append(out, holds ? " is given" : " is absent");
    } else {
        g_string_append(out, holds ? " is set" : " is not set");
    }
}

static void append_term(GString *out, const Logic *logic, const GArray *term) {
    for (guint i = 0; i < term->len; i++) {
        Cond literal = g_array_index(term, Cond, i);
        const Variable *variable = variable_of(logic, literal);
        if (i > 0)
            g_string_append(out, " and ");
        if (variable->sort == SORT_TRUTH)
            append_truth(out, &variable->subject, !literal_is_open(logic, literal));
        else
            (variable->sort == SORT_WORD ? append_words : append_numbers)(out, logic, literal);
    }
}

static void append_unwieldy(GString *out, Logic *logic, Cond a) {
    enum { NAMED = 4 };
    g_autoptr(GPtrArray) variables = diagram_variables(logic, a, COND_FALSE, ALL_ABOUTS);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < MIN(variables->len, NAMED); i++)
        g_ptr_array_add(names, subject_words(&((Variable *)variables->pdata[i])->subject));
    if (variables->len > NAMED)
        g_ptr_array_add(names, g_strdup_printf("%u more", variables->len - NAMED));
    g_string_append(out, "a condition with too many cases to list holds, on ");
    append_list(out, names, " and ");
}

static void append_part(GString *out, Logic *logic, const Part *part) {
    if (part->options == NULL) {
        append_unwieldy(out, logic, part->holds);
        return;
    }
    if (part->premises->len > 0) {
        g_string_append(out, "if ");
        append_term(out, logic, part->premises);
        g_string_append(out, ", then ");
    }
    for (guint i = 0; i < part->options->len; i++) {
        if (part->options->len > 1)
            g_string_append(out, i == 0 ? "either " : ", or ");
        append_term(out, logic, part->options->pdata[i]);
    }
}

typedef struct {
    Operand from, to;
} Merger;

static Subject merge_operand(Subject subject, void *data) {
    const Merger *merger = data;
    if (subject.about == ABOUT_SAME_DTYPE && operand_compare(subject.other, merger->from) == 0)
        subject.other = merger->to;
    if ((subject.about == ABOUT_DTYPE || subject.about == ABOUT_SAME_DTYPE) &&
        operand_compare(subject.operand, merger->from) == 0)
        subject.operand = merger->to;
    return subject;
}

// Where an operand must have the type of input 0, that is said in place of all its own cases.
static Cond with_types_merged(Logic *logic, Cond a) {
    g_autoptr(GPtrArray) variables = diagram_variables(logic, a, COND_FALSE, ALL_ABOUTS);
    Budget outer = budget_open(logic);
    Cond merged = a, sameness = COND_TRUE;
    for (guint i = 0; i < variables->len; i++) {
        const Subject *subject = &((Variable *)variables->pdata[i])->subject;
        if (subject->about != ABOUT_DTYPE || operand_compare(subject->operand, (Operand){0}) == 0)
            continue;
        Cond same = logic_holds(logic, (Subject){ABOUT_SAME_DTYPE, .operand = subject->operand});
        if (!logic_implies(logic, a, same))
            continue;
        merged = logic_copy_renamed(logic, logic, merged, merge_operand, &(Merger){subject->operand, {0}});
        sameness = logic_and(logic, sameness, same);
    }
    merged = logic_and(logic, merged, sameness);
    gboolean overflowed = logic->budget.overflowed;
    budget_close(logic, outer);
    return overflowed || is_constant(merged) ? a : merged;
}

// One type for each operand reads best as it is.
static gboolean has_cases_of_dtypes(const Logic *logic, const Form *form) {
    for (guint i = 0; i < form->parts->len; i++) {
        Cond part = g_array_index(form->parts, Part, i).holds;
        About about = is_constant(part) ? ABOUT_OPAQUE : variable_of(logic, part)->subject.about;
        if (about == ABOUT_SAME_DTYPE || (about == ABOUT_DTYPE && logic->nodes[part].height > 1))
            return TRUE;
    }
    return FALSE;
}

GPtrArray *logic_words(Logic *logic, Cond a) {
    GPtrArray *phrases = g_ptr_array_new();
    if (a == COND_FALSE)
        g_ptr_array_add(phrases, "never");
    if (is_constant(a))
        return phrases;
    Form *form = form_of(logic, a);
    if (form->phrases == NULL) {
        form->phrases = g_ptr_array_new();
        g_autoptr(GString) out = g_string_new(NULL);
        const GArray *parts =
            form_of(logic, has_cases_of_dtypes(logic, form) ? with_types_merged(logic, a) : a)->parts;
        for (guint i = 0; i < parts->len; i++) {
            append_part(g_string_truncate(out, 0), logic, &g_array_index(parts, Part, i));
            g_ptr_array_add(form->phrases, g_string_chunk_insert_const(logic->strings, out->str));
        }
    }
    g_ptr_array_extend(phrases, form->phrases, NULL, NULL);
    return phrases;
}

char *phrases_join(const GPtrArray *phrases) {
    for (guint i = 0; i < phrases->len; i++)
        if (strchr(phrases->pdata[i], ',') != NULL)
            return strings_join(phrases, "; ");
    return strings_join(phrases, ", ");
}

const char *logic_sentence(Logic *logic, Cond a) {
    if (is_constant(a))
        return a == COND_TRUE ? "always" : "never";
    Form *form = form_of(logic, a);
    if (form->sentence == NULL) {
        g_autoptr(GPtrArray) phrases = logic_words(logic, a);
        g_autofree char *sentence = phrases_join(phrases);
        form->sentence = g_string_chunk_insert(logic->strings, sentence);
    }
    return form->sentence;
}
