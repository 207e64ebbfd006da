#include "folded_sum.h"

enum { WHOLE, FINE }; // the columns

bool folded_sum_begin(FoldedSum *sum, Loader *loader)
{
    *sum = (FoldedSum){loader, MILLION / 2};
    Profile *profile = loader->profile;
    Names *names = &profile->names;
    // The formula lets a profile without fractions be compared with one that has them.
    event_define(profile, names_add(names, text_of(EVENT_MICRO_SAMPLES)),
                 (EventDefinition){names_add(names, text_of("1000000 Samples")),
                                   names_add(names, text_of("millionths of a sample"))});
    const bool has_fractions = event_find(profile, text_of(EVENT_MICRO_SAMPLES)) != ID_NONE;
    return loader_set_columns(loader, text_of(has_fractions ? EVENT_SAMPLES " " EVENT_MICRO_SAMPLES
                                                            : EVENT_SAMPLES)) &&
           loader_begin_part(loader, FILE_FOLDED, part_numbered(1));
}

static bool scale_column(const CostTable *table, EventId from, EventId to)
{
    for (Id row = 0; row < table->rows; row++) {
        Cost *costs = cost_row(table, row);
        if (cost_magnitude(cost_or_zero(costs[from])) > COST_MAX / MILLION)
            return false;
        costs[to] = costs[from] == COST_ABSENT ? COST_ABSENT : costs[from] * MILLION;
    }
    return true;
}

// Fills the column for all that was read so far, earlier files too, and goes on as if it had been
// recorded from the start.
static bool add_fine_column(Loader *loader)
{
    Profile *profile = loader->profile;
    const Event whole = profile->events.items[loader->events[WHOLE]];
    const ColumnSum sum = loader->sums[WHOLE];
    if (sum.gains > COST_MAX / MILLION || sum.losses < -COST_MAX / MILLION ||
        cost_magnitude(whole.stated) > COST_MAX / MILLION)
        return loader_overflow(loader);
    if (profile->events.count == MAX_EVENTS)
        return loader_fail(loader, "more than %d events", MAX_EVENTS);
    const EventId id = event_add(profile, names_add(&profile->names, text_of(EVENT_MICRO_SAMPLES)));
    Event *event = &profile->events.items[id];
    *event =
        (Event){event->name, whole.gains * MILLION, whole.losses * MILLION, whole.stated * MILLION,
                whole.parts, whole.partial};
    profile->definitions.items[KEY_TABLE_FIND(&profile->defined_events, &event->name)].formula =
        NAME_EMPTY;
    profile_widen(profile);
    const CostTable *const tables[] = {
        &profile->self,       &profile->call_costs,       &profile->place_costs,
        &profile->part_costs, &profile->part_share_costs, &profile->stacks.self};
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        if (!scale_column(tables[i], loader->events[WHOLE], id))
            return loader_overflow(loader);

    loader->width = FINE + 1;
    loader->column_names[FINE] = event->name;
    loader->events[FINE] = id;
    loader->sums[FINE] =
        (ColumnSum){sum.gains * MILLION, sum.losses * MILLION, sum.before * MILLION};
    return true;
}

static void push_frames(Loader *loader, Text stack)
{
    Names *names = &loader->profile->names;
    loader->stack.count = 0;
    // heaptrack puts a semicolon after every frame.
    while (stack.length > 0 && stack.bytes[stack.length - 1] == ';')
        stack.length--;
    if (stack.length == 0)
        stack = text_of("(no stack)");
    while (stack.length > 0) {
        const FoldedFrame frame = folded_parse_frame(text_trim(text_take_until(&stack, ';')));
        const NameId name = frame.name.length > 0 ? names_add(names, frame.name) : NAME_UNKNOWN;
        const NameId file = frame.file.length > 0 ? names_add(names, frame.file) : NAME_UNKNOWN;
        loader_push_frame(loader, (Function){name, file, NAME_EMPTY}, frame.line);
    }
}

bool folded_sum_add(FoldedSum *sum, Text stack, FoldedCount count)
{
    Loader *loader = sum->loader;
    if (count.millionths > 0 && loader->width <= FINE && loader->selected &&
        !add_fine_column(loader))
        return false;
    const bool is_fine = loader->width > FINE || count.millionths > 0;
    if (count.whole > (uint64_t)(is_fine ? COST_MAX / MILLION - 1 : COST_MAX))
        return loader_overflow(loader);
    sum->carry += count.millionths;
    const Cost counts[] = {
        [WHOLE] = (Cost)count.whole + sum->carry / MILLION,
        [FINE] = is_fine ? (Cost)count.whole * MILLION + count.millionths : 0,
    };
    sum->carry %= MILLION;
    push_frames(loader, stack);
    return loader_add_stack(loader, counts, loader->width);
}
