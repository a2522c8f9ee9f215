// What the readers of each test runner's conventions share.
#pragma once

#include "rules/words.h"
#include "suite/testcase.h"

// A list of rules/words/suite.json.
#define SUITE_WORDS(key) WORDS_AT("suite/" key)

// unittest, pytest, spec files, and include and exclude patterns.
void pytest_read(TestFile *tests, const Unit *unit);

// gtest and its like, and classes and functions named test_*.
void gtest_read(TestFile *tests, const Unit *unit);

// #[test] functions, and those that a macro turns into tests.
void libtest_read(TestFile *tests, const Unit *unit);

// The declarations of one file by name (Name -> Node); of two with one name, the later.
GHashTable *declarations_by_name(const Node *root);

// The name that an expression, or the call of one, ends in; "" where it has none.
Name called_name(const Node *expression);

// What decorators or marks, or a LIST of them, do to a test.
Running running_under(const Node *mark, GHashTable *declarations);

// Whether these statements skip the test before it has checked anything, or may skip it.
Running running_through(const Node *statements, GHashTable *declarations);

// The same for a test's own function, which does not count as run if it is empty.
Running running_of_test(const Node *function, GHashTable *declarations);

// Appends what `node` mentions (Mention). A function's or a class's bodies are entered.
void mentions_find(const Node *node, GHashTable *declarations, GArray *mentions);

// Notes the names in the tables, first arguments and helpers under `node`, which is no test.
void mentions_note_others(const Node *node, GHashTable *others);
