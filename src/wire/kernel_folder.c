#include "wire/kernel_folder.h"

#include "scaffold/folder.h"

gboolean kernel_folder_add(const char *folder, const char *op, const char *dialect, GError **error) {
    g_autoptr(Plan) plan = plan_new(error);
    g_autoptr(GPtrArray) todo = g_ptr_array_new_with_free_func(g_free);
    const char *const dtypes[] = {"f32", NULL};
    return plan != NULL && plan_has_kernel(plan, op) &&
           plan_add(plan, &(Wish){op, dtypes, dialect, TRUE}, error) &&
           folder_write(plan, &(FolderOptions){folder, "opcov", FALSE}, todo, error) && todo->len == 0;
}

GHashTable *kernel_folder_ops(const Catalog *catalog) {
    g_autoptr(Plan) plan = plan_new(NULL);
    GHashTable *names = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; plan != NULL && i < catalog->ops->len; i++) {
        const Op *op = catalog->ops->pdata[i];
        if (plan_has_kernel(plan, op->name))
            g_hash_table_add(names, (gpointer)op->name);
    }
    return names;
}
