// Whether folders or files that stand side by side are implementations of one thing.
#pragma once

#include "project/census.h"
#include "project/folders.h"
#include "rules/words.h"

#define LAYOUT(key) WORDS_AT("layout/" key)

// Siblings are compared by their best IDIOM_COUNT idioms, which must have LEAST_OPS in common.
enum { LEAST_OPS = 5, IDIOM_COUNT = 8 };

static inline const Folder *child_at(const Folder *folder, guint index) {
    return folder->children->pdata[index];
}

// FALSE where its name says that it is shared, or a part of something: common, ops, src.
gboolean may_be_member(const Folder *folder);

// Whether its name says that it holds backends.
gboolean is_named_family(const Folder *folder);
gboolean names_backend_class(const char *name);

// `is_member` has a flag for each child. Sets it for those that are like a member, or like each other.
void siblings_mark(Census *census, const Folder *folder, gboolean *is_member, gboolean has_members);

// Whether another of `files` (SourceFile) names many of its ops in the same way.
gboolean siblings_has_twin(Census *census, const GPtrArray *files, SourceFile *file);

// Its stem without the words that all of `files` have. Free with g_free.
char *siblings_own_part(const SourceFile *file, const GPtrArray *files);
