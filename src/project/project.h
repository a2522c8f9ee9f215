// A folder to scan, with what the command line and its opcov.json say about it.
#pragma once

#include "base/json.h"
#include "discover/survey.h"
#include "project/flags.h"

// The command line's part. Any member may be NULL.
typedef struct {
    char **backends; // NAME=PATH[,PATH...]
    char **tests;
    char **rules;
    char **excludes;
    char **defines;
    char **includes;
    char **ops;
    char *compile_commands;
    char *config;
    char *dialect;
    const char *work_tree; // where the folder is a copy of a revision: the one that has the build
    gboolean exact_names;
    int jobs;
} ScanOptions;

typedef struct {
    ScanPlan *plan;
    cJSON *config; // or NULL
    char *config_path;
    BuildFlags *flags;
    gboolean finds_backends; // none was named, so the plan's are candidates
} Project;

// With `ignore_config`, the folder's own opcov.json is not read.
Project *project_open(const Catalog *catalog, const char *folder, const ScanOptions *options,
                      gboolean ignore_config, GError **error);
void project_free(Project *project);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Project, project_free)

// Runs the plan, and keeps those of its candidates that turn out to be backends.
Survey *project_survey(Project *project, GError **error);
