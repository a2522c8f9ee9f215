// What the command line and opcov.json say about a folder to scan.
#pragma once

#include "base/json.h"
#include "project/flags.h"
#include "rules/plan.h"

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
    gboolean finds_backends; // none was named, so the survey finds them
} Project;
