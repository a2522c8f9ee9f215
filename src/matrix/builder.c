#include "matrix/builder.h"

#include <string.h>

enum { SOURCE_LINE_LIMIT = 200 };

Builder builder_for(const Survey *survey, Report *report) {
    return (Builder){survey,
                     survey->plan->catalog,
                     report,
                     ledger_new(survey->plan, report),
                     g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref),
                     g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref),
                     g_hash_table_new(NULL, NULL),
                     PTHREAD_MUTEX_INITIALIZER};
}

void builder_clear(Builder *builder) {
    ledger_clear(&builder->ledger);
    g_hash_table_unref(builder->items);
    g_hash_table_unref(builder->named_in_tests);
    g_hash_table_unref(builder->line_starts);
}

GArray *builder_items(const Builder *builder, const Cell *cell) {
    return g_hash_table_lookup(builder->items, cell);
}

void builder_file_item(Builder *builder, const Cell *cell, Item item) {
    GArray *items = builder_items(builder, cell);
    if (items == NULL)
        g_hash_table_insert(builder->items, (gpointer)cell, items = g_array_new(FALSE, FALSE, sizeof(Item)));
    g_array_append_val(items, item);
}

static const char *line_start(Builder *builder, const SourceFile *file, guint line) {
    GPtrArray *starts = g_hash_table_lookup(builder->line_starts, file);
    if (starts == NULL) {
        g_hash_table_insert(builder->line_starts, (gpointer)file, starts = g_ptr_array_new());
        g_ptr_array_add(starts, file->text);
    }
    for (char *end; starts->len < line && (end = strchr(starts->pdata[starts->len - 1], '\n')) != NULL;)
        g_ptr_array_add(starts, end + 1);
    return line > 0 && line <= starts->len ? starts->pdata[line - 1] : NULL;
}

static const char *source_line(Builder *builder, const SourceFile *file, guint line) {
    pthread_mutex_lock(&builder->lock);
    const char *start = line_start(builder, file, line);
    pthread_mutex_unlock(&builder->lock);
    if (start == NULL)
        return NULL;
    g_autofree char *text = g_strndup(start + strspn(start, " \t"), SOURCE_LINE_LIMIT);
    text[strcspn(text, "\r\n")] = '\0';
    return report_keep(builder->report, g_strchomp(text));
}

// A macro's definition is the place to look only where it spells the op out, as a list does.
static const Node *place_that_spells(Builder *builder, const Node *at, const char *spelling) {
    const Node *place = at;
    for (const Expansion *expansion = at->origin->expansion;
         expansion != NULL && (place->flags & IR_GENERATED); expansion = expansion->outer) {
        const char *line = source_line(builder, place->origin->file, place->line);
        if (line != NULL && strstr(line, spelling) != NULL)
            break;
        place = expansion->call->kids[0];
    }
    return place;
}

static Evidence evidence_of(Builder *builder, const Clue *clue, const Node *at, const char *symbol) {
    Report *report = builder->report;
    at = place_that_spells(builder, at, clue->spelling);
    const SourceFile *file = at->origin->file;
    return (Evidence){.file = report_keep(report, file->path),
                      .line = (int)MAX(at->line, 1),
                      .symbol = report_keep(report, symbol),
                      .spelling = report_keep(report, clue->spelling),
                      .rule = report_keep(report, clue->rule->id),
                      .source = source_line(builder, file, MAX(at->line, 1))};
}

Evidence builder_evidence(Builder *builder, const Clue *clue, const char *note) {
    const Fact *fact = clue->fact;
    gboolean is_wrapped =
        fact->kind == FACT_ARGUMENT || fact->kind == FACT_PARAMETER || fact->kind == FACT_TEMPLATE;
    g_autofree char *symbol = is_wrapped ? g_strdup_printf(fact->kind == FACT_TEMPLATE ? "%s<%s>" : "%s(%s)",
                                                           fact->context, fact->name)
                                         : NULL;
    Evidence evidence = evidence_of(builder, clue, fact->at, is_wrapped ? symbol : fact->name);
    evidence.note = report_keep(builder->report, note);
    return evidence;
}

Evidence builder_evidence_at(Builder *builder, const Clue *clue, const Node *function) {
    return evidence_of(builder, clue, function, function_name(function));
}

void builder_finding(Builder *builder, const char *id, const Row *row, const BackendScan *backend,
                     const char *file, int line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    Report *report = builder->report;
    Finding finding = {id,
                       row->name,
                       backend ? report_keep(report, backend->plan->name) : NULL,
                       report_keep(report, file),
                       line,
                       report_keep(report, message),
                       NULL};
    pthread_mutex_lock(&builder->lock);
    g_array_append_val(report->findings, finding);
    pthread_mutex_unlock(&builder->lock);
}

void builder_diagnostic(Builder *builder, const char *file, int line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    Diagnostic diagnostic = {report_keep(builder->report, file), line, report_keep(builder->report, message)};
    g_array_append_val(builder->report->diagnostics, diagnostic);
}
