#include "check/arguments.h"

#include "base/error.h"
#include "base/file.h"
#include "base/strings.h"
#include "scaffold/shaped.h"
#include "scaffold/template.h"

#include <string.h>

// A word that a signature may hold.
typedef struct {
    char *name, *code;
    gboolean is_pointer, is_struct;
    const char *required; // the operand that it passes, if that cannot be left out
} Word;

typedef struct {
    Subject *subject;
    GArray *words;       // Word
    GPtrArray *usual;    // the scaffolded kernel's own
    GPtrArray *fields;   // of the shape
    GPtrArray *declared; // the function's parameters, as written; empty where they were not found
} Caller;

static void word_clear(Word *word) {
    g_free(word->name);
    g_free(word->code);
}

static void caller_clear(Caller *caller) {
    g_array_unref(caller->words);
    g_ptr_array_unref(caller->usual);
    g_ptr_array_unref(caller->fields);
    g_ptr_array_unref(caller->declared);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Caller, caller_clear)

static const Word *find_word(const Caller *caller, const char *name) {
    for (guint i = 0; i < caller->words->len; i++)
        if (g_ascii_strcasecmp(g_array_index(caller->words, Word, i).name, name) == 0)
            return &g_array_index(caller->words, Word, i);
    return NULL;
}

static void add_word(Caller *caller, Word word) {
    g_array_append_val(caller->words, word);
}

static void add_pointer(Caller *caller, const char *name, gboolean is_required) {
    add_word(caller, (Word){g_strdup(name), g_strdup(name), .is_pointer = TRUE,
                            .required = is_required ? name : NULL});
    words_add(caller->usual, name, NULL);
}

// `name` is "x_quantization", or plain "quantization".
static void add_quantization(Caller *caller, const char *name) {
    g_autofree char *stem = g_strndup(name, strlen(name) - strlen("quantization"));
    const char *required = g_intern_string(name);
    add_word(caller, (Word){g_strdup(name), g_strdup(name), .is_struct = TRUE, .required = required});
    add_word(caller, (Word){g_strconcat(stem, "scale", NULL), g_strconcat(name, ".scale", NULL),
                            .required = required});
    add_word(caller, (Word){g_strconcat(stem, "zero_point", NULL), g_strconcat(name, ".zero_point", NULL),
                            .required = required});
    words_add(caller->usual, name, NULL);
}

static void add_fields(Caller *caller) {
    g_autofree char *text = shaped_struct(&caller->subject->interface);
    g_autoptr(GRegex) field =
        g_regex_new("//.*+(*SKIP)(*FAIL)|(\\w+)(?:\\[\\d\\])?[,;]", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(field, strrchr(text, '{'), 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        char *name = g_match_info_fetch(match, 1);
        words_add(caller->fields, name, NULL);
        add_word(caller, (Word){name, g_strconcat("shape->", name, NULL), .required = NULL});
    }
}

static void add_words(Caller *caller) {
    const Subject *subject = caller->subject;
    const Interface *interface = &subject->interface;
    if (subject->shaped != NULL) {
        add_pointer(caller, "shape", FALSE);
    } else {
        add_word(caller, (Word){g_strdup("n"), g_strdup("n"), .required = "n"});
        words_add(caller->usual, "n", NULL);
    }
    for (const Operand *operand = interface->operands; operand < interface->operands + interface->count;
         operand++)
        if (operand->role == ROLE_QUANTIZATION && !operand->list)
            add_quantization(caller, operand->name);
        else if (interface_passes(operand, CALL_WHOLE))
            add_pointer(caller, operand->name, !operand->optional);
    if (subject->shaped != NULL) {
        add_fields(caller);
        return;
    }
    for (int i = 0; i < interface->count && interface->operands[i].dtype->quantized; i++) {
        g_autofree char *name = g_strconcat(interface->operands[i].name, "_quantization", NULL);
        add_quantization(caller, name);
    }
    const GArray *parameters = subject->kernel->parameters;
    if (parameters->len > 0)
        add_pointer(caller, "params", FALSE);
    for (guint i = 0; i < parameters->len; i++) {
        const KernelParameter *parameter = &g_array_index(parameters, KernelParameter, i);
        g_autofree char *usual = template_number(parameter->value, TRUE);
        add_word(caller, (Word){g_strdup(parameter->name),
                                g_strdup_printf("(params ? params->%s : %s)", parameter->name, usual),
                                .required = NULL});
    }
}

// A declaration's parameters start with types, and a call's arguments do not.
static void read_declaration(Caller *caller, const char *symbol) {
    const char *path = caller->subject->included, *colon = strrchr(symbol, ':');
    g_autofree char *text = path ? file_read_text(path, NULL) : NULL;
    g_autoptr(GRegex) comment = g_regex_new("//.*|/\\*(?s:.*?)\\*/", G_REGEX_RAW, 0, NULL);
    g_autofree char *code = g_regex_replace_literal(comment, text ? text : "", -1, 0, " ", 0, NULL);
    g_autofree char *pattern =
        g_strdup_printf("\\b%s\\s*\\((\\s*[\\w:]+[\\s*&]+\\w[^(){};]*)\\)", colon ? colon + 1 : symbol);
    g_autoptr(GRegex) declaration = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_autofree char *list =
        g_regex_match(declaration, code, 0, &match) ? g_match_info_fetch(match, 1) : g_strdup("");
    g_auto(GStrv) parameters = g_strsplit(g_strdelimit(list, "\r\n\t", ' '), ",", -1);
    for (char **parameter = parameters; *parameter != NULL; parameter++)
        words_add(caller->declared, g_strstrip(*parameter), NULL);
}

static gboolean is_pointer(const char *parameter) {
    return strpbrk(parameter, "*[") != NULL;
}

// Where the parameter's name starts.
static const char *name_in(const char *parameter) {
    const char *name = parameter + strcspn(parameter, "[");
    while (name > parameter && (g_ascii_isalnum(name[-1]) || name[-1] == '_'))
        name--;
    return name;
}

// The word that a parameter's name stands for: its own, or one of the usual other names.
static const Word *word_for(const Caller *caller, const char *parameter, const cJSON *aliases) {
    g_autofree char *name = g_ascii_strdown(name_in(parameter), (gssize)strcspn(name_in(parameter), "["));
    const cJSON *alias = NULL, *others = json_get(aliases, name);
    for (const Word *word = find_word(caller, name);; word = find_word(caller, alias->valuestring)) {
        if (word != NULL && (word->is_struct || word->is_pointer == is_pointer(parameter)))
            return word;
        alias = alias ? alias->next : others ? others->child : NULL;
        if (alias == NULL)
            return NULL;
    }
}

// By the parameters' names; failing that, the scaffolded kernel's order if the parameters are like its own.
static char *guess_signature(const Caller *caller, const cJSON *aliases) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    gboolean is_usual = caller->declared->len == 0 || caller->declared->len == caller->usual->len;
    for (guint i = 0; i < caller->declared->len; i++) {
        const Word *word = word_for(caller, caller->declared->pdata[i], aliases);
        if (word != NULL)
            strings_add_once(names, word->name);
        const Word *usual = is_usual ? find_word(caller, caller->usual->pdata[i]) : NULL;
        is_usual = usual && (usual->is_struct || usual->is_pointer == is_pointer(caller->declared->pdata[i]));
    }
    if (names->len > 0 && names->len == caller->declared->len)
        return strings_join(names, ",");
    return is_usual ? strings_join(caller->usual, ",") : NULL;
}

static gboolean refuse(const Caller *caller, const char *cause, GError **error) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; i < caller->words->len; i++)
        g_ptr_array_add(names, g_array_index(caller->words, Word, i).name);
    g_autofree char *all = strings_join(names, ", ");
    return fail(error, "%s; list the function's arguments with --signature, from numbers and: %s", cause,
                all);
}

// A struct by value takes the type that the function declares, which has the same fields.
static void append_word(GString *call, const Word *word, const char *parameter) {
    size_t type_length =
        parameter ? MIN(strcspn(parameter, "&"), (size_t)(name_in(parameter) - parameter)) : 0;
    if (word->is_pointer)
        g_string_append_printf(call, "OPCOV_POINTER(%s)", word->code);
    else if (word->is_struct && parameter != NULL && is_pointer(parameter))
        g_string_append_printf(call, "OPCOV_POINTER(&%s)", word->code);
    else if (word->is_struct && type_length > 0)
        g_string_append_printf(call, "OPCOV_AS(%.*s, %s)", (int)type_length, parameter, word->code);
    else if (word->is_struct)
        g_string_append_printf(call, "OPCOV_AS(struct opcov_quantization, %s)", word->code);
    else
        g_string_append(call, word->code);
}

static gboolean check_complete(const Caller *caller, const GPtrArray *passed, GError **error) {
    g_autoptr(GPtrArray) covered = g_ptr_array_new();
    for (guint i = 0; i < passed->len; i++)
        if (find_word(caller, passed->pdata[i])->required != NULL)
            strings_add_once(covered, find_word(caller, passed->pdata[i])->required);
    for (guint i = 0; i < caller->words->len; i++) {
        const char *required = g_array_index(caller->words, Word, i).required;
        g_autofree char *cause = g_strdup_printf("the function is not given %s", required ? required : "");
        if (required != NULL && !strings_contain(covered, required))
            return refuse(caller, cause, error);
    }
    return TRUE;
}

// What the function is not told must stay as it assumes: the least size, no optional operand, the defaults.
static void note_unpassed(const Caller *caller, const GPtrArray *passed) {
    Subject *subject = caller->subject;
    for (guint i = 0; i < caller->fields->len && !strings_contain(passed, "shape"); i++)
        if (!strings_contain(passed, caller->fields->pdata[i]))
            words_add(subject->unpassed, caller->fields->pdata[i], NULL);
    for (int i = 0; i < subject->interface.count; i++)
        if (subject->interface.operands[i].optional &&
            !strings_contain(passed, subject->interface.operands[i].name))
            words_add(subject->unpassed, subject->interface.operands[i].name, NULL);
    for (guint i = 0; i < subject->kernel->parameters->len && !strings_contain(passed, "params"); i++)
        subject->fixed_parameters |=
            !strings_contain(passed, g_array_index(subject->kernel->parameters, KernelParameter, i).name);
}

static char *write_call(const Caller *caller, GError **error) {
    g_auto(GStrv) names = g_strsplit(caller->subject->signature, ",", -1);
    g_autoptr(GString) call = g_string_new(NULL);
    g_autoptr(GPtrArray) passed = g_ptr_array_new();
    for (guint i = 0; names[i] != NULL; i++) {
        const Word *word = find_word(caller, g_strstrip(names[i]));
        g_string_append(call, i > 0 ? ", " : "");
        if (word != NULL) {
            append_word(call, word, i < caller->declared->len ? caller->declared->pdata[i] : NULL);
            g_ptr_array_add(passed, word->name);
        } else if (g_regex_match_simple("^-?\\d+(\\.\\d+)?$", names[i], G_REGEX_RAW, 0)) {
            g_string_append(call, names[i]);
        } else {
            g_autofree char *cause =
                g_strdup_printf("\"%.60s\" is no argument of %s", names[i], caller->subject->kernel->op);
            refuse(caller, cause, error);
            return NULL;
        }
    }
    note_unpassed(caller, passed);
    return check_complete(caller, passed, error) ? g_strdup(call->str) : NULL;
}

// As the reference's header has it.
static char *kernel_head(const Subject *subject, GError **error) {
    g_autofree char *path = g_build_filename(subject->folder, "opcov_kernels.h", NULL);
    g_autofree char *text = file_read_text(path, error);
    g_autofree char *start = g_strdup_printf("void %s_%s_neon(", subject->prefix, subject->name);
    const char *head = text ? strstr(text, start) : NULL;
    return head ? g_strndup(head, strcspn(head, ";")) : NULL;
}

char *arguments_adapt(Subject *subject, const char *symbol, const char *signature, const cJSON *aliases,
                      GError **error) {
    g_auto(Caller)
        caller = {subject, g_array_new(FALSE, FALSE, sizeof(Word)), words_new(), words_new(), words_new()};
    g_array_set_clear_func(caller.words, (GDestroyNotify)word_clear);
    add_words(&caller);
    read_declaration(&caller, symbol);
    subject->signature = signature ? g_strdup(signature) : guess_signature(&caller, aliases);
    if (subject->signature == NULL) {
        g_autofree char *cause = g_strdup_printf("cannot tell how to call %s", symbol);
        refuse(&caller, cause, error);
        return NULL;
    }
    g_autofree char *call = write_call(&caller, error);
    g_autofree char *head = call ? kernel_head(subject, error) : NULL;
    if (head == NULL)
        return NULL;
    g_autoptr(GHashTable) values = template_values_new();
    template_set(values, "head", "%s", head);
    template_set(values, "call", "%s(%s)", symbol, call);
    GString *text = g_string_new(NULL);
    template_append(text, "harness", "arguments.c.in", values);
    return g_string_free(text, FALSE);
}
