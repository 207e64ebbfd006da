// The one table of options. Parsing, help and completions all read it.
#ifndef CALLSIFT_CLI_OPTIONS_H
#define CALLSIFT_CLI_OPTIONS_H

#include "callsift/suite/suite.h"

typedef enum {
    FOR_ANNOTATE = 1 << 0,
    FOR_TOP = 1 << 1,
    FOR_CALLS = 1 << 2,
    FOR_LIST = 1 << 3,
    FOR_TOTAL = 1 << 4,
    FOR_DIFF = 1 << 5,
    FOR_MERGE = 1 << 6,
    FOR_FLAME = 1 << 7,
    FOR_GRAPH = 1 << 8,
    FOR_COMPLETIONS = 1 << 9,
    FOR_RECORD = 1 << 10,
    FOR_CHECK = 1 << 11,
    FOR_TREND = 1 << 12,
    FOR_TREE = 1 << 13,
    FOR_BROWSE = 1 << 14,
} CommandBit;

enum { COLOUR_AUTO, COLOUR_ALWAYS, COLOUR_NEVER };
enum { FORMAT_CHART = FORMAT_MARKDOWN + 1 };
enum { NAMES_AUTO, NAMES_FULL, NAMES_SHORT };

typedef struct Option Option;

typedef struct {
    const Option *option;
    const char *value; // NULL if it takes none
    uint32_t operands_before;
} GivenOption;

typedef struct Settings {
    CommonOptions common;
    ClassicOptions classic;
    ShowOptions show;
    DiffOptions diff;
    TrendOptions trend;
    RecordOptions record;
    CheckOptions check;
    const char *suite, *patch, *build;
    StringList symbols;
    bool compact;

    const char *part;
    Optional thread, jobs;
    bool partial;
    unsigned format, colour, names;
    const char *output;
    StringList base;
    bool help, version;
    StringList operands;
    Optional versus; // how many operands came before --vs
    VECTOR(GivenOption) given;
    unsigned layer; // for the limits that are taken next

    struct Settings *new_side; // the --part and --thread that stand after --vs, or NULL
} Settings;

// Each says what the field at Option.offset is.
typedef enum {
    TAKES_NOTHING,      // bool
    TAKES_YES_NO,       // bool
    TAKES_CHOICE,       // unsigned: the index in Option.value
    TAKES_NUMBER,       // Optional
    TAKES_ANY_COUNT,    // Optional: UINT64_MAX if the option stands bare
    TAKES_SECONDS,      // Optional: "none" is NO_TIMEOUT
    TAKES_PERCENT,      // const char *
    TAKES_STRING,       // const char *
    TAKES_STRINGS,      // StringList: may be repeated
    TAKES_LIMITS,       // GivenLimits
    TAKES_MAPPINGS,     // StringList of OLD=NEW
    TAKES_PATTERNS,     // Patterns
    TAKES_ANY_PATTERNS, // Patterns, to which the bare option adds none
    TAKES_RULES,        // Patterns that rewrite
    SPLITS_OPERANDS,    // Optional
} OptionType;

// An option that is given twice takes its last value, unless that would drop a limit or a
// selection.
typedef enum { LAST_WINS, ONCE, ONCE_FOR_EACH_SIDE } Repetition;

// One name may have several rows, for different commands. A row for no command is a heading in the
// help, above the rows after it.
struct Option { // NOLINT(clang-analyzer-optin.performance.Padding): in the order of a table's row
    const char *name;
    char letter;
    OptionType type;
    const char *value; // "N", or the choices as "a|b|c"; NULL if it takes none
    unsigned commands;
    size_t offset;
    const char *help;
    Repetition repetition;
};

static inline bool option_repeats(const Option *option)
{
    return option->type >= TAKES_STRINGS && option->type <= TAKES_RULES;
}

// Then a value must be joined to it by "=".
static inline bool option_may_stand_bare(const Option *option)
{
    return option->type == TAKES_ANY_COUNT || option->type == TAKES_ANY_PATTERNS;
}

static inline bool option_needs_value(const Option *option)
{
    return option->value && !option_may_stand_bare(option);
}

static inline bool option_has_patterns(const Option *option)
{
    return option->type >= TAKES_PATTERNS && option->type <= TAKES_RULES;
}

bool settings_have(const Settings *settings, const char *option);

static inline bool settings_name_output(const Settings *settings)
{
    return settings->output && !string_equal(settings->output, "-") && !settings->help &&
           !settings->version;
}

extern const Option OPTIONS[];
extern const size_t OPTION_COUNT;

Settings settings_default(void);

// Works out the fields that follow from several options.
bool settings_complete(Settings *settings, Error *error);

unsigned settings_jobs(const Settings *settings);

void settings_free(Settings *settings);

#endif
