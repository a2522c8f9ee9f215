// The ops that opcov knows (rules/ops/), and what each framework calls them (rules/dialects/).
#pragma once

#include <glib.h>

typedef struct {
    const char *name;
    const char *value; // the default as a C constant, or NULL where there is none
} OpParameter;

typedef struct {
    const char *name;
    const char *class;
    const char *definition;
    const char *variant_of; // the op that it is mistaken for, or NULL: gelu for gelu_tanh
    int arity;              // tensor inputs; -1 for any number
    char **synonyms;
    char **composed_of; // ops from which it can be built; may be empty
    OpParameter *parameters;
    guint parameter_count;
    const char *case_of;    // the wider op that other frameworks have in its place, or NULL: conv for conv2d
    OpParameter *case_when; // what makes a node of that op one of this: its "rank", or an attribute's value
    guint case_when_count;  // 0 where only a converter could say
    gboolean needs_dialect; // its name is too common a word to be taken for an op, unless a dialect says so
} Op;

typedef struct {
    const char *name;
    const char *description;
    const char *domain;          // the ONNX domain whose ops these are, or NULL
    const char *internal_domain; // one to which a runtime may move its nodes, or NULL
    char **markers;              // a source that imports or includes one of these speaks the dialect
    char **vocabulary;           // all its ops, as it spells them
    GPtrArray *departures;       // the spellings that `meanings` holds, as written
    GHashTable *meanings;        // folded spelling -> GPtrArray of Op, where it departs from the catalogue
    GHashTable *data_inputs; // Op -> the index of the input that holds its data, where that is not the first
    GHashTable *most_inputs; // Op -> how many inputs it can have
    gboolean pads_shapes;    // a tensor has a size of 1 along every axis before its first
} Dialect;

typedef struct {
    GPtrArray *ops;       // Op, sorted by name
    GPtrArray *dialects;  // Dialect, sorted by name
    GHashTable *by_name;  // folded name -> Op
    GHashTable *meanings; // folded name or synonym -> GPtrArray of Op
    GStringChunk *strings;
} Catalog;

// Fails only if the built-in files are faulty. Look-ups are safe from any thread.
Catalog *catalog_load(GError **error);
void catalog_free(Catalog *catalog);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Catalog, catalog_free)

// The op of that name, folded but with no synonyms; or NULL.
const Op *catalog_op(const Catalog *catalog, const char *name);

// The ops (Op) that a folded spelling stands for, in `dialect` if there is one; or NULL.
const GPtrArray *catalog_meanings(const Catalog *catalog, const Dialect *dialect, const char *folded);

// The same for a spelling as written.
const GPtrArray *catalog_look_up(const Catalog *catalog, const Dialect *dialect, const char *spelling);

// The one op that a user means by `spelling`; the error offers the nearest name.
const Op *catalog_require(const Catalog *catalog, const char *spelling, GError **error);

const Dialect *catalog_dialect(const Catalog *catalog, const char *name);

// Which input holds the op's data, rather than its weights or an axis. Either argument may be NULL.
guint dialect_data_input(const Dialect *dialect, const Op *op);

// How many inputs a node of the op can have, or 0 where that is not known. Either argument may be NULL.
guint dialect_most_inputs(const Dialect *dialect, const Op *op);

// The dialect of an ONNX domain, where "" is ai.onnx; or NULL.
const Dialect *catalog_domain_dialect(const Catalog *catalog, const char *domain);

// catalog_look_up for a name from a user's list, which may carry a namespace, a prefix or an overload
// (aten::add.Tensor, OP_RELU, kRelu). A namespace that is a dialect's name or marker selects that dialect.
const GPtrArray *catalog_look_up_listed(const Catalog *catalog, const Dialect *dialect, const char *spelling);
