#include "verdict.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

// One write of a line this long to a pipe is atomic on Linux, so several processes may share it.
enum { LINE_SIZE = 4096 };

static double error_in_ulp(Type type, double got, double want, double magnitude) {
    if (got == want || (isnan(got) && isnan(want)))
        return 0;
    if (isinf(got)) { // Overflow is rounding up to the next power of two.
        double overflow = copysign(overflow_of(type), got);
        if (want / overflow >= 1)
            return 0;
        got = overflow;
    }
    double error = fabs(got - want) / unit_at(type, magnitude);
    return error < ERROR_CEILING ? error : ERROR_CEILING;
}

// Whether an infinite input has a limit that the output's type can hold.
static bool has_exact_limit(const Point *point) {
    return point->input_count == 1 && isinf(point->x[0]) &&
           decode(point->type, encode(point->type, point->want)) == point->want;
}

const char *judge(Point *point, double magnitude) {
    double got = point->got;
    double want = point->bound == 0 ? decode(point->type, encode(point->type, point->want)) : point->want;
    point->error = error_in_ulp(point->type, got, want, magnitude);
    if (point->bound < 0)
        return NULL;
    if ((subject.atol > 0 || subject.rtol > 0) && isfinite(want) &&
        fabs(got - want) <= subject.atol + subject.rtol * fabs(want))
        return NULL;
    if (isnan(got) != isnan(want))
        return "nan";
    if (point->error > point->bound || point->error == ERROR_CEILING)
        return isinf(got) || isinf(want) ? "infinity" : "accuracy";
    if (got == 0 && subject.signed_zero && !signbit(got) != !signbit(want))
        return "zero-sign";
    if (point->error > 0 && subject.promised && has_exact_limit(point))
        return "limit";
    return NULL;
}

bool fault_set(Fault *fault, const char *kind, const char *format, ...) {
    *fault = (Fault){.kind = kind};
    va_list values;
    va_start(values, format);
    vsnprintf(fault->detail, sizeof fault->detail, format, values);
    va_end(values);
    return false;
}

bool fault_at(Fault *fault, const char *kind, const Point *point, size_t index) {
    *fault = (Fault){.kind = kind, .has_point = true, .point = *point, .index = index};
    return false;
}

// A whole number cannot be rounded wrongly, and either neighbour will do near a tie.
void leaning_add(Leaning *leaning, const Point *point, double zero) {
    double miss = point->got - point->want;
    bool is_lenient = point->bound > 1 || subject.atol > 0 || subject.rtol > 0; // by the user's wish
    if (!type_is_quantized(point->type) || is_lenient || fabs(point->want - nearbyint(point->want)) < 0.02)
        return;
    int way = (miss > 0.6) - (miss < -0.6);
    leaning->judged++;
    leaning->upward += way;
    leaning->outward += point->want > zero ? way : -way;
}

// Always rounding one way puts four outputs in ten on one side.
bool leaning_is_fair(const Leaning *leaning, Fault *fault) {
    enum { FEWEST = 400, MOST_PERCENT = 10 };
    bool by_sign = labs(leaning->outward) > labs(leaning->upward);
    long excess = by_sign ? leaning->outward : leaning->upward;
    if (leaning->judged < FEWEST || 100 * labs(excess) <= MOST_PERCENT * leaning->judged)
        return true;
    return fault_set(fault, "bias", "%ld%% of the outputs are rounded %s, where the other code is nearer",
                     100 * labs(excess) / leaning->judged,
                     by_sign ? (excess > 0 ? "away from zero" : "toward zero")
                             : (excess > 0 ? "up" : "down"));
}

void tally_start(Tally *tally) {
    *tally = (Tally){.worst.error = -1};
    for (int i = 0; i < BINADES; i++)
        tally->binades[i] = -1;
}

// Where the bound differs by element, as in a sum, the worst is the nearest to its own bound.
static bool is_worse(const Point *point, const Point *worst) {
    if (point->bound == worst->bound || point->bound <= 0 || worst->bound <= 0)
        return point->error > worst->error;
    return point->error / point->bound > worst->error / worst->bound;
}

bool tally_add(Tally *tally, const Point *point, const char *setting) {
    if (point->input_count > 0) {
        float *binade = &tally->binades[float_bits((float)point->x[0]) >> 23];
        if (point->error > *binade)
            *binade = (float)point->error;
    }
    if (!is_worse(point, &tally->worst))
        return false;
    tally->worst = *point;
    snprintf(tally->setting, sizeof tally->setting, "%s", setting);
    return true;
}

void append(char *text, size_t size, const char *format, ...) {
    size_t used = strlen(text);
    va_list values;
    va_start(values, format);
    vsnprintf(text + used, size - used, format, values);
    va_end(values);
}

static void send(char *line) {
    size_t length = strlen(line);
    line[length] = '\n';
    if (write(STDOUT_FILENO, line, length + 1) < 0)
        _exit(1);
}

void say(const char *event, const char *format, ...) {
    char line[LINE_SIZE];
    int used = snprintf(line, sizeof line, "%s\t%s\t", subject.token, event);
    va_list values;
    va_start(values, format);
    vsnprintf(line + used, sizeof line - (size_t)used, format, values);
    va_end(values);
    send(line);
}

void say_alive(void) {
    static const char event[] = "\talive";
    char line[128];
    size_t length = strlen(subject.token);
    memcpy(line, subject.token, length + 1);
    memcpy(line + length, event, sizeof event);
    send(line);
}

static void append_values(char *line, const char *key, const Type *types, const double *values, int count) {
    append(line, LINE_SIZE, "\t%s=", key);
    for (int i = 0; i < count; i++)
        if (type_is_float(types[i]) || values[i] != nearbyint(values[i]))
            append(line, LINE_SIZE, "%s%a", i ? ", " : "", values[i]);
        else
            append(line, LINE_SIZE, "%s%s0x%llx", i ? ", " : "", values[i] < 0 ? "-" : "",
                   (unsigned long long)fabs(values[i]));
    append(line, LINE_SIZE, "\t%s_decimal=", key);
    for (int i = 0; i < count; i++)
        append(line, LINE_SIZE, "%s%.*g", i ? ", " : "", types[i] == TYPE_I32 ? 10 : 9, values[i]);
}

static void append_point(char *line, const Point *point) {
    append(line, LINE_SIZE, "\terror=%a\tbound=%a", point->error, point->bound);
    if (point->input_count > 0)
        append_values(line, "input", subject.in, point->x, point->input_count);
    append_values(line, "got", &point->type, &point->got, 1);
    append_values(line, "want", &point->type, &point->want, 1);
}

void say_tally(const Tally *tally) {
    char line[LINE_SIZE] = "";
    if (tally->worst.error >= 0)
        append_point(line, &tally->worst);
    say("tally", "inputs=%llu\twrong=%llu\tsetting=%s%s", (unsigned long long)tally->inputs,
        (unsigned long long)tally->wrong, tally->setting, line);
    for (int first = 0; first < BINADES; first += BINADES / 2) {
        line[0] = '\0';
        for (int i = first; i < first + BINADES / 2; i++)
            append(line, sizeof line, " %.3g", tally->binades[i]);
        say("binades", "first=%d\terrors=%s", first, line + 1);
    }
}

static void append_array(char *line, Type type, const void *array, size_t count) {
    enum { SHOWN = 20 };
    Type types[SHOWN];
    double values[SHOWN];
    int shown = count < SHOWN ? (int)count : SHOWN;
    for (int i = 0; i < shown; i++) {
        types[i] = type;
        values[i] = decode(types[i], element_load(type_size(types[i]), array, (size_t)i));
    }
    append_values(line, "input", types, values, shown);
    append(line, LINE_SIZE, "%s", count > SHOWN ? ", ..." : "");
}

void say_fault(const Fault *fault, size_t length, const char *setting) {
    char line[LINE_SIZE] = "";
    if (fault->array_count > 0)
        append_array(line, fault->array_type, fault->array, fault->array_count);
    if (fault->has_point) {
        append_point(line, &fault->point);
        append(line, sizeof line, "\tindex=%zu", fault->index);
    }
    if (length != NO_LENGTH)
        append(line, sizeof line, "\tlength=%zu", length);
    say("fault", "order=%d\tkind=%s\tdetail=%s\tsetting=%s%s", fault->order, fault->kind, fault->detail,
        setting, line);
}

void give_up(const char *cause) {
    say("broken", "detail=%s", cause);
    _exit(1);
}

void *allocate(size_t count, size_t size) {
    void *memory = calloc(count + 1, size);
    if (memory == NULL)
        give_up("out of memory");
    return memory;
}

void *reserve(void **buffer, size_t *capacity, size_t size) {
    if (*buffer == NULL || size > *capacity) {
        free(*buffer);
        *buffer = allocate(size, 1);
        *capacity = size;
    }
    return *buffer;
}
