// An edit shifts the lines below it, but leaves their costs, their calls and the gaps between them
// as they were. So lines are aligned in order, as diff aligns text, by how many of those agree:
//
//     old   10: 5    11: 70              12: 3
//     new   10: 5    11: 70    12: 40    13: 3      line 12 is new, and 13 was 12
//
// Lines that changed places cannot be aligned in order. They are found afterwards by their cost.
#include "callsift/analysis/alignment.h"

#include "callsift/base/order.h"

enum { ANY_LINE = 1, SAME_GAP = 1, SAME_CALLEES = 3, SAME_GROWTH = 4, SAME_COST = 8 };

// A larger table is aligned a stretch at a time.
enum { MOST_LINES = 2048 };

static bool same_cost(const CodeLines *old, uint32_t i, const CodeLines *new, uint32_t j)
{
    const Cost before = old->items[i].cost, after = new->items[j].cost;
    // Where the function is called more often, a line that is as it was costs more.
    if (old->calls != new->calls && old->calls > 0 && new->calls > 0 && before > 0 && after > 0 &&
        cost_compare_products((uint64_t)before, (uint64_t) new->calls, (uint64_t)after,
                              (uint64_t)old->calls) == 0)
        return true;
    return before == after && before != 0;
}

// To the next line; 0 at either end.
static uint64_t gap_after(const CodeLines *lines, uint32_t index)
{
    return index < lines->count - 1 ? lines->items[index + 1].number - lines->items[index].number
                                    : 0;
}

static bool same_gap_after(const CodeLines *old, uint32_t i, const CodeLines *new, uint32_t j)
{
    return gap_after(old, i) == gap_after(new, j) && gap_after(old, i) > 0;
}

// Whether a line and the next have both grown by one factor, as the lines of a loop do.
static bool same_growth_after(const CodeLines *old, uint32_t i, const CodeLines *new, uint32_t j)
{
    if (!same_gap_after(old, i, new, j))
        return false;
    const CodeLine *before = &old->items[i], *after = &new->items[j];
    return before[0].cost > 0 && before[1].cost > 0 && after[0].cost > 0 && after[1].cost > 0 &&
           cost_compare_products((uint64_t)before[0].cost, (uint64_t)after[1].cost,
                                 (uint64_t)after[0].cost, (uint64_t)before[1].cost) == 0;
}

static int32_t score(const CodeLines *old, uint32_t i, const CodeLines *new, uint32_t j)
{
    const CodeLine *before = &old->items[i], *after = &new->items[j];
    if ((before->number == 0) != (after->number == 0)) // 0 is code without a line
        return -1;
    const int32_t calls =
        SAME_CALLEES * (before->callees == after->callees && before->callees != 0);
    return ANY_LINE + calls +
           SAME_GROWTH *
               (same_growth_after(old, i, new, j) || same_growth_after(old, i - 1, new, j - 1)) +
           SAME_COST * same_cost(old, i, new, j) +
           SAME_GAP * (same_gap_after(old, i, new, j) + same_gap_after(old, i - 1, new, j - 1));
}

typedef struct {
    uint32_t first, count;
} Stretch;

static void align_in_order(const CodeLines *old, Stretch from, const CodeLines *new, Stretch to,
                           Id *old_of)
{
    Arena scratch = {0};
    const size_t width = (size_t)to.count + 1;
    // The best score for the lines from i and j on.
    int32_t *best = ARENA_NEW(&scratch, int32_t, width * (from.count + 1));
    for (uint32_t i = from.count; i-- > 0;) {
        for (uint32_t j = to.count; j-- > 0;) {
            int32_t *cell = &best[i * width + j];
            const int32_t paired = cell[width + 1] + score(old, from.first + i, new, to.first + j);
            *cell = MAX(paired, MAX(cell[width], cell[1]));
        }
    }
    for (uint32_t i = 0, j = 0; i < from.count && j < to.count;) {
        const int32_t *cell = &best[i * width + j];
        if (*cell == cell[width + 1] + score(old, from.first + i, new, to.first + j))
            old_of[to.first + j++] = from.first + i++;
        else if (*cell == cell[width])
            i++;
        else
            j++;
    }
    arena_free(&scratch);
}

static int by_cost(const void *context, Id a, Id b)
{
    const CodeLine *lines = context;
    const int order = COMPARE(lines[a].cost, lines[b].cost);
    return order != 0 ? order : COMPARE(lines[a].callees, lines[b].callees);
}

static bool is_unchanged(const CodeLines *old, uint32_t i, const CodeLines *new, uint32_t j)
{
    return same_cost(old, i, new, j) && old->items[i].callees == new->items[j].callees;
}

// For each new line that seems changed, an old one that seems changed or gone and is just like it.
static Id *find_twins(Arena *arena, const CodeLines *old, const CodeLines *new, const Id *old_of,
                      const Id *new_of)
{
    IdList before = {0}, after = {0};
    for (Id i = 0; i < old->count; i++)
        if (new_of[i] == ID_NONE || !is_unchanged(old, i, new, new_of[i]))
            VECTOR_PUSH(arena, &before, i);
    for (Id j = 0; j < new->count; j++)
        if (old_of[j] == ID_NONE || !is_unchanged(old, old_of[j], new, j))
            VECTOR_PUSH(arena, &after, j);
    ids_sort(arena, before.items, before.count, by_cost, old->items);
    ids_sort(arena, after.items, after.count, by_cost, new->items);
    Id *twins = arena_ids(arena, new->count);
    for (Id i = 0, j = 0; i < before.count && j < after.count;) {
        const CodeLine both[] = {old->items[before.items[i]], new->items[after.items[j]]};
        const int order = by_cost(both, 0, 1);
        if (order == 0 && both[0].cost != 0)
            twins[after.items[j]] = before.items[i];
        i += order <= 0;
        j += order >= 0;
    }
    return twins;
}

// If lines of 100 and 200 now cost 200 and 400, the two of 200 are alike by chance. So a line takes
// its twin only if that leaves no other line without a partner.
static void find_moved(Arena *arena, const CodeLines *old, const CodeLines *new, Id *old_of)
{
    Id *new_of = arena_ids(arena, old->count), *taker = arena_ids(arena, old->count);
    for (Id j = 0; j < new->count; j++)
        if (old_of[j] != ID_NONE)
            new_of[old_of[j]] = j;
    Id *twins = find_twins(arena, old, new, old_of, new_of);
    for (Id j = 0; j < new->count; j++)
        if (twins[j] != ID_NONE)
            taker[twins[j]] = j;
    for (Id start = 0; start < new->count; start++) {
        for (Id j = start;
             twins[j] == ID_NONE && old_of[j] != ID_NONE && taker[old_of[j]] != ID_NONE;) {
            const Id kept = old_of[j];
            twins[j = taker[kept]] = ID_NONE;
            taker[kept] = ID_NONE;
        }
    }
    for (Id j = 0; j < new->count; j++)
        if (twins[j] != ID_NONE)
            old_of[j] = twins[j];
}

static bool are_alike(const CodeLines *old, const CodeLines *new)
{
    for (Id i = 0; i < old->count && old->count == new->count; i++)
        if (old->items[i].cost != new->items[i].cost ||
            old->items[i].callees != new->items[i].callees)
            return false;
    return old->count == new->count;
}

Id *lines_align(Arena *arena, CodeLines old, CodeLines new)
{
    Id *old_of = arena_ids(arena, new.count);
    if (are_alike(&old, &new)) {
        for (Id j = 0; j < new.count; j++)
            old_of[j] = j;
        return old_of;
    }
    for (uint32_t first = 0; first < MIN(old.count, new.count); first += MOST_LINES)
        align_in_order(&old, (Stretch){first, MIN(old.count - first, (uint32_t)MOST_LINES)}, &new,
                       (Stretch){first, MIN(new.count - first, (uint32_t)MOST_LINES)}, old_of);
    Arena scratch = {0};
    find_moved(&scratch, &old, &new, old_of);
    arena_free(&scratch);
    return old_of;
}
