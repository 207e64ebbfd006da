#include "perf_tally.h"

#include "callsift/model/defining_file.h"

#include "callsift/base/order.h"

// A thread starts with its parent's name, so the last one says most. perf makes up ":TID".
static Id add_thread(PerfTally *tally, const PerfHead *head)
{
    Names *names = &tally->loader->profile->names;
    Part part = part_numbered(1);
    part.key.process = head->process;
    part.key.thread = head->thread;
    const Id id = KEY_TABLE_ADD(&tally->arena, &tally->thread_keys, &part.key);
    Part *thread = VECTOR_REACH(&tally->arena, &tally->threads, id, part);
    Text name = head->thread_name;
    uint64_t number;
    if (head->thread != NOT_RECORDED && !text_equal(name, names_text(names, thread->thread_name)) &&
        !(text_take_prefix(&name, ":") && text_to_decimal(name, &number)))
        thread->thread_name = names_add(names, head->thread_name);
    return id;
}

bool perf_tally_begin(PerfTally *tally, const PerfHead *head, PerfSample *sample)
{
    const Id id = perf_events_add(&tally->arena, &tally->events, head->event);
    if (id == MAX_EVENTS - 1)
        return loader_fail(tally->loader, "more than %d events", MAX_EVENTS - 1);
    PerfEvent *event = &tally->events.items[id];
    if (head->period > COST_MAX || !cost_add(&event->total, (Cost)head->period))
        return loader_overflow(tally->loader);
    const bool has_period = head->fields & PERF_PERIOD;
    event->has_periods |= has_period;
    event->lacks_periods |= !has_period;
    loader_note_period(tally->loader, has_period ? (Cost)head->period : PERIODS_VARY);
    *sample = (PerfSample){add_thread(tally, head), id, (Cost)head->period};
    return true;
}

void perf_tally_add(PerfTally *tally, PerfSample sample, const PerfSite *stack, uint32_t depth)
{
    VECTOR_RESERVE(&tally->arena, &tally->path, depth);
    for (uint32_t i = 0; i < depth; i++)
        tally->path.items[depth - 1 - i] = KEY_TABLE_ADD(&tally->arena, &tally->sites, &stack[i]);
    const Text path = {(const char *)tally->path.items, depth * sizeof(Id)};
    const PerfSumKey key = {sample.thread, sample.event, names_add(&tally->stacks, path)};
    const Id id = KEY_TABLE_ADD(&tally->arena, &tally->keys, &key);
    PerfSum *sum = VECTOR_REACH(&tally->arena, &tally->sums, id, (PerfSum){0, 0});
    sum->samples++;
    sum->periods += sample.period;
}

// ---- One function for all sites of a symbol

// Inlined code without a host belongs to the one object that has a function of its name.
static void find_objects(PerfTally *tally)
{
    NameId *object_of = arena_ids(&tally->arena, tally->loader->profile->names.texts.count);
    for (Id i = 0; i < tally->sites.count; i++) {
        const PerfSite *site = &tally->sites.items[i];
        NameId *object = &object_of[site->name];
        if (site->object != ID_NONE)
            *object = *object == ID_NONE || *object == site->object ? site->object : NAME_EMPTY;
    }
    for (Id i = 0; i < tally->sites.count; i++) {
        PerfSite *site = &tally->sites.items[i];
        if (site->object == ID_NONE)
            site->object = object_of[site->name] == ID_NONE ? NAME_EMPTY : object_of[site->name];
    }
}

// A function that an earlier file of the sum had keeps its defining file.
static FunctionId add_function(Profile *profile, Function function)
{
    const Id first = *id_list_slot(&profile->arena, &profile->first_function, function.name);
    return first != ID_NONE && profile->functions.items[first].object == function.object
               ? first
               : profile_add_function(profile, function);
}

// For each site, what stands for it in the loader's stacks.
static const StackEntry *find_entries(PerfTally *tally)
{
    Profile *profile = tally->loader->profile;
    const uint32_t count = tally->sites.count;
    KEY_TABLE(Function) symbols = {0};
    IdList files = {0};
    Id *symbol_of = arena_ids(&tally->arena, count);
    for (Id i = 0; i < count; i++) {
        const PerfSite *site = &tally->sites.items[i];
        const Function symbol = {site->name, NAME_UNKNOWN, site->object};
        symbol_of[i] = KEY_TABLE_ADD(&tally->arena, &symbols, &symbol);
        defining_file_offer(&profile->names,
                            VECTOR_REACH(&tally->arena, &files, symbol_of[i], NAME_UNKNOWN),
                            site->file);
    }
    StackEntry *entries = ARENA_NEW(&tally->arena, StackEntry, count);
    for (Id i = 0; i < count; i++) {
        const PerfSite *site = &tally->sites.items[i];
        const FunctionId function =
            add_function(profile, (Function){site->name, files.items[symbol_of[i]], site->object});
        const NameId defining = profile->functions.items[function].file;
        entries[i] =
            (StackEntry){function, site->file == NAME_UNKNOWN ? defining : site->file, site->line};
    }
    return entries;
}

// ---- Loading

static bool load_sum(const PerfTally *tally, Id id, const StackEntry *entries)
{
    Loader *loader = tally->loader;
    const PerfSumKey key = tally->keys.items[id];
    const Text path = names_text(&tally->stacks, key.stack);
    loader->stack.count = 0;
    for (size_t at = 0; at < path.length; at += sizeof(Id)) {
        Id site;
        memcpy(&site, path.bytes + at, sizeof site);
        VECTOR_PUSH(&loader->arena, &loader->stack, entries[site]);
    }
    const PerfEvent *event = &tally->events.items[key.event];
    Cost counts[MAX_EVENTS];
    memset(counts, 0, loader->width * sizeof *counts);
    counts[0] = tally->sums.items[id].samples;
    if (event->column > 0)
        counts[event->column] = event->has_periods ? tally->sums.items[id].periods : counts[0];
    return loader_add_stack(loader, counts, loader->width);
}

// A process goes by the name of its first thread.
static Part part_of(const PerfTally *tally, Id thread)
{
    Part part = tally->threads.items[thread];
    PartKey key = part.key;
    key.thread = key.process;
    const Id first = KEY_TABLE_FIND(&tally->thread_keys, &key);
    if (first != ID_NONE)
        part.command = tally->threads.items[first].thread_name;
    return part;
}

static void note_missing_periods(const PerfTally *tally)
{
    Loader *loader = tally->loader;
    const NameId counted = names_add(&loader->profile->names, text_of(EVENT_IN_SAMPLES));
    for (Id i = 0; i < tally->events.count; i++) {
        const PerfEvent *event = &tally->events.items[i];
        if (event->lacks_periods && event->column > 0)
            event_define(loader->profile, loader->column_names[event->column],
                         (EventDefinition){NAME_EMPTY, counted});
        else if (event->lacks_periods && event->has_periods)
            warnings_add(loader->warnings,
                         "%s: some samples have no period, and count only in Samples, where all "
                         "events are alike; use perf script -F +period",
                         loader->path);
    }
}

bool perf_tally_load(PerfTally *tally)
{
    Loader *loader = tally->loader;
    if (!loader_set_columns(loader, perf_events_assign_columns(&tally->arena, &tally->events)))
        return false;
    note_missing_periods(tally);
    find_objects(tally);
    const StackEntry *entries = find_entries(tally);
    const Buckets sums = BUCKETS_BY(&tally->arena, &tally->keys, thread, tally->threads.count);
    for (Id thread = 0; thread < tally->threads.count; thread++) {
        if (!loader_begin_part(loader, FILE_PERF_SCRIPT, part_of(tally, thread)))
            return false;
        for (uint32_t i = 0; i < buckets_size(&sums, thread); i++)
            if (!load_sum(tally, buckets_at(&sums, thread)[i], entries))
                return false;
        if (!loader_end_part(loader, NULL))
            return false;
    }
    return true;
}
