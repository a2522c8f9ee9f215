// The evaluator's insides. It runs all the paths through a body at once: each set of paths is a condition
// on the node, and a variable that they disagree on holds a choice.
#pragma once

#include "eval/eval.h"
#include "eval/lexicon.h"
#include "eval/memo.h"
#include "eval/symbols.h"
#include "eval/value.h"
#include "ir/arena.h"

// Each is within `any`.
typedef struct {
    Cond any;
    Cond inside;   // they are in the code that the site leads to, where work counts
    Cond apart;    // they have not passed the site
    Cond prepared; // they did, inside, what may be work or only come before it
    Cond worked;
    Cond aside; // they did work apart
} Paths;

// What is done with an expression's value. A call whose status is all that matters is made for its effect.
typedef enum { USE_VALUE, USE_TESTED, USE_RETURNED, USE_DROPPED } Use;

// Which tests count as conditions depends on what follows where they fail.
typedef enum {
    TONE_PLAIN,
    TONE_MALFORMED,   // the message blames the model
    TONE_MISUSE,      // an assertion in a getter or a support check, which guards against its callers
    TONE_UNSUPPORTED, // the message owns up to a limit
    TONE_QUESTION,    // the code says whether the node is supported, so every test counts
} Tone;

typedef enum { EFFECT_PREPARES, EFFECT_WORKS } Effect;

// Paths, with the values that the frame's variables have on them.
typedef struct {
    Paths paths;
    guint count;
    guint offset; // in the evaluator's `saved`
} State;

typedef struct {
    Name name;
    const Node *declaration; // its IR_VARIABLE, or NULL
    const Value *value;
} Slot;

typedef struct {
    Paths paths;
    const Value *value;
    const Node *at; // the IR_RETURN, or the function at its end
} Exit;

// Paths that wait for a label.
typedef struct {
    Name label;
    State state;
} Jump;

typedef struct Switch Switch;

typedef struct Frame {
    struct Frame *caller;
    const struct Frame *outer; // of a lambda: the one that made it, while that still runs
    const Node *function;      // or NULL, for an expression outside any
    const Value *object;       // `this`, or NULL
    const Value *record;       // the fields of `this`, where it was made from a list of them; or NULL
    Paths paths;
    guint serial, depth;
    guint first_slot, slot_count, block_start;
    guint first_exit, first_jump, first_saved, first_step;
    gint64 shared_offset; // where the variables' values were last saved, if none has changed since; else -1
    State *breaks, *continues;
    Switch *choice;
    const Node *statement; // the one whose test is being evaluated
    const Node *next;      // the one after it in its block, or NULL
    Tone tone;             // the caller's
    Use use;               // of its result
    gboolean decides;      // it is a short predicate, and its caller declines plainly by its answer
    Cond fell_through;     // the paths that did their work, and then fell into the default arm
    guint doubt;           // how many incidental branches the paths are in
    guint64 fields;        // a bit, by its name's hash, for each field that has a slot
    gint64 rounds;         // how many the running loop's counter was found to need
} Frame;

// A term that holds the op, or the family that it is in.
typedef struct {
    const Value *term;
    const Value *constant;
} Binding;

// One site may take FUEL steps, so that no input takes long.
enum { FUEL = 400000, BINDING_LIMIT = 12, ARGUMENT_LIMIT = 24 };

// One site's evaluation.
typedef struct {
    guint serial;
    gboolean is_question;
    gboolean is_quiet; // values are wanted, and nothing is run for its effect
    Binding bindings[BINDING_LIMIT];
    guint binding_count;
    guint hidden_tests;   // how many were met that count only in a strict run
    guint consultations;  // how often a binding decided something
    const Node *site;     // the IR_CASE, or the statement that compares; or NULL
    const Site *row;      // the registration that names the op, or NULL
    const Node *constant; // the site's
    gboolean runs_to_end; // the comparison turns other ops away, so all that follows is the op's
    Cond reached;
    const Value *failure; // what the default arm returns, or NULL
    const Value *given;   // what the site's own code last assigned, or NULL
    gboolean has_effect;
    gboolean stores; // the site's own code writes results, so it is a kernel itself
    gint64 fuel;
} Run;

// A Refusal that is doubtful lies in an incidental branch.
typedef struct {
    Refusal refusal;
    gboolean is_doubtful;
} Candidate;

typedef struct {
    const Node *at;      // the IR_CALL
    Name name;           // or NULL
    Name qualifier;      // or NULL
    const Value *object; // of a method, or NULL
    const Value *const *arguments;
    const Value *const *types;
    guint count, type_count;
    Use use;
} Call;

enum { SLOT_HINTS = 1 << 12, MEMBER_HINTS = 1 << 8, TONE_HINTS = 1 << 9, CALLEE_HINTS = 1 << 8 };

typedef struct {
    const Node *statement;
    Tone tone;
} KnownTone;

typedef struct {
    const Node *callee;
    Name qualifier;
    Candidates found;
} KnownCallee;

typedef struct {
    const Value *base, *value;
    Name name;
} Member;

struct Evaluator {
    Logic *logic;
    Symbols *symbols;
    const Lexicon *lexicon;
    Values *values;
    Arena arena;
    const Value *unknown, *null, *node;
    Name this_name, answer_name, sizeof_name, element_count_name;
    struct cJSON *registrations; // rules/registrations.json, once it is needed
    Memo globals;            // Node -> Value: of names that are no variables of a frame, and of declarations
    GHashTable *summaries;   // a call, as a Value -> Summary
    GHashTable *guards;      // Guard -> Cond
    Memo holders;            // the site's test (Node) -> the term that it tests
    Memo titles;             // IR_FUNCTION -> Name
    Memo enums;              // an enumerator (Value), or the Name of a field for a dtype -> IR_ENUM
    Memo tables;             // IR_VARIABLE -> the functions that look in it
    const Node *dtype_enum;  // the IR_ENUM of dtypes that the code last used, or NULL
    GPtrArray *tested_enums; // IR_ENUM: those whose dtypes an operand's was compared with
    gboolean is_strict;
    Frame *frame;
    guint frame_count, nesting;
    Run run;
    // Stacks that the frames share.
    Slot *slots;
    guint slot_room;
    guint16 latest_slots[SLOT_HINTS]; // by a name's hash: 1 + where one like it was last declared, or 0
    Member members[MEMBER_HINTS];     // the latest that term_member() gave
    KnownTone tones[TONE_HINTS];
    KnownCallee callees[CALLEE_HINTS];
    GPtrArray *saved; // Value
    GArray *exits, *jumps;
    GArray *refusals; // Candidate
    GArray *steps;
};

static inline const Lexeme *lexeme(Evaluator *self, Name name) {
    return lexicon_look_up(self->lexicon, name);
}

// Whether a call of it is its argument. A library's macro, such as LIB_UNLIKELY, has a prefix.
static inline gboolean is_identity(const Lexeme *name) {
    return (name->words.whole & WORD(IDENTITY)) || (name->is_macro && (name->words.last & WORD(IDENTITY)) &&
                                                    !(name->words.last & (WORD(GETS) | WORD(RUNS))));
}

static inline Cond both(Evaluator *self, Cond a, Cond b) {
    return a == COND_FALSE || b == COND_TRUE || a == b ? a
           : a == COND_TRUE || b == COND_FALSE         ? b
                                                       : logic_and(self->logic, a, b);
}

static inline Cond either(Evaluator *self, Cond a, Cond b) {
    return a == COND_TRUE || b == COND_FALSE || a == b ? a
           : a == COND_FALSE || b == COND_TRUE         ? b
                                                       : logic_or(self->logic, a, b);
}

static inline gboolean is_live(const Evaluator *self) {
    return self->frame->paths.any != COND_FALSE;
}

static inline Slot *slot_at(const Evaluator *self, const Frame *frame, guint index) {
    return &self->slots[frame->first_slot + index];
}

// state.c

void frame_enter(Evaluator *self, Frame *frame, const Node *function, Paths paths);
void frame_leave(Evaluator *self);
void frame_declare(Evaluator *self, Name name, const Node *declaration, const Value *value);
// It looks in the frames that made a lambda too. The result is valid until the next declaration.
Slot *frame_find(Evaluator *self, Name name);
void frame_assign(Evaluator *self, Slot *slot, const Value *value);

Paths paths_where(Evaluator *self, Paths paths, Cond when);
Paths paths_join(Evaluator *self, Paths a, Paths b);

State state_take(Evaluator *self);
// Adds the state's paths to the running ones.
void state_join(Evaluator *self, const State *state);
// Moves the running paths into a state, which may be all zero.
void state_collect(Evaluator *self, State *into);

typedef struct {
    State other;
    gboolean is_doubtful;
} Branch;

// Between the first two calls run the paths on which the test is true, and between the last two the others.
Branch branch_begin(Evaluator *self, Truth test);
void branch_switch(Evaluator *self, Branch *branch);
void branch_end(Evaluator *self, const Branch *branch);

void note_effect(Evaluator *self, Effect effect, const Node *at);
void note_step(Evaluator *self, StepKind kind, const Node *at, Name name);
void note_refusal(Evaluator *self, const Node *at, Cond when, Ending ending);
// Ends the paths on which the test cannot be true.
void demand(Evaluator *self, const Node *at, Truth test, Ending ending);

// statement.c and switch.c

void execute(Evaluator *self, const Node *statement);
// Runs the frame's function, and leaves its exits on the stack.
void execute_body(Evaluator *self);
void execute_switch(Evaluator *self, const Node *node);
void execute_case(Evaluator *self, const Node *label);
// Whether paths wait for a label inside the statement.
gboolean switch_awaits(const Evaluator *self, const Node *statement);
void execute_loop(Evaluator *self, const Node *loop);
// Forgets the variables that it assigns, and runs nothing.
void skip_loop(Evaluator *self, const Node *loop);
void enter_site(Evaluator *self, const Node *at);
const Value *declare_variable(Evaluator *self, const Node *variable);
// A name, or a LIST of them.
void declare_pattern(Evaluator *self, const Node *pattern, const Value *value);

// refine.c

// Whether the statement after the declaration tests the variable as a status.
gboolean is_checked_next(Evaluator *self, const Node *variable);
// Narrows variables to what they must hold where the test has that outcome.
void refine(Evaluator *self, const Node *test, gboolean outcome);

// guard.c

Cond flags_hold(Evaluator *self, const Node *condition);
// Where the node is built, given that `around` is; which may be NULL.
Cond guard_within(Evaluator *self, const Node *node, const Node *around);

// expression.c and name.c

const Value *evaluate(Evaluator *self, const Node *node, Use use);
Truth evaluate_test(Evaluator *self, const Node *node);
const Value *evaluate_name(Evaluator *self, const Node *node);
const Value *evaluate_member(Evaluator *self, const Node *node);
const Value *evaluate_instance(Evaluator *self, const Node *node);
const Value *evaluate_assignment(Evaluator *self, const Node *node, Use use);
// What an enumerator, a constant or the like stands for; NULL for a variable that may hold anything.
const Value *declared_value(Evaluator *self, const Node *declaration);
// Evaluates it outside the running frame, and for no effect.
const Value *evaluate_apart(Evaluator *self, const Node *node);
// Whether the node is made by the definition of a macro that logs or checks, and so is no work.
gboolean is_plumbing(Evaluator *self, const Node *node);

// term.c

const Value *term_member(Evaluator *self, const Value *base, Name name);
const Value *term_index(Evaluator *self, const Value *base, const Value *index);
const Value *term_operator(Evaluator *self, IrOperator op, const Value *a, const Value *b);
const Value *term_call(Evaluator *self, const Call *call, guint8 flags);
// What the call reads of the node, as input(0) and rank(x) do; or NULL.
const Value *term_access(Evaluator *self, const Call *call);
// The operand that `GetMutableInput(context, node, 1)` gives, whatever else its name says; or NULL.
const Value *term_operand_by_name(Evaluator *self, const Call *call);
const Value *term_operand(Evaluator *self, Aspect aspect, gboolean is_output, gint64 index);
// Gives the frame's parameters what their names and types tell.
void declare_root_parameters(Evaluator *self);
// The value, or the node where a variable of that name and type must hold it.
const Value *term_as_declared(Evaluator *self, const Node *variable, const Value *value);

// size.c

// A product of the node's sizes, or a count of its elements.
gboolean is_size(Evaluator *self, const Value *value);
// How many elements the shape has from that axis on.
const Value *term_element_count(Evaluator *self, const Value *shape, gint64 axis);
// The size that stands for every one of the shape.
const Value *term_each_size(Evaluator *self, const Value *shape);
// What all the rounds of a loop over sizes make of `old`, given what the first did; or NULL.
const Value *size_after_rounds(Evaluator *self, const Value *old, const Value *value);
// A size times a choice of numbers, such as the width of each dtype; NULL for any other product.
const Value *size_scaled(Evaluator *self, const Value *size, const Value *factors);
// Python's `n, c, h, w = x.shape` fails for any other rank.
void sizes_unpacked(Evaluator *self, const Node *targets, const Value *value);

// field.c

// What was stored in `variable.field`, or NULL.
Slot *field_find(Evaluator *self, const Node *member);
void field_store(Evaluator *self, const Node *assignment, const Node *member, const Value *value);

// compare.c and tone.c

// `at` is the source of the test, for the words of one that cannot be told otherwise.
Truth truth_of(Evaluator *self, const Value *value, const Node *at);
Truth compare(Evaluator *self, IrOperator op, const Value *a, const Value *b, const Node *at);
Truth truth_exact(Evaluator *self, Cond when);
// The constant that a term is known to hold, or the value itself.
const Value *bound(Evaluator *self, const Value *value);
// The dtype that a constant stands for, or NULL.
const char *dtype_of(Evaluator *self, const Value *value);
Tone current_tone(Evaluator *self);
// Whether the running test is taken for a check on the model, or on the caller.
gboolean blames_others(Evaluator *self);
// Whether it is short, and has no branch or loop.
gboolean is_straight(const Node *statement);
// What the strings and names of a short statement say.
Tone tone_of_message(Evaluator *self, const Node *statement);
// Whether a log line says that something is not supported, and not that it is.
gboolean message_complains(Evaluator *self, const Node *statement);

// Whether the running test is that of `if (test) return code;`, `abort();` or a throw, with no macro and no
// word about the operands.
gboolean declines_plainly(Evaluator *self);

// strict.c

// Whether a test of that form can turn away a valid node. `other` is no heavier than `term`.
gboolean comparison_limits(Evaluator *self, IrOperator op, const Value *term, const Value *other);
gboolean truth_limits(Evaluator *self, const Value *term);
// Whether `at` is the `x` of `if (x) ...` or `if (x != NULL) ...`, which is no check for a null pointer.
gboolean is_refused_when_set(Evaluator *self, const Node *at);
// Whether it is a field of an operand that an `if` in Python tests, where None is no null pointer.
gboolean is_unknown_part(Evaluator *self, const Value *term);
// For such a test that does not count otherwise: notes it, and says whether it counts in this run.
gboolean strict_counts(Evaluator *self);
// Whether its last statement returns, throws or jumps.
gboolean ends_by_leaving(const Node *arm);
// Whether the tests in the function that it calls are read strictly too.
gboolean strict_follows(Evaluator *self, const Call *call);
// Whether it asks if the device is ready, or the like, which is never a condition.
gboolean tests_state(Evaluator *self, const Value *term);
// strstr(device_name(), "Mali")
gboolean searches_device_name(Evaluator *self, const Value *term);
// Whether it only checks that the node has the op's operands.
gboolean tests_arity(Evaluator *self, IrOperator op, const Value *term, const Value *other);

// enumeration.c

// The IR_ENUM of an enumerator, or NULL.
const Node *enum_of(Evaluator *self, const Value *constant);
guint enum_count_dtypes(Evaluator *self, const Node *all);
// Whether it is the last of its enum, and only counts the others.
gboolean is_enum_count(Evaluator *self, const Value *constant);
// Where the dtype, as one of that enum, is less or greater than the number, or (OP_BIT_AND) has its bit in
// it.
Truth dtypes_where(Evaluator *self, const Value *dtype, const Node *all, IrOperator op, gint64 number);
// `1 << dtype`, and `mask & that`; NULL for any other operation.
const Value *dtype_mask(Evaluator *self, IrOperator op, const Value *a, const Value *b);
// Notes the enum that a tensor's field of that name has for its type.
void learn_dtype_enum(Evaluator *self, Name member);
// Notes the enum of a constant that an operand's dtype is compared with.
void note_dtype_enum(Evaluator *self, const Value *constant);
// The item of an array that the dtype indexes.
const Value *item_for_dtype(Evaluator *self, const Value *list, const Value *dtype);
// Whether the switch's block has a label for each enumerator of the enum that `label` names one of.
gboolean switch_names_all(Evaluator *self, const Node *block, const Node *label);
// Less each test that only keeps an attribute among all the values of its enum, as it is seen at `from`.
Cond without_whole_enums(Evaluator *self, Cond when, const Node *from);

// table.c

// Where the code that looks up a row's table gets that far. No frame is running.
Cond table_reached(Evaluator *self, const Site *site);

// The same for a row that stands under an `if` in a function.
Cond row_reached(Evaluator *self, const Site *site);

// status.c

const Value *status_make(Evaluator *self, gboolean succeeds);
// Whether a status is a success. EITHER for a value that is no status.
Truth status_succeeds(Evaluator *self, const Value *value);
// The same for what `function` returns.
Truth status_of_result(Evaluator *self, const Node *function, const Value *value);
// A status, as a function's type of result spells it.
const Value *status_as_result(Evaluator *self, const Node *function, const Value *value);
gboolean returns_data(Evaluator *self, const Node *function);
gboolean returns_nothing(Evaluator *self, const Node *function);
gboolean returns_truth(Evaluator *self, const Node *function);

// call.c, callee.c, outside.c and container.c
Candidates find_callee(Evaluator *self, const Node *callee, Call *call);

const Value *evaluate_call(Evaluator *self, const Node *node, Use use);
// Runs the function, or gives NULL where it is too deep.
const Value *call_function(Evaluator *self, const Node *function, const Call *call, const Value *code);
// A call of something that the tree does not define. `declared` is its prototype, or NULL.
const Value *call_outside(Evaluator *self, const Call *call, const Node *declared);
// How the arguments of a call of that name are used.
Use use_of_arguments(Evaluator *self, Name name, Use use);
// Whether it only writes to a log, whatever its definition is.
gboolean call_logs(Evaluator *self, const Call *call);
// What the standard look-ups and comparisons give; NULL for any other call.
const Value *call_standard(Evaluator *self, const Call *call);
Truth list_holds(Evaluator *self, const Value *list, const Value *key, const Node *at);
// What a table has for the key, or `absent`.
const Value *list_look_up(Evaluator *self, const Value *list, const Value *key, const Value *absent);

// Names the fields of a struct's initialiser, or of each row of an array's.
const Value *list_as_records(Evaluator *self, const Node *class, const Value *list);

// kernel.c

// Runs a function or a class that a site hands over, as whoever takes it would. FALSE for any other value.
gboolean run_kernel(Evaluator *self, const Value *value, const Node *at);
// The methods (IR_FUNCTION) that run an object of the class. `missing` gets the name of one that is not
// there.
GPtrArray *kernel_methods(Evaluator *self, const Node *class, Name *missing);
// With its class, for a method.
Name function_title(Evaluator *self, const Node *function);
gboolean name_runs(Evaluator *self, Name name);
// Whether the first of kernel_methods() has a name that runs; FALSE where there is none.
gboolean methods_run(Evaluator *self, const GPtrArray *methods);

// What a function's name says that it does for an op, from least to most.
typedef enum { PART_OTHER, PART_STAGE, PART_KERNEL, PART_RUNNER } Part;
Part part_of(Evaluator *self, Name name);
// Runs a set of callbacks, such as {init, prepare, invoke}. FALSE where none of them may be the kernel.
gboolean run_callbacks(Evaluator *self, const Value *const *items, guint count, const Node *at);

// link.c, registration.c and holder.c

typedef struct {
    GPtrArray *kernels; // Value: functions and classes
    GPtrArray *missing; // Name
    gboolean is_null;   // its place for a function holds none
} Links;

Links links_find(Evaluator *self, const Site *site);
void links_clear(Links *links);
// The types, opsets and domain that the row states.
void registration_read(Evaluator *self, const Site *site, Verdict *verdict);
// A part of rules/registrations.json.
const struct cJSON *registration_data(Evaluator *self, const char *key);
// Adds the dtypes that a list of types holds. FALSE where it may hold others.
gboolean type_list_read(Evaluator *self, const Node *list, GPtrArray *dtypes);
// Binds the terms that the site, and the cases around it, test.
void bind_site(Evaluator *self, const Site *site);
// A kernel that serves several ops may ask which it has: a term compared with one of their names holds the
// op.
void bind_by_row(Evaluator *self, const Value *term, const Value *text);
// Whether the constant is the op's name, in any case, and after `k` or `OP_`.
gboolean names_op(Name constant, Name op);
// The same for the node's own kind, where that is compared with an enumerator.
void bind_by_kind(Evaluator *self, const Value *term, const Value *constant);
// Binds the term that `sibling` tests to another site's constant, or for NULL to one that no code names.
void bind_like(Evaluator *self, const Site *sibling, const Site *site);
// Binds the expression that a table is searched for to the constant of a row.
void bind_key(Evaluator *self, const Node *key, const Node *constant);
// The IR_CASE, or the statement, that holds a SITE_CHOICE.
const Node *site_statement(const Site *site);
