#include "match/dtype.h"

#include "catalog/name.h"
#include "parse/token.h"
#include "parse/words.h"

const char *const TYPE_NAMES[] = {"f16", "bf16", "f32", "f64", "i8",   "u8", "i16", "u16",
                                  "i32", "u32",  "i64", "u64", "bool", "q8", "qs8", NULL};

// Folded, in the order of TYPE_NAMES.
static const char *const SPELLINGS[DTYPE_COUNT] = {
    "f16 fp16 float16 float16t half mlfloat16",
    "bf16 bfp16 bfloat16 bfloat16t",
    "f32 fp32 float32 float32t float",
    "f64 fp64 float64 float64t double",
    "i8 s8 int8 int8t",
    "u8 uint8 uint8t",
    "i16 s16 int16 int16t",
    "u16 uint16 uint16t",
    "i32 s32 int32 int32t int",
    "u32 uint32 uint32t",
    "i64 s64 int64 int64t",
    "u64 uint64 uint64t",
    "bool bool8 boolean",
    "q8 qu8 quint8 quant8 quant8asym quant8asymm quantuint8asymm qasymm8 qasymmu8",
    "qs8 qint8 quant8signed quant8asymmsigned quantint8asymm qasymm8signed qasymms8",
};

int dtype_exact(const char *text, gsize length) {
    char folded[NAME_SIZE];
    if (!name_fold(text, length, folded) || !strchr("fhmbdisuq", folded[0]))
        return -1;
    Token word = {.text = folded, .length = strlen(folded)};
    if (!strchr("8624tfeldmn", folded[word.length - 1]))
        return -1;
    for (int i = 0; i < DTYPE_COUNT; i++) {
        if (token_among(&word, SPELLINGS[i]))
            return i;
    }
    return -1;
}

int dtype_of_constant(const char *text, gsize length) {
    for (gsize at = 0; at < length && length < NAME_SIZE; at++) {
        int dtype = name_word_starts(text, at) ? dtype_exact(text + at, length - at) : -1;
        if (dtype < 0)
            continue;
        // ROUND_HALF and TO_INT end in a type's name too.
        gboolean is_sized = g_ascii_isdigit(text[length - 1]);
        return at == 0 || is_sized || words_in(text, at, "type dtype datatype dt k tensor* precision") ? dtype
                                                                                                       : -1;
    }
    return -1;
}
