#include "matrix/foreign.h"

#include "base/embedded.h"
#include "base/strings.h"
#include "rules/reference.h"

enum { LEAST_FILES = 2 };

typedef struct {
    Name language;
    guint files, about_ops;
    const SourceFile *example; // one that is about ops, if any is
} Tally;

static gboolean is_about_ops(const SourceFile *file) {
    return (words_in(REGISTRY_WORDS("op_folders"), file->path) ||
            words_in(REGISTRY_WORDS("family_folders"), file->path) ||
            words_in(REGISTRY_WORDS("kernel_folders"), file->path)) &&
           !words_in(WORDS_AT("layout/aside"), file->path) && !words_in(WORDS_AT("layout/tests"), file->path);
}

static void add_file(GArray *tallies, Name language, const SourceFile *file) {
    guint index = 0;
    while (index < tallies->len && g_array_index(tallies, Tally, index).language != language)
        index++;
    if (index == tallies->len)
        g_array_append_val(tallies, ((Tally){language, 0, 0, file}));
    Tally *tally = &g_array_index(tallies, Tally, index);
    tally->files++;
    if (is_about_ops(file) && tally->about_ops++ == 0)
        tally->example = file;
}

static int more_telling_first(gconstpointer left, gconstpointer right) {
    const Tally *a = left, *b = right;
    return a->about_ops != b->about_ops ? (int)b->about_ops - (int)a->about_ops
                                        : (int)b->files - (int)a->files;
}

static GArray *tally_languages(const Sources *sources) {
    g_autoptr(cJSON) languages = cJSON_Parse(embedded_text("unread-languages.json"));
    GArray *tallies = g_array_new(FALSE, FALSE, sizeof(Tally));
    for (guint i = 0; i < sources->files->len; i++) {
        const SourceFile *file = sources->files->pdata[i];
        const char *dot = file->language == LANGUAGE_OTHER ? strrchr(source_name(file), '.') : NULL;
        g_autofree char *ending = dot ? g_ascii_strdown(dot + 1, -1) : NULL;
        if (ending != NULL && json_string(languages, ending) != NULL)
            add_file(tallies, name_of(json_string(languages, ending)), file);
    }
    g_array_sort(tallies, more_telling_first);
    return tallies;
}

void foreign_list(Builder *builder) {
    g_autoptr(GArray) tallies = tally_languages(builder->survey->plan->sources);
    for (guint i = 0; i < tallies->len && g_array_index(tallies, Tally, i).about_ops >= LEAST_FILES; i++) {
        const Tally *tally = &g_array_index(tallies, Tally, i);
        LeftOut left = {.what = report_printf(builder->report,
                                              "%u %s files that may hold a backend; opcov does not read %s",
                                              tally->about_ops, tally->language, tally->language),
                        .file = report_keep(builder->report, tally->example->path),
                        .line = 1};
        g_array_append_val(builder->report->left_out, left);
    }
}

const char *foreign_explain_no_op(Builder *builder) {
    g_autoptr(GArray) tallies = tally_languages(builder->survey->plan->sources);
    const Tally *tally = tallies->len ? &g_array_index(tallies, Tally, 0) : NULL;
    return tally
               ? report_printf(
                     builder->report,
                     "no op found; opcov reads the C family, Python, Rust and YAML, and this tree has %u %s file%s, such as %s",
                     tally->files, tally->language, plural(tally->files), tally->example->path)
               : NULL;
}
