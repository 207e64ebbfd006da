// Completion scripts, written from the tables of commands and options.
#include "callsift/output/escape.h"
#include "commands.h"

static bool has_choices(const Option *option)
{
    return option->value && (option->type == TAKES_CHOICE || option->type == TAKES_YES_NO);
}

static bool takes_path(const Option *option)
{
    return option->value &&
           (string_equal(option->value, "FILE") || string_equal(option->value, "DIR"));
}

static void write_choices(Writer *out, const char *choices)
{
    write_replacing(out, text_of(choices), "|", (const char *const[]){" "});
}

static void write_command_names(Writer *out, const Command *commands, unsigned bits)
{
    for (const Command *command = commands; command->name; command++)
        if (command->bit & bits)
            write_format(out, " %s", command->name);
}

// The default command's arm of a `case` takes every other word, so it comes last.
static void write_arms(Writer *out, const Command *commands,
                       void (*write_arm)(Writer *, const Command *))
{
    for (const Command *next = commands + 1; next[-1].name; next++) {
        write_format(out, "    %s)\n", next->name ? next->name : "*");
        write_arm(out, next->name ? next : commands);
        write_string(out, "        ;;\n");
    }
}

static void write_bash_arm(Writer *out, const Command *command)
{
    write_string(out, "        options='");
    for (const Option *option = OPTIONS; option < OPTIONS + OPTION_COUNT; option++)
        if (option->commands & command->bit)
            write_format(out, " --%s%s", option->name, option_needs_value(option) ? "=" : "");
    write_string(out, "'\n        case $previous in\n");
    for (const Option *option = OPTIONS; option < OPTIONS + OPTION_COUNT; option++) {
        if (option->commands & command->bit && has_choices(option)) {
            write_format(out, "        --%s) choices='", option->name);
            write_choices(out, option->value);
            write_string(out, "' ;;\n");
        }
    }
    write_string(out, "        esac\n");
}

// This avoids `compgen -W`, which would run a file name such as $(reboot). Bash completes files by
// itself where the function offers nothing; only beside a command's name must the function do it.
static void write_bash(Writer *out, const Command *commands)
{
    write_string(out,
                 "# shellcheck shell=bash\n"
                 "_callsift() {\n"
                 "    local word=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}\n"
                 "    local options='' choices='' reply IFS=' '\n"
                 "    if [[ $word == = ]]; then\n"
                 "        word=\n"
                 "    elif [[ $previous == = ]]; then\n"
                 "        previous=${COMP_WORDS[COMP_CWORD - 2]}\n"
                 "    fi\n"
                 "    case ${COMP_WORDS[1]} in\n");
    write_arms(out, commands, write_bash_arm);
    write_string(out, "    esac\n"
                      "    if [[ $word == -* ]]; then\n"
                      "        choices=$options\n"
                      "    elif ((COMP_CWORD == 1)); then\n"
                      "        choices='");
    write_command_names(out, commands, ~0U);
    write_string(out, "'\n"
                      "    fi\n"
                      "    COMPREPLY=()\n"
                      "    for reply in $choices; do\n"
                      "        [[ $reply != \"$word\"* ]] || COMPREPLY+=(\"$reply\")\n"
                      "    done\n"
                      "    if [[ ${COMPREPLY[0]-} == *= ]]; then\n"
                      "        compopt -o nospace 2>/dev/null\n"
                      "    elif ((COMP_CWORD == 1 && ${#COMPREPLY[@]} > 0)) &&\n"
                      "        compgen -G \"$word*\" >/dev/null; then\n"
                      "        COMPREPLY+=(\"$word\"*)\n"
                      "        compopt -o filenames 2>/dev/null\n"
                      "    fi\n"
                      "    return 0\n"
                      "}\n"
                      "complete -o default -F _callsift callsift\n");
}

static void write_zsh_option(Writer *out, const Option *option, const char *spelling)
{
    write_format(out, "            '%s%s[", option_repeats(option) ? "*" : "", spelling);
    write_replacing(out, text_of(option->help), ":[]'",
                    (const char *const[]){"\\:", "\\[", "\\]", "'\\''"});
    write_char(out, ']');
    if (has_choices(option)) {
        write_string(out, ":value:(");
        write_choices(out, option->value);
        write_char(out, ')');
    } else if (option_needs_value(option)) {
        write_string(out, takes_path(option) ? ":path:_files" : ":value: ");
    }
    write_string(out, "' \\\n");
}

static void write_zsh_arm(Writer *out, const Command *command)
{
    Arena *arena = out->buffer.arena;
    write_format(
        out,
        "        [[ $words[2] == %s ]] && shift words && ((CURRENT--))\n        _arguments -S \\\n",
        command->name);
    for (const Option *option = OPTIONS; option < OPTIONS + OPTION_COUNT; option++) {
        if (!(option->commands & command->bit))
            continue;
        write_zsh_option(
            out, option,
            arena_printf(arena, "--%s%s", option->name, option_needs_value(option) ? "=" : ""));
        if (option->letter)
            write_zsh_option(
                out, option,
                arena_printf(arena, "-%c%s", option->letter, option->value ? "+" : ""));
    }
    write_string(out, "            '*:profile:_files'\n");
}

static void write_zsh(Writer *out, const Command *commands)
{
    write_string(out, "#compdef callsift\n\nif ((CURRENT == 2)) && [[ $PREFIX != -* ]]; then\n    "
                      "local -a names=(\n");
    for (const Command *command = commands; command->name; command++)
        write_format(out, "        \"%s:%s\"\n", command->name, command->summary);
    write_string(
        out, "    )\n    _describe command names\n    _files\n    return\nfi\ncase $words[2] in\n");
    write_arms(out, commands, write_zsh_arm);
    write_string(out, "esac\n");
}

static void write_fish(Writer *out, const Command *commands)
{
    for (const Command *command = commands; command->name; command++)
        write_format(out, "complete -c callsift -n __fish_use_subcommand -a %s -d \"%s\"\n",
                     command->name, command->summary);
    for (const Option *option = OPTIONS; option < OPTIONS + OPTION_COUNT; option++) {
        // The default command goes unnamed, so its options apply unless another command is there.
        const bool by_default = option->commands & commands->bit;
        write_format(out, "complete -c callsift -n '%s__fish_seen_subcommand_from",
                     by_default ? "not " : "");
        write_command_names(out, commands, by_default ? ~option->commands : option->commands);
        write_format(out, "' -l %s", option->name);
        if (option->letter)
            write_format(out, " -s %c", option->letter);
        if (option_needs_value(option))
            write_string(out, takes_path(option) ? " -r" : " -x");
        if (has_choices(option)) {
            write_string(out, " -a '");
            write_choices(out, option->value);
            write_char(out, '\'');
        }
        write_format(out, " -d \"%s\"\n", option->help);
    }
}

bool run_completions(Session *session)
{
    static const struct {
        const char *name;
        void (*write)(Writer *, const Command *commands);
    } SHELLS[] = {{"bash", write_bash}, {"zsh", write_zsh}, {"fish", write_fish}};
    const StringList *operands = &session->settings.operands;
    for (size_t i = 0; i < COUNT_OF(SHELLS) && operands->count == 1; i++) {
        if (string_equal(operands->items[0], SHELLS[i].name)) {
            SHELLS[i].write(session->report.out, session->commands);
            return true;
        }
    }
    return FAIL(&session->error, "completions takes one shell: bash, zsh or fish");
}
