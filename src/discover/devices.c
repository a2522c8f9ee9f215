#include "discover/devices.h"

#include "base/strings.h"
#include "catalog/name.h"
#include "discover/parts.h"
#include "rules/words.h"

#include <string.h>

enum { COLUMN_LIMIT = 8, DEVICE_LIMIT = 24, LEAST_ROWS = 2, LEAST_CALLS = 4 };

gboolean name_is_device(const char *name) {
    return words_in(WORDS_AT("layout/gpus"), name) || words_in(WORDS_AT("layout/devices"), name);
}

gboolean name_ends_in_device(const char *name) {
    return words_mark(WORDS_AT("layout/gpus"), name).last ||
           words_mark(WORDS_AT("layout/devices"), name).last;
}

// `kCuda`, `Device::CUDA`, `"cuda"` or `TARGET(kCuda)`; a function such as relu_cuda is none.
static Name constant_at(const Node *row, guint column) {
    const Node *cell = ir_kid(row, column);
    if (cell != NULL && cell->kind == IR_CALL && cell->count == 2)
        cell = cell->kids[1];
    if (cell == NULL || cell->kind == IR_STRING)
        return cell ? cell->name : NULL;
    Name name = cell->kind == IR_NAME || cell->kind == IR_MEMBER ? cell->name : NULL;
    return name && (g_ascii_isupper(name[0]) || (name[0] == 'k' && g_ascii_isupper(name[1]))) ? name : NULL;
}

// The length of the whole words that all of them start with.
static gsize shared_start(const GPtrArray *names) {
    const char *first = names->pdata[0];
    gsize length = strlen(first);
    for (guint i = 0; i < names->len; i++) {
        const char *name = names->pdata[i];
        while (length > 0 && (length >= strlen(name) || strncmp(name, first, length) != 0 ||
                              !name_word_starts(name, length) || g_ascii_isdigit(name[length])))
            length--;
    }
    return length;
}

static GPtrArray *column_values(const GPtrArray *rows, guint column) {
    GPtrArray *values = g_ptr_array_new();
    g_autoptr(GHashTable) counts = g_hash_table_new(name_hash, NULL);
    guint of_devices = 0;
    for (guint i = 0; i < rows->len; i++) {
        Name value = constant_at(rows->pdata[i], column);
        if (value == NULL)
            continue;
        of_devices += name_is_device(value);
        guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, value)) + 1;
        g_hash_table_insert(counts, (gpointer)value, GUINT_TO_POINTER(count));
        if (count == LEAST_ROWS)
            g_ptr_array_add(values, (gpointer)value);
    }
    // A column of kernels' classes, such as CpuRelu, has as many values as rows.
    if (values->len < 2 || 2 * of_devices <= rows->len ||
        g_hash_table_size(counts) > MIN(DEVICE_LIMIT, rows->len / 3))
        g_ptr_array_set_size(values, 0);
    return values;
}

// The fact's own row at depth 0, and then the call of each macro that it came out of; NULL past the last.
static const Node *call_around(const Fact *fact, guint depth) {
    const Expansion *around =
        fact->site.expansion ? fact->site.expansion->outer : fact->at->origin->expansion;
    for (guint i = 1; around != NULL && i < depth; i++)
        around = around->outer;
    return depth == 0 ? fact->site.row : around ? around->call : NULL;
}

static Name callee_of(const Node *row) {
    const Node *callee = row != NULL && row->kind == IR_CALL ? ir_last(row->kids[0]) : NULL;
    return callee ? callee->name : NULL;
}

// The rule may match one device's rows alone, such as those with a kernel named cpu_{op}.
static GPtrArray *rows_like(const Fact *example, const GPtrArray *files, guint depth) {
    GPtrArray *rows = g_ptr_array_new();
    for (guint i = 0; i < files->len; i++) {
        const GArray *facts = files->pdata[i];
        for (guint j = 0; j < facts->len; j++) {
            const Fact *fact = &g_array_index(facts, Fact, j);
            if (fact->kind == example->kind && fact->context == example->context &&
                fact->position == example->position && call_around(fact, depth) != NULL)
                g_ptr_array_add(rows, (gpointer)call_around(fact, depth));
        }
    }
    return rows;
}

static void add_from_column(GPtrArray *names, const GPtrArray *rows) {
    for (guint column = 0; column < COLUMN_LIMIT && names->len == 0; column++) {
        g_autoptr(GPtrArray) values = column_values(rows, column);
        gsize start = values->len ? shared_start(values) : 0;
        for (guint i = 0; i < values->len; i++)
            g_ptr_array_add(names, g_ascii_strdown((const char *)values->pdata[i] + start, -1));
    }
}

// The call of `.next(...)` or `.next<T>(...)` on what this one gives, or NULL.
static const Node *next_in_chain(const Node *call) {
    const Node *around = call->kind == IR_CALL ? call->parent : NULL;
    if (around == NULL || around->kind != IR_MEMBER)
        return NULL;
    around = around->parent;
    around = around != NULL && around->kind == IR_INSTANCE ? around->parent : around;
    return around != NULL && around->kind == IR_CALL ? around : NULL;
}

// The whole chain of calls that the fact's own starts, or else just that.
static const Node *chain_of(const Fact *fact) {
    // A macro may start a variable, and the chain behind the macro goes on with its value.
    const Expansion *expansion = fact->site.expansion;
    const Node *variable = expansion != NULL && expansion->count > 0 ? expansion->nodes[0] : NULL;
    const Node *value = variable != NULL && variable->kind == IR_VARIABLE ? ir_kid(variable, 1) : NULL;
    const Node *method = value != NULL && value->kind == IR_CALL ? ir_kid(value, 0) : NULL;
    if (method != NULL && method->kind == IR_MEMBER && method->origin->expansion == expansion->outer)
        return value;
    const Node *row = fact->site.row;
    while (row != NULL && next_in_chain(row) != NULL)
        row = next_in_chain(row);
    return row;
}

// The `cuda` of DEPLOY_CUDA_KERNEL or of kCuda, or NULL.
static Name device_in(Name name) {
    g_autofree char *snake = name_snake_case(name_is_device(name) ? name : "");
    g_auto(GStrv) words = g_strsplit(snake, "_", -1);
    for (char **word = words; *word != NULL; word++) {
        if (name_is_device(*word))
            return name_of(*word);
    }
    return NULL;
}

static gboolean find_device(const Node *node, void *found) {
    Name *device = found;
    // A template's argument is the kernel's class.
    if (node->parent != NULL && node->parent->kind == IR_INSTANCE && node->parent->kids[0] != node)
        return FALSE;
    if (*device == NULL && (node->kind == IR_NAME || node->kind == IR_MEMBER) && node->name != NULL &&
        name_looks_constant(node->name) && name_ends_in_device(node->name))
        *device = device_in(node->name);
    return *device == NULL && node->kind != IR_FUNCTION;
}

static Name device_of_chain(const Fact *fact) {
    Name device = NULL;
    if (chain_of(fact) != fact->site.row)
        ir_walk(chain_of(fact), find_device, (void *)&device);
    return device;
}

static Name device_of_callee(const Fact *fact) {
    Name device = NULL;
    for (guint depth = 0; device == NULL && call_around(fact, depth) != NULL; depth++)
        device = device_in(callee_of(call_around(fact, depth)));
    return device;
}

static void add_from_calls(GPtrArray *names, const GArray *clues, Name (*device_of)(const Fact *)) {
    g_autoptr(GHashTable) counts = g_hash_table_new(name_hash, NULL);
    guint kernels = 0, named = 0, general = 0;
    for (guint i = 0; i < clues->len; i++) {
        const Clue *clue = &g_array_index(clues, Clue, i);
        if (clue->rule->role != ROLE_IMPLEMENTS || clue->discarded != NULL)
            continue;
        Name device = device_of(clue->fact);
        kernels++;
        general += device == NULL && chain_of(clue->fact) != clue->fact->site.row;
        if (device == NULL)
            continue;
        guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, device)) + 1;
        g_hash_table_insert(counts, (gpointer)device, GUINT_TO_POINTER(count));
        named++;
        if (count == LEAST_CALLS)
            g_ptr_array_add(names, g_strdup(device));
    }
    // A chain that names no device is for all of them.
    if (names->len < 2 || 2 * named <= kernels - general || 4 * named <= kernels)
        g_ptr_array_set_size(names, 0);
}

GPtrArray *devices_of(const GPtrArray *facts, const GArray *clues, const Rule *rule) {
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    add_from_calls(names, clues, device_of_chain);
    if (names->len == 0)
        add_from_calls(names, clues, device_of_callee);
    const Fact *example = NULL;
    for (guint i = 0; example == NULL && i < clues->len; i++)
        example = g_array_index(clues, Clue, i).rule == rule ? g_array_index(clues, Clue, i).fact : NULL;
    for (guint depth = 0; example != NULL && names->len == 0 && call_around(example, depth) != NULL;
         depth++) {
        g_autoptr(GPtrArray) rows = rows_like(example, facts, depth);
        add_from_column(names, rows);
    }
    return names;
}

// A folder that is named after one of them is that one's own, and the other only builds on it.
static gboolean share_file(const BackendPlan *a, const BackendPlan *b, const SourceFile *file) {
    guint shared = 0;
    gboolean holds = FALSE;
    for (guint i = 0; i < a->paths->len; i++) {
        const char *path = a->paths->pdata[i];
        if (!strings_contain(b->paths, path))
            continue;
        shared++;
        holds |= path_is_within(file->path, path) && !name_picks(a->name, path) && !name_picks(b->name, path);
    }
    return holds || (shared == a->paths->len && shared == b->paths->len);
}

// Which of the backends that share a file a registration names.
typedef struct {
    const char *name;
    const GPtrArray *others; // their names
    GHashTable *marks;       // Name -> what it says of them, since a file has the same few names many times
    gboolean is_own, is_foreign, is_for_any;
    gboolean names_own, names_other; // by its very name, and not by its kind
    gboolean is_chain, mentions_device;
} Claim;

// `gpu` stands for any kind of GPU that has no backend of its own.
static gboolean picks_by_kind(const char *backend, const char *name) {
    return g_ascii_strcasecmp(backend, "gpu") == 0
               ? words_in(WORDS_AT("layout/gpus"), name)
               : words_in(WORDS_AT("layout/gpus"), backend) && name_picks("gpu", name);
}

enum {
    IS_MARKED = 1,
    NAMES_OWN = 2,
    NAMES_OTHER = 4,
    OWN_KIND = 8,
    OTHER_KIND = 16,
    FOR_ANY = 32,
    OF_DEVICE = 64
};

static guint marks_of(const Claim *claim, Name name) {
    guint marks = GPOINTER_TO_UINT(g_hash_table_lookup(claim->marks, name));
    if (marks != 0 || name == NULL)
        return marks;
    marks =
        IS_MARKED | NAMES_OWN * name_picks(claim->name, name) | OWN_KIND * picks_by_kind(claim->name, name);
    for (guint i = 0; i < claim->others->len; i++)
        marks |= NAMES_OTHER * name_picks(claim->others->pdata[i], name) |
                 OTHER_KIND * picks_by_kind(claim->others->pdata[i], name);
    marks |= words_mark(WORDS("any_device"), name).last ? FOR_ANY : 0;
    marks |= name_is_device(name) || words_in(WORDS("device_nouns"), name) ? OF_DEVICE : 0;
    g_hash_table_insert(claim->marks, (gpointer)name, GUINT_TO_POINTER(marks));
    return marks;
}

static void note_name(Claim *claim, Name name) {
    guint marks = marks_of(claim, name);
    claim->is_own |= (marks & NAMES_OWN) || (marks & (NAMES_OTHER | OWN_KIND)) == OWN_KIND;
    claim->names_own |= (marks & NAMES_OWN) != 0;
    claim->names_other |= (marks & NAMES_OTHER) != 0;
    claim->is_for_any |= (marks & FOR_ANY) != 0;
    claim->is_foreign |= (marks & (NAMES_OTHER | OTHER_KIND)) != 0;
}

static gboolean note_node(const Node *node, void *claim) {
    if ((node->kind == IR_NAME || node->kind == IR_MEMBER) && node->name != NULL) {
        note_name(claim, node->name);
        ((Claim *)claim)->mentions_device |= (marks_of(claim, node->name) & OF_DEVICE) != 0;
    }
    return node->kind != IR_FUNCTION;
}

// The nearest call that names any of them decides. Last comes all that stands in the statement, as in
// `BIND(Name("Relu").Device(kCuda), Relu<CudaContext>)`.
static Claim claim_of(const Fact *fact, Claim claim, gboolean reads_whole) {
    const Node *row;
    for (guint depth = 0; !claim.is_own && !claim.is_foreign && (row = call_around(fact, depth)); depth++) {
        note_name(&claim, callee_of(row));
        for (guint column = 0; column < MIN(row->count, COLUMN_LIMIT); column++)
            note_name(&claim, constant_at(row, column));
    }
    row = chain_of(fact);
    claim.is_chain = reads_whole && row != fact->site.row;
    if (reads_whole && row != NULL && !claim.is_own && !claim.is_foreign) {
        ir_walk(row, note_node, &claim);
        claim.is_own &= claim.names_own || !claim.names_other;
    }
    return claim;
}

void devices_keep_own(const ScanPlan *plan, const BackendPlan *backend, const SourceFile *file,
                      GArray *facts) {
    g_autoptr(GPtrArray) others = g_ptr_array_new();
    for (guint i = 0; i < plan->backends->len; i++) {
        const BackendPlan *other = plan->backends->pdata[i];
        if (other != backend && share_file(other, backend, file))
            g_ptr_array_add(others, other->name);
    }
    g_autoptr(GHashTable) marks = g_hash_table_new(NULL, NULL);
    guint kept = 0;
    for (guint i = 0; others->len > 0 && i < facts->len; i++) {
        Fact *fact = &g_array_index(facts, Fact, i);
        Claim claim = claim_of(fact, (Claim){.name = backend->name, .others = others, .marks = marks},
                               source_is_c(file));
        fact->claimed = claim.is_own || claim.is_for_any;
        fact->general = claim.is_chain && !claim.mentions_device && fact->positions == 1;
        if (claim.is_own || !claim.is_foreign)
            g_array_index(facts, Fact, kept++) = *fact;
    }
    if (others->len > 0)
        g_array_set_size(facts, kept);
}
