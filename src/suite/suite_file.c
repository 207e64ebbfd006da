#include "callsift/suite/suite_file.h"

#include "callsift/base/names.h"

#include <inttypes.h>

// A name becomes that of a file, with an ending.
enum { LONGEST_NAME = 200 };

typedef struct {
    Arena *arena;
    const char *path;
    Text rest;
    uint64_t line;
    Error *error;
} Lexer;

static bool fail_on_line(const Lexer *lexer, uint64_t line, const char *message)
{
    return FAIL(lexer->error, "%s:%" PRIu64 ": %s", lexer->path, line, message);
}

static char peek(const Lexer *lexer)
{
    if (lexer->rest.length == 0)
        return '\n';
    return lexer->rest.bytes[0];
}

static void take_byte(Lexer *lexer, Buffer *word)
{
    buffer_add(word, (Text){lexer->rest.bytes, 1});
    lexer->rest = text_from(lexer->rest, 1);
}

static bool skip_continuation(Lexer *lexer)
{
    const bool is_there = text_take_prefix(&lexer->rest, "\\\n");
    lexer->line += is_there;
    return is_there;
}

// False at the end of the line.
static bool find_word(Lexer *lexer)
{
    while (text_take_prefix(&lexer->rest, " ") || text_take_prefix(&lexer->rest, "\t") ||
           skip_continuation(lexer))
        continue;
    return peek(lexer) != '\n' && peek(lexer) != '#';
}

static bool take_quoted(Lexer *lexer, Buffer *word)
{
    const char quote = peek(lexer);
    for (lexer->rest = text_from(lexer->rest, 1); peek(lexer) != quote;) {
        if (quote == '"' && skip_continuation(lexer))
            continue;
        if (peek(lexer) == '\n')
            return fail_on_line(lexer, lexer->line,
                                arena_printf(lexer->arena, "the quote %c is not closed", quote));
        if (quote == '"' && peek(lexer) == '\\' && lexer->rest.length > 1 &&
            strchr("\"\\$`", lexer->rest.bytes[1]))
            lexer->rest = text_from(lexer->rest, 1);
        take_byte(lexer, word);
    }
    lexer->rest = text_from(lexer->rest, 1);
    return true;
}

// In a command, a character that a shell would act on is a mistake unless it is quoted.
static bool take_word(Lexer *lexer, bool in_command, const char **string)
{
    Buffer word = {.arena = lexer->arena};
    for (char c; (c = peek(lexer)) != '\n' && !is_blank(c);) {
        if (c == '\'' || c == '"') {
            if (!take_quoted(lexer, &word))
                return false;
        } else if (in_command && strchr("|&;<>$`*", c)) {
            return fail_on_line(
                lexer, lexer->line,
                arena_printf(lexer->arena,
                             "no shell runs the command, so %c has no meaning; quote "
                             "it, or write sh -c '...'",
                             c));
        } else if (!skip_continuation(lexer)) {
            if (c == '\\' && lexer->rest.length > 1)
                lexer->rest = text_from(lexer->rest, 1);
            take_byte(lexer, &word);
        }
    }
    *string = buffer_text(&word).bytes;
    return true;
}

static bool take_entry(Lexer *lexer, SuiteEntry *entry)
{
    *entry = (SuiteEntry){.line = lexer->line};
    bool in_command = false;
    if (!take_word(lexer, false, &entry->name))
        return false;
    while (find_word(lexer)) {
        const char *word;
        if (!take_word(lexer, in_command, &word))
            return false;
        StringList *list = in_command ? &entry->command : &entry->options;
        if (!in_command && string_equal(word, "--"))
            in_command = true;
        else
            VECTOR_PUSH(lexer->arena, list, word);
    }
    if (in_command && string_equal(entry->name, SUITE_DEFAULTS))
        return fail_on_line(lexer, entry->line, "* gives default options, and takes no command");
    return !in_command || entry->command.count > 0 ||
           fail_on_line(lexer, entry->line, "no command follows the --");
}

static bool check_name(const Lexer *lexer, const SuiteEntry *entry, Names *seen)
{
    const Text name = text_of(entry->name);
    if (text_is(name, SUITE_DEFAULTS))
        return true;
    if (name.length == 0 || name.bytes[0] == '-')
        return fail_on_line(lexer, entry->line,
                            "a line begins with the benchmark's name, or with *");
    if (name.bytes[0] == '.' || strchr(name.bytes, '/') || name.length > LONGEST_NAME)
        return fail_on_line(
            lexer, entry->line,
            arena_printf(lexer->arena,
                         "the name '%.*s' must do for a file: no slash, no dot at its "
                         "start, and at most %d bytes",
                         TEXT_QUOTED(name), LONGEST_NAME));
    // Some file systems take Parse and parse for one name.
    char *folded = text_copy(lexer->arena, name);
    for (char *c = folded; *c != '\0'; c++)
        if (is_letter(*c))
            *c = (char)(*c | ' ');
    const uint32_t known = names_count(seen);
    return names_add(seen, text_of(folded)) >= known ||
           fail_on_line(
               lexer, entry->line,
               arena_printf(lexer->arena, "an earlier benchmark is named '%s' too", name.bytes));
}

bool suite_file_parse(Arena *arena, const char *path, Text text, SuiteEntries *entries,
                      Error *error)
{
    if (memchr(text.bytes, '\0', text.length) || text_starts_with(text, "# callgrind format"))
        return FAIL(error, "%s: not a suite file, which lists benchmarks as text", path);
    Lexer lexer = {arena, path, text, 1, error};
    Names seen;
    names_init(&seen, arena);
    for (; lexer.rest.length > 0; lexer.line++) {
        if (find_word(&lexer)) {
            SuiteEntry entry;
            if (!take_entry(&lexer, &entry) || !check_name(&lexer, &entry, &seen))
                return false;
            VECTOR_PUSH(arena, entries, entry);
        }
        text_take_until(&lexer.rest, '\n');
    }
    return true;
}
