// Asks libclang's preprocessor about one file. It may crash or run away, so call it in a child process.
#pragma once

#include <stdio.h>

// Each line of an answer starts with one of these.
enum {
    ANSWERED_SKIPPED = 's',    // "FIRST LAST": the lines of a skipped branch, with its directives
    ANSWERED_UNDECIDED = 'u',  // "FIRST LAST WHY": lines where the build's compiler may take other branches
    ANSWERED_MACRO = '#',      // the line is a #define from the flags or from another file
    ANSWERED_INCLUDE = 'i',    // the path of an included file that is not the system's
    ANSWERED_PROBLEM = 'p',    // why the skipped branches cannot be trusted
    ANSWERED_NO_LIBRARY = 'x', // why libclang could not be loaded
    ANSWERED_END = 'e',
};

// `text` is the file's. `flags` ends with NULL, and may hold doubts (front/c/doubt.h).
void libclang_answer(const char *path, const char *text, char *const *flags, FILE *out);
