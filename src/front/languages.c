#include "front/languages.h"

#include "front/c/c.h"
#include "front/data/yaml.h"
#include "front/python/python.h"
#include "front/rust/rust.h"

#include <string.h>

#define EXTENSIONS(...)                                                                                      \
    (const char *const[]) {                                                                                  \
        __VA_ARGS__, NULL                                                                                    \
    }

static const FrontEnd FRONT_ENDS[] = {
    {LANGUAGE_C, EXTENSIONS("c", "cc", "cpp", "cxx", "c++", "cu", "hip", "m", "mm"), c_skim, c_find_include},
    {LANGUAGE_C_HEADER,
     EXTENSIONS("h", "hh", "hpp", "hxx", "h++", "cuh", "inc", "inl", "ipp", "tpp", "tcc", "def", "lst", "tbl",
                "x"),
     c_skim, c_find_include},
    {LANGUAGE_PYTHON, EXTENSIONS("py"), python_skim, python_find_import},
    {LANGUAGE_RUST, EXTENSIONS("rs"), rust_skim, rust_find_module},
    {LANGUAGE_YAML, EXTENSIONS("yaml", "yml"), yaml_skim, NULL},
};

const FrontEnd *front_end_for(Language language) {
    for (gsize i = 0; i < G_N_ELEMENTS(FRONT_ENDS); i++) {
        if (FRONT_ENDS[i].language == language)
            return &FRONT_ENDS[i];
    }
    return NULL;
}

Language language_of(const char *path) {
    const char *dot = strrchr(path, '.');
    for (gsize i = 0; dot != NULL && i < G_N_ELEMENTS(FRONT_ENDS); i++) {
        for (const char *const *extension = FRONT_ENDS[i].extensions; *extension != NULL; extension++) {
            if (g_ascii_strcasecmp(dot + 1, *extension) == 0)
                return FRONT_ENDS[i].language;
        }
    }
    return LANGUAGE_OTHER;
}
