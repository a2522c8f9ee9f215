#include "check/session.h"

#include "base/error.h"

#include <string.h>

// The program speaks every second. A runner may first have to reach its board.
enum { LOCAL_GRACE = 15, REMOTE_GRACE = 120 };

typedef struct {
    const Session *session;
    cJSON *events;
    char *last_words; // the last line that was no event
} Listener;

gboolean event_is(const cJSON *event, const char *name) {
    return g_strcmp0(json_string(event, "event"), name) == 0;
}

double event_number(const cJSON *event, const char *key) {
    const char *text = json_string(event, key);
    return text ? g_ascii_strtod(text, NULL) : 0;
}

const cJSON *session_last(const cJSON *events, const char *name) {
    const cJSON *event, *last = NULL;
    cJSON_ArrayForEach(event, events) {
        last = event_is(event, name) ? event : last;
    }
    return last;
}

static cJSON *parse_event(const char *text) {
    cJSON *event = cJSON_CreateObject();
    g_auto(GStrv) fields = g_strsplit(text, "\t", -1);
    for (char **field = fields; *field != NULL; field++) {
        char *equals = strchr(*field, '=');
        if (equals == NULL) {
            json_add_text(event, "event", **field != '\0' ? *field : NULL);
        } else if (equals[1] != '\0') {
            *equals = '\0';
            json_add_text(event, *field, equals + 1);
        }
    }
    return event;
}

static LineVerdict read_line(const char *line, void *context) {
    Listener *listener = context;
    const Session *session = listener->session;
    const char *token = strstr(line, session->builder->token);
    if (token == NULL && session->overhear != NULL)
        return session->overhear(line, session->context);
    if (token == NULL) {
        if (*line != '\0') {
            g_free(listener->last_words);
            listener->last_words = g_strndup(line, 200);
        }
        return LINE_OTHER;
    }
    g_autoptr(cJSON) event = parse_event(token + strlen(session->builder->token));
    if (session->watch != NULL)
        session->watch(event, session->context);
    if (!event_is(event, "alive"))
        cJSON_AddItemToArray(listener->events, g_steal_pointer(&event));
    return LINE_PROGRESS;
}

static GPtrArray *command_of(const Session *session) {
    const CheckRequest *request = session->builder->request;
    GPtrArray *words = words_new();
    words_extend(words, words_of(session->builder->toolchain->runner));
    words_extend(words, session->runner_flags);
    g_autofree char *text = g_strdup_printf("seed=%" G_GUINT64_FORMAT " timeout=%d %s", request->seed,
                                            request->timeout, session->options ? session->options : "");
    g_auto(GStrv) options = g_strsplit(g_strchomp(text), " ", -1);
    words_add(words, session->program, NULL);
    words_extend(words, options);
    return words;
}

static char *describe_ending(const Ending *ending, int patience, const char *last_words) {
    GString *text = g_string_new(NULL);
    if (ending->timed_out)
        g_string_append_printf(text, "said nothing for %d s", patience);
    else if (ending->signal != 0)
        g_string_append_printf(text, "died of signal %d (%s)", ending->signal, g_strsignal(ending->signal));
    else
        g_string_append_printf(text, "ended early, with status %d", ending->status);
    if (last_words != NULL)
        g_string_append_printf(text, ": %s", last_words);
    return g_string_free(text, FALSE);
}

cJSON *session_run(const Session *session, GError **error) {
    const Toolchain *toolchain = session->builder->toolchain;
    g_autoptr(cJSON) events = cJSON_CreateArray();
    g_autoptr(GPtrArray) words = command_of(session);
    Listener listener = {session, events, NULL};
    int patience = session->builder->request->timeout + (toolchain->is_remote ? REMOTE_GRACE : LOCAL_GRACE);
    Ending ending;
    gboolean ran =
        process_run(&(Process){words, toolchain->folder, patience, read_line, &listener}, &ending, error);
    g_autofree char *last_words = listener.last_words;
    if (!ran)
        return NULL;
    g_autofree char *how = describe_ending(&ending, patience, last_words);
    if (session_last(events, "start") == NULL) {
        fail(error, "the runner \"%s\" did not start the test program; it %s", toolchain->runner_name, how);
        return NULL;
    }
    const cJSON *broken = session_last(events, "broken");
    if (broken != NULL) {
        fail(error, "the test program cannot run: %s", json_string(broken, "detail"));
        return NULL;
    }
    if (session_last(events, "end") == NULL && session_last(events, "fault") == NULL) {
        g_autofree char *fault =
            g_strdup_printf("fault\tkind=%s\tdetail=the test program %s", ending.timed_out ? "hang" : "crash",
                            g_strdelimit(how, "\t", ' '));
        cJSON_AddItemToArray(events, parse_event(fault));
    }
    return g_steal_pointer(&events);
}
