// Source files with costs beside their lines.
#include "classic.h"

#include <inttypes.h>

enum { DEFAULT_CONTEXT = 8 };

typedef struct {
    Classic *classic;
    FileIndex index; // by chosen file
    Cost annotated[MAX_EVENTS];
    Buffer source;
} Annotator;

// One file, as it is being written.
typedef struct {
    Columns columns;
    FileLines file;
    uint32_t next_line, next_call;
    CallSums all_calls;
    Text unread;
    uint64_t lines_read;
} Listing;

static void start_listing(const Annotator *annotator, Arena *arena, Id chosen, Listing *listing)
{
    const Classic *classic = annotator->classic;
    const FileLines *file = &listing->file;
    listing->file = query_file_lines(arena, &classic->rows, &annotator->index, chosen);
    listing->all_calls =
        fragment_rows_sum_calls(arena, &classic->rows, file->calls.items, file->calls.count);
    columns_start(classic, &listing->columns);
    for (uint32_t i = 0; i < file->lines.count; i++)
        columns_measure(classic, &listing->columns, cost_row(&file->costs, i));
    columns_settle(classic, &listing->columns);
}

// Passes the calls up to and including those on a line.
static void pass_calls(const Classic *classic, Listing *listing, uint64_t line)
{
    const IdList *calls = &listing->file.calls;
    while (listing->next_call < calls->count &&
           classic->profile->calls.items[calls->items[listing->next_call]].position.line <= line)
        listing->next_call++;
}

static void write_line(Annotator *annotator, Listing *listing, Text text)
{
    const Classic *classic = annotator->classic;
    const uint64_t line = listing->lines_read;
    const Cost *costs = NULL;
    if (listing->next_line < listing->file.lines.count &&
        listing->file.lines.items[listing->next_line] == line) {
        costs = cost_row(&listing->file.costs, listing->next_line++);
        costs_add(annotator->annotated, costs, listing->file.costs.width);
    }
    classic_write_costs(classic, &listing->columns, costs);
    write_char(classic->out, ' ');
    write_source_line(classic->out, text);
    write_char(classic->out, '\n');

    pass_calls(classic, listing, line - 1);
    const uint32_t first = listing->next_call;
    pass_calls(classic, listing, line);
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
static bool write_range(Annotator *annotator, Listing *listing)
{
    const Optional option = annotator->classic->options->context;
    const uint64_t context = option.given ? MIN(option.number, UINT32_MAX) : DEFAULT_CONTEXT;
    const uint64_t *lines = listing->file.lines.items;
    uint32_t last = listing->next_line;
    while (last + 1 < listing->file.lines.count && lines[last + 1] - lines[last] <= 2 * context)
        last++;
    const uint64_t low =
        lines[listing->next_line] > context ? lines[listing->next_line] - context : 1;
    const uint64_t high = MIN(lines[last], UINT64_MAX - context) + context;

    if (low > 1)
        write_marker(annotator->classic, low);
    while (listing->lines_read < high) {
        if (listing->unread.length == 0)
            return false;
        const Text text = text_take_until(&listing->unread, '\n');
        if (++listing->lines_read >= low)
            write_line(annotator, listing, text);
    }
    write_marker(annotator->classic, high);
    return true;
}

static void write_listing(Annotator *annotator, Listing *listing, const ChosenFile *chosen)
{
    const Classic *classic = annotator->classic;
    Writer *out = classic->out;
    classic_write_titles(classic, &listing->columns);
    write_string(out, "\n\n");
    const bool has_line_zero = listing->file.lines.count > 0 && listing->file.lines.items[0] == 0;
    listing->next_line = has_line_zero;
    while (listing->next_line < listing->file.lines.count && write_range(annotator, listing))
        continue;

    const bool is_short = listing->next_line < listing->file.lines.count;
    for (uint32_t i = listing->next_line; i < listing->file.lines.count; i++) {
        classic_write_costs(classic, &listing->columns, cost_row(&listing->file.costs, i));
        write_format(out, " <bogus line %" PRIu64 ">\n", listing->file.lines.items[i]);
    }
    write_string(out, is_short ? "\n\n" : "\n");
    if (is_short)
        source_warn_short(&chosen->source, classic->report->warnings);
    if (has_line_zero) {
        classic_write_costs(classic, &listing->columns, cost_row(&listing->file.costs, 0));
        write_string(out, " <counts for unidentified lines in ");
        write_visible(out, names_text(classic->rows.strings, chosen->file));
        write_string(out, ">\n\n");
    }
}

static bool write_file(Annotator *annotator, Id index)
{
    const Classic *classic = annotator->classic;
    const ChosenFile *chosen = &classic->chosen.items[index];
    Writer *out = classic->out;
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
    if (!source_read(&classic->report->common->search, &chosen->source, &annotator->source,
                     classic->report->error))
        return false;
    source_warn_if_newer(&chosen->source, classic->profile->origin.path, classic->report->warnings);
    Arena arena = {0};
    Listing listing = {.unread = buffer_text(&annotator->source)};
    start_listing(annotator, &arena, index, &listing);
    write_listing(annotator, &listing, chosen);
    arena_free(&arena);
    return true;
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
    Annotator annotator = {.classic = classic, .source.arena = classic->report->arena};
    for (MetricId id = 0; id < classic->metrics.count; id++)
        annotator.annotated[id] = COST_ABSENT;
    IdList files = {0};
    for (Id i = 0; i < classic->chosen.count; i++)
        VECTOR_PUSH(classic->report->arena, &files, classic->chosen.items[i].file);
    if (files.count > 0)
        annotator.index = file_index_build(classic->report->arena, &classic->rows, &files);

    bool any_annotated = false;
    for (Id i = 0; i < classic->chosen.count && !writer_stopped(classic->out); i++) {
        if (!write_file(&annotator, i))
            return false;
        any_annotated |= classic->chosen.items[i].file != ID_NONE;
    }
    if (missing.count > 0)
        write_missing(classic, &missing);
    if (any_annotated)
        classic_write_total(classic, annotator.annotated, "events annotated");
    return true;
}
