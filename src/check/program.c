#include "check/program.h"

#include "base/embedded.h"
#include "base/error.h"
#include "base/file.h"
#include "base/parallel.h"
#include "check/adapter.h"
#include "check/glue.h"

#include <string.h>

enum {
    ELEMENTWISE = 1 << MODE_ELEMENTWISE,
    SHAPED = 1 << MODE_SHAPED,
    SWEEP = 1 << MODE_SWEEP,
    BENCH = 1 << MODE_BENCH,
    EVERY = ELEMENTWISE | SHAPED | SWEEP | BENCH,
};

// The harness's files, slowest to compile first, and the modes that need them.
static const struct {
    const char *name;
    unsigned modes;
} PARTS[] = {
    {"samples", ELEMENTWISE | SWEEP},
    {"elementwise", ELEMENTWISE},
    {"broadcast", ELEMENTWISE},
    {"interval", ELEMENTWISE},
    {"shaped", SHAPED},
    {"trial", SHAPED},
    {"operands", SHAPED | BENCH},
    {"sizes", SHAPED | BENCH},
    {"patterns", SHAPED | BENCH},
    {"sweep", SWEEP},
    {"call", EVERY},
    {"verdict", EVERY},
    {"bench", BENCH},
    {"setting", ELEMENTWISE | SWEEP | BENCH},
    {"number", EVERY},
    {"main", EVERY},
};

typedef struct {
    const Toolchain *toolchain;
    unsigned modes;
    GError *errors[G_N_ELEMENTS(PARTS)];
} HarnessBuild;

static char *part_object(const Toolchain *toolchain, guint part) {
    return g_strdup_printf("%s/harness-%s.o", toolchain->folder, PARTS[part].name);
}

// Where OPCOV_CACHE keeps the part for this harness, compiler and flags; or NULL. A build for this machine's
// own processor has no version, and is not kept.
static char *cached_part(const Toolchain *toolchain, guint part) {
    const char *cache = g_getenv("OPCOV_CACHE");
    if (cache == NULL || *cache == '\0' || toolchain->version == NULL)
        return NULL;
    g_autoptr(GChecksum) key = g_checksum_new(G_CHECKSUM_SHA256);
    g_autoptr(GPtrArray) words = toolchain_command(toolchain, toolchain->flags);
    words_add(words, toolchain->version, embedded_text("kernels/shaped/shapes/bounded.h"),
              embedded_text("kernels/templates/broadcast.h"), NULL);
    for (const EmbeddedFile *file = NULL; (file = embedded_next("kernels/harness/", file)) != NULL;)
        words_add(words, file->text, NULL);
    for (char **word = words_of(words); *word != NULL; word++)
        g_checksum_update(key, (const guchar *)*word, (gssize)strlen(*word) + 1);
    g_mkdir_with_parents(cache, 0777);
    return g_strdup_printf("%s/%s-%s.o", cache, PARTS[part].name, g_checksum_get_string(key));
}

static gboolean copy_object(const char *from, const char *to) {
    g_autofree char *bytes = NULL;
    gsize size;
    return from && to && g_file_get_contents(from, &bytes, &size, NULL) &&
           g_file_set_contents(to, bytes, (gssize)size, NULL);
}

static void compile_part(guint part, void *context) {
    HarnessBuild *build = context;
    const Toolchain *toolchain = build->toolchain;
    if (!(PARTS[part].modes & build->modes))
        return;
    g_autofree char *source = g_strdup_printf("%s/../harness/%s.c", toolchain->folder, PARTS[part].name);
    g_autofree char *object = part_object(toolchain, part);
    g_autofree char *cached = cached_part(toolchain, part);
    if (copy_object(cached, object))
        return;
    g_autoptr(GPtrArray) words = toolchain_command(toolchain, toolchain->flags);
    words_add(words, "-c", source, "-o", object, NULL);
    g_autoptr(GString) output = g_string_new(NULL);
    if (toolchain_run(toolchain, words, output, &build->errors[part])) {
        copy_object(object, cached);
        return;
    }
    if (build->errors[part] != NULL)
        return;
    g_autofree char *cause = toolchain_first_error(output->str);
    gboolean lacks_libc = strstr(cause, "No such file") != NULL || strstr(cause, "file not found") != NULL;
    fail(&build->errors[part], "%s cannot build a test program%s: %s", (char *)words->pdata[0],
         lacks_libc ? " without a C library for AArch64 (Debian package: libc6-dev-arm64-cross)" : "", cause);
}

void builder_free(Builder *builder) {
    g_free(builder->objcopy);
    g_free(builder->token);
    g_free(builder);
}

Builder *builder_new(const CheckRequest *request, const Toolchain *toolchain, unsigned modes,
                     GError **error) {
    g_autoptr(Builder) builder = g_new(Builder, 1);
    *builder =
        (Builder){request, toolchain, toolchain_tool(toolchain, "objcopy", error), g_uuid_string_random()};
    if (builder->objcopy == NULL)
        return NULL;
    HarnessBuild build = {.toolchain = toolchain, .modes = modes};
    parallel_for(G_N_ELEMENTS(PARTS), request->jobs, compile_part, &build);
    for (size_t i = 0; i < G_N_ELEMENTS(PARTS); i++) {
        if (*error == NULL)
            *error = g_steal_pointer(&build.errors[i]);
        g_clear_error(&build.errors[i]);
    }
    return *error == NULL ? g_steal_pointer(&builder) : NULL;
}

static gboolean compile_source(const Builder *builder, const Subject *subject, guint index,
                               const char *object, GString *output, GError **error) {
    const Toolchain *toolchain = builder->toolchain;
    const char *source = subject->sources->pdata[index];
    g_autoptr(GPtrArray) words = toolchain_command(toolchain, toolchain->kernel_flags);
    if (!adapter_is_cpp(source))
        words_add(words, "-Werror=implicit-function-declaration", NULL);
    if (index == 0)
        adapter_add_includes(words, subject);
    if (subject->signature == NULL)
        words_add(words, "-I", subject->folder, NULL);
    else // What the function does not use may need the rest of the user's backend, so it is left out.
        words_add(words, "-ffunction-sections", NULL);
    words_add(words, "-fno-lto", "-c", source, "-o", object, NULL);
    return toolchain_run(toolchain, words, output, error);
}

static gboolean compile_kernel(const Builder *builder, const Subject *subject, const char *object,
                               GString *output, GError **error) {
    if (subject->sources->len == 1)
        return compile_source(builder, subject, 0, object, output, error);
    g_autoptr(GPtrArray) join = toolchain_command(builder->toolchain, NULL);
    words_add(join, "-r", "-nostdlib", "-o", object, NULL);
    for (guint i = 0; i < subject->sources->len; i++) {
        g_autofree char *part = g_strdup_printf("%s.%u.o", object, i);
        gboolean is_built = adapter_is_object(subject->sources->pdata[i]);
        if (!is_built && !compile_source(builder, subject, i, part, output, error))
            return FALSE;
        words_add(join, is_built ? subject->sources->pdata[i] : part, NULL);
    }
    return toolchain_run(builder->toolchain, join, output, error);
}

// Only the kernel's entries stay visible: its own `main` or `exp` must not stand in for the harness's or
// the reference's. Its variables get sections of their own, which the harness watches.
static gboolean isolate_kernel(const Builder *builder, const Subject *subject, const char *object,
                               GString *output, GError **error) {
    g_autofree char *entries =
        g_strdup_printf("--keep-global-symbol=%s_%s*_neon", subject->prefix, subject->name);
    g_autofree char *plans =
        g_strdup_printf("--keep-global-symbol=%s_%s_plan*", subject->prefix, subject->name);
    g_autoptr(GPtrArray) words = words_new();
    words_add(words, builder->objcopy, "--wildcard", entries, plans, "--remove-section=.group",
              "--rename-section=.data=opcov_data", "--rename-section=.bss=opcov_bss", object, NULL);
    return toolchain_run(builder->toolchain, words, output, error);
}

static gboolean has_cpp(const Subject *subject) {
    for (guint i = 0; i < subject->sources->len; i++)
        if (adapter_is_cpp(subject->sources->pdata[i]))
            return TRUE;
    return FALSE;
}

static void add_trials_file(GPtrArray *words, const Toolchain *toolchain, const char *name) {
    for (const char *const *root = LIBRARY_ROOTS; *root != NULL; root++) {
        g_autofree char *path = g_strdup_printf("%strials/%s.c", *root, name);
        if (embedded_text(path) != NULL)
            words_take(words, g_build_filename(toolchain->folder, "..", path + strlen("kernels/"), NULL));
    }
}

// The files that draw the shape and the settings.
static void add_trials(GPtrArray *words, const Toolchain *toolchain, const Interface *interface) {
    if (interface->fields == NULL)
        add_trials_file(words, toolchain, interface->trials);
    for (int i = 0; i < interface->count; i++)
        if (interface->operands[i].tag != NULL)
            add_trials_file(words, toolchain, interface->operands[i].tag);
}

static gboolean link_program(const Builder *builder, const Subject *subject, Mode mode, const char *program,
                             const char *object, GString *output, GError **error) {
    const Toolchain *toolchain = builder->toolchain;
    g_autofree char *glue = g_strconcat(program, "-glue.c", NULL);
    g_autofree char *text = glue_write(subject, builder->request, builder->token);
    g_autofree char *file = kernel_file(subject->kernel, SIDE_REF);
    g_autofree char *reference = g_build_filename(subject->folder, file, NULL);
    g_autoptr(GPtrArray) words = toolchain_command(toolchain, toolchain->flags);
    words_add(words, "-Werror=implicit-function-declaration", "-Wl,--gc-sections", "-I", subject->folder,
              glue, reference, object, "-o", program, NULL);
    for (guint part = 0; part < G_N_ELEMENTS(PARTS); part++)
        if (PARTS[part].modes & 1U << mode)
            words_take(words, part_object(toolchain, part));
    if (subject->shaped != NULL)
        add_trials(words, toolchain, &subject->interface);
    if (has_cpp(subject))
        words_add(words, "-lstdc++", NULL);
    words_extend(words, words_of(toolchain->libraries));
    return file_write(glue, text, error) && toolchain_run(toolchain, words, output, error);
}

char *builder_make(const Builder *builder, const Subject *subject, Mode mode, GString *output,
                   GError **error) {
    g_autofree char *program = g_strdup_printf("%s/check-%s", builder->toolchain->folder, subject->name);
    g_autofree char *object = g_strconcat(program, ".o", NULL);
    if (compile_kernel(builder, subject, object, output, error) &&
        isolate_kernel(builder, subject, object, output, error) &&
        link_program(builder, subject, mode, program, object, output, error))
        return g_steal_pointer(&program);
    g_autofree char *folder = g_strconcat(builder->toolchain->folder, "/", NULL);
    g_string_replace(output, folder, "", 0); // It would make every report differ.
    return NULL;
}
