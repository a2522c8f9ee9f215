#include "base/inputs.h"

#include "base/error.h"

#include <pthread.h>
#include <sys/stat.h>

// One set for the process: a reader that had to be handed it could be written without it.
static GHashTable *noted; // GBytes, from identify()
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static GBytes *identify(const struct stat *status) {
    const guint64 identity[] = {status->st_dev, status->st_ino};
    return g_bytes_new(identity, sizeof identity);
}

void inputs_note_status(const struct stat *status) {
    if (!S_ISREG(status->st_mode))
        return;
    pthread_mutex_lock(&lock);
    if (noted == NULL)
        noted = g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    g_hash_table_add(noted, identify(status));
    pthread_mutex_unlock(&lock);
}

void inputs_note(const char *path) {
    struct stat status;
    if (stat(path, &status) == 0)
        inputs_note_status(&status);
}

gboolean inputs_hold(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0)
        return FALSE;
    g_autoptr(GBytes) identity = identify(&status);
    pthread_mutex_lock(&lock);
    gboolean is_input = noted != NULL && g_hash_table_contains(noted, identity);
    pthread_mutex_unlock(&lock);
    return is_input;
}

gboolean inputs_spare(const char *path, GError **error) {
    return !inputs_hold(path) ||
           fail(error, "this run reads %s, so it will not write there; name another file", path);
}
