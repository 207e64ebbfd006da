#include "leaks.h"

#include "callsift/base/number.h"

#include <inttypes.h>

static const char *const EVENT_NAMES[LEAK_EVENTS] = {"RB",  "PB",  "IB",  "DB", "DIB",
                                                     "RBk", "PBk", "IBk", "DBk"};

static const struct {
    unsigned bytes, blocks;
} COLUMNS[LEAK_SUPPRESSED] = {
    [LEAK_DEFINITE] = {DB, DBK},
    [LEAK_INDIRECT] = {IB, IBK},
    [LEAK_POSSIBLE] = {PB, PBK},
    [LEAK_REACHABLE] = {RB, RBK},
};

static HeapStack stack_of(LeakKind kind, LeakAmount amount, Cost indirect)
{
    HeapStack stack = {ID_NONE};
    stack.counts[COLUMNS[kind].bytes] = amount.bytes + indirect;
    stack.counts[COLUMNS[kind].blocks] = amount.blocks;
    stack.counts[DIB] = indirect;
    return stack;
}

bool leaks_add_record(Loader *loader, LeakCheck *check, const LossRecord *record)
{
    // An indirect record may have indirect bytes too, but a definite one has counted them.
    const Cost indirect = record->kind == LEAK_DEFINITE ? record->indirect : 0;
    LeakAmount *recorded = &check->recorded[record->kind];
    if (!cost_add(&recorded->bytes, record->bytes) ||
        !cost_add(&recorded->blocks, record->blocks) ||
        !cost_add(&check->recorded_indirect, indirect))
        return loader_overflow(loader);
    VECTOR_PUSH(&loader->arena, &check->records,
                stack_of(record->kind, (LeakAmount){record->bytes, record->blocks}, indirect));
    return true;
}

void leaks_add_frame(Loader *loader, HeapStacks *stacks, LeakCheck *check, HeapFrame frame)
{
    Id *outermost = &VECTOR_LAST(&check->records).outermost;
    *outermost = stacks_link_new_frame(loader, stacks, frame, *outermost);
}

bool leaks_add_unrecorded(Loader *loader, LeakCheck *check)
{
    for (LeakKind kind = 0; kind < LEAK_SUPPRESSED; kind++) {
        const LeakAmount rest = {check->totals[kind].bytes - check->recorded[kind].bytes,
                                 check->totals[kind].blocks - check->recorded[kind].blocks};
        if (rest.bytes < 0 || rest.blocks < 0)
            return loader_damage(loader, "the loss records add up to more than the leak summary");
        // If every definite leak has a record, other indirect bytes hang from a suppressed one.
        Cost indirect = 0, all = rest.bytes;
        if (kind == LEAK_DEFINITE && rest.blocks > 0)
            indirect = MAX(check->totals[LEAK_INDIRECT].bytes - check->recorded_indirect, 0);
        if (!cost_add(&all, indirect))
            return loader_overflow(loader);
        VECTOR_PUSH(&loader->arena, &check->records, stack_of(kind, rest, indirect));
    }
    return true;
}

void leaks_forget(LeakCheck *check, LeakKind kind)
{
    check->is_unknown[COLUMNS[kind].bytes] = check->is_unknown[COLUMNS[kind].blocks] = true;
    check->is_unknown[DIB] |= kind == LEAK_DEFINITE;
}

static bool keep_known_events(Loader *loader, LeakCheck *check)
{
    Buffer names = {.arena = &loader->arena};
    for (unsigned event = 0, column = 0; event < LEAK_EVENTS; event++) {
        if (check->is_unknown[event])
            continue;
        buffer_add_item(&names, " ", EVENT_NAMES[event]);
        for (Id i = 0; i < check->records.count; i++)
            check->records.items[i].counts[column] = check->records.items[i].counts[event];
        column++;
    }
    if (names.length == 0)
        return FAIL(loader->error,
                    "%s: Memcheck listed no kind of leak; record it with --show-leak-kinds=all, "
                    "and without --xtree-leak",
                    loader->path);
    if (check->is_unknown[DB])
        warnings_add(loader->warnings, "%s: Memcheck did not list the definite leaks",
                     loader->path);
    return heap_set_columns(loader, buffer_text(&names).bytes);
}

bool leaks_add_part(Loader *loader, const HeapStacks *stacks, LeakCheck *check, FileFormat format)
{
    if (check->fatal_signal)
        loader_unfinished(loader, loader->path,
                          arena_printf(&loader->arena, "process %" PRIu64 " died of %s",
                                       check->part.key.process, check->fatal_signal));
    if (!keep_known_events(loader, check) ||
        !stacks_add_part(loader, stacks, &check->records, format, check->part, NULL))
        return false;
    const Number pid = number_unsigned(check->part.key.process);
    processes_current(loader, names_add(&loader->profile->names, number_text(&pid)))->parent =
        check->parent;
    return true;
}
