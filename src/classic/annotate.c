// Source files with costs beside their lines.
#include "classic.h"

#include "callsift/output/pieces.h"

#include <inttypes.h>

enum { DEFAULT_CONTEXT = 8 };

// What is left to say about a file once it is written. Any thread may have done that.
typedef struct {
    bool is_short;
    Cost *annotated; // the sum of the lines that were shown
    Arena arena;
    Error *error; // or NULL
} Outcome;

typedef struct {
    const Classic *classic;
    FileIndex index; // by chosen file, as the outcomes are
    Outcome *outcomes;
} Annotator;

// One file, as it is being written.
typedef struct {
    const Classic *classic;
    Outcome *outcome;
    Columns columns;
    FileLines file;
    uint32_t next_line, next_call;
    CallSums all_calls;
    Text no_costs; // the columns of a line without any, as most are
    Text unread;
    uint64_t lines_read;
} Listing;

static void start_listing(const Annotator *annotator, Arena *arena, Id chosen, Listing *listing)
{
    const Classic *classic = listing->classic;
    const FileLines *file = &listing->file;
    listing->file = file_index_lines(arena, &classic->rows, &annotator->index, chosen);
    listing->all_calls =
        fragment_rows_sum_calls(arena, &classic->rows, file->calls.items, file->calls.count);
    columns_start(classic, &listing->columns);
    for (uint32_t i = 0; i < file->lines.count; i++)
        columns_measure(classic, &listing->columns, cost_row(&file->costs, i));
    columns_settle(classic, &listing->columns);
    Writer blank = {.buffer.arena = arena, .descriptor = WRITER_IN_MEMORY};
    const Classic aside = classic_writing_to(classic, &blank);
    classic_write_costs(&aside, &listing->columns, NULL);
    listing->no_costs = buffer_text(&blank.buffer);
}

// Passes the calls up to and including those on a line.
static void pass_calls(const Classic *classic, Listing *listing, uint64_t line)
{
    const IdList *calls = &listing->file.calls;
    while (listing->next_call < calls->count &&
           classic->profile->calls.items[calls->items[listing->next_call]].position.line <= line)
        listing->next_call++;
}

static void write_line(Listing *listing, Text text)
{
    const Classic *classic = listing->classic;
    const uint64_t line = listing->lines_read;
    if (listing->next_line < listing->file.lines.count &&
        listing->file.lines.items[listing->next_line] == line) {
        const Cost *costs = cost_row(&listing->file.costs, listing->next_line++);
        costs_add(listing->outcome->annotated, costs, listing->file.costs.width);
        classic_write_costs(classic, &listing->columns, costs);
    } else {
        write_text(classic->out, listing->no_costs);
    }
    write_char(classic->out, ' ');
    write_source_line(classic->out, text);
    write_char(classic->out, '\n');

    pass_calls(classic, listing, line - 1);
    const uint32_t first = listing->next_call;
    pass_calls(classic, listing, line);
    if (listing->next_call > first)
        classic_write_calls(classic, &listing->columns, listing->file.calls.items + first,
                            listing->next_call - first, LIST_UNDER_SOURCE, &listing->all_calls);
}

static void write_marker(const Classic *classic, uint64_t line)
{
    write_string(classic->out, "-- line ");
    write_number(classic->out, number_unsigned(line));
    write_string(classic->out, " ----------------------------------------\n");
}

// Writes the next run of lines with costs, and their context. False if the file ends within it.
static bool write_range(Listing *listing)
{
    const Optional option = listing->classic->options->context;
    const uint64_t context = option.given ? MIN(option.number, UINT32_MAX) : DEFAULT_CONTEXT;
    const uint64_t *lines = listing->file.lines.items;
    uint32_t last = listing->next_line;
    while (last + 1 < listing->file.lines.count && lines[last + 1] - lines[last] <= 2 * context)
        last++;
    const uint64_t low =
        lines[listing->next_line] > context ? lines[listing->next_line] - context : 1;
    const uint64_t high = MIN(lines[last], UINT64_MAX - context) + context;

    if (low > 1)
        write_marker(listing->classic, low);
    while (listing->lines_read < high) {
        if (listing->unread.length == 0)
            return false;
        const Text text = text_take_until(&listing->unread, '\n');
        if (++listing->lines_read >= low)
            write_line(listing, text);
    }
    write_marker(listing->classic, high);
    return true;
}

static void write_listing(Listing *listing, const ChosenFile *chosen)
{
    const Classic *classic = listing->classic;
    Writer *out = classic->out;
    classic_write_titles(classic, &listing->columns);
    write_string(out, "\n\n");
    const bool has_line_zero = listing->file.lines.count > 0 && listing->file.lines.items[0] == 0;
    listing->next_line = has_line_zero;
    while (listing->next_line < listing->file.lines.count && write_range(listing))
        continue;

    const bool is_short = listing->next_line < listing->file.lines.count;
    for (uint32_t i = listing->next_line; i < listing->file.lines.count; i++) {
        classic_write_costs(classic, &listing->columns, cost_row(&listing->file.costs, i));
        write_format(out, " <bogus line %" PRIu64 ">\n", listing->file.lines.items[i]);
    }
    write_string(out, is_short ? "\n\n" : "\n");
    listing->outcome->is_short = is_short;
    if (has_line_zero) {
        classic_write_costs(classic, &listing->columns, cost_row(&listing->file.costs, 0));
        write_string(out, " <counts for unidentified lines in ");
        write_visible(out, names_text(classic->rows.strings, chosen->file));
        write_string(out, ">\n\n");
    }
}

static bool write_file(void *context, Id index, Writer *out, Arena *scratch)
{
    const Annotator *annotator = context;
    const Classic own = classic_writing_to(annotator->classic, out), *classic = &own;
    const ChosenFile *chosen = &classic->chosen.items[index];
    Outcome *outcome = &annotator->outcomes[index];
    classic_write_rule(classic);
    write_string(out, chosen->typed ? "-- User-annotated source: " : "-- Auto-annotated source: ");
    write_visible(out, text_of(chosen->source.label));
    write_char(out, '\n');
    classic_write_rule(classic);
    if (chosen->typed && chosen->file == ID_NONE) {
        write_string(out, "  No information has been collected for ");
        write_visible(out, text_of(chosen->typed));
        write_string(out, "\n\n");
        return true;
    }
    Buffer source = {.arena = scratch};
    Error error;
    if (!source_read(&classic->report->common->search, &chosen->source, &source, &error)) {
        outcome->error = memcpy(ARENA_NEW(&outcome->arena, Error, 1), &error, sizeof error);
        return false;
    }
    Listing listing = {classic, outcome, .unread = buffer_text(&source)};
    start_listing(annotator, scratch, index, &listing);
    write_listing(&listing, chosen);
    return true;
}

// Adds to `annotated`.
static bool conclude_file(const Classic *classic, const ChosenFile *chosen, const Outcome *outcome,
                          Cost *annotated)
{
    const Report *report = classic->report;
    if (outcome->error)
        return FAIL(report->error, "%s", outcome->error->message);
    if (chosen->file != ID_NONE)
        source_warn_if_newer(&chosen->source, classic->profile->origin.path, report->warnings);
    if (outcome->is_short)
        source_warn_short(&chosen->source, report->warnings);
    costs_add(annotated, outcome->annotated, classic->metrics.count);
    return true;
}

static bool write_files(const Classic *classic, Cost *annotated)
{
    Arena *arena = classic->report->arena;
    const uint32_t count = classic->chosen.count;
    const CostTable sums = cost_table_new(arena, count, classic->metrics.count, COST_ABSENT);
    Annotator annotator = {classic, .outcomes = ARENA_NEW(arena, Outcome, count)};
    IdList files = {0};
    for (Id i = 0; i < count; i++) {
        VECTOR_PUSH(arena, &files, classic->chosen.items[i].file);
        annotator.outcomes[i].annotated = cost_row(&sums, i);
    }
    annotator.index = file_index_build(arena, &classic->rows, &files);
    const uint32_t written = write_pieces(classic->out, count, write_file, &annotator);
    bool ok = true;
    for (Id i = 0; i < count; i++) {
        if (ok && i < written)
            ok = conclude_file(classic, &classic->chosen.items[i], &annotator.outcomes[i],
                               annotated);
        arena_free(&annotator.outcomes[i].arena);
    }
    return ok;
}

static void write_missing(const Classic *classic, const IdList *missing)
{
    classic_write_rule(classic);
    write_string(classic->out,
                 "The following files chosen for auto-annotation could not be found:\n");
    classic_write_rule(classic);
    for (Id i = 0; i < missing->count; i++) {
        write_string(classic->out, "  ");
        write_visible(classic->out, names_text(classic->rows.strings, missing->items[i]));
        write_char(classic->out, '\n');
    }
    write_char(classic->out, '\n');
}

bool classic_write_sources(Classic *classic)
{
    const IdList missing = classic_choose_printed_files(classic);
    Cost *annotated =
        cost_table_new(classic->report->arena, 1, classic->metrics.count, COST_ABSENT).cells;
    if (classic->chosen.count > 0 && !write_files(classic, annotated))
        return false;
    bool any_annotated = false;
    for (Id i = 0; i < classic->chosen.count; i++)
        any_annotated |= classic->chosen.items[i].file != ID_NONE;
    if (missing.count > 0)
        write_missing(classic, &missing);
    if (any_annotated)
        classic_write_total(classic, annotated, "events annotated");
    return true;
}
