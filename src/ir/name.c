// A hash table that only grows: a thread adds a name by swapping it in at the head of a chain, with no lock.
#include "ir/name.h"

#include <string.h>

enum { BUCKET_BITS = 17, CHUNK = 32 << 10 };

static NameHead *buckets[1 << BUCKET_BITS];

static guint64 load(const char *at, gsize size) {
    guint64 word = 0;
    memcpy(&word, at, size);
    return word;
}

static guint64 mix(guint64 hash, guint64 word) {
    hash = (hash ^ word) * 0x9E3779B97F4A7C15;
    return hash ^ hash >> 32;
}

// Loads overlap, so that no length needs a loop over single bytes.
static inline guint32 hash_text(const char *text, gsize length) {
    guint64 hash = length, last = 0;
    if (length >= 8) {
        for (gsize at = 0; at + 8 < length; at += 8)
            hash = mix(hash, load(text + at, 8));
        last = load(text + length - 8, 8);
    } else if (length >= 4) {
        last = load(text, 4) << 32 | load(text + length - 4, 4);
    } else if (length > 0) {
        last = load(text, 1) << 24 | load(text + length / 2, 1) << 16 | load(text + length - 1, 1) << 8;
    }
    return (guint32)(mix(hash, last) * 0x9E3779B97F4A7C15 >> 32);
}

// Chunks are chained, since one whose only name lost the race for its bucket would have no pointer to it.
static char *chunk_new(gsize size) {
    static void *last;
    void **chunk = g_malloc0(sizeof(guint64) + size);
    *chunk = __atomic_exchange_n(&last, chunk, __ATOMIC_RELAXED);
    return (char *)chunk + sizeof(guint64);
}

static NameHead *head_new(const char *text, gsize length, guint32 hash) {
    static _Thread_local char *next;
    static _Thread_local gsize left;
    gsize size = (offsetof(NameHead, text) + length + 1 + 7) & ~(gsize)7;
    if (next == NULL || size > left) {
        left = MAX(size, CHUNK);
        next = chunk_new(left);
    }
    NameHead *head = (NameHead *)next;
    next += size;
    left -= size;
    head->hash = hash;
    head->length = (guint32)length;
    memcpy(head->text, text, length);
    return head;
}

// Most names are short, and a call of memcmp would cost more than comparing them does.
static inline gboolean are_equal(const char *a, const char *b, gsize length) {
    if (length < 4)
        return length == 0 ||
               (a[0] == b[0] && a[length / 2] == b[length / 2] && a[length - 1] == b[length - 1]);
    if (length < 8)
        return load(a, 4) == load(b, 4) && load(a + length - 4, 4) == load(b + length - 4, 4);
    gsize at = 0;
    while (at + 8 < length && load(a + at, 8) == load(b + at, 8))
        at += 8;
    return at + 8 >= length && load(a + length - 8, 8) == load(b + length - 8, 8);
}

static inline Name find(const NameHead *head, const char *text, gsize length, guint32 hash) {
    for (; head != NULL; head = head->next) {
        if (head->hash == hash && head->length == length && are_equal(head->text, text, length))
            return head->text;
    }
    return NULL;
}

G_GNUC_NO_INLINE static Name add(NameHead **bucket, NameHead *first, const char *text, gsize length,
                                 guint32 hash) {
    NameHead *head = head_new(length ? text : "", length, hash);
    head->next = first;
    while (
        !__atomic_compare_exchange_n(bucket, &head->next, head, FALSE, __ATOMIC_RELEASE, __ATOMIC_ACQUIRE)) {
        Name rival = find(head->next, head->text, head->length, head->hash);
        if (rival != NULL)
            return rival;
    }
    return head->text;
}

Name name_intern(const char *text, gsize length) {
    guint32 hash = hash_text(text, length);
    NameHead **bucket = &buckets[hash >> (32 - BUCKET_BITS)];
    NameHead *first = __atomic_load_n(bucket, __ATOMIC_ACQUIRE);
    Name name = find(first, text, length, hash);
    return name ? name : add(bucket, first, text, length, hash);
}

Name name_of(const char *text) {
    return text ? name_intern(text, strlen(text)) : NULL;
}

Name name_printf(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return name_of(text);
}
