// A test, in any language, and the names that it mentions.
#pragma once

#include "ir/ir.h"

typedef enum { RUNS_ALWAYS, RUNS_SOMETIMES, RUNS_NEVER } Running;

typedef enum {
    MENTION_HINT,  // an operator, an attribute or any string: it can only bear out the test's name
    MENTION_CALL,  // a function that the test calls
    MENTION_TYPE,  // a class or a constant from a namespace or family of ops
    MENTION_NAMED, // a string given where an op's name goes
} MentionKind;

typedef struct {
    Name text;
    int line;
    guint8 kind;    // MentionKind
    guint8 running; // Running: one parameter of a test can be skipped alone
} Mention;

typedef enum {
    TEST_FUNCTION,
    TEST_SPEC,    // a whole file that describes a model
    TEST_PATTERN, // selects tests that are written elsewhere
} TestForm;

typedef struct {
    const SourceFile *file;
    int line;
    Name symbol;
    Name name;  // the part of the symbol that may tell the op
    Name suite; // its class or suite; may be empty
    Running running;
    TestForm form;
    GArray *mentions; // Mention
} TestCase;

// The tests of one file.
typedef struct {
    const SourceFile *file;
    GArray *cases;      // TestCase
    GHashTable *others; // Name: what tables and helpers mention, outside every test
} TestFile;

// The result is valid until the next test is added.
TestCase *test_file_add(TestFile *tests, const Node *at, Name symbol, Name name, Name suite);
