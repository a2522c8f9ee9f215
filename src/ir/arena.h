// Memory that is handed out in order and freed all at once. For one thread at a time.
#pragma once

#include <glib.h>
#include <string.h>

// All zero is an empty one.
typedef struct {
    char *next;
    gsize left;
    gsize total;
    void *chunks;
} Arena;

void *arena_grow(Arena *arena, gsize size);
void arena_clear(Arena *arena);

// Aligned for pointers and doubles, and not zeroed.
static inline void *arena_alloc(Arena *arena, gsize size) {
    size = (size + 7) & ~(gsize)7;
    if (G_UNLIKELY(size >= arena->left))
        return arena_grow(arena, size);
    arena->left -= size;
    arena->next += size;
    return arena->next - size;
}

static inline void *arena_copy(Arena *arena, const void *bytes, gsize size) {
    return size > 0 ? memcpy(arena_alloc(arena, size), bytes, size) : NULL;
}

// ARENA_NEW(arena, Guard, .outer = outer)
#define ARENA_NEW(arena, Type, ...) ((Type *)arena_copy(arena, &(Type){__VA_ARGS__}, sizeof(Type)))
