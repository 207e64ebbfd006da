// Under plain Valgrind, CALLGRIND_ZERO_STATS drops all that the process has counted since the
// user's last dump. Here it cannot reach what our own dumps have saved, so those are dropped:
//
//     dump 1   the user's
//     dump 2   before pthread_create    dropped
//     dump 3   at that thread's end     dropped
//              CALLGRIND_ZERO_STATS
//     dump 4   at the program's end
//
// Where threads are told apart, a request also reaches only the thread that makes it. The cost of
// one that is still running can be neither dropped nor put under a label.
#include "zeroing.h"

typedef struct {
    uint64_t thread;
    const char *trigger;
} ThreadEnd;

// How far the dumps of one program have been followed.
typedef struct {
    uint32_t running;       // threads beside the first
    VECTOR(ThreadEnd) ends; // since a thread was last started
    uint32_t zeroed_ends;   // how many of those came before the last zeroing
} Threads;

static Id find_end(const Threads *threads, uint64_t thread)
{
    for (Id i = 0; i < threads->ends.count; i++)
        if (threads->ends.items[i].thread == thread)
            return i;
    return ID_NONE;
}

static void follow_threads(Arena *arena, const Dump *dump, Threads *threads)
{
    if (dump->cause == DUMP_AT_NEW_THREAD) {
        threads->running++;
        threads->ends.count = threads->zeroed_ends = 0;
    }
    if (dump->cause != DUMP_AT_THREAD_END)
        return;
    // In glibc, a thread that calls pthread_exit passes both triggers.
    const Id earlier = find_end(threads, dump->thread);
    if (earlier == ID_NONE || string_equal(threads->ends.items[earlier].trigger, dump->trigger))
        threads->running -= threads->running > 0 && dump->thread > 1;
    VECTOR_PUSH(arena, &threads->ends, (ThreadEnd){dump->thread, dump->trigger});
}

static void drop_saved_costs(Lineage *lineage, Id next)
{
    const Dump *dumps = lineage->dumps->items;
    for (Id i = next;
         i-- > 0 && dumps[i].pid == dumps[next].pid && !dump_is_wanted(dumps[i].cause);) {
        lineage->facts[i].is_dropped = true;
        if (lineage->facts[i].span.was_zeroed) // and so are all before it
            break;
    }
}

static bool has_several_threads(const Lineage *lineage, const Image *image)
{
    const Dump *dumps = lineage->dumps->items;
    for (Id i = image->first; i < image->end; i++)
        if (!lineage->facts[i].is_dropped && dumps[i].has_cost &&
            dumps[i].thread != dumps[image->first].thread)
            return true;
    return false;
}

static void follow_image(Arena *arena, const Image *image, bool sees_every_thread, Lineage *lineage)
{
    const bool has_threads = has_several_threads(lineage, image);
    Threads threads = {0};
    for (Id i = image->first; i < image->end; i++) {
        const Dump *dump = &lineage->dumps->items[i];
        DumpFacts *facts = &lineage->facts[i];
        const bool others_run =
            has_threads && (threads.running > 0 || !sees_every_thread || !image->makes_threads);
        if (facts->span.was_zeroed) {
            drop_saved_costs(lineage, i);
            threads.zeroed_ends = threads.ends.count;
            if (others_run && facts->span.zeroed_late)
                lineage->problems.keeps_zeroed = dump->pid;
        }
        facts->leaves_threads = others_run && dump->cause == DUMP_OF_USER && !dump_is_remote(dump);
        // A thread runs a few more instructions after the dump at its end.
        facts->is_dropped |= dump->cause == DUMP_AT_END && dump->thread > 1 &&
                             find_end(&threads, dump->thread) < threads.zeroed_ends;
        follow_threads(arena, dump, &threads);
    }
}

void zeroing_follow(Arena *arena, Lineage *lineage, bool sees_every_thread)
{
    for (Id id = 0; id < lineage->images.count; id++)
        follow_image(arena, &lineage->images.items[id], sees_every_thread, lineage);
}
