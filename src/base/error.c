#include "base/error.h"

static GQuark domain(void) {
    return g_quark_from_static_string("opcov");
}

gboolean fail(GError **error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(domain(), ERROR_OTHER, format, arguments));
    va_end(arguments);
    return FALSE;
}

gboolean fail_as(GError **error, ErrorKind kind, const char *message) {
    g_set_error_literal(error, domain(), (int)kind, message);
    return FALSE;
}

gboolean error_is(const GError *error, ErrorKind kind) {
    return g_error_matches(error, domain(), (int)kind);
}
