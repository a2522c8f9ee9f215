// What the words of a name say. They are the last resort, for names that the scanned tree does not define.
#pragma once

#include "base/words.h"
#include "ir/name.h"

// One for each list of rules/words/eval.json.
// clang-format off
#define WORD_LISTS(X) \
    X(ABORTS, "aborts") X(CONDITIONAL, "conditional") X(INVERTS, "inverts") X(NEGATES, "negates") \
    X(FALSEHOOD, "falsehood") X(CHECKS, "checks") X(RETURNS, "returns") X(LOGS, "logs") \
    X(TO_STREAM, "to_stream") X(CONSOLE, "console") X(UNUSED, "unused") X(FATAL, "fatal") X(RUNS, "runs") \
    X(NOT_RUNS, "not_runs") X(STAGES, "stages") X(FAILURE, "failure") X(SUCCESS, "success") \
    X(UNSUPPORTED, "unsupported") X(SUPPORTS, "supports") X(MALFORMED, "malformed") X(STATUS, "status") \
    X(STATUS_TYPE, "status_type") X(TRUTH_TYPE, "truth_type") X(NO_TYPE, "no_type") X(ASKS, "asks") \
    X(PROPERTY, "property") X(GETS, "gets") X(INPUT, "input") X(OUTPUT, "output") X(DTYPE, "dtype") \
    X(RANK, "rank") X(SHAPE, "shape") X(REVERSED_SHAPE, "reversed_shape") X(COUNT, "count") \
    X(FILLER, "filler") X(DATA, "data") X(ATTRIBUTES, "attributes") X(OPSET, "opset") X(DOMAIN, "domain") \
    X(NODE, "node") X(TENSOR, "tensor") X(CONTEXT, "context") X(POINTER, "pointer") X(EMPTY, "empty") \
    X(IDENTITY, "identity") X(PURE, "pure") X(ORDERS_TEXT, "orders_text") X(EQUALS, "equals") \
    X(TESTS_TYPE, "tests_type") X(FINDS, "finds") X(CONTAINS, "contains") X(ENDS, "ends") \
    X(BEGINS, "begins") X(MAKES, "makes") X(QUANTIZED, "quantized") X(FLOATING, "floating") X(EQ, "eq") \
    X(NE, "ne") X(LT, "lt") X(LE, "le") X(GT, "gt") X(GE, "ge") X(CONSTRAINS, "constrains") \
    X(LIBRARY, "library")
// clang-format on

#define WORD_INDEX(list, key) WORD_INDEX_##list,
enum { WORD_LISTS(WORD_INDEX) WORD_LIST_COUNT };
G_STATIC_ASSERT(WORD_LIST_COUNT <= 64);

#define WORD(list) ((guint64)1 << WORD_INDEX_##list)

typedef struct {
    WordMarks words;
    gboolean is_constant; // it is written as constants and types are: RELU, kRelu, Relu
    gboolean is_macro;    // it has no small letter
    int digit;            // the lone digit that it ends in, or -1
    guint topics;         // for lexicon_topics(): 0 until they are asked for
    const char *dtype;    // for lexicon_dtype(): NULL until it is asked for, and "" for none
} Lexeme;

// The lists of words. What they say of a name is kept with the name, for every evaluator.
typedef Words Lexicon;

const Lexicon *lexicon_get(void);

const Lexeme *lexicon_enter(const Lexicon *lexicon, Name name);

// A NULL name has no words.
static inline const Lexeme *lexicon_look_up(const Lexicon *lexicon, Name name) {
    static const Lexeme NO_WORDS = {.digit = -1};
    const Lexeme *known = name ? __atomic_load_n(&name_head(name)->lexeme, __ATOMIC_ACQUIRE) : &NO_WORDS;
    return G_LIKELY(known != NULL) ? known : lexicon_enter(lexicon, name);
}

// Lists that little code asks about, so a name is searched for them only then. The last three hold whole
// names.
typedef enum {
    TOPIC_STATE = 1,
    TOPIC_CAPABILITY = 2,
    TOPIC_SIGNED = 4,
    TOPIC_DEVICE = 8,
    TOPIC_LIMIT = 16,
    TOPIC_WAIT = 32,
    TOPIC_PRODUCT = 64,
    TOPIC_CHORE = 128,
    TOPIC_OVERFLOW = 256,
} Topic;

// A bit for each Topic that the name has.
guint lexicon_topics(const Lexicon *lexicon, Name name);

// The dtype that the name stands for, or NULL.
const char *lexicon_dtype(const Lexicon *lexicon, Name name);
