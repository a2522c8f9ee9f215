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
    GArray *cases;   // TestCase
    GArray *helpers; // Mention: the names in tables and helpers, outside every test
} TestFile;

TestFile *test_file_new(const SourceFile *file);
void test_file_free(TestFile *tests);

// Finds the tests in the file's unit, where it has one. Safe on any thread.
void test_file_read(TestFile *tests);
