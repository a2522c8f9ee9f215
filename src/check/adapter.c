// The adapter is compiled as the end of the user's own file, so that it can call a static function too.
// A signature is a list of words, such as "n,y,x" or "vector,alpha": see docs/check.md.
#include "check/adapter.h"

#include "base/error.h"
#include "base/file.h"
#include "base/suggest.h"
#include "check/arguments.h"
#include "scaffold/template.h"

#include <string.h>

// X stands for all the inputs. Where several fit, the first is taken.
static const char *const USUAL[] = {"n,X,y", "n,y,X",  "X,y,n",  "y,X,n", "X,n,y",
                                    "y,n,X", "vector", "scalar", "y,n"};

static const char TRIAL_MARK[] = "opcov-signature-";

typedef struct {
    Subject *subject;
    const CheckRequest *request;
    const Toolchain *toolchain;
    GHashTable *values;
    char *path;
} Adapter;

gboolean adapter_is_cpp(const char *path) {
    return g_regex_match_simple("\\.(cc|cpp|cxx|c\\+\\+|hh|hpp|hxx)$|(?-i)\\.C$", path,
                                G_REGEX_RAW | G_REGEX_CASELESS, 0);
}

gboolean adapter_is_object(const char *path) {
    return g_str_has_suffix(path, ".o") || g_str_has_suffix(path, ".a");
}

static gboolean is_header(const char *path) {
    return g_regex_match_simple("\\.(h|hh|hpp|hxx|inc|inl)$", path, G_REGEX_RAW | G_REGEX_CASELESS, 0);
}

void adapter_add_includes(GPtrArray *words, const Subject *subject) {
    if (subject->included == NULL)
        return;
    if (is_header(subject->included)) // Many count on the file that includes them for these.
        words_add(words, "-include", "arm_neon.h", "-include", "math.h", "-include", "stddef.h", NULL);
    words_add(words, "-include", subject->included, NULL);
}

static guint errors_as(const Adapter *adapter, const char *language) {
    g_autoptr(GPtrArray) words = toolchain_command(adapter->toolchain, adapter->toolchain->kernel_flags);
    adapter_add_includes(words, adapter->subject);
    words_add(words, "-fsyntax-only", "-x", language, "/dev/null", NULL);
    g_autoptr(GString) output = g_string_new(NULL);
    toolchain_run(adapter->toolchain, words, output, NULL);
    return toolchain_lacks_cpp(output->str) ? G_MAXUINT : g_string_replace(output, "error:", "", 0);
}

// The name of a header does not always tell.
static gboolean includes_cpp(const Adapter *adapter) {
    const char *path = adapter->subject->included;
    if (path == NULL || adapter_is_cpp(path))
        return path != NULL;
    guint errors = is_header(path) ? errors_as(adapter, "c") : 0;
    return errors > 0 && errors_as(adapter, "c++") < errors;
}

static gboolean can_declare(const char *path) {
    return !adapter_is_object(path) && !toolchain_is_shared_library(path) && !g_str_has_suffix(path, ".s") &&
           !g_str_has_suffix(path, ".S");
}

// The symbol without its C++ namespaces.
static const char *bare_name(const Adapter *adapter) {
    const char *symbol = adapter->request->symbol, *colon = strrchr(symbol, ':');
    return colon ? colon + 1 : symbol;
}

// The file that declares the symbol is the first to mention it; failing that, the first that could.
static gboolean sort_sources(Adapter *adapter, GError **error) {
    char **sources = adapter->request->sources;
    g_autofree char *word = g_strdup_printf("\\b%s\\b", bare_name(adapter));
    const char *first = NULL, *mentioning = NULL;
    for (char **source = sources; source != NULL && *source != NULL; source++) {
        if (!g_file_test(*source, G_FILE_TEST_IS_REGULAR))
            return fail(error, "--source %s: no such file", *source);
        if (!can_declare(*source))
            continue;
        g_autofree char *text = file_read_text(*source, error);
        if (text == NULL)
            return FALSE;
        first = first ? first : *source;
        if (mentioning == NULL && g_regex_match_simple(word, text, G_REGEX_RAW, 0))
            mentioning = *source;
    }
    const char *included = mentioning ? mentioning : first;
    Subject *subject = adapter->subject;
    subject->included = included ? subject_safe_path(included) : NULL;
    const char *file = includes_cpp(adapter) ? "adapter.cpp" : "adapter.c";
    adapter->path = g_build_filename(adapter->toolchain->folder, file, NULL);
    words_take(subject->sources, adapter->path);
    for (char **source = sources; source != NULL && *source != NULL; source++)
        if (g_strcmp0(*source, included) != 0 && !is_header(*source) && !toolchain_is_shared_library(*source))
            words_take(subject->sources, subject_safe_path(*source));
    return TRUE;
}

static const char *parameter_name(const Kernel *kernel, guint index) {
    return g_array_index(kernel->parameters, KernelParameter, index).name;
}

// Appends the C expression for one word of a signature.
static gboolean append_argument(GString *call, const Subject *subject, const char *word, gboolean keeps_const,
                                GError **error) {
    const Interface *interface = &subject->interface;
    Suggestion suggestion = suggestion_for(word);
    for (int i = 0; i < interface->input_count; i++)
        if (g_str_equal(word, interface->operands[i].name)) {
            g_string_append_printf(call, "%sopcov_%s", keeps_const ? "" : "(opcov_element *)", word);
            return TRUE;
        }
    for (guint i = 0; i < subject->kernel->parameters->len; i++) {
        suggestion_consider(&suggestion, parameter_name(subject->kernel, i));
        if (g_str_equal(word, parameter_name(subject->kernel, i))) {
            g_string_append_printf(call, "opcov_parameters[%u]", i);
            return TRUE;
        }
    }
    if (g_str_equal(word, "n") || g_str_equal(word, "y"))
        g_string_append_printf(call, "opcov_%s", word);
    else if (g_str_equal(word, "bytes"))
        g_string_append(call, "opcov_n * sizeof *opcov_y");
    else if (g_regex_match_simple("^-?\\d+(\\.\\d+)?$", word, G_REGEX_RAW, 0))
        g_string_append(call, word);
    else
        return suggestion_fail(&suggestion, error,
                               "--signature: \"%s\" is not n, bytes, %s, y, a number or a parameter of %s",
                               word, interface->input_count == 1 ? "x" : "a, b", subject->kernel->op);
    return TRUE;
}

static gboolean append_call(GString *out, Adapter *adapter, const char *signature, gboolean keeps_const,
                            GError **error) {
    const Interface *interface = &adapter->subject->interface;
    g_auto(GStrv) words = g_strsplit(signature, ",", -1);
    for (char **word = words; *word != NULL; word++)
        g_strstrip(*word);
    const char *const *list = (const char *const *)words;
    gboolean by_vector = g_strcmp0(words[0], "vector") == 0;
    gboolean by_value = by_vector || g_strcmp0(words[0], "scalar") == 0;
    const char *unit = by_vector ? "VECTOR" : "SCALAR";
    if (!by_value && !g_strv_contains(list, "y"))
        return fail(error, "--signature must name the output, y, or start with vector or scalar");

    g_autoptr(GString) call = g_string_new(NULL);
    for (int i = 0; by_value && i < interface->input_count; i++)
        g_string_append_printf(call, "%sOPCOV_%s(opcov_%s)", i ? ", " : "", unit,
                               interface->operands[i].name);
    for (char **word = words + by_value; *word != NULL; word++) {
        g_string_append(call, call->len > 0 ? ", " : "");
        if (!append_argument(call, adapter->subject, *word, keeps_const, error))
            return FALSE;
    }
    const char *first = interface->operands[0].name;
    if (by_value)
        g_string_append_printf(out, "OPCOV_EACH_%s(", unit);
    else if (!g_strv_contains(list, first)) // It works in place.
        g_string_append_printf(out, "__builtin_memmove(opcov_y, opcov_%s, opcov_n * sizeof *opcov_y); ",
                               first);
    g_string_append_printf(out, "%s(%s)%s;\n", adapter->request->symbol, call->str, by_value ? ")" : "");
    return TRUE;
}

static gboolean write_with(Adapter *adapter, const char *body, GError **error) {
    template_set(adapter->values, "body", "%s", body);
    g_autoptr(GString) text = g_string_new(NULL);
    template_append(text, "harness", "adapter.c.in", adapter->values);
    return file_write(adapter->path, text->str, error);
}

// Fails only where the compiler cannot run; what it found is in `output`.
static gboolean try_body(Adapter *adapter, const char *body, GString *output, GError **error) {
    const Toolchain *toolchain = adapter->toolchain;
    g_autoptr(GPtrArray) words = toolchain_command(toolchain, toolchain->kernel_flags);
    words_add(words, "-fsyntax-only", "-DOPCOV_TRIAL", adapter->path, NULL);
    if (strstr(toolchain->version, "clang") != NULL)
        words_add(words, "-ferror-limit=0", NULL);
    else
        words_add(words, "-ftrack-macro-expansion=0", NULL);
    adapter_add_includes(words, adapter->subject);
    return write_with(adapter, body, error) &&
           (toolchain_run(toolchain, words, output, error) || *error == NULL);
}

static GPtrArray *usual_signatures(const Subject *subject) {
    g_autoptr(GString) parameters = g_string_new(NULL);
    for (guint i = 0; i < subject->kernel->parameters->len; i++)
        g_string_append_printf(parameters, ",%s", parameter_name(subject->kernel, i));
    gboolean is_unary = subject->interface.input_count == 1;
    GPtrArray *signatures = words_new();
    for (int with = parameters->len > 0; with >= 0; with--)
        for (size_t i = 0; i < G_N_ELEMENTS(USUAL) - !is_unary; i++) {
            GString *signature = g_string_new(USUAL[i]);
            g_string_replace(signature, "X", is_unary ? "x" : "a,b", 1);
            g_string_append(signature, with ? parameters->str : "");
            g_ptr_array_add(signatures, g_string_free(signature, FALSE));
        }
    // The scaffolded form, with null for its parameters.
    words_add(signatures, is_unary ? "n,x,y,0" : "n,a,b,y,0", NULL);
    if (parameters->len == 0)
        g_ptr_array_remove_index(signatures, signatures->len - 1);
    return signatures;
}

// Whether the function's first pointer is named as outputs are. A wrong guess can only fail the check.
static gboolean output_comes_first(const Adapter *adapter) {
    const char *path = adapter->subject->included;
    g_autofree char *text = path ? file_read_text(path, NULL) : NULL;
    g_autofree char *pattern = g_strdup_printf(
        "\\b%s\\s*\\([^()*]*\\*\\s*(\\w*restrict\\w*\\s+)?(?i)(\\w*(out|dst|dest|result)\\w*|[oyz])\\s*,",
        bare_name(adapter));
    return text != NULL && g_regex_match_simple(pattern, text, G_REGEX_RAW, 0);
}

static gboolean trial_passed(const char *output, guint index) {
    g_autofree char *pattern = g_strdup_printf("^%s%u:[\\d:]+ error", TRIAL_MARK, index);
    return !g_regex_match_simple(pattern, output, G_REGEX_RAW | G_REGEX_MULTILINE, 0);
}

// One compilation tries every signature, each on a line with a file name of its own: first with const
// inputs, which tells them from the output, and then without.
static char *find_signature(Adapter *adapter, GError **error) {
    g_autoptr(GPtrArray) signatures = usual_signatures(adapter->subject);
    guint count = signatures->len;
    g_autoptr(GString) body = g_string_new(NULL);
    for (guint i = 0; i < 2 * count; i++) {
        g_string_append_printf(body, "\n#line 1 \"%s%u\"\n", TRIAL_MARK, i);
        append_call(body, adapter, signatures->pdata[i < count ? i : i - count], i < count, NULL);
    }
    g_autoptr(GString) output = g_string_new(NULL);
    if (!try_body(adapter, body->str, output, error))
        return NULL;
    const char *symbol = adapter->request->symbol;
    g_autofree char *cause = toolchain_first_error(output->str);
    if (!g_str_has_prefix(cause, TRIAL_MARK)) // The file itself is at fault, as its build will report.
        return g_strdup(signatures->pdata[0]);
    if (g_regex_match_simple("implicit declaration|undeclared|not declared|not been declared", cause,
                             G_REGEX_RAW, 0)) {
        fail(error, "%s does not declare %s",
             adapter->subject->included ? adapter->subject->included : "<math.h>", symbol);
        return NULL;
    }
    gboolean output_first = output_comes_first(adapter);
    for (guint i = 0; i < 2 * count; i++) {
        const char *signature = signatures->pdata[i < count ? i : i - count];
        gboolean fits_names = g_regex_match_simple("^(n,)?y,", signature, G_REGEX_RAW, 0) == output_first;
        if (trial_passed(output->str, i) && (i < count || fits_names))
            return g_strdup(signature);
    }
    fail(error, "cannot tell how to call %s; list its arguments, as in --signature %s", symbol,
         (char *)signatures->pdata[2]);
    return NULL;
}

static void describe(Adapter *adapter) {
    const Subject *subject = adapter->subject;
    const char *dtype = subject->kernel->dtype;
    gboolean is_half = g_str_equal(dtype, "f16"), is_float = g_str_equal(dtype, "f32");
    g_autoptr(GString) defaults = g_string_new(NULL);
    for (guint i = 0; i < subject->kernel->parameters->len; i++) {
        g_autofree char *value =
            template_number(g_array_index(subject->kernel->parameters, KernelParameter, i).value, TRUE);
        g_string_append_printf(defaults, "%s, ", value);
    }
    GHashTable *values = adapter->values;
    template_set(values, "function", "%s_%s_neon", subject->prefix, subject->name);
    template_set(values, "element", "%s", is_half ? "__fp16" : is_float ? "float" : "int32_t");
    template_set(values, "suffix", "%s", is_half || is_float ? dtype : "s32");
    template_set(values, "inputs", "const opcov_element *opcov_%s",
                 subject->interface.input_count == 1 ? "x" : "a, const opcov_element *opcov_b");
    template_set(values, "defaults", "%s", defaults->str);
    template_set(values, "parameters", "%s", defaults->len > 0 ? ", const float *opcov_parameters" : "");
    template_set(
        values, "read_parameters", "%s",
        defaults->len > 0 ? "opcov_parameters = opcov_parameters ? opcov_parameters : OPCOV_DEFAULTS;" : "");
}

// Such a function may also take a vector or a scalar, and only the compiler can tell.
static gboolean is_plain(const Kernel *kernel) {
    return g_strv_contains((const char *[]){"unary", "binary", NULL}, kernel->signature) &&
           g_strv_contains((const char *[]){"f32", "f16", "i32", NULL}, kernel->dtype);
}

gboolean adapter_write(Subject *subject, const Library *library, const CheckRequest *request,
                       const Toolchain *toolchain, GError **error) {
    g_autoptr(GHashTable) values = template_values_new();
    Adapter adapter = {subject, request, toolchain, values, NULL};
    const char *symbol = request->symbol;
    if (!g_regex_match_simple("^[A-Za-z_]\\w*(::\\w+)*$", symbol, G_REGEX_RAW | G_REGEX_DOLLAR_ENDONLY, 0))
        return fail(error, "--symbol \"%s\" is not the name of a function", symbol);
    if (!sort_sources(&adapter, error))
        return FALSE;
    if (!is_plain(subject->kernel)) {
        g_autofree char *text = arguments_adapt(subject, symbol, request->signature,
                                                json_get(library->nodes, "arguments"), error);
        return text != NULL && file_write(adapter.path, text, error);
    }
    describe(&adapter);
    subject->signature = request->signature ? g_strdup(request->signature) : find_signature(&adapter, error);
    g_autoptr(GString) body = g_string_new(NULL);
    if (subject->signature == NULL || !append_call(body, &adapter, subject->signature, FALSE, error))
        return FALSE;
    for (guint i = 0; i < subject->kernel->parameters->len; i++) {
        g_autofree char *use = g_strdup_printf("opcov_parameters[%u]", i);
        subject->fixed_parameters |= strstr(body->str, use) == NULL;
    }
    return write_with(&adapter, body->str, error);
}
