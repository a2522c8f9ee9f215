// A report as a list of remarks on source lines, which is all that SARIF, GitHub and GitLab can hold.
#pragma once

#include "matrix/filter.h"
#include "report/style.h"

typedef enum { LEVEL_NOTE, LEVEL_WARNING } Level;

typedef struct {
    const char *id; // a finding's, or "op-" and a gap's status, or "diagnostic", or "unneeded-waiver"
    const char *description;
    Level level;
} AnnotationKind;

// Ends with a null id.
extern const AnnotationKind ANNOTATION_KINDS[];

typedef struct {
    const AnnotationKind *kind;
    char *title;
    char *message;
    char *path;        // from the root of the repository; never empty
    int line;          // at least 1
    char *fingerprint; // differs for each, and survives moved code
} Annotation;

// Findings, then diagnostics, then gaps (Annotation), less the waived ones. The caller frees the array.
GArray *annotations_of(const Selection *selection, const Style *style);

// A gap in one line: what it is, and what helps to close it. Free with g_free.
char *gap_describe(const Report *report, CellAt gap);

// What a working cell takes on trust, or NULL. Free with g_free.
char *assumption_describe(const Cell *cell);
