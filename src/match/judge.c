#include "match/judge.h"

#include "base/strings.h"

enum { CONDITION_LIMIT = 12 };

Judge *judge_new(const GPtrArray *files) {
    Judge *judge = g_new0(Judge, 1);
    judge->index = index_new(files);
    judge->summaries = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)summary_free);
    judge->type_names = type_names_new();
    judge->strings = g_string_chunk_new(4096);
    return judge;
}

void judge_free(Judge *judge) {
    index_free(judge->index);
    g_hash_table_unref(judge->summaries);
    g_ptr_array_unref(judge->type_names);
    g_string_chunk_free(judge->strings);
    g_free(judge);
}

const char *judge_printf(Judge *judge, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return g_string_chunk_insert_const(judge->strings, text);
}

const char *judge_quote(Judge *judge, TokenRange range) {
    g_autofree char *text = tokens_quote(range);
    return g_string_chunk_insert_const(judge->strings, text);
}

Summary *summary_new(void) {
    Summary *summary = g_new0(Summary, 1);
    summary->conditions = g_ptr_array_new();
    return summary;
}

void summary_free(Summary *summary) {
    if (summary != NULL)
        g_ptr_array_unref(summary->conditions);
    g_free(summary);
}

void summary_add_condition(Summary *summary, const char *condition) {
    if (summary->conditions->len < CONDITION_LIMIT)
        strings_add_once(summary->conditions, condition);
}

void summary_add_guards(Summary *summary, const Unit *unit, guint guard) {
    for (; guard != 0; guard = unit_guard(unit, guard)->outer)
        summary_add_condition(summary, unit_guard(unit, guard)->condition);
}
