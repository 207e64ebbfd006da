// Memcheck's text log, in which the lines of several processes may be mixed. Only the leak check at
// the end of each counts: its loss records give stacks, and its summary gives the totals.
#include "callsift/base/number.h"
#include "memcheck_line.h"
#include "stacks.h"

#include <inttypes.h>

// As in the file of --xtree-leak=yes. DB includes DIB, the bytes that only those blocks lead to.
static const char EVENTS[] = "RB PB IB DB DIB RBk PBk IBk DBk";
enum { RB, PB, IB, DB, DIB, RBK, PBK, IBK, DBK };

static const struct {
    unsigned bytes, blocks;
} COLUMNS[LEAK_SUPPRESSED] = {
    [LEAK_DEFINITE] = {DB, DBK},
    [LEAK_INDIRECT] = {IB, IBK},
    [LEAK_POSSIBLE] = {PB, PBK},
    [LEAK_REACHABLE] = {RB, RBK},
};

static const char HOW_TO_RECORD[] =
    "record it with valgrind --leak-check=full --log-file=FILE, and without -q";

typedef enum { RUNNING, ENDED, SUMMARIZED } Stage;

typedef struct {
    Cost bytes, blocks;
} Amount;

typedef struct {
    Part part;
    NameId parent; // its process id, or NAME_EMPTY
    Stage stage;
    bool has_banner; // a child that was only forked has none
    bool checked;    // it has loss records or totals, if only from the middle of its run
    bool in_record;  // frames belong to the last of `records`, and not to an error
    const char *fatal_signal;
    HeapStackList records;
    Amount recorded[LEAK_SUPPRESSED];
    Cost recorded_indirect;
    Amount totals[LEAK_KINDS];
    LeakKind next_total;
} Run;

typedef struct {
    Loader *loader;
    HeapStacks stacks;
    VECTOR(Run) runs;
    KEY_TABLE(uint64_t) processes;
    IdList latest_run; // by process: logs that were joined may have the same number again
} MemcheckReader;

static Run *find_run(MemcheckReader *reader, const LogLine *line)
{
    Arena *arena = &reader->loader->arena;
    const Id process = KEY_TABLE_ADD(arena, &reader->processes, &line->process);
    Id *latest = id_list_slot(arena, &reader->latest_run, process);
    const bool begins = line->kind == LOG_BANNER || line->kind == LOG_HEAP_SUMMARY;
    if (*latest == ID_NONE || (begins && reader->runs.items[*latest].stage != RUNNING)) {
        Run run = {part_numbered(1)};
        run.part.key.process = line->process;
        *latest = reader->runs.count;
        VECTOR_PUSH(arena, &reader->runs, run);
    }
    ASSUME(reader->runs.items);
    return &reader->runs.items[*latest];
}

static HeapStack stack_of(LeakKind kind, Amount amount, Cost indirect)
{
    HeapStack stack = {ID_NONE};
    stack.counts[COLUMNS[kind].bytes] = amount.bytes + indirect;
    stack.counts[COLUMNS[kind].blocks] = amount.blocks;
    stack.counts[DIB] = indirect;
    return stack;
}

static bool add_record(Loader *loader, Run *run, const LogLine *line)
{
    // An indirect record may have indirect bytes too, but a definite one has counted them.
    const Cost indirect = line->leak == LEAK_DEFINITE ? line->indirect : 0;
    Amount *recorded = &run->recorded[line->leak];
    if (!cost_add(&recorded->bytes, line->bytes) || !cost_add(&recorded->blocks, line->blocks) ||
        !cost_add(&run->recorded_indirect, indirect))
        return loader_overflow(loader);
    VECTOR_PUSH(&loader->arena, &run->records,
                stack_of(line->leak, (Amount){line->bytes, line->blocks}, indirect));
    run->in_record = true;
    return true;
}

static void add_frame(MemcheckReader *reader, Run *run, Text text)
{
    Loader *loader = reader->loader;
    Id *outermost = &VECTOR_LAST(&run->records).outermost;
    *outermost = stacks_link_new_frame(loader, &reader->stacks,
                                       frame_parse(&loader->profile->names, text), *outermost);
}

// What the summary has beyond the records is one stack for each kind.
static bool add_unrecorded(Loader *loader, Run *run)
{
    for (LeakKind kind = 0; kind < LEAK_SUPPRESSED; kind++) {
        const Amount rest = {run->totals[kind].bytes - run->recorded[kind].bytes,
                             run->totals[kind].blocks - run->recorded[kind].blocks};
        if (rest.bytes < 0 || rest.blocks < 0)
            return loader_damage(loader, "the loss records add up to more than the leak summary");
        // If every definite leak has a record, other indirect bytes hang from a suppressed one.
        Cost indirect = 0, all = rest.bytes;
        if (kind == LEAK_DEFINITE && rest.blocks > 0)
            indirect = MAX(run->totals[LEAK_INDIRECT].bytes - run->recorded_indirect, 0);
        if (!cost_add(&all, indirect))
            return loader_overflow(loader);
        VECTOR_PUSH(&loader->arena, &run->records, stack_of(kind, rest, indirect));
    }
    return true;
}

// A line between the heap summary and the end of the leak summary.
static bool read_report_line(Loader *loader, Run *run, const LogLine *line)
{
    if (line->kind == LOG_RECORD)
        return add_record(loader, run, line);
    if (line->kind == LOG_ERROR_SUMMARY && !run->checked)
        return FAIL(loader->error, "%s: Memcheck's leak check was off; %s", loader->path,
                    HOW_TO_RECORD);
    if (line->kind == LOG_LEAK_TOTAL && line->leak == run->next_total)
        run->totals[run->next_total++] = (Amount){line->bytes, line->blocks};
    if (line->kind != LOG_ALL_FREED && run->next_total < LEAK_KINDS)
        return true;
    run->stage = SUMMARIZED;
    return add_unrecorded(loader, run);
}

static bool read_line(MemcheckReader *reader, const LogLine *line)
{
    Loader *loader = reader->loader;
    Run *run = find_run(reader, line);
    run->in_record &= line->kind == LOG_FRAME;
    run->checked |= line->kind == LOG_RECORD || line->kind == LOG_LEAK_TOTAL;
    if (run->in_record) {
        add_frame(reader, run, line->text);
    } else if (run->stage == ENDED) {
        return read_report_line(loader, run, line);
    } else if (line->kind == LOG_BANNER) {
        run->has_banner = true;
    } else if (line->kind == LOG_COMMAND) {
        run->part.command = names_add(&loader->profile->names, line->text);
    } else if (line->kind == LOG_PARENT) {
        run->parent = names_add(&loader->profile->names, line->text);
    } else if (line->kind == LOG_FATAL_SIGNAL) {
        run->fatal_signal = arena_printf(&loader->arena, "%.*s", TEXT_QUOTED(line->text));
    } else if (line->kind == LOG_HEAP_SUMMARY) {
        run->stage = ENDED;
        run->checked = false;
    }
    return true;
}

// A forked child that goes on to run another program leaves without a summary, and owes none.
static bool is_unfinished(const Run *run)
{
    return run->stage == ENDED || (run->stage == RUNNING && (run->has_banner || run->checked));
}

static bool has_result(const Run *run)
{
    return run->stage == SUMMARIZED || run->records.count > 0;
}

static bool check_finished(const MemcheckReader *reader)
{
    Loader *loader = reader->loader;
    const Run *unfinished = NULL;
    uint32_t results = 0;
    bool has_fork = false, is_quiet = true;
    for (Id i = 0; i < reader->runs.count; i++) {
        const Run *run = &reader->runs.items[i];
        unfinished = !unfinished && is_unfinished(run) ? run : unfinished;
        results += has_result(run);
        has_fork |= has_result(run) && !run->has_banner;
        is_quiet &= !run->has_banner && run->stage == RUNNING;
    }
    if (is_quiet)
        return FAIL(loader->error, "%s: the Memcheck log has no heap summary; %s", loader->path,
                    HOW_TO_RECORD);
    if (results == 0)
        return FAIL(
            loader->error,
            "%s: the run is unfinished (killed, still going, or gone on to another program "
            "without --trace-children=yes): the Memcheck log has no leak summary at its end",
            loader->path);
    if (has_fork && results > 1)
        profile_note_overcount(loader->profile,
                               "a forked process counts what was allocated before the fork again; "
                               "valgrind --log-file=NAME.%p keeps the processes apart",
                               loader->warnings);
    return !unfinished ||
           loader_damage(
               loader,
               "unfinished or cut off: process %" PRIu64
               " has no leak summary (if processes wrote over each other, put %%p in --log-file)",
               unfinished->part.key.process);
}

static bool add_run(const MemcheckReader *reader, const Run *run)
{
    Loader *loader = reader->loader;
    if (run->fatal_signal)
        loader_unfinished(loader, loader->path,
                          arena_printf(&loader->arena, "process %" PRIu64 " died of %s",
                                       run->part.key.process, run->fatal_signal));
    if (!stacks_add_part(loader, &reader->stacks, &run->records, FILE_MEMCHECK, run->part, NULL))
        return false;
    const Number pid = number_unsigned(run->part.key.process);
    processes_current(loader, names_add(&loader->profile->names, number_text(&pid)))->parent =
        run->parent;
    return true;
}

bool memcheck_read(Loader *loader)
{
    MemcheckReader reader = {loader};
    Text text;
    while (loader_next_line(loader, &text)) {
        const LogLine line = log_line_parse(text);
        if (line.kind != LOG_FOREIGN && !read_line(&reader, &line))
            return false;
    }
    if (!loader_end_input(loader) || !check_finished(&reader) || !heap_set_columns(loader, EVENTS))
        return false;
    stacks_find_functions(loader, &reader.stacks, true);
    for (Id i = 0; i < reader.runs.count; i++)
        if (has_result(&reader.runs.items[i]) && !add_run(&reader, &reader.runs.items[i]))
            return false;
    return true;
}
