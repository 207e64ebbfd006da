// Source files with costs beside their lines.
#include "classic.h"

#include <inttypes.h>

enum { DEFAULT_CONTEXT = 8 };

typedef struct {
    Classic *classic;
    Buckets places, calls; // by chosen file
    Cost annotated[MAX_EVENTS];
    Buffer source;
} Annotator;

// One file, as it is being written.
typedef struct {
    Columns columns;
    VECTOR(uint64_t) lines; // those with costs, rising; the first may be 0
    CostTable costs;
    uint32_t next_line;
    Id *calls, *calls_end; // those not yet passed, by line
    CallSums all_calls;
    Text unread;
    uint64_t lines_read;
} Listing;

static void index_by_file(Annotator *annotator)
{
    const Classic *classic = annotator->classic;
    const Profile *profile = classic->profile;
    Arena *arena = classic->report->arena;
    Id *chosen_as = arena_ids(arena, profile->names.texts.count);
    for (Id i = 0; i < classic->chosen.count; i++)
        if (classic->chosen.items[i].file != ID_NONE)
            chosen_as[classic->chosen.items[i].file] = i;

    Id *keys = arena_ids(arena, MAX(profile->places.count, profile->calls.count));
    for (Id i = 0; i < profile->places.count; i++)
        keys[i] = chosen_as[classic->rows.shown_file[profile->places.items[i].file]];
    annotator->places =
        buckets_build(arena, keys, sizeof(Id), profile->places.count, classic->chosen.count);
    for (Id i = 0; i < profile->calls.count; i++)
        keys[i] = chosen_as[classic->rows.shown_file
                                [profile->fragments.items[profile->calls.items[i].caller].file]];
    annotator->calls =
        buckets_build(arena, keys, sizeof(Id), profile->calls.count, classic->chosen.count);
}

static int place_by_line(const void *context, Id a, Id b)
{
    const Place *places = context;
    return COMPARE(places[a].position.line, places[b].position.line);
}

static int call_by_line(const void *context, Id a, Id b)
{
    const Call *calls = context;
    return COMPARE(calls[a].position.line, calls[b].position.line);
}

static void gather_lines(const Annotator *annotator, Arena *arena, Id chosen, Listing *listing)
{
    const Classic *classic = annotator->classic;
    const Profile *profile = classic->profile;
    Id *places = buckets_at(&annotator->places, chosen);
    const uint32_t count = buckets_size(&annotator->places, chosen);
    ids_sort(arena, places, count, place_by_line, profile->places.items);
    listing->costs = cost_table_new(arena, 0, profile->events.count, COST_ABSENT);
    for (uint32_t i = 0; i < count; i++) {
        const uint64_t line = profile->places.items[places[i]].position.line;
        if (listing->lines.count == 0 || VECTOR_LAST(&listing->lines) != line)
            VECTOR_PUSH(arena, &listing->lines, line);
        costs_add(cost_table_reach(arena, &listing->costs, listing->lines.count - 1),
                  cost_row(&profile->place_costs, places[i]), listing->costs.width);
    }
    columns_start(classic, &listing->columns);
    for (uint32_t i = 0; i < listing->lines.count; i++)
        columns_measure(classic, &listing->columns, cost_row(&listing->costs, i));
    columns_settle(classic, &listing->columns);

    listing->calls = buckets_at(&annotator->calls, chosen);
    listing->calls_end = listing->calls + buckets_size(&annotator->calls, chosen);
    listing->all_calls =
        classic_sum_calls(classic, arena, listing->calls, buckets_size(&annotator->calls, chosen));
    ids_sort(arena, listing->calls, buckets_size(&annotator->calls, chosen), call_by_line,
             profile->calls.items);
}

static void write_line(Annotator *annotator, Listing *listing, Text text)
{
    const Classic *classic = annotator->classic;
    const uint64_t line = listing->lines_read;
    const Cost *costs = NULL;
    if (listing->next_line < listing->lines.count &&
        listing->lines.items[listing->next_line] == line) {
        costs = cost_row(&listing->costs, listing->next_line++);
        costs_add(annotator->annotated, costs, listing->costs.width);
    }
    classic_write_costs(classic, &listing->columns, costs);
    write_char(classic->out, ' ');
    write_source_line(classic->out, text);
    write_char(classic->out, '\n');

    const Call *calls = classic->profile->calls.items;
    while (listing->calls < listing->calls_end && calls[*listing->calls].position.line < line)
        listing->calls++;
    Id *first = listing->calls;
    while (listing->calls < listing->calls_end && calls[*listing->calls].position.line == line)
        listing->calls++;
    classic_write_calls(classic, &listing->columns, first, (uint32_t)(listing->calls - first),
                        LIST_UNDER_SOURCE, &listing->all_calls);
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
    const Optional option = annotator->classic->report->request->context;
    const uint64_t context = option.given ? MIN(option.number, UINT32_MAX) : DEFAULT_CONTEXT;
    const uint64_t *lines = listing->lines.items;
    uint32_t last = listing->next_line;
    while (last + 1 < listing->lines.count && lines[last + 1] - lines[last] <= 2 * context)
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
    const bool has_line_zero = listing->lines.count > 0 && listing->lines.items[0] == 0;
    listing->next_line = has_line_zero;
    while (listing->next_line < listing->lines.count && write_range(annotator, listing))
        continue;

    const bool is_short = listing->next_line < listing->lines.count;
    for (uint32_t i = listing->next_line; i < listing->lines.count; i++) {
        classic_write_costs(classic, &listing->columns, cost_row(&listing->costs, i));
        write_format(out, " <bogus line %" PRIu64 ">\n", listing->lines.items[i]);
    }
    write_string(out, is_short ? "\n\n" : "\n");
    if (is_short)
        source_warn_short(classic->report, &chosen->source);
    if (has_line_zero) {
        classic_write_costs(classic, &listing->columns, cost_row(&listing->costs, 0));
        write_string(out, " <counts for unidentified lines in ");
        write_visible(out, names_text(&classic->profile->names, chosen->file));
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
    if (!source_read(classic->report, classic->profile, &chosen->source, &annotator->source))
        return false;
    Arena arena = {0};
    Listing listing = {.unread = buffer_text(&annotator->source)};
    gather_lines(annotator, &arena, index, &listing);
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
        write_visible(classic->out, names_text(&classic->profile->names, missing->items[i]));
        write_char(classic->out, '\n');
    }
    write_char(classic->out, '\n');
}

bool classic_write_sources(Classic *classic)
{
    const IdList missing = classic_choose_printed_files(classic);
    Annotator annotator = {.classic = classic, .source.arena = classic->report->arena};
    for (EventId event = 0; event < classic->profile->events.count; event++)
        annotator.annotated[event] = COST_ABSENT;
    if (classic->chosen.count > 0)
        index_by_file(&annotator);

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
