#include "rules/reference.h"

#include "catalog/name.h"

#include <string.h>

enum { PART_LIMIT = 12 };

static gboolean append_path(GString *path, const Node *node, int depth) {
    if (node == NULL || depth == PART_LIMIT || (node->kind != IR_NAME && node->kind != IR_MEMBER) ||
        g_str_equal(node->name, "this"))
        return FALSE;
    if (node->kind == IR_MEMBER && !append_path(path, node->kids[0], depth + 1))
        return FALSE;
    g_string_append(g_string_append(path, node->kind == IR_MEMBER ? "." : ""), node->name);
    return TRUE;
}

// Which of the parts is the op's own name.
static guint index_of_op(char **parts, guint count, gboolean is_quoted, Vocabulary vocabulary) {
    for (guint i = count - 1; i-- > 0;) {
        if (words_are(REGISTRY_WORDS("namespaces"), parts[i]))
            return i + 1;
        if (i + 2 < count && words_are(REGISTRY_WORDS("namespace_holders"), parts[i]))
            return i + 2;
    }
    if (count < 2)
        return 0;
    // In `Kind.DEFAULT` the last part is a constant, and in `lib.tensor` the op.
    const char *last = parts[count - 1];
    gboolean is_overload =
        words_are(REGISTRY_WORDS("overloads"), last) && strpbrk(last, G_CSET_a_2_z) != NULL;
    if (count > 2)
        return count - 1 - is_overload;
    if (is_overload && !g_ascii_isupper(parts[0][0]) &&
        (g_ascii_isupper(last[0]) || words_are(REGISTRY_WORDS("sure_overloads"), last)))
        return 0;
    return is_quoted && vocabulary_find(vocabulary, parts[0], strlen(parts[0])) != NULL ? 0 : 1;
}

static Name normalised(const char *path, gboolean is_quoted, Vocabulary vocabulary) {
    if (strstr(path, "::") != NULL || strchr(path, '.') == NULL)
        return name_of(path);
    g_auto(GStrv) parts = g_strsplit(path, ".", PART_LIMIT);
    guint op = index_of_op(parts, g_strv_length(parts), is_quoted, vocabulary);
    g_autofree char *rest = g_strjoinv(".", parts + op);
    return op > 0 ? name_printf("%s::%s", parts[op - 1], rest) : name_of(rest);
}

gboolean reference_may_be_overload(const char *text, Vocabulary vocabulary) {
    const char *dot = strchr(text, '.');
    g_autofree char *first = g_strndup(text, strcspn(text, "."));
    return dot != NULL && strpbrk(text, ":(") == NULL && strchr(dot + 1, '.') == NULL &&
           !words_are(REGISTRY_WORDS("namespaces"), first) &&
           vocabulary_find(vocabulary, dot + 1, strlen(dot + 1)) == NULL;
}

Name reference_name(const Node *expression, Vocabulary vocabulary) {
    g_autoptr(GString) path = g_string_new(NULL);
    if (expression == NULL || expression->kind != IR_STRING) {
        if (!append_path(path, expression, 0))
            return NULL;
        return expression->flags & IR_SCOPED ? ir_qualified(expression)
                                             : normalised(path->str, FALSE, vocabulary);
    }
    const char *text = expression->name;
    gsize length = strspn(text, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_.:->");
    if (length == 0 || length >= NAME_SIZE || (text[length] != '\0' && text[length] != '('))
        return NULL;
    g_string_append_len(path, text, (gssize)length);
    return text[length] == '(' ? name_of(path->str) : normalised(path->str, TRUE, vocabulary);
}
