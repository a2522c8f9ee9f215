// Puts off Ctrl-C and its like until child processes and temporary files are gone.
#pragma once

#include <glib.h>

// From here on such a signal only sets the flag below. One that was ignored stays ignored.
void interrupt_defer(void);

gboolean interrupt_is_pending(void);

// Restores the signals, and ends the program by the one that came, if any did.
void interrupt_deliver(void);
