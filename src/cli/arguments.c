// Turns the command line into a command and its settings.
#include "callsift/base/path.h"
#include "callsift/base/suggest.h"
#include "commands.h"

#include <unistd.h>

typedef struct {
    Session *session;
    Settings *settings;
    const Command *command;
    const char *const *next, *const *end;
} Parser;

static bool applies(const Parser *parser, const Option *option)
{
    return option->commands & parser->command->bit;
}

static bool fail_unknown_option(const Parser *parser, const char *argument, Text name)
{
    Session *session = parser->session;
    Suggester suggester = {.typed = name};
    unsigned elsewhere = 0;
    for (const Option *option = OPTIONS; option < OPTIONS + OPTION_COUNT; option++) {
        if (text_is(name, option->name))
            elsewhere |= option->commands;
        else if (applies(parser, option))
            suggester_offer(&suggester, text_of(option->name));
    }
    Buffer others = {.arena = &session->arena};
    for (const Command *command = session->commands; command->name; command++)
        if (command->bit & elsewhere & ~(unsigned)parser->command->bit)
            buffer_add_item(&others, ", ", command->name);
    if (others.length > 0)
        return FAIL(&session->error, "--%.*s is not an option of %s, but of %s", TEXT_QUOTED(name),
                    parser->command->name, buffer_text(&others).bytes);
    if (elsewhere != 0)
        suggester_offer(&suggester, name);
    return FAIL(&session->error, "unknown option '%.*s'%s", (int)strcspn(argument, "="), argument,
                suggester_advice(&suggester, &session->arena, "--", "; --help lists them"));
}

// The index of a word in "a|b|c", or ID_NONE.
static Id choice_index(const char *choices, const char *word)
{
    Text rest = text_of(choices);
    for (Id index = 0; rest.length > 0; index++)
        if (text_is(text_take_until(&rest, '|'), word))
            return index;
    return ID_NONE;
}

static const char *describe_value(const Option *option)
{
    if (option->type == TAKES_NUMBER || option->type == TAKES_ANY_COUNT)
        return "a whole number";
    if (option->type == TAKES_SECONDS)
        return "a whole number of seconds from 1 up, or none";
    return option->type == TAKES_PERCENT ? "a percentage from 0 to 100" : option->value;
}

static bool check_repetition(Session *session, const Settings *settings, GivenOption given)
{
    const Option *option = given.option;
    for (Id i = 0; i < settings->given.count && option->repetition != LAST_WINS; i++) {
        const GivenOption earlier = settings->given.items[i];
        if (earlier.option == option && !string_equal(earlier.value, given.value))
            return FAIL(&session->error, "--%s is given twice, as '%s' and '%s'; %s", option->name,
                        earlier.value, given.value,
                        option->repetition == ONCE_FOR_EACH_SIDE &&
                                session->command->bit == FOR_DIFF
                            ? "to compare the two, put --vs between them"
                            : "choose one");
    }
    return true;
}

static bool parse_number(OptionType type, const char *value, uint64_t *number)
{
    if (type != TAKES_SECONDS)
        return (type == TAKES_NUMBER || type == TAKES_ANY_COUNT) &&
               text_to_decimal(text_of(value), number);
    *number = NO_TIMEOUT;
    return string_equal(value, "none") || (text_to_decimal(text_of(value), number) && *number > 0);
}

bool settings_take(Session *session, Settings *settings, GivenOption given)
{
    const Option *option = given.option;
    const char *value = given.value;
    void *field = (char *)settings + option->offset;
    if (!check_repetition(session, settings, given))
        return false;
    VECTOR_PUSH(&session->arena, &settings->given, given);
    if (option->type == TAKES_NOTHING)
        *(bool *)field = true;
    if (option->type == TAKES_ANY_COUNT)
        *(Optional *)field = (Optional){true, UINT64_MAX};
    if (!value)
        return true;
    const Id choice = choice_index(option->value, value);
    uint64_t number;
    double percent;
    if (option_has_patterns(option) && value[0] != '\0')
        return (option->type == TAKES_RULES ? patterns_add_rule : patterns_add)(
            &session->arena, field, value, arena_printf(&session->arena, "--%s", option->name),
            &session->error);
    if (option->type == TAKES_YES_NO && choice != ID_NONE) {
        *(bool *)field = choice == 0;
    } else if (option->type == TAKES_CHOICE && choice != ID_NONE) {
        *(unsigned *)field = choice;
    } else if (parse_number(option->type, value, &number)) {
        *(Optional *)field = (Optional){true, number};
    } else if (option->type == TAKES_LIMITS && value[0] != '\0') {
        VECTOR_PUSH(&session->arena, (GivenLimits *)field,
                    (GivenLimit){option->name, value, settings->layer});
    } else if ((option->type == TAKES_STRING && value[0] != '\0') ||
               (option->type == TAKES_PERCENT && percent_parse(text_of(value), &percent))) {
        *(const char **)field = value;
    } else if ((option->type == TAKES_STRINGS && value[0] != '\0') ||
               (option->type == TAKES_MAPPINGS && value[0] != '=' && strchr(value, '='))) {
        VECTOR_PUSH(&session->arena, (StringList *)field, value);
    } else {
        return FAIL(&session->error, "--%s takes %s, not '%s'", option->name,
                    describe_value(option), value);
    }
    return true;
}

static Settings *side_of(const Parser *parser, const Option *option)
{
    Settings *settings = parser->settings;
    if (option->repetition != ONCE_FOR_EACH_SIDE || !settings->versus.given)
        return settings;
    if (!settings->new_side)
        settings->new_side = ARENA_NEW(&parser->session->arena, Settings, 1);
    return settings->new_side;
}

// `value` is NULL unless it was joined to the option.
static bool apply(Parser *parser, const Option *option, const char *value)
{
    Session *session = parser->session;
    Settings *settings = parser->settings;
    if (!option->value) {
        if (value)
            return FAIL(&session->error, "--%s takes no value", option->name);
        if (option->type == TAKES_NOTHING)
            return settings_take(session, settings, (GivenOption){option, NULL});
        if (settings->versus.given)
            return FAIL(&session->error, "--%s may be given only once", option->name);
        settings->versus = (Optional){true, settings->operands.count};
        return true;
    }
    if (!value && option_may_stand_bare(option))
        return settings_take(session, settings, (GivenOption){option, NULL});
    const bool has_next = parser->next < parser->end;
    if (!value && option->type == TAKES_YES_NO &&
        (!has_next || choice_index(option->value, *parser->next) == ID_NONE))
        value = "yes";
    if (!value && !has_next)
        return FAIL(&session->error, "--%s needs a value: %s", option->name, option->value);
    return settings_take(
        session, side_of(parser, option),
        (GivenOption){option, value ? value : *parser->next++, settings->operands.count});
}

static bool parse_option(Parser *parser, const char *argument)
{
    const bool is_long = argument[1] == '-';
    const char *equals = strchr(argument, '=');
    const Text name =
        text_between(argument + 1 + is_long, equals ? equals : argument + strlen(argument));
    for (const Option *option = OPTIONS; option < OPTIONS + OPTION_COUNT; option++) {
        if (!applies(parser, option))
            continue;
        if (is_long && text_is(name, option->name))
            return apply(parser, option, equals ? equals + 1 : NULL);
        if (!is_long && argument[1] == option->letter)
            return apply(parser, option,
                         argument[2] != '\0' ? argument + 2 + (argument[2] == '=') : NULL);
    }
    return fail_unknown_option(parser, argument, name);
}

static const Command *find_command(const Session *session, const char *name)
{
    for (const Command *command = session->commands; command->name; command++)
        if (string_equal(command->name, name))
            return command;
    return NULL;
}

// A first word that names no file, but nearly a command, is a slip and not a profile.
static bool check_first_word(Session *session, const char *word)
{
    Suggester suggester = {.typed = text_of(word)};
    const bool is_word = word[0] != '-' && !strpbrk(word, "./");
    for (const Command *command = session->commands; command->name && is_word; command++)
        suggester_offer(&suggester, text_of(command->name));
    return suggester.count == 0 || access(word, F_OK) == 0 ||
           FAIL(&session->error, "'%s' is neither a command nor a file%s", word,
                suggester_advice(&suggester, &session->arena, "", ""));
}

static bool parse_command(Parser *parser)
{
    Session *session = parser->session;
    if (parser->next < parser->end && string_equal(*parser->next, "help")) {
        session->settings.help = true;
        parser->next++;
    }
    if (parser->next == parser->end)
        return true;
    const Command *command = find_command(session, *parser->next);
    if (!command)
        return check_first_word(session, *parser->next);
    session->command = parser->command = command;
    session->command_named = true;
    parser->next++;
    return true;
}

// What follows the program of `record` is that program's.
static bool parse_words(Parser *parser)
{
    for (bool options_ended = false; parser->next < parser->end;) {
        const char *argument = *parser->next++;
        if (options_ended || argument[0] != '-' || argument[1] == '\0') {
            VECTOR_PUSH(&parser->session->arena, &parser->settings->operands, argument);
            options_ended |= parser->command->bit == FOR_RECORD;
        } else if (string_equal(argument, "--")) {
            options_ended = true;
        } else if (!parse_option(parser, argument)) {
            return false;
        }
    }
    return true;
}

bool settings_parse_check(Session *session, const StringList *words, Settings *settings)
{
    return words->count == 0 ||
           parse_words(&(Parser){session, settings, find_command(session, "check"), words->items,
                                 words->items + words->count});
}

bool arguments_parse(Session *session, int argc, char **argv)
{
    const char *const *words = (const char *const *)argv;
    Parser parser = {session, &session->settings, session->commands, words + (argc > 0),
                     words + argc};
    session->command = session->commands;
    session->settings = settings_default();
    // A script that calls it by the old name may have a profile named "top".
    session->command_named = argc > 0 && string_equal(path_base(argv[0]), "callgrind_annotate");
    if ((!session->command_named && !parse_command(&parser)) || !parse_words(&parser))
        return false;
    const StringList *operands = &session->settings.operands;
    if (!session->command_named && operands->count > 0 &&
        find_command(session, operands->items[0]) && access(operands->items[0], F_OK) != 0)
        return FAIL(&session->error, "the command comes before the options: callsift %s ...",
                    operands->items[0]);
    return true;
}
