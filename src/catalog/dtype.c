#include "catalog/dtype.h"

#include "base/choose.h"
#include "base/embedded.h"
#include "base/json.h"
#include "catalog/name.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

static const char *const KINDS[] = {"float", "signed",  "unsigned", "bool", "quantized",
                                    "block", "complex", "string",   NULL};

typedef struct {
    DtypeInfo *rows;
    GHashTable *by_name;
    GHashTable *by_spelling; // folded -> DtypeInfo
    GHashTable *markers;     // folded words that announce a type: the TYPE of DATA_TYPE_HALF
    char **endings;          // words that may follow one: the t of int8_t
} Table;

// Written once, and kept for the life of the process.
static Table loaded;

static void add_spelling(const char *spelling, DtypeInfo *row) {
    char folded[NAME_SIZE];
    name_fold(spelling, strlen(spelling), folded);
    g_hash_table_insert(loaded.by_spelling, g_strdup(folded), row);
}

static void load_table(void) {
    g_autoptr(cJSON) json = cJSON_Parse(embedded_text("dtypes.json"));
    const cJSON *dtypes = json_get(json, "dtypes"), *dtype = NULL, *word = NULL;
    loaded = (Table){
        .rows = g_new0(DtypeInfo, cJSON_GetArraySize(dtypes) + 1),
        .by_name = g_hash_table_new(g_str_hash, g_str_equal),
        .by_spelling = g_hash_table_new(g_str_hash, g_str_equal),
        .markers = g_hash_table_new(g_str_hash, g_str_equal),
        .endings = json_strings(json_get(json, "endings")),
    };
    DtypeInfo *row = loaded.rows;
    cJSON_ArrayForEach(dtype, dtypes) {
        *row = (DtypeInfo){g_intern_string(json_string(dtype, "name")),
                           choice_index(json_string(dtype, "kind"), KINDS), json_int(dtype, "bits", 0),
                           g_intern_string(json_string(dtype, "codes")), json_flag(dtype, "per_channel")};
        g_hash_table_insert(loaded.by_name, (char *)row->name, row);
        add_spelling(row->name, row);
        cJSON_ArrayForEach(word, json_get(dtype, "spellings")) {
            add_spelling(word->valuestring, row);
        }
        row++;
    }
    cJSON_ArrayForEach(word, json_get(json, "markers")) {
        g_hash_table_add(loaded.markers, g_strdup(word->valuestring));
    }
}

static const Table *table(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_table);
    return &loaded;
}

const DtypeInfo *dtype_table(void) {
    return table()->rows;
}

static const DtypeInfo *row_spelt(const char *text, gsize length) {
    char folded[NAME_SIZE];
    return name_fold(text, length, folded) ? g_hash_table_lookup(table()->by_spelling, folded) : NULL;
}

const DtypeInfo *dtype_info(const char *name) {
    return g_hash_table_lookup(table()->by_name, name);
}

typedef struct {
    gsize rank;
    const char *name;
} Ranked;

static int compare_ranked(const void *a, const void *b) {
    const Ranked *first = a, *second = b;
    return first->rank != second->rank ? (first->rank < second->rank ? -1 : 1)
                                       : strcmp(first->name, second->name);
}

void dtypes_sort(GPtrArray *names) {
    if (names->len < 2)
        return;
    g_autofree Ranked *ranked = g_new(Ranked, names->len);
    for (guint i = 0; i < names->len; i++) {
        const DtypeInfo *row = dtype_info(names->pdata[i]);
        ranked[i] = (Ranked){row ? (gsize)(row - dtype_table()) : G_MAXSIZE, names->pdata[i]};
    }
    qsort(ranked, names->len, sizeof *ranked, compare_ranked);
    for (guint i = 0; i < names->len; i++)
        names->pdata[i] = (char *)ranked[i].name;
}

// The length of the text less a last word such as the t of int8_t, and the separators before that.
static gsize without_ending(const char *text, gsize length) {
    for (char **ending = table()->endings; *ending != NULL; ending++) {
        gsize size = strlen(*ending);
        if (size >= length || g_ascii_strncasecmp(text + length - size, *ending, size) != 0 ||
            !name_word_starts(text, length - size))
            continue;
        for (length -= size; length > 0 && !g_ascii_isalnum(text[length - 1]);)
            length--;
        break;
    }
    return length;
}

const char *dtype_spelt(const char *text, gsize length) {
    const DtypeInfo *row = row_spelt(text, without_ending(text, length));
    return row != NULL ? row->name : NULL;
}

// Whether the words just before `at` announce a type.
static gboolean follows_marker(const char *text, gsize at) {
    char folded[NAME_SIZE];
    for (gsize start = at; start-- > 0;) {
        if (!name_word_starts(text, start) || !name_fold(text + start, at - start, folded))
            continue;
        // One letter is a prefix only where it opens a name: kFloat, but not Q4_K_M.
        gboolean opens = start == 0 || text[start - 1] == ':';
        if ((opens || folded[1] != '\0') && g_hash_table_contains(table()->markers, folded))
            return TRUE;
    }
    return FALSE;
}

const char *dtype_named(const char *spelling) {
    gsize length = strlen(spelling);
    if (length >= NAME_SIZE)
        return NULL;
    length = without_ending(spelling, length);
    gboolean is_first = TRUE;
    for (gsize at = 0; at < length; at++) {
        if (!name_word_starts(spelling, at))
            continue;
        const DtypeInfo *row = row_spelt(spelling + at, length - at);
        if (row == NULL) {
            is_first = FALSE;
            continue;
        }
        // ROUND_HALF and TO_INT end in a type's name too; a name with a size in it is seldom anything else.
        gboolean is_sized = strcspn(spelling + at, "0123456789") < length - at;
        gboolean is_scoped = at > 0 && spelling[at - 1] == ':';
        return is_first || is_sized || is_scoped || follows_marker(spelling, at) ? row->name : NULL;
    }
    return NULL;
}

const char *dtype_named_or_own(const char *spelling) {
    const char *name = dtype_named(spelling), *scope = strrchr(spelling, ':');
    if (name != NULL)
        return name;
    const char *text = scope != NULL ? scope + 1 : spelling;
    gsize start = 0, length = without_ending(text, strlen(text));
    for (gsize at = 1; at < MIN(length, NAME_SIZE); at++)
        if (name_word_starts(text, at) && follows_marker(text, at))
            start = at;
    g_autofree char *own = name_snake_case(text + start);
    return g_intern_string(own);
}
