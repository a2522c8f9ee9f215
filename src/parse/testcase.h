// A test, in any language, and the names that it mentions.
#pragma once

#include "parse/sources.h"

typedef enum { RUNS_ALWAYS, RUNS_SOMETIMES, RUNS_NEVER } Running;

typedef enum {
    MENTION_HINT,  // an operator, an attribute or any string: it can only bear out the test's name
    MENTION_CALL,  // a function that the test calls
    MENTION_TYPE,  // a class or a constant from a namespace or family of ops
    MENTION_NAMED, // a string given where an op's name goes
} MentionKind;

typedef struct {
    const char *text;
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
    const char *symbol;
    const char *name;  // the part of the symbol that may tell the op
    const char *suite; // its class or suite; may be empty
    Running running;
    TestForm form;
    GArray *mentions; // Mention
} TestCase;

// The tests of one file.
typedef struct {
    const SourceFile *file;
    GArray *cases;      // TestCase
    GPtrArray *imports; // strings
    GStringChunk *strings;
    int error_line; // of the first syntax error, or 0
} TestFile;

TestFile *test_file_new(const SourceFile *file);
void test_file_free(TestFile *tests);

// The result is valid until the next test is added.
TestCase *test_file_add(TestFile *tests, int line, const char *symbol, const char *name, const char *suite);

// Does nothing for a text that is too long to be an op's name.
void test_mention(TestFile *tests, TestCase *test, Mention mention, gsize length);

// Whether a function or keyword of that name takes an op's name: make_node, OpTester, op_type.
gboolean takes_op_name(const char *name, gsize length);

// unittest, pytest, spec files, and include and exclude patterns.
void python_read_tests(TestFile *tests);

// gtest and its like, and classes and functions named test_*. The file has been parsed.
void c_read_tests(TestFile *tests);
