// Rust, through tree-sitter's grammar.
//
// An error is thrown: `Err(e)`, `bail!` and `panic!` are IR_THROW, and `Ok(v)`, `Some(v)` and `v?` are `v`.
// Each `impl` block is a class whose base is its trait. The name of a macro that is called keeps its `!`.
#pragma once

#include "front/source_set.h"

Unit *rust_skim(const Sources *sources, const SourceFile *file);

// `name` is a path that starts with `crate`, `self` or `super`.
const SourceFile *rust_find_module(const Sources *sources, const SourceFile *from, const char *name);

// An IR_SCOPE of the items that are built only for tests, which are not under the unit's root.
const Node *rust_test_items(const Unit *unit);
