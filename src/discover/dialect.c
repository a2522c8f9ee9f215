#include "discover/dialect.h"

#include "catalog/name.h"

#include <string.h>

// Every vocabulary has the commonest ops, so some spellings must be ones that few dialects have.
enum { LEAST_SPELLINGS = 20, LEAST_PECULIAR = 3, FEW_SPEAKERS = 2 };
static const double NEARLY_ALL = 0.85, MOST = 0.5, MOST_OF_A_DIALECT = 0.7;

static const char BY_IMPORTS[] = "its includes and namespaces", BY_OPS[] = "--ops",
                  BY_NAMES[] = "the names of its ops";

static gboolean has_part(const char *path, const char *marker) {
    gsize length = strlen(marker);
    for (const char *part = path; *part != '\0';) {
        if (g_ascii_strncasecmp(part, marker, length) == 0 &&
            (!g_ascii_isalnum(part[length]) ||
             (g_ascii_isupper(part[length]) && name_word_starts(part, length))))
            return TRUE;
        part += strcspn(part, "/.-_:");
        part += *part != '\0';
    }
    return FALSE;
}

static GHashTable *folded_set(const GPtrArray *spellings) {
    GHashTable *set = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    char folded[NAME_SIZE];
    for (guint i = 0; i < spellings->len; i++) {
        if (name_fold(spellings->pdata[i], strlen(spellings->pdata[i]), folded))
            g_hash_table_add(set, g_strdup(folded));
    }
    return set;
}

static guint count_spoken(const Dialect *dialect, GHashTable *spellings) {
    guint hits = 0;
    char folded[NAME_SIZE];
    for (char **word = dialect->vocabulary; *word != NULL; word++)
        hits += name_fold(*word, strlen(*word), folded) && g_hash_table_contains(spellings, folded);
    return hits;
}

// A large backend has many ops beyond any vocabulary, so it is enough that it has most of one.
static gboolean fits(const Dialect *dialect, guint spoken, GHashTable *spellings, double share) {
    return spoken >= share * g_hash_table_size(spellings) ||
           (spoken >= LEAST_SPELLINGS && dialect->vocabulary[0] != NULL &&
            spoken >= MOST_OF_A_DIALECT * g_strv_length(dialect->vocabulary));
}

static gboolean is_marked(const Dialect *dialect, const char *name) {
    for (char **marker = dialect->markers; *marker != NULL; marker++) {
        if (has_part(name, *marker))
            return TRUE;
    }
    return FALSE;
}

static guint count_marked(const Dialect *dialect, GHashTable *counts) {
    guint hits = 0;
    GHashTableIter iterator;
    gpointer name, count;
    for (g_hash_table_iter_init(&iterator, counts); g_hash_table_iter_next(&iterator, &name, &count);)
        hits += is_marked(dialect, name) ? GPOINTER_TO_UINT(count) : 0;
    return hits;
}

static void count_name(GHashTable *counts, Name name) {
    guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, name));
    g_hash_table_insert(counts, (gpointer)name, GUINT_TO_POINTER(count + 1));
}

// A backend also includes the library that it lowers to. So the dialect must have most of its `spellings`
// or, where it has no vocabulary to hold them to, be in the path of the op list. Both may be NULL.
static const Dialect *dialect_of_files(const Catalog *catalog, const GPtrArray *files,
                                       const GPtrArray *spellings, const char *list_path) {
    g_autoptr(GHashTable) counts = g_hash_table_new(NULL, NULL), scopes = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < files->len; i++) {
        const Unit *unit = ((const SourceFile *)files->pdata[i])->unit;
        for (guint j = 0; unit != NULL && j < unit->includes->len; j++)
            count_name(counts, unit->includes->pdata[j]);
        for (guint j = 0; unit != NULL && j < ir_count(unit->root); j++) {
            const Node *scope = unit->root->kids[j];
            if (scope != NULL && scope->kind == IR_SCOPE && scope->name != NULL)
                count_name(scopes, scope->name);
        }
    }
    g_autoptr(GHashTable) used = spellings && spellings->len ? folded_set(spellings) : NULL;
    const Dialect *best = NULL;
    guint64 most = 0;
    for (guint i = 0; i < catalog->dialects->len; i++) {
        const Dialect *dialect = catalog->dialects->pdata[i];
        guint inside = count_marked(dialect, scopes), hits = inside + count_marked(dialect, counts);
        guint spoken = hits && used ? count_spoken(dialect, used) : 0;
        if (used != NULL && dialect->vocabulary[0] == NULL &&
            (inside > 0 || list_path == NULL || is_marked(dialect, list_path)))
            spoken = (guint)(NEARLY_ALL * g_hash_table_size(used));
        if (hits == 0 || (used != NULL && !fits(dialect, spoken, used, MOST)))
            continue;
        guint64 score = (guint64)spoken << 32 | hits;
        best = score > most ? dialect : best;
        most = MAX(most, score);
    }
    return best;
}

const Dialect *dialect_of_imports(const Catalog *catalog, const GPtrArray *files) {
    return dialect_of_files(catalog, files, NULL, NULL);
}

gboolean dialect_has(const Dialect *dialect, const char *folded) {
    char other[NAME_SIZE];
    for (char **word = dialect->vocabulary; *word != NULL; word++) {
        if (name_fold(*word, strlen(*word), other) && g_str_equal(other, folded))
            return TRUE;
    }
    return FALSE;
}

const Dialect *dialect_that_fits(const Catalog *catalog, const GPtrArray *spellings, double share) {
    g_autoptr(GHashTable) used = folded_set(spellings);
    const Dialect *best = NULL;
    guint most = 0;
    for (guint i = 0; i < catalog->dialects->len; i++) {
        const Dialect *dialect = catalog->dialects->pdata[i];
        guint hits = count_spoken(dialect, used);
        // Among equals, one in which models are exchanged is the likeliest to be wanted.
        if (hits > most || (hits == most && best != NULL && best->domain == NULL && dialect->domain != NULL))
            best = dialect;
        most = MAX(most, hits);
    }
    return best != NULL && fits(best, most, used, share) ? best : NULL;
}

// It is written letter for letter as the dialect writes it, and is neither a plain name nor a common one.
static gboolean is_peculiar(const Catalog *catalog, const Dialect *dialect, const char *spelling) {
    char folded[NAME_SIZE];
    if (catalog_op(catalog, spelling) != NULL || !name_fold(spelling, strlen(spelling), folded) ||
        !g_strv_contains((const char *const *)dialect->vocabulary, spelling))
        return FALSE;
    guint speakers = 0;
    for (guint i = 0; i < catalog->dialects->len && speakers <= FEW_SPEAKERS; i++)
        speakers += dialect_has(catalog->dialects->pdata[i], folded);
    return speakers <= FEW_SPEAKERS;
}

static const Dialect *dialect_of_spellings(const Catalog *catalog, const GPtrArray *spellings) {
    const Dialect *best =
        spellings->len >= LEAST_SPELLINGS ? dialect_that_fits(catalog, spellings, NEARLY_ALL) : NULL;
    guint peculiar = 0;
    for (guint i = 0; best != NULL && i < spellings->len && peculiar < LEAST_PECULIAR; i++)
        peculiar += is_peculiar(catalog, best, spellings->pdata[i]);
    return peculiar >= LEAST_PECULIAR ? best : NULL;
}

// An importer lies in its compiler's namespace, and yet writes most ops letter for letter as its format does.
static const Dialect *dialect_to_the_letter(const Catalog *catalog, const GPtrArray *spellings) {
    const Dialect *best = dialect_of_spellings(catalog, spellings);
    guint exact = 0;
    for (guint i = 0; best != NULL && i < spellings->len; i++)
        exact += g_strv_contains((const char *const *)best->vocabulary, spellings->pdata[i]);
    return exact >= MOST_OF_A_DIALECT * spellings->len ? best : NULL;
}

// As in "aten::relu".
static const Dialect *dialect_of_prefix(const BackendScan *backend) {
    const Catalog *catalog = backend->vocabulary.catalog;
    const Rule *rule = backend_main_rule(backend);
    g_autoptr(GHashTable) names = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < backend->clues->len; i++) {
        const Clue *clue = &g_array_index(backend->clues, Clue, i);
        const Fact *fact = clue->fact;
        if (clue->rule == rule && fact->kind != FACT_FUNCTION && fact->kind != FACT_CLASS &&
            fact->kind != FACT_FILE)
            g_hash_table_insert(names, (gpointer)(fact->quoted ? fact->site.node->name : fact->name),
                                GUINT_TO_POINTER(1));
    }
    for (guint i = 0; i < catalog->dialects->len; i++) {
        if (count_marked(catalog->dialects->pdata[i], names) > MOST * g_hash_table_size(names))
            return catalog->dialects->pdata[i];
    }
    return NULL;
}

void dialect_guess(BackendScan *backend, const ScanPlan *plan) {
    if (backend->vocabulary.dialect == NULL)
        backend_speak(backend, dialect_of_imports(plan->catalog, backend->plan->files), BY_IMPORTS);
    backend_speak(backend, plan->required_dialect, BY_OPS);
}

void dialect_settle(BackendScan *backend, const ScanPlan *plan, const GArray *listed) {
    if (backend->dialect_source == BY_IMPORTS || backend->dialect_source == BY_OPS)
        backend->vocabulary.dialect = NULL;
    if (backend->vocabulary.dialect != NULL)
        return;
    g_autoptr(GPtrArray) spellings = g_ptr_array_new(), list = g_ptr_array_new();
    backend_add_spellings(backend, spellings);
    for (guint i = 0; i < listed->len; i++)
        g_ptr_array_add(list, g_array_index(listed, Clue, i).spelling);
    const char *list_path = listed->len ? fact_file(g_array_index(listed, Clue, 0).fact)->path : NULL;
    backend_speak(backend, dialect_of_prefix(backend), "the prefix of its ops");
    const Dialect *marked = dialect_of_files(plan->catalog, backend->plan->files, spellings, list_path);
    if (marked != NULL && marked->vocabulary[0] == NULL)
        backend_speak(backend, dialect_to_the_letter(plan->catalog, spellings), BY_NAMES);
    backend_speak(backend, marked, BY_IMPORTS);
    backend_speak(backend, dialect_of_spellings(plan->catalog, list), "the names in the op list");
    if (list->len == 0)
        backend_speak(backend, dialect_of_spellings(plan->catalog, spellings), BY_NAMES);
    backend_speak(backend, plan->required_dialect, BY_OPS);
}

const Dialect *dialect_of_most(const GPtrArray *backends) {
    const Dialect *best = NULL;
    guint most = 0;
    for (guint i = 0; i < backends->len; i++) {
        const Dialect *dialect = ((const BackendScan *)backends->pdata[i])->vocabulary.dialect;
        guint count = 0;
        for (guint j = 0; dialect != NULL && j < backends->len; j++)
            count += ((const BackendScan *)backends->pdata[j])->vocabulary.dialect == dialect;
        if (count > most || (count > 0 && count == most && strcmp(dialect->name, best->name) < 0))
            best = dialect;
        most = MAX(most, count);
    }
    return best;
}
