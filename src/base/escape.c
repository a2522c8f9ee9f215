#include "base/escape.h"

#include "base/strings.h"

#include <string.h>

enum { REPLACEMENT_CHARACTER = 0xFFFD };

// Reads one character and moves past it.
static gunichar next_character(const char **text) {
    if ((guchar) * *text < 0x80)
        return (guchar) * (*text)++;
    gunichar character = g_utf8_get_char_validated(*text, -1);
    gboolean valid = g_unichar_validate(character);
    *text = valid ? g_utf8_next_char(*text) : *text + 1;
    return valid ? character : REPLACEMENT_CHARACTER;
}

static gboolean is_direction_override(gunichar character) {
    return (character >= 0x202A && character <= 0x202E) || (character >= 0x2066 && character <= 0x2069);
}

static void append_visible(GString *out, gunichar character) {
    if (character == '\n' || character == '\r')
        g_string_append(out, character == '\n' ? "\\n" : "\\r");
    else if (character == '\t')
        g_string_append_c(out, ' ');
    else if (g_unichar_iscntrl(character))
        g_string_append_printf(out, "\\x%02x", character);
    else if (is_direction_override(character) || character == 0xFFFE || character == 0xFFFF)
        g_string_append_printf(out, "\\u%04x", character);
    else
        g_string_append_unichar(out, character);
}

// Most text needs no care, so it is copied in runs. Moves past the run; returns whether any text is left.
static inline gboolean copy_plain(GString *out, const char **text, const char *special) {
    const char *start = *text, *end = start, *limit = start + strcspn(start, special);
    while (end < limit && (guchar)(*end - ' ') < 0x7F - ' ')
        end++;
    append_bytes(out, start, end - start);
    *text = end;
    return *end != '\0';
}

void escape_terminal(GString *out, const char *text) {
    while (copy_plain(out, &text, ""))
        append_visible(out, next_character(&text));
}

static const char *entity_of(gunichar character) {
    switch (character) {
    case '&':
        return "&amp;";
    case '<':
        return "&lt;";
    case '>':
        return "&gt;";
    default:
        return NULL;
    }
}

// g_markup_escape_text would not do: it writes references to control characters, which XML 1.0 forbids.
void escape_xml(GString *out, const char *text) {
    while (copy_plain(out, &text, "&<>\"'")) {
        gunichar character = next_character(&text);
        if (entity_of(character) != NULL)
            g_string_append(out, entity_of(character));
        else if (character < 0x80 && strchr("\"'\n\r\t", (int)character) != NULL)
            g_string_append_printf(out, "&#%u;", character);
        else
            append_visible(out, character);
    }
}

void escape_markdown(GString *out, const char *text) {
    for (gunichar previous = 0; *text != '\0';) {
        gunichar character = next_character(&text);
        // Between two letters an underscore starts no emphasis, and op names are full of them.
        gboolean inside_word = character == '_' && g_unichar_isalnum(previous) && g_ascii_isalnum(*text);
        if (character < 0x80 && strchr("\\`*_[]|~$", (int)character) != NULL && !inside_word)
            g_string_append_c(out, '\\');
        if (entity_of(character) != NULL)
            g_string_append(out, entity_of(character));
        else
            append_visible(out, character);
        previous = character;
    }
}

void escape_markdown_code(GString *out, const char *text) {
    // Renderers disagree on these between backticks, above all inside a table.
    gboolean plain = *text != '\0' && strpbrk(text, "`|<") == NULL;
    g_string_append(out, plain ? "`" : "<code>");
    (plain ? escape_terminal : escape_markdown)(out, text);
    g_string_append(out, plain ? "`" : "</code>");
}

void escape_json(GString *out, const char *text) {
    g_string_append_c(out, '"');
    while (copy_plain(out, &text, "\"\\")) {
        gunichar character = next_character(&text);
        if (character == '"' || character == '\\')
            g_string_append_c(g_string_append_c(out, '\\'), (char)character);
        else if (character == '\n')
            g_string_append(out, "\\n");
        else if (character < 0xA0)
            g_string_append_printf(out, "\\u%04x", character);
        else
            g_string_append_unichar(out, character);
    }
    g_string_append_c(out, '"');
}

void escape_csv(GString *out, const char *text) {
    gboolean quoted = strpbrk(text, ",;\"\n\r\t") != NULL;
    g_string_append(out, quoted ? "\"" : "");
    if (strspn(text + strspn(text, " "), "=+-@\t\r\n") > 0)
        g_string_append_c(out, '\'');
    while (copy_plain(out, &text, "\"")) {
        gunichar character = next_character(&text);
        if (character == '"')
            g_string_append(out, "\"\"");
        else if (character == '\n')
            g_string_append_c(out, '\n');
        else
            append_visible(out, character);
    }
    g_string_append(out, quoted ? "\"" : "");
}

void escape_url_path(GString *out, const char *text) {
    g_string_append_uri_escaped(out, text, "/", FALSE);
}

char *escaped(Escape escape, const char *text) {
    GString *out = g_string_new(NULL);
    escape(out, text);
    return g_string_free(out, FALSE);
}
