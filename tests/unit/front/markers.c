#include "front/markers.h"
#include "support/run.h"

Test(markers, are_found_at_every_offset_and_only_whole) {
    const char *markers[] = {"REG_INFO", "_DSP", "REG_INFO_LONGER", "case KIND_", NULL};
    g_autofree MarkerSearch *search = marker_search_new(markers);
    const guint64 expected[] = {1, 2, 5, 8};
    for (guint i = 0; markers[i] != NULL; i++) {
        for (int before = 0; before < 12; before++) {
            for (int after = 0; after < 6; after++) {
                g_autofree char *text = g_strdup_printf("%*s%s%*s", before, "", markers[i], after, "");
                cr_assert_eq(marker_search(search, text, strlen(text)), expected[i], "%s", text);
                text[before] = '?';
                cr_assert_eq(marker_search(search, text, strlen(text)), 0, "%s", text);
            }
        }
    }
}
