// Conditions as values: atoms, and what is made of them.
#pragma once

#include "logic/cond.h"

typedef enum {
    ABOUT_DOMAIN,     // a word; "" is the default domain
    ABOUT_OPSET,      // a number: the model's opset for the node's domain
    ABOUT_DTYPE,      // a word: the operand's
    ABOUT_SAME_DTYPE, // a truth: the operand's dtype is the other's
    ABOUT_PRESENCE,   // a truth: the operand is given
    ABOUT_RANK,       // a number
    ABOUT_DIMENSION, // a number: the operand's size along `axis` (negative from the end), modulo `modulus` if
                     // set
    ABOUT_ATTRIBUTE, // a number or a word: the attribute `text`
    ABOUT_FLAG,      // a truth: the build flag `text`, which is a macro's name or a comparison on one
    ABOUT_OPAQUE,    // a truth, a number or a word: the expression `text`
} About;

// Where a function takes `abouts`, it has a bit for each About.
#define ALL_ABOUTS G_MAXUINT

typedef struct {
    gint8 is_output;
    gint8 index;
} Operand;

// What an atom speaks of. Members that its kind does not use are zero.
typedef struct {
    About about;
    Operand operand;
    Operand other;
    int axis;
    int modulus;
    const char *text; // copied
} Subject;

// What a subject is asked for as.
typedef enum { SORT_TRUTH, SORT_NUMBER, SORT_WORD } Sort;

Logic *logic_new(void);
Logic *logic_ref(Logic *logic);
void logic_unref(Logic *logic);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Logic, logic_unref)

// Atoms. A subject asked for as a truth, as a number and as a word is three unrelated subjects. Words are an
// open set: a subject may be none of those that were named. G_MININT64 and G_MAXINT64 leave a side open.
Cond logic_holds(Logic *logic, Subject subject);
Cond logic_between(Logic *logic, Subject subject, gint64 least, gint64 most);
Cond logic_is(Logic *logic, Subject subject, const char *word);

Cond logic_not(Logic *logic, Cond a);
Cond logic_and(Logic *logic, Cond a, Cond b);
Cond logic_or(Logic *logic, Cond a, Cond b);

// Work is limited: past the budget, an operation gives up and its result means nothing. This says whether any
// did since the last call, and starts a new budget.
gboolean logic_take_overflow(Logic *logic);

// These two know what ABOUT_SAME_DTYPE and a modulus mean. Ranks and sizes are never negative.
gboolean logic_possible(Logic *logic, Cond a);
gboolean logic_implies(Logic *logic, Cond a, Cond b);

// A condition with as few subjects as it can find, that agrees with `a` wherever `given` holds.
Cond logic_simplify(Logic *logic, Cond a, Cond given);

// Holds where some values of the subjects of those kinds make `a` hold.
Cond logic_forget(Logic *logic, Cond a, guint abouts);

// The same for one subject, of whatever sort.
Cond logic_forget_subject(Logic *logic, Cond a, Subject subject);

// `a`, where a subject that is a truth has that value.
Cond logic_assume(Logic *logic, Cond a, Subject subject, gboolean value);

// How many tests its diagram has.
guint logic_size(Logic *logic, Cond a);

// The subjects (Subject) on which it depends, in an order that follows from the subjects alone. The caller
// frees the array; the texts are the logic's.
GArray *logic_subjects(Logic *logic, Cond a);

// Only those of some kinds, which is far quicker where it has none.
GArray *logic_subjects_about(Logic *logic, Cond a, guint abouts);

// The dtypes (strings, the logic's) that the operand can have where `a` holds; empty where there is no end to
// them.
GPtrArray *logic_dtypes(Logic *logic, Cond a, Operand operand);

// The words (the logic's) that `a` tells apart from an unnamed one, for that subject. The caller frees the
// array.
GPtrArray *logic_named_words(Logic *logic, Cond a, Subject subject);

Cond logic_copy(Logic *to, Logic *from, Cond a);

// A copy in which each subject is what `rename` makes of it; two may become one. `to` may be `from`.
typedef Subject (*Rename)(Subject subject, void *data);
Cond logic_copy_renamed(Logic *to, Logic *from, Cond a, Rename rename, void *data);
