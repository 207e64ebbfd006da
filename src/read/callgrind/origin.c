#include "origin.h"

#include "callsift/base/number.h"

#include <inttypes.h>
#include <stdio.h>

// Callgrind writes five. The bound keeps a file of many parts and descriptions from being slow.
enum { SEARCHED_DESCRIPTIONS = 64 };

static const char TIME_RANGE[] = "Timerange: Basic block ";
static const char LAST_TRIGGER[] = "Trigger: Program termination";

void origin_add_lossy_caller(Loader *loader, NameId name)
{
    Profile *profile = loader->profile;
    const uint32_t known = profile->lossy_callers.count;
    if (KEY_TABLE_ADD(&profile->arena, &profile->lossy_callers, &name) == known)
        warnings_add(
            loader->warnings,
            "%s: Valgrind lost the cost of a call in %.*s, as it does when instrumentation "
            "stops after a dump; self costs are right, but inclusive ones may be too low",
            loader->path, TEXT_QUOTED(names_text(&profile->names, name)));
}

// What notes say of their own part only.
typedef struct {
    bool marks_levels, dumps_before_forks, is_after_exec, is_recorded;
    uint64_t period;
} PartNotes;

// A count for each column of the part.
static void read_cost_in_programs(Loader *loader, Text counts)
{
    uint64_t count;
    for (uint32_t i = 0; i < loader->width && text_to_decimal(text_take_word(&counts), &count);
         i++) {
        Cost *sum = &loader->profile->events.items[loader->events[i]].in_programs;
        *sum = cost_saturated_sum(*sum, (Cost)MIN(count, (uint64_t)COST_MAX));
    }
}

// The dump at the program's end has what this one lacks.
static void note_missing_threads(Loader *loader)
{
    const LoadOptions *options = loader->options;
    loader->profile->coverage.labels_lack_threads = true;
    if (!choice_names_part(&options->choice) || options->choice.label_is_whole ||
        options->choice.thread.given)
        return;
    loader_doubt(loader, "without the threads that ran beside the one that made the dump");
    warnings_add(loader->warnings,
                 "%s: a dump has only the thread that asked for it, while others ran; record with "
                 "--valgrind=--separate-threads=no",
                 loader->path);
}

// These notes are about how the processes and threads of a run add up.
static bool read_note_on_processes(Loader *loader, Text note, PartNotes *notes)
{
    Profile *profile = loader->profile;
    notes->is_recorded |= text_is(note, NOTE_FOLLOWED) || text_is(note, NOTE_LEFT_OUT);
    if (text_is(note, NOTE_FORK))
        profile_note_overcount(profile, "a forked child may count its parent's cost twice",
                               loader->warnings);
    else if (text_take_prefix(&note, NOTE_OVERCOUNT))
        profile_note_overcount(profile, text_copy(&loader->arena, note), loader->warnings);
    else if (text_is(note, NOTE_FORKS_DUMPED))
        notes->dumps_before_forks = true;
    else if (text_is(note, NOTE_FOLLOWED) || text_is(note, NOTE_LEFT_OUT))
        profile->coverage.children =
            text_is(note, NOTE_FOLLOWED) ? CHILDREN_FOLLOWED : CHILDREN_LEFT_OUT;
    else if (text_is(note, NOTE_UNBROKEN))
        profile->coverage.is_unbroken = true;
    else if (text_is(note, NOTE_AFTER_EXEC))
        notes->is_after_exec = true;
    else if (text_take_prefix(&note, NOTE_IN_PROGRAMS))
        read_cost_in_programs(loader, note);
    else if (text_is(note, NOTE_ONE_THREAD))
        note_missing_threads(loader);
    else
        return false;
    return true;
}

// Takes a note that `merge` or `record` left; false for any other description.
static bool read_note(Loader *loader, Text note, bool merged, PartNotes *notes)
{
    Profile *profile = loader->profile;
    Origin *origin = &profile->origin;
    if (text_take_prefix(&note, NOTE_RECORDER)) {
        if (!origin->recorder)
            origin->recorder = text_copy(&profile->arena, note);
    } else if (text_is(note, NOTE_LEVELS)) {
        notes->marks_levels = true;
    } else if (text_is(note, NOTE_PLAIN_NAMES)) {
        profile->traits.plain_names = true;
    } else if (text_take_prefix(&note, NOTE_SUITE)) {
        origin->suite = text_copy(&profile->arena, note);
    } else if (text_is(note, NOTE_NO_CALLS)) {
        profile->traits.lacks_calls = true;
    } else if (text_take_prefix(&note, NOTE_INCOMPLETE)) {
        profile->coverage.incomplete = text_copy(&profile->arena, note);
        if (!loader->options->knows_completeness)
            warnings_add(loader->warnings, "%s: %s %s", loader->path,
                         merged ? "was merged from a profile that was" : "the profile is",
                         profile->coverage.incomplete);
    } else if (text_take_prefix(&note, NOTE_PARTIAL_EVENT)) {
        const EventId event = event_find(profile, note);
        if (event != ID_NONE)
            profile->events.items[event].partial = true;
    } else if (text_take_prefix(&note, NOTE_SUBSET)) {
        run_subset_add(&profile->coverage.subset,
                       (RunSubset){text_copy(&profile->arena, note), false});
        warnings_add(loader->warnings, "%s: was merged from only part of a run (%.*s)",
                     loader->path, TEXT_QUOTED(note));
    } else if (text_take_prefix(&note, NOTE_CHOICE)) {
        run_subset_add(&profile->coverage.subset,
                       (RunSubset){text_copy(&profile->arena, note), true});
    } else if (text_take_prefix(&note, NOTE_PERIOD)) {
        text_to_decimal(note, &notes->period);
    } else if (text_take_prefix(&note, NOTE_LOSSY_CALLER)) {
        origin_add_lossy_caller(loader, names_add(&profile->names, note));
    } else {
        return text_is(note, NOTE_STACKS) || text_starts_with(note, NOTE_CALLERS) ||
               read_note_on_processes(loader, note, notes);
    }
    return true;
}

static bool parse_time_range(Text text, uint64_t range[2])
{
    return text_take_prefix(&text, TIME_RANGE) && text_take_decimal(&text, &range[0]) &&
           text_take_prefix(&text, " - ") && text_take_decimal(&text, &range[1]);
}

static const char *spell_time_range(Loader *loader, uint64_t start, uint64_t end)
{
    const size_t size = sizeof TIME_RANGE + 2 * sizeof(Number);
    if (!loader->time_range)
        loader->time_range = ARENA_NEW(&loader->profile->arena, char, size);
    (void)snprintf(loader->time_range, size, "%s%" PRIu64 " - %" PRIu64, TIME_RANGE, start, end);
    return loader->time_range;
}

// The report has one header for all parts: the first's, with the time of all and the last trigger.
static void extend_description(Loader *loader, Text description)
{
    Profile *profile = loader->profile;
    StringList *descriptions = &profile->origin.descriptions;
    uint64_t new[2], old[2];
    const bool is_range = parse_time_range(description, new);
    if (!is_range && !text_starts_with(description, LAST_TRIGGER))
        return;
    for (Id i = 0; i < descriptions->count && i < SEARCHED_DESCRIPTIONS; i++) {
        const Text kept = text_of(descriptions->items[i]);
        if (!is_range && text_starts_with(kept, "Trigger:"))
            descriptions->items[i] = LAST_TRIGGER;
        else if (is_range && parse_time_range(kept, old) && (new[0] < old[0] || new[1] > old[1]))
            descriptions->items[i] =
                spell_time_range(loader, MIN(old[0], new[0]), MAX(old[1], new[1]));
    }
}

static const char *name_or_null(const Profile *profile, NameId name)
{
    return name == ID_NONE ? NULL : profile_string(profile, name);
}

// Keeps a value for as long as all parts agree on it.
static void agree(const char **kept, const char *value, bool first)
{
    if (first)
        *kept = value;
    else if (*kept && (!value || !string_equal(*kept, value)))
        *kept = NULL;
}

static void agree_on_number(Profile *profile, const char **kept, bool given, uint64_t number)
{
    uint64_t earlier;
    if (profile->origin.part_count == 1)
        *kept = given ? arena_printf(&profile->arena, "%" PRIu64, number) : NULL;
    else if (*kept && !(given && text_to_decimal(text_of(*kept), &earlier) && earlier == number))
        *kept = NULL;
}

void origin_add_part(const Parts *parts)
{
    Profile *profile = parts->loader->profile;
    Origin *origin = &profile->origin;
    const bool first = origin->part_count == 1;
    const bool merged = parts->producer == CREATOR_CALLSIFT;
    PartNotes notes = {parts->marks_levels && !merged};
    for (Id i = 0; i < parts->descriptions.count; i++) {
        const Text description = parts->descriptions.items[i];
        if ((merged || parts->producer == CREATOR_CALLGRIND) &&
            read_note(parts->loader, text_trim(description), merged, &notes))
            continue;
        parts->loader->processes.has_clock |= text_starts_with(description, TIME_RANGE);
        if (first)
            VECTOR_PUSH(&profile->arena, &origin->descriptions,
                        text_copy(&profile->arena, description));
        else
            extend_description(parts->loader, description);
    }
    // One dump may lack what another of the same process shows.
    Process *process = processes_current(parts->loader, parts->pid);
    uint32_t *callers = &profile->contents.recorded_callers;
    *callers = (uint32_t)MIN(parts->recorded_callers, first ? UINT32_MAX : *callers);
    origin->merged_parts += merged;
    *(notes.is_recorded || merged ? &parts->loader->has_own_parts
                                  : &parts->loader->has_other_parts) = true;
    process->is_summed = true;
    parts->loader->processes.is_recording |= notes.dumps_before_forks;
    if (parts->producer == CREATOR_CALLGRIND)
        processes_add_costs(parts->loader, process, notes.is_after_exec);
    process->marks_levels |= notes.marks_levels;
    process->forks |= parts->forks && !notes.dumps_before_forks;
    if (parts->holds_stacks)
        loader_note_period(parts->loader,
                           notes.period <= COST_MAX ? (Cost)notes.period : PERIODS_VARY);

    if (!origin->creator)
        origin->creator = name_or_null(profile, parts->creator);
    if (!origin->recorder && !merged)
        origin->recorder = name_or_null(profile, parts->creator);
    if (!origin->command)
        origin->command = name_or_null(profile, parts->command);
    profile->traits.plain_names |= parts->producer == CREATOR_OTHER;
    // As gperftools' pprof writes them.
    profile->traits.calls_are_samples |=
        !origin->recorder && parts->loader->width == 1 &&
        string_equal(profile_string(profile, parts->loader->column_names[0]), "Hits");
    profile->traits.files_of_lines |=
        origin->recorder && text_starts_with(text_of(origin->recorder), "xtree-");
    agree(&origin->pid, name_or_null(profile, parts->pid), first);
    agree_on_number(profile, &origin->part, parts->numbered, parts->part.key.number);
    agree_on_number(profile, &origin->thread, parts->part.key.thread != NOT_RECORDED,
                    parts->part.key.thread);
}
