// A kernel under test: its files, its operands, and what it is held to.
#pragma once

#include "check/toolchain.h"
#include "scaffold/library.h"
#include "scaffold/manifest.h"

enum { SUBJECT_MOST_PARAMETERS = 16 }; // as in the harness

typedef struct {
    const Kernel *kernel;
    char *name;         // OP_DTYPE
    const char *folder; // holds the reference and opcov_kernels.h
    const char *prefix;
    const Shaped *shaped; // NULL for an elementwise op
    Interface interface;
    gboolean has_plan;   // its planned form is tested too
    GPtrArray *shapes;   // the user's own, as words
    GPtrArray *unpassed; // fields of the shape, and optional operands, that the user's function does not take
    GPtrArray *sources;  // what to compile for the kernel
    char *included;      // the user's file that the first of them needs before its own text, or NULL
    char *signature;     // how the adapter calls the user's function, or NULL
    GPtrArray *texts;    // the kernel's files with their headers
    Section *stepwise;   // what a formula with no bound is judged by, or NULL
    char *hash;          // of those and the reference's
    double ulp;          // negative: no bound, or for a shaped op its reference's
    gboolean promised;   // held to the whole promise, not only to an error bound
    gboolean fixed_parameters; // the kernel takes none, so only the defaults apply
    gboolean is_portable;      // a build for another processor would run the same source
    gboolean from_skeleton;    // opcov has no kernel for the op
    gboolean is_todo, reference_edited, kernel_edited;
} Subject;

typedef struct {
    char *folder;
    Manifest *manifest;
    Library *library;
    Catalog *catalog;
    cJSON *fit;       // the request's report, or NULL
    GPtrArray *items; // Subject
} Subjects;

gboolean subject_is_unary_f32(const Subject *subject);

// `path` in a form that a compiler cannot take for a flag. Free with g_free.
char *subject_safe_path(const char *path);
