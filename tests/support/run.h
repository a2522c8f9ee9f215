// Runs the built program as a user would, in scratch folders.
#pragma once

#include "base/json.h"

#include <criterion/criterion.h>

typedef struct {
    int status; // 128 + the signal, where one ended it
    char *out;
    char *err;
} Run;

void run_free(Run *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Run, run_free)

// Runs `argv` in `folder`, with no shell.
Run *run_program(const char *folder, const char *const *argv);

// Runs opcov in `folder`; `arguments` is split as a shell would split it.
Run *run_opcov(const char *folder, const char *arguments, ...) G_GNUC_PRINTF(2, 3);

// The run's standard output as JSON. The caller owns it.
cJSON *run_json(const Run *run);

// Asserts exit status 2, no report, and one line of error that holds `cause`.
void assert_refused(const Run *run, const char *cause);

#define assert_contains(text, part) cr_assert(strstr(text, part), "no \"%s\" in:\n%s", part, text)
#define assert_lacks(text, part) cr_assert_null(strstr(text, part), "\"%s\" is in:\n%s", part, text)

// The path of a temporary folder, removed with all in it when the variable goes out of scope.
typedef char Scratch;
Scratch *scratch_new(void);
void scratch_free(Scratch *scratch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scratch, scratch_free)

// `path` is relative to the folder. Writing makes the folders above it; free what is read with g_free.
void scratch_write(const char *folder, const char *path, const char *text);
char *scratch_read(const char *folder, const char *path);

// A path in opcov's own source tree. Free with g_free.
char *source_path(const char *relative);
