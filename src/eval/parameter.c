// What the parameters of the first function hold, which no caller tells.
#include "eval/machine.h"

#include "ir/source.h"

#include <string.h>

static const WordMarks *type_words(Evaluator *self, const Node *variable) {
    const Node *type = ir_last(type_core(ir_kid(variable, 0)));
    return &lexeme(self, type ? type->name : NULL)->words;
}

static gboolean is_tensor(Evaluator *self, const Node *variable) {
    return (type_words(self, variable)->last & WORD(TENSOR)) && ir_kid(variable, 0)->kind != IR_INSTANCE;
}

// An enum or a number is passed by value, and a node is not. Only C and C++ say which it is.
static gboolean can_be_node(const Node *variable) {
    const Node *type = ir_kid(variable, 0), *name = ir_last(type);
    return type == NULL || (variable->flags & IR_INDIRECT) || type_core(type) != type ||
           (!source_is_c(variable->origin->file) && name != NULL && strstr(name->name, "Node") != NULL);
}

static gboolean is_named_as_node(Evaluator *self, const Node *variable) {
    return ((lexeme(self, variable->name)->words.last | type_words(self, variable)->last) & WORD(NODE)) &&
           can_be_node(variable);
}

// Where a node is a tensor, it is its own output.
static const Value *node_of_type(Evaluator *self, const Node *variable) {
    return is_tensor(self, variable) ? term_operand(self, ASPECT_TENSOR, TRUE, 0) : self->node;
}

const Value *term_as_declared(Evaluator *self, const Node *variable, const Value *value) {
    gboolean is_bare =
        value->kind == VALUE_UNKNOWN || (value->kind == VALUE_TERM && value->aspect == ASPECT_NONE);
    gboolean is_item =
        value->kind == VALUE_TERM && value->form == FORM_INDEX && !(value->reach & REACHES_OPERANDS);
    if (!is_bare || self->frame->depth > 0 || variable->kind != IR_VARIABLE ||
        (value->reach != 0 && !is_item))
        return value;
    if (is_named_as_node(self, variable) && value->kind == VALUE_TERM && value->form != FORM_ROOT &&
        (value->form != FORM_MEMBER || (variable->flags & IR_INDIRECT)))
        return node_of_type(self, variable);
    // Even what is unknown is one thing, which a switch may then test.
    return value->kind == VALUE_UNKNOWN
               ? VALUE(self->values, .kind = VALUE_TERM, .name = variable->name, .node = variable)
               : value;
}

static const Node *find_node(Evaluator *self, const Node *parameters) {
    const Node *first = NULL;
    for (guint i = 0; i < ir_count(parameters); i++) {
        const Node *parameter = parameters->kids[i];
        if (parameter == NULL || parameter->kind != IR_VARIABLE)
            continue;
        if (is_named_as_node(self, parameter))
            return parameter;
        guint64 words = lexeme(self, parameter->name)->words.any | type_words(self, parameter)->last;
        const Node *type = ir_last(ir_kid(parameter, 0));
        if (first == NULL && can_be_node(parameter) &&
            !(words & (WORD(CONTEXT) | WORD(INPUT) | WORD(OUTPUT))) &&
            (type == NULL || lexicon_dtype(self->lexicon, type->name) == NULL))
            first = parameter;
    }
    // Beside other tensors, a tensor is an operand.
    for (guint i = 0; first != NULL && is_tensor(self, first) && i < parameters->count; i++) {
        if (parameters->kids[i] != first && parameters->kids[i] != NULL &&
            is_tensor(self, parameters->kids[i]))
            return NULL;
    }
    return first;
}

void declare_root_parameters(Evaluator *self) {
    const Node *parameters = ir_kid(self->frame->function, FUNCTION_PARAMETERS),
               *node = find_node(self, parameters);
    guint counts[2] = {0};
    // With no node and no operands among them, a context is the way to both.
    gboolean has_operands = FALSE;
    for (guint i = 0; i < ir_count(parameters); i++)
        has_operands |= parameters->kids[i] != NULL &&
                        (is_tensor(self, parameters->kids[i]) ||
                         (lexeme(self, parameters->kids[i]->name)->words.any & WORD(INPUT)));
    for (guint i = 0; i < ir_count(parameters); i++) {
        const Node *parameter = parameters->kids[i];
        if (parameter == NULL || parameter->name == NULL)
            continue;
        const Value *value = parameter == node ? node_of_type(self, parameter)
                                               : term_access(self, &(Call){.name = parameter->name});
        const Node *type = ir_last(type_core(ir_kid(parameter, 0)));
        // A bare Type may be the op's.
        if (value == NULL && type != NULL && g_ascii_strcasecmp(type->name, "type") != 0 &&
            (lexeme(self, type->name)->words.whole & WORD(DTYPE)) && !(parameter->flags & IR_INDIRECT))
            value = term_access(self, &(Call){.name = type->name});
        // A tensor has a dtype of its own, so one that comes after it, or that its method is given, is the
        // result's.
        if (value != NULL && value->aspect == ASPECT_DTYPE && value->op && node == NULL &&
            (has_operands ? counts[0] > 0 && !self->run.is_question : self->frame->object != NULL))
            value = term_operand(self, ASPECT_DTYPE, TRUE, 0);
        if (parameter != node && is_tensor(self, parameter)) {
            gboolean is_output = (lexeme(self, parameter->name)->words.any & WORD(OUTPUT)) != 0;
            value = term_operand(self, ASPECT_TENSOR, is_output, counts[is_output]++);
        }
        gboolean is_object =
            type != NULL && (parameter->flags & IR_INDIRECT) && !lexicon_dtype(self->lexicon, type->name);
        if (value == NULL)
            value = VALUE(self->values, .kind = VALUE_TERM, .name = is_object ? type->name : parameter->name,
                          .number = is_object ? 0 : i + 1, .node = is_object ? NULL : parameter,
                          .reach = REACHES_NODE * (is_object && node == NULL && !has_operands),
                          .flags = parameter->flags & IR_INDIRECT ? IS_POINTER : 0);
        if (ir_kid(parameter, 1) != NULL && parameter->kids[1]->kind == IR_NULL)
            value = value_either(self->values, COND_TRUE, value, COND_TRUE, self->null);
        frame_declare(self, parameter->name, parameter, value);
    }
}
