#include "matrix/evidence.h"

#include "catalog/name.h"

enum { DISCARDED_LIMIT = 40 };

static const char *note_for(const Item *item) {
    static const char *const BY_ROLE[ROLE_SKIPS + 1] = {
        [ROLE_ACCEPTS] = "answers whether the op is supported",
        [ROLE_STAGE] = "a required stage",
        [ROLE_CHECKS] = "a checker",
        [ROLE_REFUSES] = "names the op as not implemented",
    };
    static const char *const BY_OUTCOME[] = {NULL, "only refuses", "does nothing", "only declared"};
    Role role = item->clue->rule->role;
    return BY_ROLE[role] && item->verdict->outcome != OUTCOME_DECLARED ? BY_ROLE[role]
                                                                       : BY_OUTCOME[item->verdict->outcome];
}

static gboolean is_registered(const GArray *items, const Node *function) {
    for (guint i = 0; i < items->len; i++) {
        const Item *item = &g_array_index(items, Item, i);
        if (item->clue->rule->role == ROLE_IMPLEMENTS &&
            (item->verdict->body == function || item->verdict->body == NULL))
            return TRUE;
    }
    return FALSE;
}

// The body that runs, then the way to it, then what only stands beside them.
typedef enum { TIER_BODY, TIER_KERNEL, TIER_JUMP, TIER_GATE, TIER_OTHER, TIER_IDLE, TIER_NONE } Tier;

static Tier tier_of(const GArray *items, const Item *item) {
    const Fact *fact = item->clue->fact;
    Role role = item->clue->rule->role;
    if (role == ROLE_TOUCHES)
        return TIER_NONE;
    if (role == ROLE_REFUSES || item->verdict->outcome == OUTCOME_DECLARED)
        return TIER_IDLE;
    if (role == ROLE_ACCEPTS)
        return TIER_GATE;
    if (role == ROLE_DEFINES && item->verdict->outcome == OUTCOME_WORKS &&
        is_registered(items, fact->function))
        return TIER_BODY;
    if ((role != ROLE_IMPLEMENTS && role != ROLE_SELECTS) || item->verdict->outcome != OUTCOME_WORKS)
        return TIER_OTHER;
    gboolean has_code = fact->site.kind == SITE_CHOICE ? fact->block != NULL
                        : fact->site.kind == SITE_ROW
                            ? fact->site.definition != NULL || fact->site.expansion != NULL
                            : fact->site.kind != SITE_CALL && fact->site.kind != SITE_NAME;
    return has_code ? TIER_KERNEL : TIER_JUMP;
}

static void add(Cell *cell, GHashTable *places, Evidence evidence) {
    if (g_hash_table_add(places, g_strdup_printf("%d:%s", evidence.line, evidence.file)))
        g_array_append_val(cell->evidence, evidence);
}

// A shared function, whose name is not the op's, would only puzzle as the first place to look.
static gboolean is_own_body(const Item *item) {
    const Node *body = item->verdict->body;
    Name owned = body && body->name ? function_name(body) : NULL;
    char name[NAME_SIZE], spelling[NAME_SIZE];
    return item->clue->rule->role == ROLE_IMPLEMENTS && owned != NULL && body != item->clue->fact->function &&
           !(body->flags & IR_GENERATED) && name_fold(owned, strlen(owned), name) &&
           name_fold(item->clue->spelling, strlen(item->clue->spelling), spelling) &&
           strstr(name, spelling) != NULL;
}

void evidence_list(Builder *builder, Cell *cell, const Item *cause) {
    const GArray *items = builder_items(builder, cell);
    g_autoptr(GHashTable) places = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    if (cause != NULL && is_own_body(cause)) {
        Evidence body = builder_evidence_at(builder, cause->clue, cause->verdict->body);
        body.note = note_for(cause);
        add(cell, places, body);
    }
    if (cause != NULL)
        add(cell, places, builder_evidence(builder, cause->clue, note_for(cause)));
    for (Tier tier = TIER_BODY; tier < TIER_NONE; tier++) {
        for (guint i = 0; i < items->len; i++) {
            const Item *item = &g_array_index(items, Item, i);
            if (tier == TIER_KERNEL && cell->evidence->len == 0 && item->verdict->outcome == OUTCOME_WORKS &&
                is_own_body(item))
                add(cell, places, builder_evidence_at(builder, item->clue, item->verdict->body));
            if (tier_of(items, item) == tier)
                add(cell, places, builder_evidence(builder, item->clue, note_for(item)));
        }
    }
}

static const char *why_unused(const BackendScan *backend, const Fact *fact, const Rule **rule) {
    Capture capture;
    for (guint i = 0; backend->groups != NULL && i < backend->groups->len; i++) {
        const Group *group = backend->groups->pdata[i];
        if (!group->adopted && group->why != NULL && rule_match(group->rule, fact, &capture)) {
            *rule = group->rule;
            return group->why;
        }
    }
    return "no rule takes it";
}

static void add_unmatched(Builder *builder, const BackendScan *backend, const Row *row, GHashTable *matched,
                          GArray *discarded) {
    static const Rule NO_RULE = {.id = "none"};
    g_autoptr(GHashTable) places = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Speaker speaker = {&builder->ledger, backend->vocabulary.dialect};
    g_autoptr(GArray) facts = backend_all_facts(backend);
    for (guint i = 0; i < facts->len; i++) {
        const Fact *fact = &g_array_index(facts, Fact, i);
        Span span;
        if (g_hash_table_contains(matched, fact->site.node) || fact->kind == FACT_FILE ||
            !speaker_finds(speaker, fact->name, row->name, &span) ||
            !g_hash_table_add(places, g_strdup_printf("%u:%s", fact->at->line, fact_file(fact)->path)))
            continue;
        if (g_hash_table_size(places) > DISCARDED_LIMIT) {
            builder_diagnostic(builder, "", 0, "%s names %s in more places than the %d shown",
                               backend->plan->name, row->name, DISCARDED_LIMIT);
            return;
        }
        g_autofree char *spelling = g_strndup(fact->name + span.start, span.end - span.start);
        Clue clue = {.rule = &NO_RULE, .fact = fact, .spelling = spelling};
        const char *why = why_unused(backend, fact, &clue.rule);
        Evidence evidence = builder_evidence(builder, &clue, why);
        g_array_append_val(discarded, evidence);
    }
}

void evidence_list_discarded(Builder *builder, const Row *row) {
    for (guint i = 0; i < row->cells->len; i++) {
        const BackendScan *backend = survey_backend(builder->survey, i);
        g_autoptr(GHashTable) matched = g_hash_table_new(NULL, NULL);
        for (guint j = 0; j < backend->clues->len; j++) {
            const Clue *clue = &g_array_index(backend->clues, Clue, j);
            const char *why = clue->discarded                    ? clue->discarded
                              : clue->rule->role == ROLE_TOUCHES ? "it names the op, and does not run it"
                                                                 : NULL;
            g_hash_table_add(matched, (gpointer)clue->fact->site.node);
            Meanings meanings = speaker_means((Speaker){&builder->ledger, backend->vocabulary.dialect},
                                              clue->spelling, strlen(clue->spelling));
            if (why != NULL && meanings_have(&meanings, row->name)) {
                Evidence evidence = builder_evidence(builder, clue, why);
                g_array_append_val(row_cell(row, i)->discarded, evidence);
            }
        }
        add_unmatched(builder, backend, row, matched, row_cell(row, i)->discarded);
    }
}
