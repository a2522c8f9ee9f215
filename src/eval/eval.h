// Runs the IR with the op known and the node's types, shapes and attributes as symbols, to learn under what
// condition the code behind a site works.
#pragma once

#include "ir/ir.h"
#include "logic/logic.h"

typedef enum {
    SITE_CHOICE,   // `node` is the constant of a case label, or one that a condition compares with
    SITE_LABEL,    // an IR_LABEL
    SITE_FUNCTION, // an IR_FUNCTION
    SITE_CLASS,    // an IR_CLASS, or the IR_VARIABLE of an object
    SITE_ROW,      // a name or a string that stands among others: an argument, an entry, a key
    SITE_CALL,     // an IR_CALL
    SITE_FILE,     // an IR_UNIT
    SITE_NAME,     // it leads to no code: an enumerator, an assigned string
} SiteKind;

// A place that names an op, and so the code that it leads to.
typedef struct {
    SiteKind kind;
    const Node *node;
    const Node *row; // of a SITE_ROW: the CALL, INSTANCE, LIST, PAIR or ASSIGN that holds it and what goes
                     // with it. NULL where it stands alone in a list of names.
    const Expansion *expansion; // where `row` is the call of a macro that was expanded
    const Node *definition;     // the function or class whose head, decorator or attribute holds it; or NULL
} Site;

// From best to worst.
typedef enum { OUTCOME_WORKS, OUTCOME_REFUSES, OUTCOME_IDLE, OUTCOME_DECLARED } Outcome;

// What the code gives for the op: the value that it returns, or all that it assigns.
typedef enum {
    GIVES_NOTHING,
    GIVES_TRUTH,
    GIVES_NUMBER,
    GIVES_TEXT,
    GIVES_CONSTANT, // an enumerator or the like
    GIVES_CODE,     // a function, a lambda or a new object
    GIVES_OTHER,
} Gives;

typedef enum { END_DECLINES, END_ABORTS, END_IDLE } Ending;

// A statement that turns a node away.
typedef struct {
    const Node *at;
    Cond when;
    Ending ending;
} Refusal;

typedef enum { STEP_ENTERS, STEP_CHOOSES, STEP_CALLS, STEP_CALLS_OUT, STEP_ASSUMES, STEP_WORKS } StepKind;

typedef struct {
    StepKind kind;
    const Node *at;
    Name name;   // of the function or the constant; may be NULL
    guint depth; // how many calls lie between the site and it
} Step;

// The evaluator owns the arrays.
typedef struct {
    Outcome outcome;
    Gives gives;
    gboolean has_effect;   // apart from the value that it gives
    Cond works;            // some path does work and succeeds; for a question, the answer can be yes
    Cond passes;           // some path succeeds, with work or without
    Cond strict;           // `works`, less the nodes for which it returns early with nothing done
    gboolean hides_tests;  // a strict run may narrow `strict` and `passes`
    Cond declared;         // the types, opsets and domain that a registration states
    Cond built;            // the #if around the site
    const Node *body;      // the function that the site leads to, or NULL
    Name variant;          // what tells a registration from others of its op: its opsets and types; or NULL
    gboolean has_versions; // it states opsets
    const Refusal *refusals;
    const Step *steps;   // the way to the work, in order
    const Name *kernels; // the functions that were read
    const Name *assumed; // those that could not be found or followed
    guint refusal_count, step_count, kernel_count, assumed_count;
} Verdict;

// For one backend, and one thread.
typedef struct Evaluator Evaluator;

// `own` (Unit) are the backend's files, and `shared` (Unit) the rest of what they include or import.
Evaluator *evaluator_new(const GPtrArray *own, const GPtrArray *shared);
void evaluator_free(Evaluator *evaluator);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Evaluator, evaluator_free)

Logic *evaluator_logic(const Evaluator *evaluator);

// Visits the dtypes of each enum that the runs so far have tested an operand against. An enum with no name
// goes by its first enumerator's.
void evaluator_each_dtype(Evaluator *evaluator,
                          void (*visit)(Name enum_name, const char *dtype, void *context), void *context);

// In a strict run, a test's form alone decides whether it is a condition, and no message beside it.
void evaluator_set_strict(Evaluator *evaluator, gboolean is_strict);

// What the code does for the op that the site names. A path counts as work from the site on, and as a refusal
// from the function's entry.
Verdict eval_kernel(Evaluator *evaluator, const Site *site);

// What the function or list that holds the site answers, taken as "is this op supported?".
Verdict eval_question(Evaluator *evaluator, const Site *site);

// What the function that holds the SITE_CHOICE `sibling` answers for the op of `site`, which it need not
// name. With a NULL `site`, for an op that no code names.
Verdict eval_question_for(Evaluator *evaluator, const Site *sibling, const Site *site);

// What the code at the SITE_CHOICE `container`, such as the case for all unary ops, does for the op of
// `site`.
Verdict eval_kernel_for(Evaluator *evaluator, const Site *container, const Site *site);

// What the default arm of the switch that holds `sibling` does for the op of `site`.
Verdict eval_default_for(Evaluator *evaluator, const Site *sibling, const Site *site);

// The functions (IR_FUNCTION) that a row or a class leads to, without running them. The caller frees the
// array.
GPtrArray *eval_links(Evaluator *evaluator, const Site *site);
