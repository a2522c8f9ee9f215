// The test program: one kernel, its reference and this harness. Its arguments are NAME=NUMBER.
#include "call.h"
#include "modes.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static char **arguments;

// Before any constructor of the kernel's, so that opcov can tell a broken runner from a broken kernel.
__attribute__((constructor(101))) static void announce(void) {
    say("start", "version=1");
}

uint64_t option(const char *name, uint64_t fallback) {
    size_t length = strlen(name);
    for (char **argument = arguments; *argument != NULL; argument++)
        if (strncmp(*argument, name, length) == 0 && (*argument)[length] == '=')
            return strtoull(*argument + length + 1, NULL, 10);
    return fallback;
}

int main(int argc, char **argv) {
    arguments = argv;
    if (argc < 2)
        give_up("the runner did not pass the program's arguments on");
    call_set_up((int)option("timeout", 5));
    mode_run();
    fflush(stdout); // What the kernel printed must come before the end.
    say("end", "version=1");
    _exit(0);
}
