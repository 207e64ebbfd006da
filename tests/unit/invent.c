#include "invent.h"

#include <inttypes.h>

typedef enum { OBJECT, SOURCE, FUNCTION, NAME_KINDS } NameKind;

typedef struct {
    Buffer text;
    Spelling spelling;
    bool named[NAME_KINDS][RUN_FUNCTIONS];
    uint32_t function, file; // ID_NONE at the start of a part
    uint64_t address, line;  // the base of relative positions
} Speller;

static uint32_t file_of(uint32_t function)
{
    return function % RUN_FILES;
}

static uint32_t object_of(uint32_t function)
{
    return function % 2;
}

// Mostly short, as in real profiles, but some are past 32 bits.
static int64_t invent_cost(Random *random)
{
    static const uint64_t BOUNDS[] = {1, 10, 10, 1000, 1000000, UINT64_C(1) << 40};
    const uint64_t bound = BOUNDS[random_below(random, COUNT_OF(BOUNDS))];
    return (int64_t)(random_next(random) % bound);
}

Run invent_run(Arena *arena, uint64_t seed, uint32_t records)
{
    Random random = {seed};
    const Run run = {ARENA_NEW(arena, Record, RUN_FUNCTIONS + records), RUN_FUNCTIONS + records};
    uint32_t function = 0;
    for (uint32_t i = 0; i < run.count; i++) {
        // The last records give each function a cost in its own file.
        const bool plain = i >= records;
        if (plain || random_below(&random, 6) == 0)
            function = plain ? i - records : random_below(&random, RUN_FUNCTIONS);
        Record *record = &run.records[i];
        *record = (Record){.function = function, .file = file_of(function), .callee = ID_NONE};
        record->line = 1 + random_below(&random, RUN_LINES);
        record->address = 0x401000 + random_below(&random, 64);
        if (!plain && random_below(&random, 4) == 0)
            record->file = random_below(&random, RUN_FILES);
        if (!plain && random_below(&random, 4) == 0) {
            record->callee = random_below(&random, RUN_FUNCTIONS);
            record->calls = random_below(&random, 2000);
        }
        for (unsigned event = 0; event < RUN_EVENTS; event++)
            record->costs[event] = invent_cost(&random);
    }
    return run;
}

static void spell_name(Speller *speller, const char *key, NameKind kind, uint32_t number)
{
    static const char *const STEMS[] = {"object", "file", "function"};
    buffer_printf(&speller->text, "%s=", key);
    if (speller->spelling.compress_names) {
        // Small ids, sparse ones and huge ones.
        const uint64_t id = (uint64_t)number << (number % 3 * 16);
        const bool named = speller->named[kind][number];
        speller->named[kind][number] = true;
        buffer_printf(&speller->text, "(%" PRIu64 ")%c", id, named ? '\n' : ' ');
        if (named)
            return;
    }
    buffer_printf(&speller->text, "%s%" PRIu32 "%s\n", STEMS[kind], number,
                  kind == SOURCE ? ".c" : "");
}

static void spell_position(Speller *speller, uint64_t value, uint64_t base, bool relative)
{
    if (!relative)
        buffer_printf(&speller->text, value > RUN_LINES ? "0x%" PRIx64 " " : "%" PRIu64 " ", value);
    else if (value == base)
        buffer_add_string(&speller->text, "* ");
    else
        buffer_printf(&speller->text, "%+" PRId64 " ", (int64_t)value - (int64_t)base);
}

static void spell_costs(Speller *speller, const char *key, const int64_t *costs)
{
    buffer_printf(&speller->text, "%s%" PRId64 " %" PRId64 " %" PRId64 "\n", key, costs[0],
                  costs[1], costs[2]);
}

static void spell_call(Speller *speller, const Record *record)
{
    if (object_of(record->callee) != object_of(record->function))
        spell_name(speller, "cob", OBJECT, object_of(record->callee));
    if (file_of(record->callee) != record->file)
        spell_name(speller, "cfi", SOURCE, file_of(record->callee));
    spell_name(speller, "cfn", FUNCTION, record->callee);
    buffer_printf(&speller->text, "calls=%" PRIu32 " %s1\n", record->calls,
                  speller->spelling.addresses ? "0x401000 " : "");
}

static void spell_record(Speller *speller, const Record *record)
{
    if (record->function != speller->function) {
        speller->function = record->function;
        speller->file = file_of(record->function);
        speller->line = 0; // a function starts at an absolute position
        spell_name(speller, "ob", OBJECT, object_of(record->function));
        spell_name(speller, "fl", SOURCE, speller->file);
        spell_name(speller, "fn", FUNCTION, record->function);
    }
    if (record->file != speller->file) {
        speller->file = record->file;
        spell_name(speller, record->file == file_of(record->function) ? "fe" : "fi", SOURCE,
                   record->file);
    }
    if (record->callee != ID_NONE)
        spell_call(speller, record);

    const bool relative = speller->spelling.compress_positions && speller->line != 0;
    if (speller->spelling.addresses)
        spell_position(speller, record->address, speller->address, relative);
    spell_position(speller, record->line, speller->line, relative);
    spell_costs(speller, "", record->costs);
    if (record->callee == ID_NONE || !speller->spelling.by_callgrind) {
        speller->address = record->address;
        speller->line = record->line;
    }
}

static void spell_part(Speller *speller, uint32_t number, const Record *first, const Record *end)
{
    buffer_printf(&speller->text,
                  "part: %" PRIu32 "\ndesc: Trigger: Program termination\n"
                  "positions: %sline\nevents: Ir Dr Dw\n",
                  number, speller->spelling.addresses ? "instr " : "");
    speller->function = speller->file = ID_NONE;
    int64_t totals[RUN_EVENTS] = {0};
    for (const Record *record = first; record < end; record++) {
        spell_record(speller, record);
        for (unsigned event = 0; event < RUN_EVENTS && record->callee == ID_NONE; event++)
            totals[event] += record->costs[event];
    }
    spell_costs(speller, "totals: ", totals);
}

Text spell_run(Arena *arena, const Run *run, Spelling spelling)
{
    Speller speller = {.text.arena = arena, .spelling = spelling};
    buffer_printf(&speller.text, "# callgrind format\nversion: 1\ncreator: %s\n",
                  spelling.by_callgrind ? "callgrind-3.19.0" : "invented");
    const uint32_t parts = MAX(spelling.parts, 1);
    for (uint32_t part = 0; part < parts; part++)
        spell_part(&speller, part + 1, run->records + run->count * part / parts,
                   run->records + run->count * (part + 1) / parts);
    return buffer_text(&speller.text);
}

void write_run_sources(Arena *arena)
{
    for (unsigned file = 0; file < RUN_FILES; file++) {
        Buffer source = {.arena = arena};
        for (unsigned line = 1; line <= RUN_LINES; line++)
            buffer_printf(&source, "line %u of file %u\n", line, file);
        file_write(arena_printf(arena, "file%u.c", file), buffer_text(&source));
    }
}
