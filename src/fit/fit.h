// Puts models to the backends of a scan.
#pragma once

#include "catalog/catalog.h"
#include "fit/result.h"

typedef struct {
    char **backends; // those to judge; NULL for all
    gboolean exact_names;
    GArray *assumptions; // Assumption, each marked if a condition asks for it; or NULL
} FitOptions;

// The result borrows the report and the models (Model).
Fit *fit_new(const Catalog *catalog, const Report *report, const GPtrArray *models, FitOptions options,
             GError **error);
void fit_free(Fit *fit);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Fit, fit_free)

// Fails if the model is a workload in a dialect that the catalogue lacks.
gboolean fit_check_dialect(const Catalog *catalog, const Model *model, GError **error);
