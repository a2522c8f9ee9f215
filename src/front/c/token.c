#include "front/c/token.h"

#include "base/strings.h"

enum { FEWEST_TOKENS = 256 };

static const struct {
    TokenKind kind;
    const char *words;
} KEYWORDS[] = {
    {KEY_BUILTIN,
     "void bool char short int long float double signed unsigned auto _Bool _Complex __int128 __int64"},
    {KEY_CONST, "const constexpr"},
    {KEY_STATIC, "static"},
    {KEY_EXTERN, "extern"},
    {KEY_TYPEDEF, "typedef"},
    {KEY_QUALIFIER,
     "inline volatile register mutable friend restrict thread_local consteval constinit _Noreturn "
     "_Thread_local __thread __inline __inline__ __forceinline __forceinline__ __noinline__ __restrict "
     "__restrict__ __volatile__ __extension__ __cdecl __stdcall __global__ __device__ __host__ "
     "__shared__ __constant__ __block __weak __strong __bridge __bridge_transfer __bridge_retained "
     "__unsafe_unretained __autoreleasing _Nullable _Nonnull"},
    {KEY_ATTRIBUTE,
     "__attribute__ __attribute __declspec alignas _Alignas __align__ __launch_bounds__ _Pragma "
     "__pragma noexcept explicit"},
    {KEY_ENUM, "enum"},
    {KEY_CLASS, "class struct union"},
    {KEY_TYPENAME, "typename"},
    {KEY_VIRTUAL, "virtual"},
    {KEY_TEMPLATE, "template"},
    {KEY_NAMESPACE, "namespace"},
    {KEY_USING, "using"},
    {KEY_ACCESS, "public protected private"},
    {KEY_NEW, "new"},
    {KEY_DELETE, "delete"},
    {KEY_TRY, "try"},
    {KEY_CATCH, "catch"},
    {KEY_CASE, "case"},
    {KEY_DEFAULT, "default"},
    {KEY_SWITCH, "switch"},
    {KEY_IF, "if"},
    {KEY_ELSE, "else"},
    {KEY_FOR, "for"},
    {KEY_WHILE, "while"},
    {KEY_DO, "do"},
    {KEY_RETURN, "return co_return"},
    {KEY_BREAK, "break"},
    {KEY_CONTINUE, "continue"},
    {KEY_GOTO, "goto"},
    {KEY_ASM, "asm __asm __asm__"},
    {KEY_STATIC_ASSERT, "static_assert _Static_assert"},
    {KEY_THROW, "throw"},
    {KEY_OPERATOR, "operator"},
    {KEY_TYPEOF, "decltype typeof __typeof __typeof__"},
    {KEY_SIZEOF, "sizeof"},
    {KEY_CAST, "static_cast reinterpret_cast const_cast"},
    {KEY_TRUE, "true TRUE"},
    {KEY_FALSE, "false FALSE"},
    {KEY_NULL, "NULL nullptr nil"},
    {KEY_NOT, "not"},
    {KEY_AND, "and"},
    {KEY_OR, "or"},
    {KEY_XOR, "xor"},
    {KEY_COUNTER, "__LINE__ __COUNTER__"},
};

static void mark_keywords(void) {
    for (gsize i = 0; i < G_N_ELEMENTS(KEYWORDS); i++) {
        g_auto(GStrv) words = g_strsplit(KEYWORDS[i].words, " ", -1);
        for (char **word = words; *word != NULL; word++)
            name_head(name_of(*word))->keyword = KEYWORDS[i].kind;
    }
}

void keywords_init(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, mark_keywords);
}

void tokens_reserve(Tokens *tokens, guint more) {
    if (tokens->room - tokens->count >= more)
        return;
    tokens->room = MAX(tokens->count + more, MAX(tokens->room + tokens->room / 2, FEWEST_TOKENS));
    tokens->items = g_renew(Token, tokens->items, tokens->room);
}

const Token *tokens_find(const Token *token, int kind) {
    while (token->kind != kind && !token_ends(token))
        token = token_after(token);
    return token->kind == kind ? token : NULL;
}

gboolean name_has_lower_case(Name name) {
    while (*name != '\0' && (*name < 'a' || *name > 'z'))
        name++;
    return *name != '\0';
}

gboolean token_is_macro_like(const Token *token) {
    if (token->kind != TOKEN_NAME || token->name[1] == '\0' ||
        (token->name[0] >= 'a' && token->name[0] <= 'z'))
        return FALSE;
    Name name = token->name;
    gsize capitals = 0;
    while ((name[capitals] >= 'A' && name[capitals] <= 'Z') || g_ascii_isdigit(name[capitals]))
        capitals++;
    // DEFINE_bool and API_DECL_v2 count too.
    return (name[0] == '_' &&
            (name[1] == '_' || (g_ascii_isupper(name[1]) && g_str_has_suffix(name, "_")))) ||
           (capitals >= 3 && name[capitals] == '_') || !name_has_lower_case(name);
}

void token_spell(const Token *token, GString *text) {
    static const char *const PUNCTUATORS[] = {
        "::", "->", "==", "!=", "<=", ">=", "&&", "||", "##", "<<", "<<<", "..."};
    if (token->kind == TOKEN_STRING)
        g_string_append_c(g_string_append(g_string_append_c(text, '"'), token->name), '"');
    else if (token->name != NULL)
        append_text(text, token->name);
    else if (token->kind == TOKEN_UPDATE || token->kind == TOKEN_STEP)
        g_string_append_printf(text, "%s%c%c", token->sign == '<' ? "<" : "", token->sign,
                               token->kind == TOKEN_STEP ? token->sign : '=');
    else if (token->kind >= TOKEN_SCOPE)
        g_string_append(text, PUNCTUATORS[MIN(token->kind, TOKEN_ELLIPSIS) - TOKEN_SCOPE]);
    else if (token->kind != TOKEN_END)
        g_string_append_c(text, token->kind == TOKEN_STRAY ? token->sign : (char)token->kind);
}

Name tokens_quote(const Token *begin, const Token *end, gsize limit) {
    g_autoptr(GString) text = g_string_sized_new(64);
    for (const Token *token = begin; token < end; token++) {
        if (text->len > limit) {
            g_string_append(text, " ...");
            break;
        }
        if (token->flags & TOKEN_SPACED && token > begin)
            g_string_append_c(text, ' ');
        token_spell(token, text);
    }
    return name_intern(text->str, text->len);
}

typedef struct {
    Tokens *tokens;
    guint open[NESTING_LIMIT], depth;
    Brackets result;
    Token *fault;
} Pairing;

static void note_fault(Pairing *self, const Token *token, Brackets result) {
    if (result > self->result) {
        *self->fault = *token;
        self->result = result;
    }
}

static void make_stray(Pairing *self, Token *token) {
    note_fault(self, token, BRACKETS_UNBALANCED);
    token->sign = (char)token->kind;
    token->kind = TOKEN_STRAY;
}

static void close_bracket(Pairing *self, guint index) {
    Token *items = self->tokens->items;
    int wanted = items[index].kind == ')' ? '(' : items[index].kind == ']' ? '[' : '{';
    // A brace ends whatever was left open inside it, which keeps a syntax error local.
    while (wanted == '{' && self->depth > 0 && items[self->open[self->depth - 1]].kind != '{')
        make_stray(self, &items[self->open[--self->depth]]);
    if (self->depth == 0 || items[self->open[self->depth - 1]].kind != wanted) {
        make_stray(self, &items[index]);
        return;
    }
    guint open = self->open[--self->depth];
    items[open].span = (gint32)(index - open);
}

static gboolean is_used_as_name(const Token *keyword) {
    int next = keyword[1].kind;
    return next == '.' || next == TOKEN_ARROW || next == '=' || next == ',' || next == ')' || next == ';' ||
           next == TOKEN_EQUAL || next == TOKEN_UNEQUAL;
}

Brackets tokens_seal(Tokens *tokens, Token *fault) {
    static const guint8 MATTERS[G_MAXUINT8 + 1] = {
        ['('] = 1, [')'] = 1, ['['] = 1, [']'] = 1, ['{'] = 1, ['}'] = 1, [KEY_CLASS... KEY_CATCH] = 1};
    Pairing self;
    self.tokens = tokens, self.depth = 0, self.result = BRACKETS_BALANCED, self.fault = fault;
    for (guint i = 1; i < tokens->count; i++) {
        Token *token = &tokens->items[i];
        if (!MATTERS[token->kind])
            continue;
        if (token_opens(token) && self.depth == NESTING_LIMIT) {
            note_fault(&self, token, BRACKETS_TOO_DEEP);
            token->kind = TOKEN_OMITTED;
            tokens->count = i + 1;
        } else if (token_opens(token)) {
            self.open[self.depth++] = i;
        } else if (token_closes(token)) {
            close_bracket(&self, i);
        } else if (token->kind >= KEY_CLASS && token->kind <= KEY_CATCH && i + 1 < tokens->count &&
                   is_used_as_name(token)) {
            token->kind = TOKEN_NAME;
        }
    }
    tokens_reserve(tokens, self.depth + END_MARGIN);
    const Token *last = &tokens->items[tokens->count - 1];
    Token end = *last;
    end.kind = TOKEN_END, end.flags = 0, end.name = NULL, end.begin = end.end, end.expansions = G_MAXUINT32;
    while (self.depth > 0) {
        Token *open = &tokens->items[self.open[self.depth - 1]];
        if (open->kind != '{') {
            make_stray(&self, open);
            self.depth--;
            continue;
        }
        note_fault(&self, open, BRACKETS_UNBALANCED);
        tokens->items[tokens->count] = end;
        tokens->items[tokens->count].kind = '}';
        close_bracket(&self, tokens->count++);
    }
    for (guint i = 0; i < END_MARGIN; i++)
        tokens->items[tokens->count++] = end;
    return self.result;
}
