#include "parse/compiler.h"
void preprocessed_free(Preprocessed *preprocessed) {
    (void)preprocessed;
}
gboolean preprocessed_skips(const Preprocessed *preprocessed, guint line) {
    return preprocessed && line;
}
const MacroSite *preprocessed_macro(const Preprocessed *preprocessed, const char *name) {
    return preprocessed ? g_hash_table_lookup(preprocessed->macros, name) : NULL;
}
