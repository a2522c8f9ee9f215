// Recognises elementwise work over plain arrays of float, and puts opcov's kernel there.
#include "base/file.h"
#include "base/strings.h"
#include "wire/draft.h"
#include "wire/kernel_folder.h"

enum { MOST_INPUTS = 2 };

typedef struct {
    const char *count, *output, *inputs[MOST_INPUTS];
    int input_count;
    const char *threads; // what the sibling's call was given for them, or NULL
} Operands;

// Where the function around `use` last declares that name as a pointer to float, or -1.
static int float_declaration(const Document *document, int use) {
    int brace = document_function(document, use);
    for (int i = use - 1; brace >= 0 && i > document_statement(document, brace).first; i--) {
        if (!piece_is(document, i, piece_at(document, use)->text))
            continue;
        int at = i - 1;
        while (piece_among(document, at, "const restrict __restrict __restrict__"))
            at--;
        if (piece_is(document, at, "*") && piece_is(document, at - 1, "float"))
            return i;
        if (piece_is(document, at, "*") && piece_at(document, at - 1)->kind == PIECE_NAME &&
            piece_among(document, i + 1, "= ,") && !piece_is(document, at - 1, "auto"))
            return -1;
        if (piece_is(document, i + 1, "=") && piece_is(document, at - piece_is(document, at, "*"), "auto")) {
            Span rest = {document, i, document_statement(document, i).last};
            int type = span_find(rest, "float");
            gboolean is_data = piece_is(document, type - 1, "<") &&
                               wire_words_in("data_getters", piece_at(document, type - 2)->text);
            return type >= 0 && (piece_is(document, type + 1, "*") || piece_is(document, at, "*") || is_data)
                       ? i
                       : -1;
        }
    }
    return -1;
}

// The count of `for (T i = 0; i < COUNT; i++)` or of `for (T i = 0, n = COUNT; i < n; i++)`; or NULL.
static const char *read_header(Draft *draft, Span header, const char **counter) {
    const Document *document = header.document;
    Span inside = {document, header.first + 2, header.last - 1};
    int first = span_find(inside, ";"), equals = span_find(inside, "=");
    int second = first < 0 ? -1 : span_find((Span){document, first + 1, inside.last}, ";");
    if (second < 0 || equals < 0 || !piece_is(document, equals + 1, "0"))
        return NULL;
    *counter = piece_at(document, equals - 1)->text;
    Span count = {document, first + 3, second - 1}, step = {document, second + 1, inside.last};
    if (piece_is(document, equals + 2, ",") && count.first == count.last &&
        piece_is(document, equals + 3, piece_at(document, count.first)->text))
        count = (Span){document, equals + 5, first - 1};
    else if (equals + 2 != first)
        return NULL;
    if (!piece_is(document, first + 1, *counter) || !piece_is(document, first + 2, "<") ||
        span_find(count, ", && ||") >= 0 || step.last != step.first + 1 || span_find(step, "++") < 0 ||
        span_find(step, *counter) < 0)
        return NULL;
    return draft_source(draft, count);
}

// Whether the loop reads a variable from outside it, such as a scale or a fused clamp, which the kernel
// lacks.
static gboolean has_setting(Span body, const char *counter) {
    const Document *document = body.document;
    for (int i = body.first; i <= body.last; i++) {
        const Piece *piece = piece_at(document, i);
        gboolean is_template = piece_is(document, i + 1, "<") && piece_is(document, i + 3, ">");
        gboolean is_known = piece->kind != PIECE_NAME
                                ? !piece_among(document, i, ". ->")
                                : is_template || piece_is(document, i, counter) ||
                                      piece_among(document, i + 1, "( [ ::") ||
                                      piece_among(document, i, "const auto float double int if else");
        for (int j = body.first; j <= i && !is_known; j++)
            is_known = piece->kind == PIECE_NAME && piece_is(document, j, piece->text) &&
                       piece_among(document, j - 1, "auto float double int");
        if (!is_known)
            return TRUE;
    }
    return FALSE;
}

static gboolean read_loop(Draft *draft, Span header, Span *work, Operands *operands) {
    const Document *document = header.document;
    const char *counter = NULL;
    int declared[MOST_INPUTS] = {0};
    operands->count = read_header(draft, header, &counter);
    Span body = document_statement(document, header.last + 1);
    *work = (Span){document, header.first, body.last};
    if (operands->count == NULL || piece_among(document, body.first, "if for while switch") ||
        has_setting(body, counter))
        return FALSE;
    for (int i = body.first; i <= body.last; i++) {
        if (piece_among(document, i, "for while break continue return ++ --") ||
            (piece_is(document, i, counter) && !piece_is(document, i - 1, "[")))
            return FALSE;
        if (!piece_is(document, i, "["))
            continue;
        int declaration = float_declaration(document, i - 1);
        const char *name = piece_at(document, i - 1)->text;
        if (!piece_is(document, i + 1, counter) || !piece_is(document, i + 2, "]") || declaration < 0 ||
            piece_among(document, i - 2, ". ->") || piece_among(document, i + 3, "+= -= *= /="))
            return FALSE;
        if (piece_is(document, i + 3, "=")) {
            if (operands->output != NULL && !g_str_equal(operands->output, name))
                return FALSE;
            operands->output = name;
        } else if (declaration != declared[0] && declaration != declared[1]) {
            if (operands->input_count == MOST_INPUTS)
                return FALSE;
            declared[operands->input_count++] = declaration;
        }
    }
    // The sibling may commute and the new op not, so the order is that of the declarations.
    gboolean swaps = operands->input_count == 2 && declared[1] < declared[0];
    for (int i = 0; i < operands->input_count; i++)
        operands->inputs[i] = piece_at(document, declared[swaps ? 1 - i : i])->text;
    return TRUE;
}

static const char *parameters_of(Draft *draft, const Document *document, int name) {
    const Piece *piece = piece_at(document, name);
    if (!piece_is(document, name + 1, "(") || document_function(document, name) >= 0 ||
        !piece_holds_statements(document, piece->parent))
        return NULL;
    return draft_source(draft, (Span){document, name + 1, piece_at(document, name + 1)->match});
}

// For `shape_of(tensor)`: a call of the function, declared beside that one and with the same parameter, that
// counts elements. Or NULL.
static const char *count_of(Draft *draft, Span shape) {
    const GPtrArray *files = draft->job->backend->files;
    const char *maker = piece_at(shape.document, shape.first)->text;
    if (piece_at(shape.document, shape.first + 1)->match != shape.last)
        return NULL;
    for (guint i = 0; i < files->len; i++) {
        const SourceFile *file = files->pdata[i];
        const Document *document =
            file->text && strstr(file->text, maker) ? job_document(draft->job, file) : NULL;
        const char *wanted = NULL;
        for (int j = 0; document != NULL && wanted == NULL && j < document->count; j++)
            wanted = piece_is(document, j, maker) ? parameters_of(draft, document, j) : NULL;
        for (int j = 0; wanted != NULL && j < document->count; j++)
            if (g_strcmp0(parameters_of(draft, document, j), wanted) == 0 &&
                wire_words_in("element_counts", piece_at(document, j)->text))
                return job_printf(draft->job, "%s%s", piece_at(document, j)->text,
                                  draft_source(draft, (Span){shape.document, shape.first + 1, shape.last}));
    }
    return NULL;
}

static gboolean read_argument(Draft *draft, Span argument, Operands *operands) {
    const Document *document = argument.document;
    const char *text = draft_source(draft, argument);
    int declaration = argument.first == argument.last ? float_declaration(document, argument.first) : -1,
        type = -1;
    if (declaration >= 0)
        type =
            span_find((Span){document, MAX(declaration - 3, document_statement(document, declaration).first),
                             argument.first},
                      "float");
    else if (g_str_has_suffix(piece_at(document, argument.first)->text, "_cast") ||
             piece_is(document, argument.first, "("))
        for (int i = argument.first; i < MIN(argument.first + 4, argument.last); i++)
            type = piece_is(document, i, "float") && piece_is(document, i + 1, "*") ? i : type;
    // Of `auto x = tensor->data<float>()`, only the getter's name says which way the data goes.
    gboolean is_read = piece_is(document, type - 1, "const") ||
                       (declaration >= 0 && type > declaration && piece_is(document, type - 1, "<") &&
                        !piece_is(document, type + 1, "*") &&
                        !wire_words_in("writable", piece_at(document, type - 2)->text));
    if (type < 0 && wire_words_in("threads", text)) {
        operands->threads = text;
        return TRUE;
    }
    if (type >= 0 && is_read) {
        if (operands->input_count == MOST_INPUTS)
            return FALSE;
        operands->inputs[operands->input_count++] = text;
        return TRUE;
    }
    if (type >= 0) {
        gboolean is_first = operands->output == NULL;
        operands->output = text;
        return is_first;
    }
    if (!wire_words_in("shapes", text) || wire_words_in("element_counts", text)) {
        gboolean is_first = operands->count == NULL;
        operands->count = text;
        return is_first && (wire_words_in("counts", text) || wire_words_in("element_counts", text));
    }
    // Two inputs with shapes may be broadcast.
    if (operands->count == NULL && draft->job->op->arity == 1)
        operands->count = count_of(draft, argument);
    return operands->count != NULL && draft->job->op->arity == 1;
}

static gboolean read_call(Draft *draft, Span statement, Operands *operands) {
    const Document *document = statement.document;
    int open = span_find(statement, "("), close = statement.last - 1;
    int name = open - (piece_is(document, open - 1, ">") && piece_is(document, open - 2, "float") ? 4 : 1);
    if (open < 0 || piece_at(document, open)->match != close ||
        span_find((Span){document, statement.first, name}, "= return . -> <") >= 0 ||
        !naming_in(draft->naming, piece_at(document, name)->text))
        return FALSE;
    for (int first = open + 1, comma; first < close; first = comma + 1) {
        comma = span_find((Span){document, first, close - 1}, ",");
        comma = comma < 0 ? close : comma;
        if (!read_argument(draft, (Span){document, first, comma - 1}, operands))
            return FALSE;
    }
    return TRUE;
}

// There a pointer to float may well be the device's.
static gboolean has_device_code(const Job *job) {
    for (guint i = 0; i < job->backend->files->len; i++) {
        const char *suffix = strrchr(source_name(job->backend->files->pdata[i]), '.');
        if (suffix != NULL && wire_words_are("device_suffixes", suffix + 1))
            return TRUE;
    }
    return FALSE;
}

static gboolean is_elementwise(const Op *op) {
    return op->parameter_count == 0 && (g_str_equal(op->class, "unary") || g_str_equal(op->class, "binary"));
}

static const char *call_text(Draft *draft, const char *indent, const char *side, const Operands *operands) {
    enum { WIDTH = 100 };
    Job *job = draft->job;
    const char *name = job_printf(job, "opcov_%s_f32_%s(", job->op->name, side);
    const char *arguments[] = {operands->count, operands->inputs[0], operands->inputs[1], operands->output};
    g_autoptr(GPtrArray) given = g_ptr_array_new();
    for (size_t i = 0; i < G_N_ELEMENTS(arguments); i++)
        if (arguments[i] != NULL)
            g_ptr_array_add(given, (gpointer)draft_renamed(draft, arguments[i]));
    g_autofree char *flat = strings_join(given, ", ");
    g_autofree char *folded = strings_join(given, job_printf(job, ",\n%s%*s", indent, (int)strlen(name), ""));
    return job_printf(job, "%s%s%s);", indent, name,
                      strlen(indent) + strlen(name) + strlen(flat) < WIDTH ? flat : folded);
}

const char *kernel_call_find(Draft *draft, Span statements, Span *work) {
    const Document *document = statements.document;
    Job *job = draft->job;
    if (document->is_python || document->is_rust || !is_elementwise(job->op) ||
        !is_elementwise(draft->like) || has_device_code(job))
        return NULL;
    for (int i = statements.first; i <= statements.last; i++) {
        if (!piece_at(document, i)->starts || piece_at(document, i)->kind != PIECE_NAME)
            continue;
        Operands operands = {0};
        *work = document_statement(document, i);
        gboolean fits = piece_is(document, i, "for") ? read_loop(draft, *work, work, &operands)
                                                     : read_call(draft, *work, &operands);
        if (!fits || operands.count == NULL || operands.output == NULL ||
            operands.input_count != job->op->arity)
            continue;
        // A loop's pragma goes with it.
        work->first -= i > statements.first && piece_at(document, i - 1)->kind == PIECE_DIRECTIVE &&
                       strstr(piece_at(document, i - 1)->text, "pragma") != NULL;
        const char *indent = piece_at(document, i - 1)->line < piece_at(document, i)->line
                                 ? draft_indent(draft, document, i)
                                 : draft_deeper(draft, document, i);
        if (operands.input_count == 2)
            draft_step(draft, job_printf(job, "see that %s is the first operand of %s, and %s the second",
                                         operands.inputs[0], job->op->name, operands.inputs[1]));
        return job_printf(job, "%s#if defined(__aarch64__)\n%s\n#else\n%s\n#endif",
                          operands.threads ? job_printf(job, "%s(void)%s; // the kernel runs on one thread\n",
                                                        indent, operands.threads)
                                           : "",
                          call_text(draft, indent, "neon", &operands),
                          call_text(draft, indent, "ref", &operands));
    }
    return NULL;
}

// The names of a folder's files, sorted.
static GPtrArray *names_in(const char *folder) {
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *name; entries != NULL && (name = g_dir_read_name(entries)) != NULL;)
        g_ptr_array_add(names, g_strdup(name));
    g_ptr_array_sort(names, strings_compare);
    return names;
}

// Scaffolds into `scratch`, which starts as a copy of the project's `folder`.
static gboolean scaffold(Job *job, const char *folder, const char *scratch, GError **error) {
    g_autofree char *located = sources_locate(job->plan->sources, folder);
    g_autoptr(GPtrArray) present = names_in(located);
    for (guint i = 0; i < present->len; i++) {
        const char *name = present->pdata[i], *text = job_text(job, job_printf(job, "%s/%s", folder, name));
        if (text != NULL && !file_write(job_printf(job, "%s/%s", scratch, name), text, error))
            return FALSE;
    }
    return kernel_folder_add(scratch, job->op->name, job->dialect, error);
}

void kernel_call_add_files(Draft *draft) {
    Job *job = draft->job;
    const char *caller = ((const Document *)draft->callers->pdata[0])->path, *slash = strrchr(caller, '/');
    const char *folder = job_printf(job, "%.*sopcov", slash ? (int)(slash + 1 - caller) : 0, caller);
    g_autoptr(GError) error = NULL;
    g_autofree char *scratch = g_dir_make_tmp("opcov-wire-XXXXXX", &error);
    if (scratch == NULL || !scaffold(job, folder, scratch, &error))
        draft->obstacle = job_printf(job, "%s", error ? error->message : "opcov has no kernel for it");
    if (scratch == NULL)
        return;
    g_autoptr(GPtrArray) names = names_in(scratch);
    for (guint i = 0; i < names->len && draft->obstacle == NULL; i++) {
        const char *name = names->pdata[i], *path = job_printf(job, "%s/%s", folder, name);
        const char *before = job_text(job, path);
        g_autofree char *text = NULL;
        if (!g_file_get_contents(job_printf(job, "%s/%s", scratch, name), &text, NULL, NULL))
            continue;
        if (before == NULL)
            patch_create(draft->patch, path, caller, text);
        else if (!g_str_equal(before, text))
            patch_edit(draft->patch, path, before, 0, strlen(before), text);
        if (before == NULL && g_str_has_suffix(name, ".c") && !lists_add_source(draft, caller, path) &&
            !lists_add_to_glob(draft, caller, path))
            draft_step(draft, job_printf(job, "have the build compile %s, as C", path));
    }
    draft_step(draft, job_printf(job, "the kernel is for f32 alone; `opcov check %s` tests it", folder));
    file_remove_tree(scratch);
}
