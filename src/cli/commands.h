// Every command, in the order of `opcov --help`. Each is defined in the file of its name.
#pragma once

#include "cli/cli.h"

// clang-format off
#define OPCOV_COMMANDS(X) \
    X(scan) \
    X(fit) \
    X(init) \
    X(explain) \
    X(diff) \
    X(ops) \
    X(scaffold) \
    X(wire) \
    X(check) \
    X(bench)
// clang-format on

#define DECLARE_COMMAND(name) extern const Command name##_command;
OPCOV_COMMANDS(DECLARE_COMMAND)
#undef DECLARE_COMMAND
