#include "parts.h"

#include "callsift/base/number.h"
#include "origin.h"
#include "scan.h"

#include <inttypes.h>

// Some producers' summaries leave out start-up or other threads, and are healthy all the same.
enum { MOST_TIMES_SUMMARY = 10 };

static const char INCONSISTENT[] = "at odds with its own total";

static void start_run(Parts *parts)
{
    parts->producer = CREATOR_UNNAMED;
    parts->creator = parts->command = parts->pid = ID_NONE;
    parts->has_bookkeeping = parts->not_cachegrind = parts->holds_stacks = false;
    parts->several_dumps = parts->terminated = parts->forks = false;
    parts->first_number = UINT64_MAX;
}

static void start_part(Parts *parts)
{
    parts->has_header = parts->has_own_events = parts->begun = parts->closed = false;
    parts->numbered = parts->summary.given = parts->totals.given = false;
    parts->summary_is_last = parts->marks_levels = parts->is_early = false;
    parts->recorded_callers = 0;
    parts->part = part_numbered(parts->part_count + 1);
    arena_free(&parts->arena);
    parts->descriptions.items = NULL;
    parts->descriptions.count = parts->descriptions.capacity = 0;
}

void parts_open(Parts *parts, Loader *loader)
{
    *parts = (Parts){.loader = loader};
    start_run(parts);
    start_part(parts);
}

void parts_close(Parts *parts)
{
    arena_free(&parts->arena);
}

// A merged file does not name its format, but stacks with no count of samples are a heap's.
static FileFormat format_of(const Parts *parts)
{
    const Loader *loader = parts->loader;
    const NameId samples = names_find(&loader->profile->names, text_of(EVENT_SAMPLES));
    for (uint32_t i = 0; i < loader->width && parts->holds_stacks; i++)
        if (loader->column_names[i] == samples)
            return FILE_FOLDED;
    return parts->holds_stacks ? FILE_XTREE : FILE_CALLGRIND;
}

static bool begin_part(Parts *parts)
{
    if (!parts->has_events)
        return loader_fail(parts->loader, "costs come before any 'events:' line");
    parts->begun = true;
    parts->part_count++;
    if (parts->first_number == UINT64_MAX)
        parts->first_number = parts->part.key.number;
    parts->several_dumps |= parts->part.key.number != parts->first_number;
    Loader *loader = parts->loader;
    Names *names = &loader->profile->names;
    uint64_t pid;
    if (parts->pid != ID_NONE && text_to_decimal(names_text(names, parts->pid), &pid))
        parts->part.key.process = pid;
    if (parts->command != ID_NONE)
        parts->part.command = names_add(names, text_trim(names_text(names, parts->command)));
    if (!loader_begin_part(loader, format_of(parts), parts->part))
        return false;
    if (parts->producer == CREATOR_CALLGRIND)
        processes_add_dump(loader, processes_current(loader, parts->pid), !parts->is_early);
    return true;
}

// Valgrind's tools and callsift end every part with the sum of its costs.
static bool promises_totals(const Parts *parts)
{
    return parts->producer >= CREATOR_CALLGRIND && parts->has_bookkeeping;
}

bool parts_begin_costs(Parts *parts)
{
    parts->not_cachegrind |= parts->summary.given && !parts->begun;
    parts->summary_is_last = false;
    if (parts->closed && promises_totals(parts) &&
        !loader_damage(parts->loader, "costs follow the part's 'totals:' line"))
        return false;
    parts->closed = false;
    return parts->begun || begin_part(parts);
}

// Cachegrind names no creator; its header is desc: lines, cmd: and "events: Ir ...".
static bool is_cachegrind(const Parts *parts)
{
    const Loader *loader = parts->loader;
    return parts->producer == CREATOR_UNNAMED && !parts->not_cachegrind &&
           parts->command != ID_NONE &&
           string_equal(profile_string(loader->profile, loader->column_names[0]), "Ir");
}

// The first column in which a stated total is not the sum, or the width.
static uint32_t first_difference(const Loader *loader, const StatedTotal *total)
{
    uint32_t column = 0;
    while (column < loader->width &&
           loader_part_sum(loader, column) ==
               (column < total->width ? cost_or_zero(total->counts[column]) : 0))
        column++;
    return column;
}

static bool report_cut(const Parts *parts, const char *key)
{
    Loader *loader = parts->loader;
    const char *event = profile_string(loader->profile, loader->column_names[0]);
    const Number present = number_grouped(loader_part_sum(loader, 0));
    if (parts->summary.given && parts->summary.width > 0 &&
        parts->summary.counts[0] > loader_part_sum(loader, 0))
        return loader_damage(loader, "cut off at line %" PRIu64 ": %s of %s %s present",
                             loader->line, present.text,
                             number_grouped(parts->summary.counts[0]).text, event);
    return loader_damage(
        loader, "cut off at line %" PRIu64 ": %s %s present, and no whole '%s:' line after them",
        loader->line, present.text, event, key);
}

static bool check_closing_line(const Parts *parts, const StatedTotal *total, const char *key)
{
    Loader *loader = parts->loader;
    const uint32_t column = first_difference(loader, total);
    if (column == loader->width)
        return true;
    const Cost stated = column < total->width ? cost_or_zero(total->counts[column]) : 0;
    return loader_damage(loader, "damaged or cut off: '%s:' says %s %s, but the costs sum to %s",
                         key, number_grouped(stated).text,
                         profile_string(loader->profile, loader->column_names[column]),
                         number_grouped(loader_part_sum(loader, column)).text);
}

// Xdebug's clock could wrap, and then one function costs far more than the whole request.
static void check_summary(const Parts *parts)
{
    Loader *loader = parts->loader;
    const StatedTotal *summary = &parts->summary;
    const Cost sum = loader_part_sum(loader, 0);
    if (parts->producer == CREATOR_OTHER && summary->given && summary->width > 0 &&
        summary->counts[0] > 0 && sum / MOST_TIMES_SUMMARY > summary->counts[0]) {
        loader_doubt(loader, INCONSISTENT);
        warnings_add(loader->warnings,
                     "%s: its costs sum to %s %s, but its 'summary:' line says %s; some are wrong",
                     loader->path, number_grouped(sum).text,
                     profile_string(loader->profile, loader->column_names[0]),
                     number_grouped(summary->counts[0]).text);
    }
}

static bool check_whole(const Parts *parts)
{
    Loader *loader = parts->loader;
    const StatedTotal *totals = &parts->totals, *summary = &parts->summary;
    if (promises_totals(parts) && (!totals->given || totals->width == 0))
        return report_cut(parts, "totals");
    if (parts->producer >= CREATOR_CALLGRIND && totals->given)
        return check_closing_line(parts, totals, "totals");
    if (is_cachegrind(parts))
        return parts->summary_is_last && summary->width == loader->width
                   ? check_closing_line(parts, summary, "summary")
                   : report_cut(parts, "summary");
    if (totals->given && first_difference(loader, totals) < loader->width) {
        warnings_add(loader->warnings, "%s: its 'totals:' line is not the sum of its costs",
                     loader->path);
        loader_doubt(loader, INCONSISTENT);
    }
    check_summary(parts);
    return true;
}

static const Cost *stated_total(Parts *parts)
{
    StatedTotal *total = &parts->summary;
    if (!total->given || costs_are_zero(total->counts, total->width))
        total = &parts->totals;
    if (!total->given || parts->loader->damaged)
        return NULL;
    for (uint32_t i = total->width; i < parts->loader->width; i++)
        total->counts[i] = COST_ABSENT;
    return total->counts;
}

static bool end_part(Parts *parts)
{
    Loader *loader = parts->loader;
    const bool says_total = parts->has_events && (parts->summary.given || parts->totals.given);
    if (!parts->begun && !says_total) {
        // Others may write a header for a request that never ran, or notes after the costs.
        const bool harmless =
            !parts->has_header ||
            (parts->part_count > 0 && !promises_totals(parts) && !is_cachegrind(parts));
        if (!harmless && parts->part_count == 0)
            return loader_fail(loader, "cut off in the header: the file holds no costs");
        if (!harmless && !loader_damage(loader, "cut off in the header of a part"))
            return false;
    } else {
        if ((!parts->begun && !begin_part(parts)) || !check_whole(parts) ||
            !loader_end_part(loader, stated_total(parts)))
            return false;
        if (loader->selected)
            origin_add_part(parts);
        if (loader->selected && is_cachegrind(parts))
            loader_adopt_format(loader, FILE_CACHEGRIND);
    }
    start_part(parts);
    return true;
}

static bool end_run(Parts *parts)
{
    if (!end_part(parts))
        return false;
    if (parts->producer == CREATOR_CALLGRIND && parts->several_dumps && !parts->terminated)
        loader_unfinished(parts->loader, parts->loader->path,
                          "no part was dumped at the program's end");
    start_run(parts);
    return true;
}

bool parts_finish(Parts *parts)
{
    return end_run(parts) &&
           (parts->part_count > 0 ||
            loader_fail(parts->loader, "cut off in the header: the file holds no costs"));
}

static bool read_total(Parts *parts, StatedTotal *total, Text key, Text value)
{
    Loader *loader = parts->loader;
    if (total->given) {
        warnings_add(loader->warnings,
                     "%s:%" PRIu64 ": a second '%.*s:' line in one part is ignored", loader->path,
                     loader->line, TEXT_QUOTED(key));
        return true;
    }
    // An xtree with nothing in it.
    if (text_is(value, "(null)"))
        value = text_of("0");
    const TokenKind kind = scan_counts(value, total->counts, MAX_EVENTS, &total->width);
    total->given = kind == TOKEN_COSTS;
    // Callgrind's summary wraps around below zero if instrumentation stops after a dump.
    if (kind >= TOKEN_TOO_LARGE)
        return (total == &parts->summary && parts->producer == CREATOR_CALLGRIND) ||
               loader_overflow(loader);
    if (!total->given)
        warnings_add(loader->warnings, "%s:%" PRIu64 ": a malformed '%.*s:' line is ignored",
                     loader->path, loader->line, TEXT_QUOTED(key));
    return true;
}

static bool read_creator(Parts *parts, Text value)
{
    uint64_t version;
    parts->creator = names_add(&parts->loader->profile->names, value);
    parts->producer = CREATOR_OTHER;
    if (text_starts_with(value, "callgrind-")) {
        parts->producer = CREATOR_CALLGRIND;
    } else if (text_starts_with(value, "xtree-")) {
        parts->producer = CREATOR_XTREE;
        parts->holds_stacks = true;
    } else if (text_take_prefix(&value, "callsift-") && text_take_decimal(&value, &version)) {
        parts->producer = CREATOR_CALLSIFT;
        if (version > MERGE_FORMAT)
            return loader_fail(
                parts->loader,
                "written by a newer callsift, in format %" PRIu64 "; upgrade to read it", version);
    }
    return true;
}

// "NAME [= FORMULA] [: LONG NAME]"
static void read_event(Profile *profile, Text value)
{
    Text formula = text_take_until(&value, ':');
    const Text name = text_trim(text_take_until(&formula, '='));
    Names *names = &profile->names;
    const EventDefinition definition = {names_add(names, text_trim(formula)),
                                        names_add(names, text_trim(value))};
    event_define(profile, names_add(names, name), definition);
}

static bool read_number(Parts *parts, Text key, Text value, uint64_t *number)
{
    return text_to_decimal(value, number) ||
           loader_damage(parts->loader, "'%.*s:' needs a number, not '%.*s'", TEXT_QUOTED(key),
                         TEXT_QUOTED(value));
}

// What the program or callgrind_control called the dump, or else what caused it.
static void read_trigger(Parts *parts, Text trigger)
{
    parts->is_early = !text_starts_with(trigger, "Program termination");
    parts->terminated |= !parts->is_early;
    Text label = trigger;
    if (text_take_prefix(&label, "Client Request") || text_take_prefix(&label, "Dump Command"))
        text_take_prefix(&label, ":");
    label = text_trim(label);
    parts->part.label =
        names_add(&parts->loader->profile->names, label.length > 0 ? label : text_trim(trigger));
}

static void read_description(Parts *parts, Text value)
{
    Text trigger = value;
    if (text_take_prefix(&trigger, "Trigger: "))
        read_trigger(parts, trigger);
    Text callers = value;
    if (text_take_prefix(&callers, NOTE_CALLERS))
        text_take_decimal(&callers, &parts->recorded_callers);
    parts->holds_stacks |=
        parts->producer == CREATOR_CALLSIFT && text_starts_with(value, NOTE_STACKS);
    const Text copy = {text_copy(&parts->arena, value), value.length};
    VECTOR_PUSH(&parts->arena, &parts->descriptions, copy);
}

// `raw` keeps the blanks that the classic report repeats.
static bool read_detail(Parts *parts, Text key, Text raw)
{
    Loader *loader = parts->loader;
    Names *names = &loader->profile->names;
    const Text value = text_trim(raw);
    const Text untrimmed = text_between(value.bytes, text_end(raw));
    parts->has_header = true;
    parts->in_command =
        text_is(key, "cmd") && !parts->has_own_events && parts->producer != CREATOR_CALLGRIND;
    parts->has_bookkeeping |=
        !text_is(key, "creator") && !text_is(key, "events") && !text_is(key, "positions");
    parts->not_cachegrind |= text_is(key, "cmd") ? parts->has_own_events
                                                 : !text_is(key, "desc") && !text_is(key, "events");

    if (text_is(key, "events")) {
        parts->has_events = parts->has_own_events = true;
        return loader_set_columns(loader, value);
    }
    if (text_is(key, "positions"))
        return layout_set_positions(&(Layout){0}, &(ScanOptions){0}, value) ||
               loader_fail(loader, "positions are instr, bb or line, not '%.*s'",
                           TEXT_QUOTED(value));
    if (text_is(key, "creator"))
        return read_creator(parts, value);
    if (text_is(key, "thread"))
        return read_number(parts, key, value, &parts->part.key.thread);
    if (text_is(key, "part")) {
        parts->numbered = true;
        return read_number(parts, key, value, &parts->part.key.number);
    }
    if (text_is(key, "cmd"))
        parts->command = loader_rename(loader, loader->options->renaming.command, untrimmed);
    else if (text_is(key, "pid"))
        parts->pid = names_add(names, value);
    else if (text_is(key, "event"))
        read_event(loader->profile, value);
    else if (text_is(key, "desc"))
        read_description(parts, untrimmed);
    return true;
}

static HeaderResult read_detail_line(Parts *parts, Text key, Text raw)
{
    const bool repeats = (text_is(key, "events") && parts->has_own_events) ||
                         (text_is(key, "part") && parts->numbered);
    // An event: line may stand anywhere, and says nothing about the part.
    const bool new_part = !text_is(key, "event") && (parts->begun || parts->closed || repeats);
    const bool new_run = new_part && (text_is(key, "version") || text_is(key, "creator"));
    if (new_part && !(new_run ? end_run(parts) : end_part(parts)))
        return HEADER_FAILED;
    if (!read_detail(parts, key, raw))
        return HEADER_FAILED;
    return new_part ? HEADER_NEW_PART : HEADER_READ;
}

static bool is_key(Text key)
{
    for (size_t i = 0; i < key.length; i++)
        if (!is_word_byte(key.bytes[i]) && key.bytes[i] != '-')
            return false;
    return key.length > 0;
}

HeaderResult parts_read_header(Parts *parts, Text line)
{
    static const char DETAILS[] = "version creator pid cmd part thread desc positions event events";
    // A file that was joined to another may start with the mark.
    if (text_take_prefix(&line, BYTE_ORDER_MARK) && text_starts_with(line, "#"))
        return HEADER_READ;
    if (text_starts_with(line, "===="))
        return end_run(parts) ? HEADER_NEW_RUN : HEADER_FAILED;
    Text raw = line;
    const Text key = text_trim(text_take_until(&raw, ':'));
    const bool has_colon = memchr(line.bytes, ':', line.length) != NULL;
    bool ok = true;
    if (!has_colon || !is_key(key)) {
        ok = parts->in_command || text_starts_with(line, "==") || // Valgrind's log
             loader_damage(parts->loader, "cut off or malformed line: '%.*s'", TEXT_QUOTED(line));
    } else if (text_is_one_of(key, DETAILS)) {
        return read_detail_line(parts, key, raw);
    } else if (text_is(key, "summary")) {
        parts->has_bookkeeping = parts->summary_is_last = true;
        ok = read_total(parts, &parts->summary, key, text_trim(raw));
    } else if (text_is(key, "totals") || text_is(key, "total")) {
        parts->not_cachegrind = true;
        parts->closed = parts->begun || parts->producer >= CREATOR_CALLGRIND;
        ok = read_total(parts, &parts->totals, key, text_trim(raw));
    }
    return ok ? HEADER_READ : HEADER_FAILED;
}
