#include "callsift/base/number.h"
#include "callsift/base/order.h"
#include "callsift/base/path.h"
#include "callsift/model/symbol.h"
#include "callsift/read/files.h"
#include "loader.h"

enum { MOST_NAMED_FILES = 4 };

Process *processes_current(Loader *loader, NameId pid)
{
    Processes *processes = &loader->processes;
    const NameId key =
        pid != ID_NONE ? pid : names_add(&loader->profile->names, text_of(loader->path));
    const Id id = KEY_TABLE_ADD(&loader->arena, &processes->keys, &key);
    return VECTOR_REACH(&loader->arena, &processes->list, id,
                        (Process){loader->part.command, ID_NONE, .pid = loader->part.key.process});
}

void processes_add_dump(Loader *loader, Process *process, bool is_final)
{
    Processes *processes = &loader->processes;
    const PartKey *part = &loader->part.key;
    const DumpKey key = {(uint64_t)(process - processes->list.items), part->number};
    const uint32_t known = processes->dumps.count;
    if (KEY_TABLE_ADD(&loader->arena, &processes->dumps, &key) == known) {
        process->first_dump =
            process->dump_count++ == 0 ? part->number : MIN(process->first_dump, part->number);
        process->last_dump = MAX(process->last_dump, part->number);
    }
    KEY_TABLE_ADD(&loader->arena, &processes->all_dumps, &part->number);
    process->is_named_by_pid |=
        strstr(path_base(loader->input->path), number_unsigned(part->process).text) != NULL;
    process->has_ended |= is_final;
    if (is_final)
        process->final_dump = part->number;
    const char *label = profile_string(loader->profile, loader->part.label);
    processes->dumps_before_fork |= text_starts_with(text_of(label), "--dump-before=") &&
                                    (strstr(label, "fork") || strstr(label, "Fork"));

    const Optional thread = loader->options->choice.thread;
    if (thread.given && thread.number != part->thread) {
        processes->skipped_threads = true;
    } else if (!loader->selected) {
        processes->skipped_dumps = true;
    } else {
        KEY_TABLE_ADD(&loader->arena, &processes->summed_dumps, &part->number);
        if (part->thread != NOT_RECORDED)
            KEY_TABLE_ADD(&loader->arena, &processes->summed_threads, &part->thread);
    }
}

// ---- The programs that the first one started

void processes_add_costs(Loader *loader, Process *process, bool is_after_exec)
{
    Profile *profile = loader->profile;
    process->notes_exec |= is_after_exec;
    while (process->costs.count < profile->events.count)
        VECTOR_PUSH(&loader->arena, &process->costs, 0);
    for (uint32_t i = 0; i < loader->width; i++) {
        const EventId event = loader->events[i];
        Cost *sum = is_after_exec ? &profile->events.items[event].in_programs
                                  : &process->costs.items[event];
        *sum = cost_saturated_sum(*sum, loader_part_sum(loader, i));
    }
}

// Plain Valgrind shows an exec only by another command.
static void find_other_programs(Loader *loader)
{
    const Processes *processes = &loader->processes;
    const Process *all = processes->list.items, *first = all;
    for (Id i = 0; i < processes->list.count && !processes->is_recording; i++)
        if (all[i].pid < first->pid)
            first = &all[i];
    for (Id i = 0; i < processes->list.count; i++) {
        const bool is_other = all[i].command != first->command && !all[i].notes_exec;
        for (EventId id = 0; id < all[i].costs.count && is_other; id++) {
            Cost *sum = &loader->profile->events.items[id].in_programs;
            *sum = cost_saturated_sum(*sum, all[i].costs.items[id]);
        }
    }
}

// ---- What is missing

typedef struct {
    bool dumps, threads; // some are missing
    bool by_accident;    // a last dump was read without all that came before it
    bool among_several;  // and yet with some of them
    bool was_explained;  // by a warning
} Gaps;

static void find_gaps_in_numbers(const Processes *processes, Gaps *gaps)
{
    for (Id i = 0; i < processes->list.count; i++) {
        const Process *process = &processes->list.items[i];
        if (process->dump_count == 0)
            continue;
        // A forked child goes on counting where its parent was.
        const uint64_t before = process->first_dump - 1;
        const bool has_gap =
            process->last_dump - process->first_dump >= process->dump_count ||
            (process->first_dump > 1 && KEY_TABLE_FIND(&processes->all_dumps, &before) == ID_NONE);
        gaps->dumps |= has_gap || !process->has_ended;
        gaps->by_accident |= has_gap && process->has_ended;
        gaps->among_several |= has_gap && process->has_ended && process->dump_count > 1;
    }
}

static const char *list_files(Arena *arena, const Run *run)
{
    Buffer files = {.arena = arena};
    for (Id i = 0; i < run->paths.count; i++)
        buffer_add_item(&files, " ", run->paths.items[i]);
    return run->paths.count <= MOST_NAMED_FILES
               ? buffer_text(&files).bytes
               : arena_printf(arena, "%s %s[.-][0-9]*", run->paths.items[0], run->base);
}

static bool was_read(Loader *loader, const Names *read, const char *path)
{
    return names_find(read, text_of(path_tidy(&loader->arena, path))) != ID_NONE;
}

static void compare_with_disk(Loader *loader, const Run *run, const Names *read, Gaps *gaps)
{
    const char *last_read = NULL;
    bool lacks_dump = false;
    for (Id i = 0; i < run->paths.count; i++) {
        const char *path = run->paths.items[i];
        const bool is_dump = i >= run->final_count;
        if (!was_read(loader, read, path)) {
            lacks_dump |= is_dump;
            gaps->threads |= i >= run->has_base && loader->processes.has_threads;
        } else if (!is_dump) {
            last_read = path;
        }
    }
    gaps->dumps |= lacks_dump;
    for (Id i = 0; i < run->surplus.count && last_read; i++)
        if (was_read(loader, read, run->surplus.items[i]))
            profile_note_overcount(
                loader->profile,
                arena_printf(
                    &loader->arena,
                    "the sum includes %s, which is a second copy, or is left from an earlier "
                    "run than %s",
                    run->surplus.items[i], last_read),
                loader->warnings);
    if (!lacks_dump || !last_read || choice_names_part(&loader->options->choice))
        return;
    gaps->by_accident = gaps->was_explained = true;
    warnings_add(loader->warnings,
                 "%s holds only the last dump of its run; to read all %u files, name them: %s",
                 last_read, run->paths.count, list_files(&loader->arena, run));
}

// The dumps of one process, each once, from the first to the program's end.
static bool is_whole_by_numbers(const Loader *loader)
{
    const Process *process = loader->processes.list.items;
    return loader->processes.list.count == 1 && !loader->processes.has_threads &&
           process->has_ended && process->first_dump == 1 &&
           process->last_dump == process->final_dump && process->dump_count == process->last_dump &&
           process->dump_count == loader->profile->origin.part_count;
}

// Only a run with several dumps or with threads has other files to look for.
static void find_gaps_on_disk(Loader *loader, const StringList *paths, Gaps *gaps)
{
    const Processes *processes = &loader->processes;
    bool may_have_siblings = processes->summed_threads.count > 0;
    for (Id i = 0; i < processes->list.count; i++)
        may_have_siblings |=
            processes->list.items[i].last_dump > 1 ||
            (processes->list.items[i].dump_count > 0 && !processes->list.items[i].has_ended);
    if (!may_have_siblings || loader->options->has_whole_runs || is_whole_by_numbers(loader))
        return;
    Names read;
    names_init(&read, &loader->arena);
    for (Id i = 0; i < paths->count; i++)
        names_add(&read, text_of(path_tidy(&loader->arena, paths->items[i])));
    const Runs runs = runs_containing(&loader->arena, paths);
    for (Id i = 0; i < runs.count; i++)
        compare_with_disk(loader, &runs.items[i], &read, gaps);
}

static int by_number(const void *context, Id a, Id b)
{
    const uint64_t *numbers = context;
    return COMPARE(numbers[a], numbers[b]);
}

// "dump 2", or "dumps 1-3, 7".
static const char *list_numbers(Arena *arena, const char *word, const NumberSet *set)
{
    const Id *order = ids_sorted(arena, set->count, by_number, set->items);
    Buffer list = {.arena = arena};
    for (Id start = 0, end = 1; start < set->count; start = end++) {
        while (end < set->count && set->items[order[end]] == set->items[order[end - 1]] + 1)
            end++;
        buffer_add_item(&list, ", ", number_unsigned(set->items[order[start]]).text);
        if (end - start > 1)
            buffer_add_item(&list, "-", number_unsigned(set->items[order[end - 1]]).text);
    }
    return arena_printf(arena, "%s%s %s", word, set->count > 1 ? "s" : "",
                        buffer_text(&list).bytes);
}

static void note_subset(Loader *loader, const StringList *paths)
{
    const Processes *processes = &loader->processes;
    Gaps gaps = {processes->skipped_dumps, processes->skipped_threads};
    find_gaps_in_numbers(processes, &gaps);
    find_gaps_on_disk(loader, paths, &gaps);
    Arena *arena = &loader->arena;
    Buffer what = {.arena = &loader->profile->arena};
    if (gaps.dumps && processes->summed_dumps.count > 0)
        buffer_add_string(&what, list_numbers(arena, "dump", &processes->summed_dumps));
    if (gaps.threads && processes->summed_threads.count > 0)
        buffer_add_item(&what, " of ", list_numbers(arena, "thread", &processes->summed_threads));
    if (what.length == 0)
        return;
    // Whoever names a folder, or nothing, has chosen no dump.
    const bool by_option = choice_names_part(&loader->options->choice);
    const bool is_lacking =
        !by_option && (gaps.among_several || (gaps.dumps && loader->options->has_whole_runs));
    if (is_lacking && !gaps.was_explained && !loader->profile->coverage.incomplete)
        warnings_add(loader->warnings, "%s: some dumps of the run are missing, and this is only %s",
                     loader->profile->origin.path, buffer_text(&what).bytes);
    run_subset_add(
        &loader->profile->coverage.subset,
        (RunSubset){buffer_text(&what).bytes, by_option || !(gaps.by_accident || is_lacking)});
}

// A profile that lacks the program's end, or the C library's names, would not show a fork either.
static bool would_show_a_fork(const Profile *profile)
{
    for (NameId id = 0; id < names_count(&profile->names); id++) {
        const Text name = names_text(&profile->names, id);
        if (text_starts_with(name, "_") && text_is_one_of(symbol_split(name).base, "_exit _Exit"))
            return true;
    }
    return false;
}

// Only Memcheck says which process forked which.
static bool may_hold_a_fork(Loader *loader)
{
    const Processes *processes = &loader->processes;
    // With a file for each thread, only the one that forks is dumped.
    const bool forks_were_dumped =
        processes->dumps_before_fork && processes->summed_threads.count < 2;
    const bool cannot_see_forks = processes->list.count > 1 && processes->has_clock &&
                                  !processes->is_recording && !would_show_a_fork(loader->profile);
    KEY_TABLE(NameId) commands = {0};
    for (Id i = 0; i < processes->list.count && !forks_were_dumped; i++) {
        const Process *process = &processes->list.items[i];
        const Id parent = KEY_TABLE_FIND(&processes->keys, &process->parent);
        const uint32_t known = commands.count;
        const bool may_fork =
            process->forks || (cannot_see_forks && process->is_summed && process->is_named_by_pid);
        if ((parent != ID_NONE && processes->list.items[parent].command == process->command) ||
            (may_fork && KEY_TABLE_ADD(&loader->arena, &commands, &process->command) < known))
            return true;
    }
    return false;
}

void processes_finish(Loader *loader, const StringList *paths)
{
    const Processes *processes = &loader->processes;
    Origin *origin = &loader->profile->origin;
    for (Id i = 0, summed = 0; i < processes->list.count; i++) {
        const Process *process = &processes->list.items[i];
        // All processes of one recording had the same options, but a short one may show no level.
        if (process->is_summed && processes->is_recording && origin->file_count == 1)
            loader->profile->contents.levels_marked |= process->marks_levels;
        else if (process->is_summed)
            loader->profile->contents.levels_marked =
                (summed++ == 0 || loader->profile->contents.levels_marked) && process->marks_levels;
    }
    note_subset(loader, paths);
    find_other_programs(loader);
    if (!may_hold_a_fork(loader))
        return;
    const char *reason = arena_printf(
        &loader->arena,
        "if one of these processes is a forked child of another, the sum counts their cost before "
        "the fork twice%s",
        loader->profile->traits.is_heap
            ? ""
            : "; record with valgrind --dump-before=fork, and without --separate-threads");
    profile_note_overcount(loader->profile, reason, loader->warnings);
}
