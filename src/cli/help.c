#include "commands.h"

enum { HELP_COLUMN = 25, COMMAND_COLUMN = 15 };

static void write_option(Writer *out, const Option *option)
{
    Arena *arena = out->buffer.arena;
    const char *letter = option->letter ? arena_printf(arena, "-%c, ", option->letter) : "";
    const char *value =
        !option->value
            ? ""
            : arena_printf(arena, option_needs_value(option) ? "=%s" : "[=%s]", option->value);
    const char *usage = arena_printf(arena, "  %s--%s%s", letter, option->name, value);
    const bool fits = strlen(usage) + 2 <= HELP_COLUMN;
    write_format(out, fits ? "%s" : "%s\n", usage);
    write_padding(out, fits ? strlen(usage) : 0, HELP_COLUMN);
    write_format(out, "%s\n", option->help);
}

static void write_commands(Writer *out, const Command *commands)
{
    write_string(
        out, "usage: callsift [COMMAND] [OPTIONS] [PROFILE...]\n\n"
             "Reads the profiles of Callgrind, Cachegrind, Massif, DHAT, Memcheck and perf.\n"
             "A PROFILE may be a folder. With none, it reads the newest run here.\n\nCommands:\n");
    for (const Command *command = commands; command->name; command++)
        write_format(out, "  %-*s%s\n", COMMAND_COLUMN - 2, command->name, command->summary);
    write_string(out, "\n'callsift COMMAND --help' describes a command. With none:\n\n");
}

void help_write(const Session *session)
{
    Writer *out = session->report.out;
    const Command *command = session->command;
    if (!session->command_named)
        write_commands(out, session->commands);
    write_format(out, "usage: callsift %s%s[OPTIONS] %s\n",
                 session->command_named ? command->name : "", session->command_named ? " " : "",
                 command->operands);
    if (session->command_named)
        write_format(out, "\nPrints %s.\n", command->summary);
    const char *heading = NULL;
    for (const Option *option = OPTIONS; option < OPTIONS + OPTION_COUNT; option++) {
        if (option->commands == 0)
            heading = option->help;
        if (!(option->commands & command->bit))
            continue;
        if (heading)
            write_format(out, "\n%s:\n", heading);
        heading = NULL;
        write_option(out, option);
    }
    write_string(out, "\nExamples:\n");
    for (Text rest = text_of(command->examples); rest.length > 0;) {
        const Text line = text_take_until(&rest, '\n');
        write_format(out, "  %.*s\n", (int)line.length, line.bytes);
    }
    write_format(out, "\nThe whole reference is 'man callsift'%s.\n",
                 command->bit & (FOR_DIFF | FOR_CHECK) ? "; 'man callsift-ci' is a guide" : "");
}
