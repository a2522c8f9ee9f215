// The C family's front end alone. What follows a form feed is a header that the rest can include as "a.h".
#include "front/sources.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static void check_expansions(const GPtrArray *expansions);

static gboolean check(const Node *node, void *context) {
    if (node->begin > node->end || node->end > node->origin->file->length || node->height > IR_HEIGHT_LIMIT)
        abort();
    for (guint i = 0; i < node->count; i++) {
        if (node->kids[i] != NULL && node->kids[i]->parent != node)
            abort();
    }
    for (const Guard *guard = node->origin->guard; guard != NULL; guard = guard->outer) {
        if (guard->condition == NULL)
            abort();
    }
    if (node->kind == IR_FUNCTION && node->name != NULL) {
        ir_body_may_hold(node, "OP_");
        ir_walk(ir_body(node), check, context);
        check_expansions(ir_body_expansions(node));
    }
    return TRUE;
}

static void check_expansions(const GPtrArray *expansions) {
    for (guint i = 0; expansions != NULL && i < expansions->len; i++) {
        const Expansion *expansion = expansions->pdata[i];
        if (expansion->call->kind != IR_CALL)
            abort();
        g_free(ir_quote(expansion->call, 80));
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_autofree char *text = g_strndup(size ? (const char *)data : "", size);
    char *header = strchr(text, '\f');
    if (header != NULL)
        *header++ = '\0';
    g_autoptr(Sources) sources = sources_new(".", 1);
    const SourceFile *file = sources_add_text(sources, "ops.mm", text);
    sources_add_text(sources, "a.h", header ? header : "");
    const Unit *unit = sources_unit(sources, file);
    ir_walk(unit->root, check, NULL);
    check_expansions(unit->expansions);
    g_free(ir_quote(unit->root, 400));
    return 0;
}
