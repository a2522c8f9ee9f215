#include "operands.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    double count;
    size_t row_length;
    int parts; // of the list among the extents, or 0
} Extent;

// A look-up by name for each call would take as long as the call.
static int extent_dimension(const Port *port, int axis) {
    static int found[MOST_OPERANDS][MOST_AXES];
    int *index = &found[port - subject.ports][axis];
    if (*index == 0)
        *index = dimension_named(port->extents[axis]) + 2;
    return *index - 2;
}

// A list among the extents stands for its product, or in a port that is a list for the part's own entry.
static Extent extent_of(const Port *port, const Sizes *sizes, int part) {
    Extent extent = {1, 1, 0};
    for (int axis = 0; port->extents[axis] != NULL; axis++) {
        int index = extent_dimension(port, axis);
        if (index < 0) {
            if (strtoul(port->extents[axis], NULL, 10) == 0)
                give_up("an operand's shape names no dimension");
            extent.count *= (double)(extent.row_length = strtoul(port->extents[axis], NULL, 10));
            continue;
        }
        Span span = sizes_span(sizes, index);
        if (port->list && dimension(index)->count != NULL) {
            extent.parts = span.count;
            span = (Span){span.first + part, 1};
        }
        for (int i = span.first; i < span.first + span.count; i++)
            extent.count *= (double)(extent.row_length = sizes->of[i]);
    }
    return extent;
}

static bool is_struct(Role role) {
    return role == ROLE_SETTING || role == ROLE_CLAMP || role == ROLE_QUANTIZATION;
}

bool operands_hold(const Operands *operands, int index, Role role) {
    const Port *port = operands->ports[index];
    return port != NULL && port->role == role && (!port->list || port - subject.ports != index - FIRST_PORT);
}

static int spare_operand(Operands *operands, const Port *port) {
    int index = FIRST_PORT + subject.port_count;
    while (index < PLAN && operands->call.operands[index].name != NULL)
        index++;
    if (index == PLAN)
        give_up("the kernel has too many operands");
    operands->ports[index] = port;
    return index;
}

static bool add_array(Operands *operands, int index, const Port *port, Extent extent) {
    if (extent.count > MOST_ELEMENTS)
        return false;
    size_t count = (size_t)extent.count;
    bool is_output = port->role == ROLE_OUTPUT;
    Type type = port->type_by ? (Type)operands->sizes.of[dimension_named(port->type_by)] : port->type;
    operands->types[index] = type;
    operands->call.operands[index] =
        (Operand){port->name, is_output ? WRITTEN : READ, NULL, count, type_size(type), NULL};
    operands->row_lengths[index] = extent.row_length;
    operands->work += count * (is_output ? 4 + operands->shape.terms : 2); // Each output is judged.
    if (is_output && operands->call.output == 0)
        operands->call.output = index;
    return true;
}

static bool add_port(Operands *operands, int index, const Port *port) {
    Record *record = &operands->records[index];
    Extent extent = extent_of(port, &operands->sizes, 0);
    operands->ports[index] = port;
    if (!is_struct(port->role) && !port->list)
        return add_array(operands, index, port, extent);
    operands->call.operands[index] = (Operand){
        port->name, READ, record->bytes, port->list ? (size_t)extent.parts : 1, sizeof(void *), NULL};
    for (int part = 0; part < extent.parts && !is_struct(port->role); part++) {
        int own = spare_operand(operands, port);
        if (!add_array(operands, own, port, extent_of(port, &operands->sizes, part)))
            return false;
        operands->call.operands[own].pointer = record->bytes + (size_t)part * sizeof(void *);
    }
    return true;
}

// A struct's size is a multiple of its alignment, so it may stand for an element.
static void add_record(Operands *operands, int index, const char *name, Record *record) {
    operands->call.operands[index] = (Operand){name, READ, record->bytes, 1, record->size, NULL};
    if (record->member.pointer != NULL)
        operands->call.operands[spare_operand(operands, operands->ports[index])] = (Operand){
            record->member.name,   READ, record->member.elements, record->member.count, record->member.size,
            record->member.pointer};
}

static bool is_unpassed(const char *name) {
    for (const char *const *unpassed = subject.unpassed; *unpassed != NULL; unpassed++)
        if (strcmp(*unpassed, name) == 0)
            return true;
    return false;
}

bool operands_measure(Operands *operands, const Sizes *sizes) {
    operands->sizes = *sizes;
    for (int i = 0; *subject.unpassed != NULL && dimension(i)->name != NULL; i++)
        if (is_unpassed(dimension(i)->name))
            operands->sizes.of[i] = dimension(i)->low;
    operands->shape.terms = 1;
    if (!subject.family->build(operands->sizes.of, &operands->shape))
        return false;
    operands->call = (Call){.entry = subject.kernel};
    memset(operands->ports, 0, sizeof operands->ports);
    operands->work = 0;
    add_record(operands, SHAPE, "the shape", &operands->shape.record);
    for (int i = 0; i < subject.port_count; i++)
        if (!add_port(operands, FIRST_PORT + i, &subject.ports[i]))
            return false;
    operands->call.work = operands->work / 8;
    return true;
}

// Often all operands share one, and the output may have that of a probability.
static void draw_quantization(Operands *operands, int index, uint64_t seed, Random *random) {
    const Port *port = operands->ports[index];
    Operand *operand = &operands->call.operands[index];
    bool is_last = port == &subject.ports[subject.port_count - 1];
    int kind = (int)(seed / 8 % 6), lowest = lowest_code(port->type);
    operand->size = sizeof(Quantization);
    for (Quantization *chosen = operand->data; chosen < (Quantization *)operand->data + operand->count;
         chosen++) {
        Random *source = kind == 0 ? &(Random){seed} : random;
        chosen->scale = (float)exp2(random_between(source, -6, -2));
        chosen->zero_point = lowest + (int)random_below(source, 256);
        if (kind == 1)
            chosen->zero_point = lowest + 255 * (int)random_below(source, 2);
        if (kind == 3)
            chosen->scale = (float)exp2(random_between(source, -9, 1));
        if (kind == 2 && is_last)
            *chosen = (Quantization){1.0F / 256, lowest};
        if (is_last)
            operands->zero = chosen->zero_point;
        append(operands->text, sizeof operands->text, ", %s {%.9g, %d}", port->name, chosen->scale,
               chosen->zero_point);
    }
}

static bool is_extreme(const Trial *trial) {
    return (trial->pattern == LOWEST || trial->pattern == LARGEST) &&
           type_is_quantized(subject.ports[trial->port].type);
}

static void draw_setting(Operands *operands, int index, const Trial *trial, Random *random) {
    const Port *port = operands->ports[index];
    port->draw(&operands->records[index],
               &(Context){random, operands->types[operands->call.output],
                          (size_t)extent_of(port, &operands->sizes, 0).count, operands->shape.terms,
                          is_extreme(trial), operands->text, sizeof operands->text});
    add_record(operands, index, port->name, &operands->records[index]);
}

// The first and the last stand out, since an index may be off by one.
static void fill_indices(const Array *array, size_t limit, bool from_end, Random *random) {
    for (size_t i = 0; i < array->count; i++) {
        size_t kind = random_below(random, 8);
        size_t index = kind == 0 ? 0 : kind == 1 ? limit - 1 : random_below(random, limit);
        index -= from_end && random_below(random, 4) == 0 ? limit : 0;
        element_store(type_size(array->type), array->elements, i, (uint32_t)index);
    }
}

static void fill_between(const Array *array, double low, double high, Random *random) {
    for (size_t i = 0; i < array->count; i++)
        element_store(type_size(array->type), array->elements, i,
                      encode(array->type, random_between(random, low, high)));
}

// Pruning leaves single zeros and whole rows of them, and a dead channel has a variance of zero.
static void prune(const Array *array, Random *random) {
    size_t run = random_below(random, 2) ? 1 : array->count / (1 + random_below(random, 4));
    for (size_t i = 0, left = 0; i<array->count; i++, left -= left> 0) {
        if (i % (run + !run) == 0 && random_below(random, 2))
            left = run;
        if (left > 0)
            element_store(type_size(array->type), array->elements, i, 0);
    }
}

// A quotient that is rounded differently shows only next to a tie, which few floats are.
static void move_to_ties(const Array *array, float step, Random *random) {
    for (size_t i = 0; i < array->count; i++) {
        float tie = ((float)random_below(random, 256) - 127.5F) * step;
        float near =
            random_below(random, 3) ? nextafterf(tie, random_below(random, 2) ? -INFINITY : INFINITY) : tie;
        if (!has_range() || in_range(near))
            element_store(type_size(array->type), array->elements, i, encode(array->type, near));
    }
}

// Weights stay finite, since a kernel may multiply them by the padding or skip it.
static void fill_array(Operands *operands, int index, const Trial *trial, Random *random) {
    static const int masks[] = {ORDINARY, MASKED_START, MASKED_END, MASKED_BLOCKS};
    const Port *port = operands->ports[index];
    Operand *operand = &operands->call.operands[index];
    operand->data =
        reserve(&operands->buffers[index], &operands->capacities[index], operand->count * operand->size);
    const Array array = {port->type, operand->data, operand->count, operands->row_lengths[index]};
    const double largest_bias = 8192 * (random_below(random, 2) ? 1 : sqrt((double)operands->shape.terms));
    if (port->role == ROLE_INDICES)
        fill_indices(&array, operands->sizes.of[dimension_named(port->below)], port->from_end, random);
    else if (port->role == ROLE_POSITIVE)
        fill_between(&array, 0, random_below(random, 2) ? 4 : 1e-4, random);
    else if (port->role == ROLE_BIAS && port->type == TYPE_I32)
        fill_between(&array, -largest_bias, largest_bias, random);
    else if (port->role == ROLE_MASK)
        pattern_fill(masks[random_below(random, sizeof masks / sizeof *masks)], 0, &array, random);
    else if (port == &subject.ports[trial->port])
        pattern_fill(trial->pattern, trial->place, &array, random);
    else if (is_extreme(trial) && port->type == subject.ports[trial->port].type)
        pattern_fill(random_below(random, 4) ? LOWEST : LARGEST, 0, &array, random);
    else
        pattern_fill(trial->pattern == TENTHS ? TENTHS : ORDINARY, 0, &array, random);
    if (trial->pattern == SOME_ZEROS && (port->role == ROLE_WEIGHTS || port->role == ROLE_POSITIVE))
        prune(&array, random);
    if (trial->pattern == TIES && operands->shape.step > 0 && type_is_float(port->type))
        move_to_ties(&array, operands->shape.step, random);
}

void operands_fill(Operands *operands, const Trial *trial) {
    Random random = {trial->seed};
    operands->text[0] = '\0';
    operands->zero = lowest_code(operands->types[operands->call.output]) + 128;
    operands->call.layout = trial->layout;
    operands->call.stagger = (uint32_t)trial->seed;
    // Settings come first, so that they stay the same while a failing shape shrinks.
    for (int i = FIRST_PORT; i < FIRST_PORT + subject.port_count; i++) {
        const Port *port = operands->ports[i];
        if (port->role == ROLE_CLAMP && subject.plan == NULL) {
            operands->call.operands[i].use = ABSENT;
        } else if (port->optional && (random_below(&random, 3) == 0 || is_unpassed(port->name))) {
            operands->call.operands[i].use = ABSENT;
            append(operands->text, sizeof operands->text, ", no %s", port->name);
        } else if (port->role == ROLE_QUANTIZATION) {
            draw_quantization(operands, i, trial->seed, &random);
        } else if (is_struct(port->role)) {
            draw_setting(operands, i, trial, &(Random){trial->seed + (uint64_t)i});
        }
    }
    for (int i = FIRST_PORT; i < PLAN; i++) {
        const Port *port = operands->ports[i];
        if (operands->call.operands[i].use == READ && port != NULL && !is_struct(port->role) &&
            operands_hold(operands, i, port->role))
            fill_array(operands, i, trial, &random);
    }
}

// A run takes the inputs and outputs, and a plan is made of all the rest.
static Call planned_call(const Operands *operands, Entry entry, Operand plan) {
    Call call = operands->call;
    call.entry = entry;
    call.layout = call.layout < IN_PLACE ? call.layout : AT_END;
    for (int i = 0; i < PLAN; i++) {
        const Port *port = operands->ports[i];
        bool flows = port != NULL && (port->role == ROLE_INPUT || port->role == ROLE_OUTPUT);
        if (flows != (entry == subject.run) || (entry == subject.plan_size && port != NULL))
            call.operands[i].use = ABSENT;
    }
    call.operands[PLAN] = plan;
    return call;
}

Call operands_size_call(const Operands *operands) {
    return planned_call(operands, subject.plan_size,
                        (Operand){"the size", WRITTEN, NULL, 1, sizeof(size_t), NULL});
}

Call operands_plan_call(const Operands *operands, size_t plan_size) {
    enum { ALIGNMENT = 16 };
    return planned_call(
        operands, subject.plan,
        (Operand){"the plan", WRITTEN, NULL, (plan_size + ALIGNMENT - 1) / ALIGNMENT, ALIGNMENT, NULL});
}

Call operands_run_call(const Operands *operands) {
    return planned_call(operands, subject.run, (Operand){.name = "the plan", .use = KEPT});
}
