#include "project/siblings.h"

#include "base/strings.h"
#include "discover/devices.h"
#include "discover/parts.h"

#include <string.h>

// What a family of processors shares, as in arm_common, has kernels that are in none of its members.
static gboolean only_helps(const Folder *folder) {
    return words_in(LAYOUT("shared"), folder->name) && !words_in(LAYOUT("devices"), folder->name);
}

gboolean may_be_member(const Folder *folder) {
    return !only_helps(folder) && !words_are(LAYOUT("plain"), folder->name) &&
           !words_are(LAYOUT("not_backends"), folder->name) && !words_are(LAYOUT("fronts"), folder->name);
}

gboolean is_named_family(const Folder *folder) {
    return folder->parent != NULL && words_are(LAYOUT("families"), folder->name);
}

static GPtrArray *idioms_of(Census *census, const Folder *folder) {
    g_autoptr(GPtrArray) files = folder_files(folder);
    return census_idioms(census, files);
}

// As math/ and nn/ do, they name their files or register their ops in one way, and have few ops in common.
static gboolean are_categories(const Folder *a, const GPtrArray *a_idioms, const Folder *b,
                               const GPtrArray *b_idioms) {
    for (guint i = 0; i < MIN(a_idioms->len, IDIOM_COUNT); i++) {
        const Idiom *left = a_idioms->pdata[i];
        for (guint j = 0; (left->is_file || words_in(WORDS("registering"), left->text)) &&
                          j < MIN(b_idioms->len, IDIOM_COUNT);
             j++) {
            const Idiom *right = b_idioms->pdata[j];
            guint fewer = MIN(idiom_size(left), idiom_size(right));
            if (left->text == right->text && fewer >= LEAST_OPS &&
                4 * idioms_share(left, a->name, right, b->name) < fewer)
                return TRUE;
        }
    }
    return FALSE;
}

// Files' names and case labels are alike in all that deals with ops, so they show nothing.
static gboolean are_alike(const Folder *a, const GPtrArray *a_idioms, const Folder *b,
                          const GPtrArray *b_idioms, gboolean needs_call) {

    for (guint i = 0; i < MIN(a_idioms->len, IDIOM_COUNT); i++) {
        const Idiom *left = a_idioms->pdata[i];
        gboolean tells =
            left->is_call ||
            (!needs_call && (left->text[0] == '0' + SIGHT_FUNCTION || left->text[0] == '0' + SIGHT_CLASS));
        for (guint j = 0; tells && j < MIN(b_idioms->len, IDIOM_COUNT); j++) {
            const Idiom *right = b_idioms->pdata[j];
            guint shared = idioms_share(left, a->name, right, b->name);
            if (shared >= LEAST_OPS && 2 * shared >= MIN(idiom_size(left), idiom_size(right)) &&
                2 * idiom_size(left) >= idiom_size(a_idioms->pdata[0]) &&
                2 * idiom_size(right) >= idiom_size(b_idioms->pdata[0]))
                return TRUE;
        }
    }
    return FALSE;
}

static gboolean derives_from(Census *census, const Folder *folder, Name base) {
    for (guint i = 0; i < folder->files->len; i++) {
        if (g_ptr_array_find((GPtrArray *)census_bases(census, folder->files->pdata[i]), base, NULL))
            return TRUE;
    }
    return FALSE;
}

gboolean names_backend_class(const char *name) {
    return words_mark(LAYOUT("backend_classes"), name).last != 0;
}

// Whether it implements a backend's interface: one that is named so, or that most of `models` implement.
static gboolean implements_interface(Census *census, const Folder *folder, const GPtrArray *models) {
    for (guint i = 0; i < folder->files->len; i++) {
        const GPtrArray *bases = census_bases(census, folder->files->pdata[i]);
        for (guint j = 0; j < bases->len; j++) {
            guint others = 0;
            for (guint k = 0; k < models->len; k++)
                others += derives_from(census, models->pdata[k], bases->pdata[j]);
            if (names_backend_class(bases->pdata[j]) || (others >= 2 && 2 * others > models->len))
                return TRUE;
        }
    }
    return FALSE;
}

// As c908_opt beside c906_opt: their names have several words, and start or end with the same one.
static gboolean is_named_like(const Folder *folder, const GPtrArray *models) {
    const char *last = strrchr(folder->name, '_');
    gsize first = strcspn(folder->name, "_") + 1;
    for (guint i = 0; last != NULL && i < models->len; i++) {
        const char *other = ((const Folder *)models->pdata[i])->name;
        if (g_str_has_suffix(other, last) || strncmp(other, folder->name, first) == 0)
            return TRUE;
    }
    return FALSE;
}

static gboolean holds_backends(const Folder *folder) {
    guint devices = 0;
    for (guint i = 0; i < folder->children->len; i++) {
        devices += name_is_device(child_at(folder, i)->name);
        if (holds_backends(child_at(folder, i)))
            return TRUE;
    }
    return devices >= 2 || (is_named_family(folder) && folder->children->len > 0);
}

void siblings_mark(Census *census, const Folder *folder, gboolean *is_member, gboolean has_members) {
    guint count = folder->children->len;
    g_autoptr(GPtrArray) idioms = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    g_autofree gboolean *is_open = g_new(gboolean, count);
    guint open = 0;
    for (guint i = 0; i < count; i++) {
        const Folder *child = child_at(folder, i);
        open += is_open[i] = !is_member[i] && may_be_member(child) && !holds_backends(child) &&
                             !words_in(LAYOUT("variants"), child->name);
        if (is_open[i] || is_member[i])
            g_ptr_array_extend_and_steal(files, folder_files(child));
    }
    if (open < (has_members ? 1 : 2))
        return;
    census_take(census, files);
    for (guint i = 0; i < count; i++)
        g_ptr_array_add(idioms, is_open[i] || is_member[i] ? idioms_of(census, child_at(folder, i))
                                                           : g_ptr_array_new());
    gboolean has_categories = FALSE;
    for (guint i = 0; i < count; i++) {
        for (guint j = 0; j < i && !has_categories; j++)
            has_categories =
                are_categories(child_at(folder, i), idioms->pdata[i], child_at(folder, j), idioms->pdata[j]);
    }
    g_autofree gboolean *is_model = g_memdup2(is_member, count * sizeof *is_member);
    g_autoptr(GPtrArray) models = g_ptr_array_new(), joined = g_ptr_array_new();
    for (guint i = 0; i < count; i++) {
        if (is_model[i])
            g_ptr_array_add(models, folder->children->pdata[i]);
    }
    for (guint i = 0; i < count; i++) {
        const Folder *child = child_at(folder, i);
        if (!is_open[i])
            continue;
        is_member[i] = has_members && implements_interface(census, child, models);
        for (guint j = 0; j < count && !is_member[i]; j++) {
            const Folder *other = child_at(folder, j);
            gboolean may_compare = is_model[j] || (!has_categories && is_open[j]);
            is_member[i] = i != j && may_compare &&
                           are_alike(child, idioms->pdata[i], other, idioms->pdata[j], !is_model[j]);
        }
        if (is_member[i])
            g_ptr_array_add(joined, (gpointer)child);
    }
    for (guint i = 0; !has_categories && i < count; i++)
        is_member[i] |= is_open[i] && is_named_like(child_at(folder, i), joined);
}

char *siblings_own_part(const SourceFile *file, const GPtrArray *files) {
    g_autofree char *stem = source_stem(file);
    g_auto(GStrv) words = g_strsplit_set(stem, "_-", -1);
    g_autoptr(GPtrArray) own = g_ptr_array_new();
    for (char **word = words; *word != NULL; word++) {
        gboolean is_shared = !name_is_device(*word);
        for (guint i = 0; i < files->len; i++)
            is_shared &= name_picks(*word, source_name(files->pdata[i]));
        if (!is_shared)
            g_ptr_array_add(own, *word);
    }
    return own->len ? strings_join(own, "_") : g_steal_pointer(&stem);
}

static GPtrArray *idioms_of_file(Census *census, SourceFile *file) {
    g_autoptr(GPtrArray) alone = g_ptr_array_new();
    g_ptr_array_add(alone, file);
    return census_idioms(census, alone);
}

gboolean siblings_has_twin(Census *census, const GPtrArray *files, SourceFile *file) {
    g_autoptr(GPtrArray) own = idioms_of_file(census, file);
    g_autofree char *stem = source_stem(file);
    for (guint i = 0; own->len > 0 && i < files->len; i++) {
        g_autofree char *other_stem = source_stem(files->pdata[i]);
        // A file that checks the ops of another is a step of the same backend.
        if (words_in(WORDS("checking"), stem) != words_in(WORDS("checking"), other_stem))
            continue;
        g_autoptr(GPtrArray) other = idioms_of_file(census, files->pdata[i]);
        guint shared = other->len ? idioms_share(own->pdata[0], stem, other->pdata[0], other_stem) : 0;
        if (files->pdata[i] != file && shared >= LEAST_OPS - 1 &&
            2 * shared >= MIN(idiom_size(own->pdata[0]), idiom_size(other->pdata[0])))
            return TRUE;
    }
    return FALSE;
}
