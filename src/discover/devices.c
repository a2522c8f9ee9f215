#include "discover/devices.h"

#include "base/strings.h"
#include "catalog/name.h"
#include "discover/parts.h"
#include "rules/words.h"

#include <string.h>

enum { COLUMN_LIMIT = 8, DEVICE_LIMIT = 24, LEAST_ROWS = 2 };

gboolean name_is_device(const char *name) {
    return words_in(WORDS_AT("layout/gpus"), name) || words_in(WORDS_AT("layout/devices"), name);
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

// The rule may match one device's rows alone, such as those with a kernel named cpu_{op}.
static GPtrArray *rows_like(const Fact *example, const GPtrArray *files) {
    GPtrArray *rows = g_ptr_array_new();
    for (guint i = 0; example != NULL && i < files->len; i++) {
        const GArray *facts = files->pdata[i];
        for (guint j = 0; j < facts->len; j++) {
            const Fact *fact = &g_array_index(facts, Fact, j);
            if (fact->kind == example->kind && fact->context == example->context &&
                fact->position == example->position && fact->site.row != NULL)
                g_ptr_array_add(rows, (gpointer)fact->site.row);
        }
    }
    return rows;
}

GPtrArray *devices_of(const GPtrArray *facts, const GArray *clues, const Rule *rule) {
    const Fact *example = NULL;
    for (guint i = 0; example == NULL && i < clues->len; i++)
        example = g_array_index(clues, Clue, i).rule == rule ? g_array_index(clues, Clue, i).fact : NULL;
    g_autoptr(GPtrArray) rows = rows_like(example, facts);
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    for (guint column = 0; column < COLUMN_LIMIT && names->len == 0; column++) {
        g_autoptr(GPtrArray) values = column_values(rows, column);
        gsize start = values->len ? shared_start(values) : 0;
        for (guint i = 0; i < values->len; i++)
            g_ptr_array_add(names, g_ascii_strdown((const char *)values->pdata[i] + start, -1));
    }
    return names;
}

static gboolean have_same_paths(const BackendPlan *a, const BackendPlan *b) {
    for (guint i = 0; i < a->paths->len; i++) {
        if (!strings_contain(b->paths, a->paths->pdata[i]))
            return FALSE;
    }
    return a->paths->len == b->paths->len;
}

static gboolean is_registered_for(const Fact *fact, const char *backend) {
    const Node *row = fact->site.row;
    for (guint column = 0; column < MIN(ir_count(row), COLUMN_LIMIT); column++) {
        if (name_picks(backend, constant_at(row, column)))
            return TRUE;
    }
    return FALSE;
}

void devices_keep_own(const ScanPlan *plan, const BackendPlan *backend, GArray *facts) {
    g_autoptr(GPtrArray) others = g_ptr_array_new();
    for (guint i = 0; i < plan->backends->len; i++) {
        const BackendPlan *other = plan->backends->pdata[i];
        if (other != backend && have_same_paths(other, backend))
            g_ptr_array_add(others, other->name);
    }
    guint kept = 0;
    for (guint i = 0; others->len > 0 && i < facts->len; i++) {
        const Fact *fact = &g_array_index(facts, Fact, i);
        gboolean is_foreign = FALSE;
        for (guint j = 0; fact->site.row != NULL && j < others->len; j++)
            is_foreign |= is_registered_for(fact, others->pdata[j]);
        if (!is_foreign || is_registered_for(fact, backend->name))
            g_array_index(facts, Fact, kept++) = *fact;
    }
    if (others->len > 0)
        g_array_set_size(facts, kept);
}
