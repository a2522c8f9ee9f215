#include "sizes.h"

#include "verdict.h"

#include <stdio.h>
#include <stdlib.h>

// Products of a few sizes must not wrap round.
enum { LARGEST_SIZE = 1 << 26 };

void *record_set(Record *record, const void *bytes, size_t size) {
    if (size > RECORD_SIZE)
        give_up("a struct is too large for a record");
    record->size = size;
    record->member.pointer = NULL;
    return memcpy(record->bytes, bytes, size);
}

void *record_array(Record *record, const char *name, void *pointer, size_t count, size_t size) {
    record->member.name = name;
    record->member.pointer = pointer;
    record->member.count = count;
    record->member.size = size;
    return reserve(&record->member.elements, &record->member.capacity, count * size);
}

float family_number(const size_t *sizes, int index) {
    return strtof(dimension(index)->labels[sizes[index]], NULL);
}

int dimension_count(void) {
    int count = 0;
    while (dimension(count)->name != NULL)
        count++;
    return count;
}

int dimension_named(const char *name) {
    for (int i = 0; dimension(i)->name != NULL; i++)
        if (strcmp(dimension(i)->name, name) == 0)
            return i;
    return -1;
}

static int list_length(int first) {
    int length = 1;
    while (dimension(first)->count != NULL && dimension(first + length)->name != NULL &&
           strcmp(dimension(first + length)->name, dimension(first)->name) == 0)
        length++;
    return length;
}

Span sizes_span(const Sizes *sizes, int first) {
    if (dimension(first)->count == NULL)
        return (Span){first, 1};
    int count = (int)sizes->of[dimension_named(dimension(first)->count)];
    return (Span){first + list_length(first) - count, count};
}

void sizes_describe(const Sizes *sizes, char *text, size_t size) {
    text[0] = '\0';
    for (int i = 0; dimension(i)->name != NULL; i += list_length(i)) {
        const Dimension *d = dimension(i);
        bool is_usual = !(d->flags & (SWEPT | CHOICE)) && d->count == NULL && sizes->of[i] == d->low;
        if (is_usual || (d->flags & DERIVED))
            continue;
        append(text, size, "%s%s ", text[0] ? ", " : "", d->name);
        Span span = sizes_span(sizes, i);
        for (int k = 0; k < span.count; k++)
            if (d->labels != NULL)
                append(text, size, "%s", d->labels[sizes->of[i]]);
            else
                append(text, size, "%s%zu", k ? "x" : "", sizes->of[span.first + k]);
    }
}

static bool read_label(Sizes *sizes, int index, const char *value, char *problem) {
    const Dimension *d = dimension(index);
    snprintf(problem, SIZES_TEXT, "%s is one of", d->name);
    for (size_t i = 0; i <= d->high; i++) {
        append(problem, SIZES_TEXT, "%s %s", i ? "," : "", d->labels[i]);
        if (strcmp(d->labels[i], value) == 0) {
            sizes->of[index] = i;
            return true;
        }
    }
    return false;
}

static bool read_numbers(Sizes *sizes, int first, const char *value, char *problem) {
    const Dimension *d = dimension(first);
    int length = list_length(first), count = 1;
    for (const char *at = value; *at != '\0'; at++)
        count += *at == 'x';
    snprintf(problem, SIZES_TEXT, "%s takes at most %d number%s", d->name, length, length > 1 ? "s" : "");
    if (count > length)
        return false;
    if (d->count != NULL)
        sizes->of[dimension_named(d->count)] = (size_t)count;
    for (int i = first + length - count; i < first + length; i++) {
        char *end;
        sizes->of[i] = strtoull(value, &end, 10);
        size_t low = dimension(i)->flags & EMPTY ? 0 : dimension(i)->low;
        size_t high = d->flags & CHOICE ? d->high : LARGEST_SIZE;
        snprintf(problem, SIZES_TEXT, "%s must be a number from %zu to %zu", d->name, low, high);
        if (end == value || (*end != 'x' && *end != '\0') || sizes->of[i] < low || sizes->of[i] > high)
            return false;
        value = end + 1;
    }
    return true;
}

static bool read_pair(Sizes *sizes, const char *name, const char *value, char *problem) {
    bool is_whole = dimension_named(name) >= 0, is_known = false;
    size_t length = strlen(name);
    for (int i = 0; dimension(i)->name != NULL; i += list_length(i)) {
        const Dimension *d = dimension(i);
        if ((d->flags & DERIVED) || strncmp(d->name, name, length) != 0 ||
            d->name[length] != (is_whole ? '\0' : '_'))
            continue;
        is_known = true;
        if (!(d->labels ? read_label : read_numbers)(sizes, i, value, problem))
            return false;
    }
    if (is_known)
        return true;
    snprintf(problem, SIZES_TEXT, "it has no \"%.40s\", only", name);
    for (int i = 0; dimension(i)->name != NULL; i += list_length(i))
        if (!(dimension(i)->flags & DERIVED))
            append(problem, SIZES_TEXT, "%s %s", i ? "," : "", dimension(i)->name);
    return false;
}

bool sizes_read(const char *text, Sizes *sizes, Random *random, char problem[SIZES_TEXT]) {
    *sizes = sizes_draw(random, true);
    char name[64], value[128];
    for (int used; *text != '\0'; text += used, text += strspn(text, ", ")) {
        snprintf(problem, SIZES_TEXT, "expected NAME=VALUE at \"%.40s\"", text);
        if (sscanf(text, " %63[^ =,]%*[ =]%127[^ ,]%n", name, value, &used) != 2 ||
            !read_pair(sizes, name, value, problem))
            return false;
    }
    return true;
}

Sizes sizes_draw(Random *random, bool least) {
    Sizes sizes = {0};
    bool square = random_below(random, 2);
    for (int i = 0; dimension(i)->name != NULL; i++) {
        const Dimension *d = dimension(i);
        bool varies = (d->flags & CHOICE) || (!least && random_below(random, 4) > 0);
        sizes.of[i] = d->low + (varies ? random_below(random, d->high - d->low + 1) : 0);
        if (square && (d->flags & TWIN))
            sizes.of[i] = sizes.of[i - 1];
    }
    return sizes;
}

Sizes sizes_draw_common(Random *random, const size_t *hints, size_t hint_count) {
    enum { LARGEST_UNSWEPT = 16 };
    Sizes sizes = sizes_draw(random, random_below(random, 4) > 0);
    bool square = random_below(random, 4) > 0;
    for (int i = 0; dimension(i)->name != NULL; i++) {
        const Dimension *d = dimension(i);
        size_t count = 0;
        while (count < MOST_COMMON && d->common[count] > 0)
            count++;
        if (count > 0 && (d->low > 0 || random_below(random, 3) > 0))
            sizes.of[i] = d->common[random_below(random, count)];
        if (hint_count > 0 && !(d->flags & CHOICE) && random_below(random, 2)) {
            size_t hint = hints[random_below(random, hint_count)] + random_below(random, 2);
            sizes.of[i] = (d->flags & SWEPT) || hint <= LARGEST_UNSWEPT ? hint : sizes.of[i];
        }
        if (square && (d->flags & TWIN))
            sizes.of[i] = sizes.of[i - 1];
    }
    return sizes;
}
