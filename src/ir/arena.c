#include "ir/arena.h"

// Most units are small, and a scan holds thousands: a chunk is a share of what the arena has so far.
enum { SMALLEST_CHUNK = 2 << 10, LARGEST_CHUNK = 64 << 10, HEADER = 8 };

void *arena_grow(Arena *arena, gsize size) {
    gsize usual = CLAMP(arena->total / 4, SMALLEST_CHUNK, LARGEST_CHUNK), room = MAX(size, usual);
    char *chunk = g_malloc(HEADER + room);
    memcpy(chunk, (const void *)&arena->chunks, sizeof(void *));
    arena->chunks = chunk;
    arena->total += room;
    if (room - size > arena->left) {
        arena->next = chunk + HEADER + size;
        arena->left = room - size;
    }
    return chunk + HEADER;
}

void arena_clear(Arena *arena) {
    for (void *chunk = arena->chunks, *older; chunk != NULL; chunk = older) {
        older = *(void **)chunk;
        g_free(chunk);
    }
    *arena = (Arena){0};
}
