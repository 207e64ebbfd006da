#include "loader.h"

#include "callsift/model/symbol.h"

#include <inttypes.h>
#include <stdio.h>

// Larger chunks save system calls, but each thread's buffers then cost more in page faults.
enum { DEFAULT_CHUNK_BYTES = 32 << 10 };

#define STACKS .has_stacks = true, .plain_names = true

static const struct {
    FormatTraits traits;
    const char *preferred_events[2]; // the first that a profile has is its default
} FORMATS[FILE_FORMATS] = {
    [FILE_CACHEGRIND] = {{.lacks_calls = true}},
    [FILE_XTREE] = {{STACKS, .is_heap = true}, {"DB", "totB"}},
    [FILE_MASSIF] = {{STACKS, .is_heap = true}, {"totB"}},
    [FILE_DHAT] = {{STACKS, .is_heap = true}, {"totB"}},
    [FILE_MEMCHECK] = {{STACKS, .is_heap = true}, {"DB"}},
    [FILE_MEMCHECK_XML] = {{STACKS, .is_heap = true}, {"DB"}},
    [FILE_FOLDED] = {{STACKS}},
    [FILE_PERF_SCRIPT] = {{STACKS}},
};

PRINTF_LIKE(3, 0)
static void describe(const Loader *loader, Error *error, const char *format, va_list arguments)
{
    char what[sizeof error->message / 2];
    if (vsnprintf(what, sizeof what, format, arguments) < 0)
        what[0] = '\0';
    error_set(error, "%s:%" PRIu64 ": %s", loader->path, MAX(loader->line, 1), what);
}

bool loader_fail(Loader *loader, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    describe(loader, loader->error, format, arguments);
    va_end(arguments);
    return false;
}

bool loader_damage(Loader *loader, const char *format, ...)
{
    Error damage;
    va_list arguments;
    va_start(arguments, format);
    describe(loader, &damage, format, arguments);
    va_end(arguments);
    if (!loader->options->partial)
        return FAIL(loader->error, "%s; --partial reads what is there", damage.message);
    warnings_add(loader->warnings, "%s; the costs are those that could be read", damage.message);
    loader->damaged = true;
    loader->profile->coverage.incomplete = "damaged";
    return true;
}

bool loader_overflow(Loader *loader)
{
    return loader_fail(loader, "a count or sum does not fit in signed 64 bits");
}

void loader_doubt(const Loader *loader, const char *what)
{
    if (!loader->profile->coverage.incomplete)
        loader->profile->coverage.incomplete = what;
}

void loader_unfinished(Loader *loader, const char *path, const char *evidence)
{
    if (choice_names_part(&loader->options->choice))
        return;
    warnings_add(loader->warnings, "%s: the run is unfinished (killed, or still going): %s", path,
                 evidence);
    loader->profile->coverage.incomplete = "unfinished";
}

NameId loader_rename(Loader *loader, Renamer *rename, Text text)
{
    Arena arena = {0};
    if (rename)
        text = text_of(rename(loader->options->renaming.context, &arena, text_copy(&arena, text)));
    const NameId name = names_add(&loader->profile->names, text);
    arena_free(&arena);
    return name;
}

// Under --separate-callers, the name of a busy function is also in those of most others.
static bool holds_word(Loader *loader, NameId function)
{
    const Text name = names_text(&loader->profile->names, function);
    const char *found = strstr(name.bytes, loader->options->lines.function_word);
    const bool is_in_context = found && found >= text_end(symbol_split(name).base);
    loader->profile->contents.lacks_lines_of_contexts |= is_in_context;
    return found && !is_in_context;
}

bool loader_wants_lines(Loader *loader, NameId file, NameId function)
{
    const LoadOptions *options = loader->options;
    const WantedLines *lines = &options->lines;
    if (lines->function_word || lines->of_function) {
        Id *is_wanted = id_list_slot(&loader->arena, &loader->wanted.functions, function);
        if (*is_wanted == ID_NONE)
            *is_wanted = lines->of_function
                             ? lines->of_function(lines->state, loader->profile,
                                                  names_text(&loader->profile->names, function))
                             : holds_word(loader, function);
        if (!*is_wanted)
            return false;
    }
    if (!options->lines.in_file)
        return true;
    Id *is_wanted = id_list_slot(&loader->arena, &loader->wanted.files, file);
    if (*is_wanted == ID_NONE)
        *is_wanted =
            options->lines.in_file(options->lines.context, profile_string(loader->profile, file));
    return *is_wanted;
}

size_t loader_chunk_size(const Loader *loader)
{
    return loader->options->method.chunk_size > 0 ? loader->options->method.chunk_size
                                                  : DEFAULT_CHUNK_BYTES;
}

void loader_advance(Loader *loader, size_t bytes)
{
    const LoadOptions *options = loader->options;
    loader->bytes_read += bytes;
    if (options->method.progress)
        options->method.progress(options->method.progress_context, loader->path,
                                 loader->bytes_read);
}

bool loader_refill(Loader *loader, bool (*read)(Input *, Buffer *, size_t))
{
    Input *input = loader->input;
    if (!read(input, &input->chunk, loader_chunk_size(loader)))
        return false;
    input->unread = (Text){input->chunk.bytes, input->chunk.length};
    loader_advance(loader, input->chunk.length);
    return true;
}

bool loader_next_line(Loader *loader, Text *line)
{
    Input *input = loader->input;
    if (input->unread.length == 0 && !loader_refill(loader, input_read))
        return false;
    *line = text_trim_end(text_take_until(&input->unread, '\n'));
    text_take_prefix(line, BYTE_ORDER_MARK); // of a file that was joined to another
    loader->line++;
    if (!memchr(line->bytes, '\0', line->length))
        return true;
    input->source.state = BYTES_DAMAGED;
    error_set(&input->source.problem, "binary data in the middle of the text");
    return false;
}

bool loader_end_input(Loader *loader)
{
    const ByteSource *source = &loader->input->source;
    if (loader->input->line_too_long) {
        loader->line++;
        return loader_fail(loader, "the line is longer than %d MiB", MAX_LINE_BYTES >> 20);
    }
    if (source->state == BYTES_DAMAGED)
        return loader_damage(loader, "%s", source->problem.message);
    return source->state != BYTES_FAILED ||
           FAIL(loader->error, "%s: %s", loader->path, source->problem.message);
}

bool loader_set_columns(Loader *loader, Text names)
{
    loader->width = 0;
    for (Text word; (word = text_take_word(&names)).length > 0;) {
        if (loader->width == MAX_EVENTS)
            return loader_fail(loader, "more than %d events", MAX_EVENTS);
        const NameId name = names_add(&loader->profile->names, word);
        for (uint32_t i = 0; i < loader->width; i++)
            if (loader->column_names[i] == name)
                return loader_fail(loader, "event '%.*s' is named twice", TEXT_QUOTED(word));
        loader->column_names[loader->width++] = name;
    }
    return loader->width > 0 || loader_fail(loader, "the 'events:' line names no event");
}

static bool match_events(Loader *loader)
{
    Profile *profile = loader->profile;
    bool has_common_event = false;
    for (uint32_t i = 0; i < loader->width; i++) {
        EventId id = event_find(profile, names_text(&profile->names, loader->column_names[i]));
        if (id == ID_NONE && profile->events.count == MAX_EVENTS)
            return loader_fail(loader, "more than %d events", MAX_EVENTS);
        if (id == ID_NONE)
            id = event_add(profile, loader->column_names[i]);
        Event *event = &profile->events.items[id];
        has_common_event |= event->parts++ == profile->origin.part_count;
        loader->events[i] = id;
        loader->sums[i] = (ColumnSum){event->gains, event->losses, event_total(profile, id)};
    }
    profile_widen(profile);
    if (!has_common_event)
        return FAIL(loader->error,
                    "%s: no event in common with %s (%s here, %s there), so they cannot be summed",
                    loader->path, profile->origin.path,
                    profile_string(profile, loader->column_names[0]), event_name(profile, 0));
    return true;
}

static bool is_chosen(Optional choice, uint64_t number)
{
    return !choice.given || choice.number == number;
}

// The labels "--dump-before=parse" and callgrind_control's "dump parse" also answer to "parse".
static bool has_label(const Loader *loader, const char *wanted)
{
    Text label = names_text(&loader->profile->names, loader->part.label);
    if (!wanted || text_is(label, wanted))
        return true;
    if (text_starts_with(label, "--dump-"))
        text_take_until(&label, '=');
    else
        text_take_prefix(&label, "dump ");
    return !loader->options->choice.label_is_whole && text_is(label, wanted);
}

void loader_adopt_format(Loader *loader, FileFormat format)
{
    Profile *profile = loader->profile;
    FormatTraits *traits = &profile->traits;
    const FormatTraits *added = &FORMATS[format].traits;
    traits->has_stacks |= added->has_stacks;
    traits->lacks_calls |= added->lacks_calls;
    traits->is_heap |= added->is_heap;
    traits->plain_names |= added->plain_names;
    for (size_t i = COUNT_OF(FORMATS[format].preferred_events); i-- > 0;) {
        const char *name = FORMATS[format].preferred_events[i];
        const EventId event = name ? event_find(profile, text_of(name)) : ID_NONE;
        if (event != ID_NONE)
            profile->default_event = event;
    }
}

static void keep_part(Loader *loader)
{
    Profile *profile = loader->profile;
    if (profile->keep & KEEP_LABELS) {
        const LabelFile file = {loader->part.key.number, loader->part.label,
                                names_add(&profile->names, text_of(loader->input->path))};
        KEY_TABLE_ADD(&profile->arena, &profile->label_files, &file);
    }
    if (!(profile->keep & KEEP_PARTS))
        return;
    loader->part_id = KEY_TABLE_ADD(&profile->arena, &profile->part_keys, &loader->part.key);
    if (loader->part_id == profile->parts.count)
        VECTOR_PUSH(&profile->arena, &profile->parts, loader->part);
    cost_table_reach(&profile->arena, &profile->part_costs, loader->part_id);
}

bool loader_begin_part(Loader *loader, FileFormat format, Part part)
{
    Origin *origin = &loader->profile->origin;
    loader->part = part;
    loader->processes.has_threads |= part.key.thread != NOT_RECORDED;
    loader->selected = is_chosen(loader->options->choice.part, part.key.number) &&
                       is_chosen(loader->options->choice.thread, part.key.thread) &&
                       has_label(loader, loader->options->choice.label);
    const StringList *left_out = &loader->options->choice.left_out;
    for (Id i = 0; i < left_out->count && loader->selected; i++)
        loader->selected = !has_label(loader, left_out->items[i]);
    if (!loader->selected) {
        memset(loader->sums, 0, loader->width * sizeof *loader->sums);
        return true;
    }
    if (!match_events(loader))
        return false;
    if (origin->part_count++ > 0 &&
        loader->profile->traits.has_stacks != FORMATS[format].traits.has_stacks)
        return FAIL(loader->error,
                    "%s: a different kind of profile from %s, so they cannot be summed",
                    loader->path, origin->path);
    loader_adopt_format(loader, format);
    keep_part(loader);
    return true;
}

Cost loader_part_sum(const Loader *loader, uint32_t column)
{
    const ColumnSum *sum = &loader->sums[column];
    return cost_saturated_sum(sum->gains + sum->losses, -sum->before);
}

bool loader_end_part(Loader *loader, const Cost *stated)
{
    Profile *profile = loader->profile;
    if (!loader->selected)
        return true;
    Cost sums[MAX_EVENTS];
    for (uint32_t i = 0; i < loader->width; i++) {
        Event *event = &profile->events.items[loader->events[i]];
        sums[i] = loader_part_sum(loader, i);
        event->gains = loader->sums[i].gains;
        event->losses = loader->sums[i].losses;
        if (!cost_add(&event->stated, stated ? MAX(stated[i], sums[i]) : sums[i]))
            return loader_overflow(loader);
    }
    profile->contents.total_is_calculated |= !stated;
    if (profile->keep & KEEP_PARTS)
        loader_add(loader, cost_row(&profile->part_costs, loader->part_id), sums, loader->width);
    return true;
}

void loader_add_share(Loader *loader, FunctionId function, const Cost *counts, uint32_t width)
{
    Profile *profile = loader->profile;
    const PartShare share = {loader->part_id, function};
    const Id id = KEY_TABLE_ADD(&profile->arena, &profile->part_shares, &share);
    loader_add(loader, cost_table_reach(&profile->arena, &profile->part_share_costs, id), counts,
               width);
}

void loader_note_period(Loader *loader, Cost period)
{
    Cost *known = &loader->profile->contents.sample_period;
    *known = period > 0 && (*known == 0 || *known == period) ? period : PERIODS_VARY;
}

void loader_push_frame(Loader *loader, Function function, uint64_t line)
{
    const StackEntry entry = {profile_add_function(loader->profile, function), function.file, line};
    VECTOR_PUSH(&loader->arena, &loader->stack, entry);
}

bool loader_add_stack(Loader *loader, const Cost *counts, uint32_t width)
{
    Profile *profile = loader->profile;
    if (!loader_count(loader, counts, width))
        return false;
    if (!loader->selected)
        return true;

    const bool keeps_lines = profile->keep & KEEP_ANY_LINES;
    FrameId frame = ID_NONE;
    Place place = {0};
    for (Id i = 0; i < loader->stack.count; i++) {
        const StackEntry *entry = &loader->stack.items[i];
        const uint64_t line = keeps_lines ? entry->line : 0;
        if (i > 0 && profile->keep & KEEP_CALLS) {
            const Id call =
                profile_add_call(profile, &(Call){place.fragment, entry->function, place.position});
            if (!loader_add(loader, cost_row(&profile->call_costs, call), counts, width))
                return loader_overflow(loader);
        }
        place = (Place){
            profile_add_fragment(profile, entry->function, entry->file), entry->file, {line, 0}};
        const bool is_inlined =
            keeps_lines && entry->file != profile->functions.items[entry->function].file;
        frame = stack_tree_frame(&profile->arena, &profile->stacks,
                                 (Frame){frame, entry->function,
                                         line <= UINT32_MAX ? (uint32_t)line : 0,
                                         is_inlined ? entry->file : NAME_EMPTY});
    }
    loader_add(loader, cost_row(&profile->stacks.self, frame), counts, width);
    loader_add(loader, cost_row(&profile->self, place.fragment), counts, width);
    if (profile->keep & KEEP_PARTS)
        loader_add_share(loader, profile_owner(profile, place.fragment), counts, width);
    if (profile->keep & (KEEP_LINES | KEEP_FILE_LINES))
        loader_add_place(loader, place, counts, width);
    return true;
}
