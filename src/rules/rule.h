// A rule says which facts name an op, and what such a fact tells about it.
#pragma once

#include "base/json.h"
#include "rules/fact.h"
#include "rules/template.h"

typedef enum {
    ROLE_IMPLEMENTS, // a kernel, its registration, or the jump to it
    ROLE_DEFINES,    // a kernel that runs only where an `implements` rule names the op too
    ROLE_SELECTS,    // picks one op inside the kernel of a family, such as Unary; it makes no row
    ROLE_ACCEPTS,    // a part of the function that answers "do you support this?"
    ROLE_STAGE,      // something more that every op needs
    ROLE_CHECKS,     // a checker: it can refuse an op, and never implements one
    ROLE_REFUSES,    // names an op as not implemented
    ROLE_TOUCHES,    // a place that a new op is added to, and that decides nothing
    ROLE_LISTS,      // the project's list of ops
    ROLE_TESTS,
    ROLE_TRAITS, // a test of an op's properties that never runs it
    ROLE_SKIPS,  // a file of tests to skip
} Role;

// Ends with NULL.
extern const char *const ROLE_NAMES[];

// The arrays of strings end with NULL, and may be NULL.
typedef struct {
    char *id;
    Role role;
    FactKind fact;
    char **names;  // templates
    char **in;     // patterns for the fact's context
    char **within; // patterns for the function that it stands in
    char **files;
    char **except; // patterns for spellings that are no ops
    int argument;  // from 1, or from -1 at the end; 0 for any
    gboolean known_only;
} Rule;

void rule_free(Rule *rule);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Rule, rule_free)

Rule *rule_from_json(const cJSON *json, const char *where, GError **error);
cJSON *rule_to_json(const Rule *rule);

// Appends each Rule of a JSON array, which may be NULL.
gboolean rules_from_json(const cJSON *array, const char *where, GPtrArray *rules, GError **error);

// Such as `case OP_{op} in run`. Free with g_free.
char *rule_describe(const Rule *rule);

// Leaves `files`, `except` and `known_only` to the caller.
gboolean rule_match(const Rule *rule, const Fact *fact, Capture *capture);

// Whether it can match a fact in the body of the function, which has that name. It lowers nothing.
gboolean rule_reads_body(const Rule *rule, const Node *function, const char *name);
