// Expands a `macro_rules!` macro, on its text.
#include "front/rust/reader.h"

enum { REPEAT_DEPTH = 4, NESTING_LIMIT = 64 };

// A stretch of tokens.
typedef struct {
    const char *at, *end;
} Span;

// Which turn of each repetition around something it is in.
typedef struct {
    guint depth;
    guint turns[REPEAT_DEPTH];
} Turn;

typedef struct {
    Span name, value;
    Turn turn;
} Binding;

typedef struct {
    GArray *bindings;
    gssize *budget; // of steps, each about one token's work
    int nesting;
    Excerpt *out;
    const char *call; // where the definition's own tokens are placed
} Expander;

static gboolean is_opening(char c) {
    return c == '(' || c == '[' || c == '{';
}

// Takes one token, or a pair of brackets with all between them. Empty at the end.
static Span take(Expander *self, Span *rest) {
    while (rest->at < rest->end &&
           (g_ascii_isspace(*rest->at) || (*rest->at == '/' && rust_token_end(rest->at) > rest->at + 1)))
        rest->at = MIN(rust_token_end(rest->at), rest->end);
    Span token = {rest->at, rest->at};
    for (int depth = 0; token.end < rest->end && (depth > 0 || token.end == token.at); (*self->budget)--) {
        depth += is_opening(*token.end) - (strchr(")]}", *token.end) != NULL);
        token.end = MIN(rust_token_end(token.end), rest->end);
    }
    rest->at = token.end;
    return token;
}

static Span peek(Expander *self, Span rest) {
    return take(self, &rest);
}

static gboolean is_empty(Span span) {
    return span.at >= span.end;
}

static gboolean are_equal(Span a, Span b) {
    return a.end - a.at == b.end - b.at && memcmp(a.at, b.at, a.end - a.at) == 0;
}

static gboolean says(Span span, const char *text) {
    return are_equal(span, (Span){text, text + strlen(text)});
}

static Span inside(Span brackets) {
    return (Span){brackets.at + 1, MAX(brackets.end - 1, brackets.at + 1)};
}

// An expression, a type or the like runs to the next separator, or to the token that the pattern has next.
static Span take_fragment(Expander *self, Span *input, Span kind, Span follower) {
    Span value = peek(self, *input);
    if (says(kind, "vis") && !says(value, "pub"))
        return (Span){value.at, value.at};
    gboolean is_one = says(kind, "ident") || says(kind, "tt") || says(kind, "block") || says(kind, "vis") ||
                      (says(kind, "literal") && !says(value, "-"));
    gboolean has_angles = says(kind, "ty") || says(kind, "path");
    value.end = value.at;
    for (int angles = 0, bars = 0; *self->budget > 0;) {
        Span token = peek(self, *input);
        gboolean separates =
            says(token, ",") || says(token, ";") || strncmp(token.at, "=>", 2) == 0 ||
            (are_equal(token, follower) && strncmp(token.at, "::", 2) != 0 && token.at[-1] != ':');
        if (is_empty(token) || (!is_empty(value) && (is_one || (separates && angles == 0 && bars != 1))))
            break;
        angles += has_angles ? says(token, "<") - (says(token, ">") && angles > 0) : 0;
        bars += says(token, "|") && (bars > 0 || is_empty(value)); // a closure's parameters
        value.end = take(self, input).end;
    }
    return value;
}

// What follows `$(...)`: a separator, which may be empty, and then the sign, which is returned.
static int take_repetition(Expander *self, Span *rest, Span *separator) {
    Span token = take(self, rest);
    *separator = (Span){token.at, token.at};
    for (; !is_empty(token) && strchr("*+?", *token.at) == NULL; token = take(self, rest))
        separator->end = token.end;
    return is_empty(token) ? '*' : *token.at;
}

static gboolean match(Expander *self, Span pattern, Span *input, Turn turn, Span follower);

static gboolean match_repeated(Expander *self, Span body, Span *pattern, Span *input, Turn turn) {
    Span separator;
    int sign = take_repetition(self, pattern, &separator);
    if (turn.depth == REPEAT_DEPTH)
        return FALSE;
    guint *count = &turn.turns[turn.depth++];
    for (*count = 0; !is_empty(peek(self, *input)) && (sign != '?' || *count == 0); (*count)++) {
        Span rest = *input;
        guint bound = self->bindings->len;
        if ((*count > 0 && !match(self, separator, &rest, turn, separator)) || is_empty(peek(self, rest)) ||
            !match(self, body, &rest, turn, separator) || rest.at == input->at) {
            g_array_set_size(self->bindings, bound);
            break;
        }
        *input = rest;
    }
    return *count > 0 || sign != '+';
}

static gboolean match_token(Expander *self, Span token, Span *pattern, Span *input, Turn turn,
                            Span follower) {
    if (!says(token, "$")) {
        Span given = take(self, input), within = inside(given);
        if (is_empty(given) || !is_opening(*token.at))
            return are_equal(token, given);
        return *token.at == *given.at &&
               match(self, inside(token), &within, turn, (Span){token.at, token.at}) &&
               is_empty(peek(self, within));
    }
    Span name = take(self, pattern);
    if (!is_empty(name) && *name.at == '(')
        return match_repeated(self, inside(name), pattern, input, turn);
    take(self, pattern);
    Span kind = take(self, pattern), next = peek(self, *pattern);
    Binding binding = {name, take_fragment(self, input, kind, is_empty(next) ? follower : next), turn};
    g_array_append_val(self->bindings, binding);
    return says(kind, "vis") ||
           (!is_empty(binding.value) &&
            (!says(kind, "ident") || g_ascii_isalpha(*binding.value.at) || *binding.value.at == '_'));
}

static gboolean match(Expander *self, Span pattern, Span *input, Turn turn, Span follower) {
    gboolean fits = self->nesting++ < NESTING_LIMIT;
    for (Span token; fits && !is_empty(token = take(self, &pattern));)
        fits = *self->budget > 0 && match_token(self, token, &pattern, input, turn, follower);
    self->nesting--;
    return fits;
}

// With `is_deeper`, one that is bound within the turn; else one that holds throughout it.
static const Binding *find_binding(Expander *self, Span name, Turn turn, gboolean is_deeper) {
    *self->budget -= self->bindings->len / 16;
    for (guint i = 0; i < self->bindings->len; i++) {
        const Binding *binding = &g_array_index(self->bindings, Binding, i);
        guint depth = MIN(binding->turn.depth, turn.depth);
        if (depth == (is_deeper ? turn.depth : binding->turn.depth) && are_equal(binding->name, name) &&
            memcmp(binding->turn.turns, turn.turns, depth * sizeof *turn.turns) == 0)
            return binding;
    }
    return NULL;
}

static gboolean has_turn(Expander *self, Span body, Turn turn) {
    for (const char *at = body.at; (at = memchr(at, '$', body.end - at)) != NULL && ++at < body.end;) {
        if (find_binding(self, (Span){at, rust_token_end(at)}, turn, TRUE) != NULL)
            return TRUE;
    }
    return FALSE;
}

static void write_own(Expander *self, Span text) {
    g_autofree char *copy = g_strndup(text.at, text.end - text.at);
    *self->budget -= text.end - text.at;
    excerpt_replace(self->out, self->call, self->call, copy);
}

static void transcribe(Expander *self, Span body, Turn turn) {
    const char *written = body.at;
    for (; body.at<body.end && * self->budget> 0;
         body.at = MAX(MIN(rust_token_end(body.at), body.end), written)) {
        if (*body.at != '$')
            continue;
        write_own(self, (Span){written, body.at});
        Span rest = {body.at + 1, body.end}, name = take(self, &rest), separator;
        const Binding *binding = find_binding(self, name, turn, FALSE);
        if (!is_empty(name) && *name.at == '(' && turn.depth < REPEAT_DEPTH) {
            Turn inner = turn;
            take_repetition(self, &rest, &separator);
            for (inner.turns[inner.depth++] = 0; *self->budget > 0 && has_turn(self, name, inner);
                 inner.turns[turn.depth]++) {
                write_own(self, inner.turns[turn.depth] > 0 ? separator : (Span){name.at, name.at});
                transcribe(self, inside(name), inner);
            }
        } else if (binding != NULL) {
            *self->budget -= binding->value.end - binding->value.at;
            excerpt_keep(self->out, binding->value.at, binding->value.end);
        } else {
            write_own(self, name);
        }
        excerpt_replace(self->out, self->call, self->call, " ");
        written = rest.at;
    }
    write_own(self, (Span){written, body.end});
}

gboolean rust_expand(const char *rules, const char *begin, const char *end, gssize *budget, Excerpt *out) {
    g_autoptr(GArray) bindings = g_array_new(FALSE, FALSE, sizeof(Binding));
    Expander self = {.bindings = bindings, .out = out, .call = begin};
    self.budget = budget;
    Span rest = {rules, rules + strlen(rules)};
    for (Span pattern; *budget > 0 && !is_empty(pattern = take(&self, &rest));) {
        if (!is_opening(*pattern.at))
            continue;
        Span body, input = inside((Span){begin, end});
        while (!is_empty(body = take(&self, &rest)) && !is_opening(*body.at))
            continue;
        g_array_set_size(bindings, 0);
        if (match(&self, inside(pattern), &input, (Turn){0}, (Span){rules, rules}) &&
            is_empty(peek(&self, input)) && !is_empty(body)) {
            transcribe(&self, inside(body), (Turn){0});
            return *budget > 0;
        }
    }
    return FALSE;
}
