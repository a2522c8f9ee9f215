#include "front/python/python.h"
#include "front/python/reader.h"

static Node *path_of(Reader *reader, const Syntax *dotted) {
    Node *path = NULL;
    SYNTAX_EACH(part, dotted) {
        Name name = tree_text(&reader->tree, part);
        path = path ? make_member(reader->tree.unit, path, name, IR_SCOPED)
                    : tree_leaf(&reader->tree, IR_NAME, name, part);
    }
    return path;
}

static void note_module(Reader *reader, Name module) {
    GPtrArray *modules = reader->tree.unit->includes;
    // Other threads read the list once the skim is over.
    if (reader->tree.unit->root == NULL && (modules->len == 0 || modules->pdata[modules->len - 1] != module))
        g_ptr_array_add(modules, (gpointer)module);
}

void python_import(Reader *reader, const Syntax *statement) {
    Tree *tree = &reader->tree;
    const Syntax *from = syntax_field(statement, "module_name");
    const Syntax *package = syntax_is(from, "relative_import") ? syntax_child(from, 1) : from;
    Name module = tree_text(tree, from);
    if (from != NULL)
        note_module(reader, module);
    for (const Syntax *item = from ? from->next : statement->first; item != NULL; item = item->next) {
        const Syntax *alias = syntax_field(item, "alias"),
                     *dotted = alias ? syntax_field(item, "name") : item;
        Name name = tree_text(tree, dotted);
        Node *target = path_of(reader, from ? package : dotted);
        if (from == NULL) {
            note_module(reader, name);
        } else if (!syntax_is(item, "wildcard_import")) {
            // What is imported from a package may be a module.
            if (!g_ascii_isupper(name[0]))
                note_module(reader, name_printf("%s%s%s", module, package ? "." : "", name));
            target = target ? make_member(tree->unit, target, name, IR_SCOPED)
                            : tree_leaf(tree, IR_NAME, name, item);
        }
        if (target != NULL && (alias != NULL || package != NULL))
            ir_push(tree->unit,
                    TREE_MAKE(tree, IR_ALIAS, alias ? tree_text(tree, alias) : name, item, target));
    }
}

// `folder` is empty or ends with a slash.
static const SourceFile *module_in(const Sources *sources, const char *folder, gsize length,
                                   const char *module) {
    g_autoptr(GString) path = g_string_append(g_string_new_len(folder, (gssize)length), module);
    const SourceFile *file = NULL;
    for (int is_package = *module == '\0'; is_package < 2 && file == NULL; is_package++) {
        g_string_truncate(path, length + strlen(module));
        g_string_append(path, !is_package ? ".py" : *module ? "/__init__.py" : "__init__.py");
        file = g_hash_table_lookup(sources->by_path, path->str);
    }
    return file;
}

// The length of the folder that holds what the first `length` bytes of the path name.
static gsize folder_above(const char *path, gsize length) {
    for (length -= length > 0; length > 0 && path[length - 1] != '/';)
        length--;
    return length;
}

const SourceFile *python_find_import(const Sources *sources, const SourceFile *from, const char *name) {
    gsize dots = strspn(name, "."), folder = strlen(from->path);
    g_autofree char *module = g_strdelimit(g_strdup(name + dots), ".", '/');
    for (gsize i = 0; i < dots; i++)
        folder = folder_above(from->path, folder);
    if (dots > 0)
        return module_in(sources, from->path, folder, module);
    const SourceFile *file = NULL;
    while (file == NULL && folder > 0) {
        folder = folder_above(from->path, folder);
        file = module_in(sources, from->path, folder, module);
    }
    // The root may be the package itself, or hold it in a folder for sources.
    const char *slash = strchr(module, '/');
    if (file == NULL && slash != NULL)
        file = module_in(sources, "", 0, slash + 1);
    return file ? file : module_in(sources, "src/", strlen("src/"), module);
}
