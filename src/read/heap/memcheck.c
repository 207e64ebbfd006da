// Memcheck's text log, in which the lines of several processes may be mixed. Only the leak check at
// the end of each counts.
#include "leaks.h"

#include <inttypes.h>

static const char HOW_TO_RECORD[] =
    "record it with valgrind --leak-check=full --log-file=FILE, and without -q";

typedef enum { RUNNING, ENDED, SUMMARIZED } Stage;

typedef struct {
    LeakCheck check;
    Stage stage;
    bool has_banner; // a child that was only forked has none
    bool checked;    // it has loss records or totals, if only from the middle of its run
    bool in_record;  // frames belong to the last of the records, and not to an error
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
        Run run = {{part_numbered(1)}};
        run.check.part.key.process = line->process;
        *latest = reader->runs.count;
        VECTOR_PUSH(arena, &reader->runs, run);
    }
    ASSUME(reader->runs.items);
    return &reader->runs.items[*latest];
}

// A line between the heap summary and the end of the leak summary.
static bool read_report_line(Loader *loader, Run *run, const LogLine *line)
{
    run->in_record = line->kind == LOG_RECORD;
    if (run->in_record)
        return leaks_add_record(loader, &run->check, &line->loss);
    // Its bytes would pass for those that Memcheck listed no record for.
    if (line->kind == LOG_FRAME || text_find(line->text, " loss record "))
        return loader->damaged || loader_damage(loader, "a loss record cannot be read");
    if (line->kind == LOG_ERROR_SUMMARY && !run->checked)
        return FAIL(loader->error, "%s: Memcheck's leak check was off; %s", loader->path,
                    HOW_TO_RECORD);
    if (line->kind == LOG_LEAK_TOTAL && line->loss.kind == run->next_total)
        run->check.totals[run->next_total++] = (LeakAmount){line->loss.bytes, line->loss.blocks};
    if (line->kind != LOG_ALL_FREED && run->next_total < LEAK_KINDS)
        return true;
    run->stage = SUMMARIZED;
    return leaks_add_unrecorded(loader, &run->check);
}

static bool read_line(MemcheckReader *reader, const LogLine *line)
{
    Loader *loader = reader->loader;
    Run *run = find_run(reader, line);
    if (run->in_record && line->kind != LOG_FRAME &&
        VECTOR_LAST(&run->check.records).outermost == ID_NONE &&
        !loader_damage(loader, "the stack of a loss record cannot be read"))
        return false;
    run->in_record &= line->kind == LOG_FRAME;
    run->checked |= line->kind == LOG_RECORD || line->kind == LOG_LEAK_TOTAL;
    if (run->in_record) {
        leaks_add_frame(loader, &reader->stacks, &run->check,
                        frame_parse(&loader->profile->names, line->text));
    } else if (run->stage == ENDED) {
        return read_report_line(loader, run, line);
    } else if (line->kind == LOG_BANNER) {
        run->has_banner = true;
    } else if (line->kind == LOG_COMMAND) {
        run->check.part.command = names_add(&loader->profile->names, line->text);
    } else if (line->kind == LOG_PARENT) {
        run->check.parent = names_add(&loader->profile->names, line->text);
    } else if (line->kind == LOG_FATAL_SIGNAL) {
        run->check.fatal_signal = arena_printf(&loader->arena, "%.*s", TEXT_QUOTED(line->text));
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
    return run->stage == SUMMARIZED || run->check.records.count > 0;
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
               unfinished->check.part.key.process);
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
    if (!loader_end_input(loader) || !check_finished(&reader))
        return false;
    stacks_find_functions(loader, &reader.stacks, true);
    for (Id i = 0; i < reader.runs.count; i++) {
        Run *run = &reader.runs.items[i];
        if (has_result(run) && !leaks_add_part(loader, &reader.stacks, &run->check, FILE_MEMCHECK))
            return false;
    }
    return true;
}
