#include "matrix/skips.h"

#include "base/file.h"
#include "base/words.h"
#include "front/lines.h"
#include "matrix/query.h"

#include <string.h>

typedef struct {
    Row *row;
    const Test *test;
    const char *name; // without its suite
} Target;

typedef struct {
    Builder *builder;
    GArray *targets;
    GHashTable *by_name; // a test's name -> GPtrArray of Target
    GHashTable *matches; // an entry -> GPtrArray of Target
} Lists;

static const char *without_suite(const char *symbol) {
    const char *dot = strrchr(symbol, '.'), *colon = strrchr(symbol, ':');
    const char *last = MAX(dot ? dot + 1 : symbol, colon ? colon + 1 : symbol);
    return *last != '\0' && !g_str_equal(last, "*") ? last : symbol;
}

static void index_tests(Lists *lists) {
    const GPtrArray *rows = lists->builder->report->rows;
    for (guint i = 0; i < rows->len; i++) {
        Row *row = rows->pdata[i];
        for (guint j = 0; j < row->tests->len; j++) {
            Target target = {row, &g_array_index(row->tests, Test, j), NULL};
            target.name = without_suite(target.test->symbol);
            if (!target.test->traits_only)
                g_array_append_val(lists->targets, target);
        }
    }
    for (guint i = 0; i < lists->targets->len; i++) {
        Target *target = &g_array_index(lists->targets, Target, i);
        GPtrArray *namesakes = g_hash_table_lookup(lists->by_name, target->name);
        if (namesakes == NULL)
            g_hash_table_insert(lists->by_name, (gpointer)target->name, namesakes = g_ptr_array_new());
        g_ptr_array_add(namesakes, target);
    }
}

static const GPtrArray *targets_of(Lists *lists, const char *entry) {
    GPtrArray *found = g_hash_table_lookup(lists->matches, entry);
    if (found != NULL)
        return found;
    g_hash_table_insert(lists->matches, g_strdup(entry), found = g_ptr_array_new());
    g_autofree char *name = g_strdup(without_suite(entry));
    for (guint i = 0; strchr(name, '*') != NULL && i < lists->targets->len; i++) {
        Target *target = &g_array_index(lists->targets, Target, i);
        if (pattern_match(name, target->name) || pattern_match(entry, target->test->symbol))
            g_ptr_array_add(found, target);
    }
    // A generated test adds its variant to the name of its source.
    for (char *end = name + strcspn(name, "*[/"); found->len == 0 && end != NULL; end = strrchr(name, '_')) {
        *end = '\0';
        if (g_hash_table_contains(lists->by_name, name))
            g_ptr_array_extend(found, g_hash_table_lookup(lists->by_name, name), NULL, NULL);
    }
    return found;
}

static void add_skip(Cell *cell, Skip skip) {
    const Skip *last = cell->skips->len ? &g_array_index(cell->skips, Skip, cell->skips->len - 1) : NULL;
    if (last == NULL || last->line != skip.line || !g_str_equal(last->file, skip.file))
        g_array_append_val(cell->skips, skip);
}

// For a test that the scan was not given, the op that its name starts with.
static void add_by_name(Builder *builder, guint backend, Skip skip) {
    Speaker speaker = {&builder->ledger, builder->survey->test_dialect};
    const char *name = without_suite(skip.pattern);
    name += g_str_has_prefix(name, "test_") ? strlen("test_") : 0;
    Span spans[SPAN_LIMIT];
    Meanings meanings = speaker_split(speaker, name, spans) && spans[0].start == 0
                            ? speaker_means(speaker, name, spans[0].end)
                            : (Meanings){0};
    for (guint i = 0; i < meanings.count; i++) {
        if (ledger_row(&builder->ledger, meanings.names[i]) != NULL)
            add_skip(row_cell(ledger_row(&builder->ledger, meanings.names[i]), backend), skip);
    }
}

static gboolean is_reported(const Report *report, const Row *row, const char *backend) {
    for (guint i = report->findings->len; i-- > 0;) {
        const Finding *finding = &g_array_index(report->findings, Finding, i);
        if (finding->op == row->name && g_strcmp0(finding->backend, backend) == 0 &&
            g_str_equal(finding->id, "skipped-but-implemented"))
            return TRUE;
    }
    return FALSE;
}

static const Skip *skip_of_whole_op(const Builder *builder, const Row *row, const Cell *cell,
                                    const SourceFile *file) {
    for (guint i = 0; i < cell->skips->len; i++) {
        const Skip *skip = &g_array_index(cell->skips, Skip, i);
        const char *name = without_suite(skip->pattern);
        Meanings meanings =
            speaker_means((Speaker){&builder->ledger, builder->survey->test_dialect}, name, strlen(name));
        if (g_str_equal(skip->file, file->path) && meanings_have(&meanings, row->name))
            return skip;
    }
    return NULL;
}

static void report_wholly_skipped(Builder *builder, guint backend, const SourceFile *file,
                                  GHashTable *skipped) {
    const BackendScan *scan = survey_backend(builder->survey, backend);
    for (guint i = 0; i < builder->report->rows->len; i++) {
        const Row *row = builder->report->rows->pdata[i];
        const Cell *cell = row_cell(row, backend);
        const Skip *skip = cell->skips->len ? &g_array_index(cell->skips, Skip, cell->skips->len - 1) : NULL;
        gboolean all = status_works(cell->status) && skip != NULL && g_str_equal(skip->file, file->path);
        for (guint j = 0; all && j < row->tests->len; j++) {
            const Test *test = &g_array_index(row->tests, Test, j);
            all = test->traits_only || g_hash_table_contains(skipped, test);
        }
        // With no test in sight, only an entry that is the op's plain name stands for all of them.
        if (all && row->tests->len == 0)
            all = (skip = skip_of_whole_op(builder, row, cell, file)) != NULL;
        if (all && !is_reported(builder->report, row, scan->plan->name))
            builder_finding(builder, "skipped-but-implemented", row, scan, skip->file, skip->line,
                            "%s is implemented at %s:%d, and this list skips %s", row->name,
                            cell_best(cell)->file, cell_best(cell)->line,
                            row->tests->len ? "every test of it" : skip->pattern);
    }
}

static void apply_list(Lists *lists, const SourceFile *file, const GArray *lines, guint backend,
                       const char *platform) {
    Report *report = lists->builder->report;
    g_autoptr(GHashTable) skipped = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < lines->len; i++) {
        const Line *line = &g_array_index(lines, Line, i);
        Skip skip = {report_keep(report, line->text), report_keep(report, platform),
                     report_keep(report, file->path), line->line};
        const GPtrArray *targets = targets_of(lists, line->text);
        for (guint j = 0; j < targets->len; j++) {
            const Target *target = targets->pdata[j];
            add_skip(row_cell(target->row, backend), skip);
            g_hash_table_add(skipped, (gpointer)target->test);
        }
        if (targets->len == 0)
            add_by_name(lists->builder, backend, skip);
    }
    report_wholly_skipped(lists->builder, backend, file, skipped);
}

static gboolean says_skip(const char *name) {
    return words_in(words_named("suite/skip_lists"), name);
}

// What follows the last dot is a file's format, as in skip_norm.onnx, unless the word for skipping has a part
// of the name to itself, as in tests.skip.arm.npu.
static gboolean is_named_as_list(const char *name) {
    const char *dot = strrchr(name, '.');
    if (g_str_has_suffix(name, ".manifest") && words_in(words_named("suite/manifests"), name))
        return TRUE;
    if (dot == NULL || words_are(words_named("suite/list_formats"), dot))
        return says_skip(name);
    g_auto(GStrv) parts = g_strsplit(name, ".", -1);
    for (char **part = parts; *part != NULL; part++) {
        if (words_are(words_named("suite/skip_lists"), *part) || (part > parts && says_skip(*part)))
            return !words_are(words_named("suite/other_formats"), dot);
    }
    return FALSE;
}

static gboolean is_under(const SourceFile *file, const GPtrArray *paths) {
    for (guint i = 0; i < paths->len; i++) {
        if (path_is_within(file->path, paths->pdata[i]))
            return TRUE;
    }
    return FALSE;
}

// The platform in the name of a list that is that backend's; else NULL. Such names are tests.skip,
// tests.skip.PLATFORM.BACKEND and skip_BACKEND.txt, and any in the backend's own folder.
static char *platform_for(const Survey *survey, const SourceFile *file, guint backend) {
    const BackendPlan *plan = survey_backend(survey, backend)->plan;
    g_auto(GStrv) parts = g_strsplit(source_name(file), ".", -1);
    g_autoptr(GString) platform = g_string_new(NULL);
    gboolean is_named = FALSE, names_other = FALSE, is_elsewhere = FALSE, after_word = FALSE;
    guint unknown = 0;
    for (char **part = parts; *part != NULL; part++) {
        const BackendPlan *named = NULL;
        for (guint i = 0; i < survey->backends->len; i++) {
            const BackendPlan *other = survey_backend(survey, i)->plan;
            g_autofree char *first = g_strconcat(other->name, "_skip*", NULL),
                            *last = g_strconcat("*skip*_", other->name, NULL);
            if (g_ascii_strcasecmp(*part, other->name) == 0 || pattern_match(first, *part) ||
                pattern_match(last, *part))
                named = other;
            is_elsewhere |= other != plan && is_under(file, other->paths);
        }
        is_named |= named == plan;
        names_other |= named != NULL && named != plan;
        if (after_word && named == NULL && g_ascii_strcasecmp(*part, "txt") != 0 && unknown++ == 0)
            g_string_append(platform, *part);
        after_word |= says_skip(*part);
    }
    gboolean is_for_all = !names_other && unknown <= (survey->backends->len == 1) &&
                          (!is_elsewhere || is_under(file, plan->paths));
    return is_named || is_for_all ? g_strdup(platform->str) : NULL;
}

static gboolean is_skip_list(const Survey *survey, const SourceFile *file) {
    for (guint i = 0; i < survey->rules->len; i++) {
        const Rule *rule = survey->rules->pdata[i];
        if (rule->role == ROLE_SKIPS && patterns_match(rule->files, file->path, '/'))
            return TRUE;
    }
    if (file->language != LANGUAGE_OTHER || !is_named_as_list(source_name(file)))
        return FALSE;
    gboolean belongs = is_under(file, survey->plan->test_paths);
    for (guint i = 0; i < survey->backends->len; i++)
        belongs |= is_under(file, survey_backend(survey, i)->plan->paths);
    return belongs;
}

// A list outside every backend is theirs only if it stands with the tests: else it is another backend's.
static gboolean is_foreign(const Survey *survey, const SourceFile *file, const BackendPlan *backend) {
    g_autofree char *folder = g_path_get_dirname(file->path);
    for (guint i = 0; i < backend->paths->len; i++) {
        g_autofree char *parent = g_path_get_dirname(backend->paths->pdata[i]);
        if (!g_str_equal(parent, ".") && !g_str_equal(parent, folder) && path_is_within(folder, parent))
            return !is_under(file, backend->paths) && !is_under(file, survey->plan->test_paths);
    }
    return FALSE;
}

static void read_list(Lists *lists, const SourceFile *file) {
    const Survey *survey = lists->builder->survey;
    g_autofree char *path = sources_locate(survey->plan->sources, file->path);
    g_autoptr(GError) error = NULL;
    g_autofree char *text = file_read_source(path, FILE_SIZE_LIMIT, NULL, &error);
    if (text == NULL) {
        builder_diagnostic(lists->builder, file->path, 0, "not read: %s", error->message);
        return;
    }
    if (lists->targets->len == 0)
        index_tests(lists);
    g_autoptr(GArray) lines = lines_read(text);
    for (guint i = 0; i < survey->backends->len; i++) {
        g_autofree char *platform = platform_for(survey, file, i);
        if (platform != NULL && !is_foreign(survey, file, survey_backend(survey, i)->plan))
            apply_list(lists, file, lines, i, platform);
    }
}

void skips_apply(Builder *builder) {
    g_autoptr(GArray) targets = g_array_new(FALSE, FALSE, sizeof(Target));
    g_autoptr(GHashTable) by_name =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) matches =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    Lists lists = {builder, targets, by_name, matches};
    const GPtrArray *files = builder->survey->plan->sources->files;
    for (guint i = 0; i < files->len; i++) {
        if (is_skip_list(builder->survey, files->pdata[i]))
            read_list(&lists, files->pdata[i]);
    }
}
