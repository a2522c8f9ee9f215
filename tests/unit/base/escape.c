#include "base/escape.h"

#include "support/run.h"

Test(escape, keeps_text_as_text) {
    static const struct {
        Escape escape;
        const char *text, *expected;
    } cases[] = {
        {escape_terminal, "a\nb\x1b[2J\xC2\x9B", "a\\nb\\x1b[2J\\x9b"},
        {escape_terminal, "caf\xE9 \xC3\xA9", "caf\xEF\xBF\xBD \xC3\xA9"},
        {escape_xml, "<a b=\"c\">&\n\x01", "&lt;a b=&#34;c&#34;&gt;&amp;&#10;\\x01"},
        {escape_markdown, "leaky_relu _a_ b|c <i> [x](y)", "leaky_relu \\_a\\_ b\\|c &lt;i&gt; \\[x\\](y)"},
        {escape_markdown_code, "a->b_ && *c", "`a->b_ && *c`"},
        {escape_markdown_code, "a || b<`", "<code>a \\|\\| b&lt;\\`</code>"},
        {escape_json, "\"\\\n\t</x>\xE9", "\"\\\"\\\\\\n\\u0009</x>\xEF\xBF\xBD\""},
        {escape_csv, "aten::add", "aten::add"},
        {escape_csv, "=SUM(1,\"2\")", "\"'=SUM(1,\"\"2\"\")\""},
        {escape_url_path, "a b/(c)#\xC3\xA9.c", "a%20b/%28c%29%23%C3%A9.c"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text = escaped(cases[i].escape, cases[i].text);
        cr_assert_str_eq(text, cases[i].expected);
    }
}
