#include "fit/ruling.h"

const char *const FIT_VERDICT_NAMES[] = {"runs", "depends", "unknown", "fails", NULL};
const char *const CAUSE_NAMES[] = {NULL, "op", "dtype", "opset", "shape", "attribute", "build", "other"};

static guint hash_ruling(const void *pointer) {
    const Ruling *ruling = pointer;
    return g_direct_hash(ruling->reason) + 31 * (guint)ruling->evidence[0].line;
}

static gboolean rulings_equal(const void *left, const void *right) {
    const Ruling *a = left, *b = right;
    if (a->verdict != b->verdict || a->cause != b->cause || a->crashes != b->crashes ||
        a->assumed != b->assumed || a->reason != b->reason || a->lack != b->lack || a->waiver != b->waiver ||
        a->evidence_count != b->evidence_count)
        return FALSE;
    for (guint i = 0; i < a->evidence_count; i++)
        if (a->evidence[i].file != b->evidence[i].file || a->evidence[i].line != b->evidence[i].line ||
            a->evidence[i].symbol != b->evidence[i].symbol)
            return FALSE;
    return TRUE;
}

GHashTable *rulings_set_new(void) {
    return g_hash_table_new(hash_ruling, rulings_equal);
}

const Ruling *fit_rule(Fit *fit, Ruling ruling) {
    Ruling *kept = g_hash_table_lookup(fit->distinct, &ruling);
    if (kept != NULL)
        return kept;
    ruling.index = fit->rulings->len;
    kept = g_memdup2(&ruling, sizeof ruling);
    g_ptr_array_add(fit->rulings, kept);
    g_hash_table_add(fit->distinct, kept);
    return kept;
}

const char *fit_printf(Fit *fit, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return g_string_chunk_insert_const(fit->strings, text);
}

void ruling_add_evidence(Ruling *ruling, const Evidence *evidence) {
    if (evidence == NULL || ruling->evidence_count == RULING_EVIDENCE_LIMIT)
        return;
    for (guint i = 0; i < ruling->evidence_count; i++)
        if (ruling->evidence[i].line == evidence->line &&
            g_str_equal(ruling->evidence[i].file, evidence->file))
            return;
    ruling->evidence[ruling->evidence_count++] = *evidence;
}
