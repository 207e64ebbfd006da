// A forked child begins with a copy of its parent's counters and of Callgrind's clock. The dump
// before the fork empties the counters, but where threads are told apart, only those of the thread
// that forks:
//
//     parent   dump 1 (before fork)   thread 1   clock   0-500
//              dump 2 (at the end)    thread 1   clock 500-900
//              dump 2                 thread 2
//     child    dump 1 (at the end)    thread 1   clock 500-700
//              dump 1                 thread 2   <- a copy, since a child has only one thread
//
// The clock shows which dump a child was forked after.
#include "lineage.h"

#include "callsift/base/hash.h"
#include "launch.h"

// The dumps that one process made of one program.
typedef struct {
    Id first, end;
    Id fork;            // the dump after which it was forked, or ID_NONE
    bool makes_threads; // it called clone, and no process came of that
    bool has_stale_threads;
} Image;

typedef VECTOR(Image) Images;

static Images find_images(Arena *arena, const Dumps *dumps, Lineage *lineage)
{
    Images images = {0};
    for (Id i = 0; i < dumps->count; i++) {
        const Dump *dump = &dumps->items[i], *before = i > 0 ? dump - 1 : NULL;
        const bool same_process = before && before->pid == dump->pid;
        const bool goes_on =
            same_process && (dump->number == before->number + 1
                                 ? dump->start == before->end
                                 : dump->number == before->number && dump->thread > before->thread);
        if (goes_on) {
            ASSUME(images.items);
            VECTOR_LAST(&images).end++;
            continue;
        }
        if (dump->number != 1 || (same_process && before->cause != DUMP_AT_EXEC))
            lineage->lacks_dump = dump->pid;
        VECTOR_PUSH(arena, &images, (Image){i, i + 1, ID_NONE});
    }
    return images;
}

static bool is_forked(const Dumps *dumps, const Image *image)
{
    return image->first > 0 && dumps->items[image->first - 1].pid != dumps->items[image->first].pid;
}

// Processes that do the same have the same times, so children are counted off.
static void find_forks(Arena *arena, const Dumps *dumps, Images *images, Lineage *lineage)
{
    KEY_TABLE(uint64_t) times = {0};
    IdList forks = {0}; // by time
    for (Id i = 0; i < dumps->count; i++) {
        const Dump *dump = &dumps->items[i];
        if (dump->cause == DUMP_AT_FORK || dump->cause == DUMP_AT_CLONE)
            *id_list_slot(arena, &forks, KEY_TABLE_ADD(arena, &times, &dump->end)) = i;
    }
    uint32_t *children = ARENA_NEW(arena, uint32_t, times.count);
    for (Image *image = images->items; image < images->items + images->count; image++) {
        const Dump *first = &dumps->items[image->first];
        const Id time = is_forked(dumps, image) ? KEY_TABLE_FIND(&times, &first->start) : ID_NONE;
        if (time != ID_NONE) {
            image->fork = *id_list_slot(arena, &forks, time);
            children[time]++;
        } else if (is_forked(dumps, image)) {
            lineage->repeats_cost = first->pid;
        }
    }
    for (Image *image = images->items; image < images->items + images->count; image++) {
        for (const Dump *dump = &dumps->items[image->first]; dump < &dumps->items[image->end];
             dump++) {
            if (dump->cause != DUMP_AT_FORK && dump->cause != DUMP_AT_CLONE)
                continue;
            uint32_t *left = &children[KEY_TABLE_FIND(&times, &dump->end)];
            lineage->idle_dumps += *left == 0;
            if (*left > 0)
                --*left;
            else if (dump->cause == DUMP_AT_CLONE)
                image->makes_threads = true;
            else if (dump_is_before(dump, "_Fork vfork __vfork")) // fork may just call _Fork
                lineage->lost_child = dump->pid;
        }
    }
}

// Process ids wrap around, so a parent may come after its child.
static void inherit_threads(Arena *arena, const Dumps *dumps, Images *images)
{
    Id *image_of = arena_ids(arena, dumps->count);
    for (Id id = 0; id < images->count; id++)
        for (Id i = images->items[id].first; i < images->items[id].end; i++)
            image_of[i] = id;
    for (bool changed = true; changed;) {
        changed = false;
        for (Image *image = images->items; image < images->items + images->count; image++) {
            if (image->fork == ID_NONE || image->has_stale_threads)
                continue;
            const Image *parent = &images->items[image_of[image->fork]];
            image->has_stale_threads = parent->makes_threads || parent->has_stale_threads;
            changed |= image->has_stale_threads;
        }
    }
}

static void find_killed(const Dumps *dumps, bool follows_every_exec, Lineage *lineage)
{
    for (Id i = 0; i < dumps->count; i++) {
        const Dump *dump = &dumps->items[i];
        const bool is_last = i + 1 == dumps->count || dump[1].pid != dump->pid;
        if (is_last && dump->cause != DUMP_AT_END &&
            (dump->cause != DUMP_AT_EXEC || follows_every_exec))
            lineage->was_killed = dump->pid;
    }
}

// CALLGRIND_ZERO_STATS drops all cost since the user's last dump, but cannot reach what ours have
// saved. It shows in the thread's next dump, which then lacks the call that ours was made before.
// So does a call while collection is off, but then the call that led to that one is missing too.
static void follow_zeroing(const Dumps *dumps, const Image *image, Id id, Lineage *lineage)
{
    const Dump *dump = &dumps->items[id], *next = dump + 1;
    while (next < &dumps->items[image->end] && next->thread != dump->thread)
        next++;
    const char *function = strchr(dump->trigger, '=') + 1;
    if (next == &dumps->items[image->end] || dump_has_call(next, function))
        return;
    if (dump_is_before(dump, "vfork __vfork")) {
        if (dump_has_call(dump, NULL))
            lineage->may_have_zeroed = dump->pid;
        return;
    }
    if (!dump_has_call(dump, dump->cause == DUMP_AT_CLONE ? LEADING_FUNCTIONS : "fork __libc_fork"))
        return;
    for (Id i = id + 1; i-- > image->first;) {
        if (dumps->items[i].thread != dump->thread)
            continue;
        if (dumps->items[i].cause == DUMP_OF_USER)
            break;
        lineage->is_void[i] = true;
    }
}

static bool reaches_exit(const Dumps *dumps, const Image *image)
{
    for (Id i = image->first; i < image->end; i++)
        if (dumps->items[i].cause == DUMP_AT_END && dump_has_call(&dumps->items[i], "_exit _Exit"))
            return true;
    return false;
}

// Callgrind writes a whole dump for a process that crashed, and only its parent learns of that.
static void find_crashes(const Dumps *dumps, const Images *images, Lineage *lineage)
{
    const Image *root = images->items, *end = images->items + images->count;
    while (root + 1 < end && dumps->items[root[1].first].pid == dumps->items[0].pid)
        root++;
    if (root + 1 == end || !reaches_exit(dumps, root))
        return;
    for (const Image *image = root + 1; image < end; image++)
        if (dumps->items[image->end - 1].cause == DUMP_AT_END && !reaches_exit(dumps, image))
            lineage->missed_exit = dumps->items[image->first].pid;
}

Lineage lineage_trace(Arena *arena, const Dumps *dumps, bool follows_every_exec)
{
    Lineage lineage = {ARENA_NEW(arena, bool, dumps->count)};
    if (dumps->count == 0)
        return lineage;
    find_killed(dumps, follows_every_exec, &lineage);
    Images images = find_images(arena, dumps, &lineage);
    find_forks(arena, dumps, &images, &lineage);
    inherit_threads(arena, dumps, &images);
    for (const Image *image = images.items; image < images.items + images.count; image++) {
        const Dump *last = &dumps->items[image->end - 1];
        if (last->thread == 0)
            continue;
        if (image->makes_threads && last->cause == DUMP_AT_EXEC)
            lineage.lacks_threads = last->pid;
        // A new thread takes over the number of one that is gone, and its counters.
        if (image->has_stale_threads && image->makes_threads)
            lineage.repeats_cost = last->pid;
        for (Id i = image->first; i < image->end && image->fork != ID_NONE; i++)
            lineage.is_void[i] =
                !image->makes_threads && dumps->items[i].thread != dumps->items[image->fork].thread;
    }
    for (const Image *image = images.items; image < images.items + images.count; image++)
        for (Id i = image->first; i < image->end; i++)
            if (dumps->items[i].cause == DUMP_AT_CLONE ||
                dump_is_before(&dumps->items[i], "_Fork vfork __vfork"))
                follow_zeroing(dumps, image, i, &lineage);
    find_crashes(dumps, &images, &lineage);
    return lineage;
}
