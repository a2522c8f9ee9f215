#include "fit/phrasebook.h"

#include "base/choose.h"
#include "base/embedded.h"
#include "base/json.h"

static const char *const ASKS_NAMES[] = {"constant", "variable", "scales",  "zero_point", "version", "opset",
                                         "since",    "inputs",   "outputs", "attribute",  NULL};

struct Phrasebook {
    cJSON *rules;
    GPtrArray *patterns; // GRegex, of each rule
    GHashTable *seen;    // text -> Quotation, or NULL
};

static void phrase_free(void *phrase) {
    if (phrase != NULL)
        g_free(((Quotation *)phrase)->attribute);
    g_free(phrase);
}

Phrasebook *phrasebook_new(void) {
    Phrasebook *book = g_new(Phrasebook, 1);
    *book = (Phrasebook){cJSON_Parse(embedded_text("models/phrases.json")),
                         g_ptr_array_new_with_free_func((GDestroyNotify)g_regex_unref),
                         g_hash_table_new_full(g_str_hash, g_str_equal, g_free, phrase_free)};
    const cJSON *rule = NULL;
    cJSON_ArrayForEach(rule, book->rules) {
        g_autofree char *whole = g_strdup_printf("^(?:%s)$", json_string(rule, "pattern"));
        g_ptr_array_add(book->patterns, g_regex_new(whole, G_REGEX_RAW, 0, NULL));
    }
    return book;
}

void phrasebook_free(Phrasebook *book) {
    g_hash_table_unref(book->seen);
    g_ptr_array_unref(book->patterns);
    cJSON_Delete(book->rules);
    g_free(book);
}

static Quotation *match_rule(const cJSON *rule, const GRegex *pattern, const char *text) {
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(pattern, text, 0, &match))
        return NULL;
    g_autofree char *input = g_match_info_fetch_named(match, "input");
    g_autofree char *name = g_match_info_fetch_named(match, "name"),
                    *part = g_match_info_fetch_named(match, "part");
    Quotation phrase = {choice_index(json_string(rule, "fact"), ASKS_NAMES),
                        input ? (guint)g_ascii_strtoull(input, NULL, 10) : 0,
                        g_strconcat(name ? name : "", part, NULL), json_string(rule, "word")};
    return g_memdup2(&phrase, sizeof phrase);
}

const Quotation *phrasebook_look_up(Phrasebook *book, const char *text) {
    void *phrase = NULL;
    if (g_hash_table_lookup_extended(book->seen, text, NULL, &phrase))
        return phrase;
    const cJSON *rule = book->rules->child;
    for (guint i = 0; phrase == NULL && i < book->patterns->len; i++, rule = rule->next)
        phrase = match_rule(rule, book->patterns->pdata[i], text);
    g_hash_table_insert(book->seen, g_strdup(text), phrase);
    return phrase;
}
