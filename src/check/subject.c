#include "check/subject.h"

gboolean subject_is_unary_f32(const Subject *subject) {
    return g_str_equal(subject->kernel->signature, "unary") && g_str_equal(subject->kernel->dtype, "f32");
}

char *subject_safe_path(const char *path) {
    return g_strconcat(*path == '-' || *path == '@' ? "./" : "", path, NULL);
}
