#include "callsift/report/cells.h"

Cell figure_cell(const Result *result, const Figure *figure, MetricPair metric)
{
    return (Cell){.number = figure_change(figure, metric).new,
                  figure->costs[NEW] != NULL,
                  (uint8_t)figure_bound(result, figure, metric)};
}

Column ratio_column(const Result *result, const Ratio *ratio)
{
    // Such as a rate of misses.
    const Cost *wholes = result->wholes[NEW];
    const bool is_fraction = ratio->under != ID_NONE && wholes[ratio->over] < wholes[ratio->under];
    return (Column){COLUMN_RATIO, ratio->name, .whole = is_fraction ? 100 : 0};
}

Cell ratio_cell(const Ratio *ratio, const Cost *costs, Count calls, Bound bound)
{
    if (!costs || (ratio->under == ID_NONE && !calls.is_known))
        return cell_blank();
    const Cost under = ratio->under != ID_NONE ? costs[ratio->under] : calls.values.new;
    if (under == 0)
        return cell_blank();
    return (Cell){.ratio = (double)costs[ratio->over] / (double)under, true, (uint8_t)bound};
}

const char *cost_describe(Arena *arena, Cost cost, Bound bound)
{
    return arena_printf(arena, "%s%s", bound_words(bound), number_grouped(cost).text);
}

void delta_add(Buffer *text, Cost delta, Bound bound)
{
    buffer_add_string(text, bound == EXACT ? "" : "about ");
    buffer_add_string(text, delta > 0 ? "+" : "");
    buffer_add_string(text, number_grouped(delta).text);
}

const char *delta_describe(Arena *arena, Cost delta, Bound bound)
{
    Buffer text = {.arena = arena};
    delta_add(&text, delta, bound);
    return buffer_text(&text).bytes;
}

Figure whole_figure(const Result *result)
{
    Figure whole = {{result->wholes[OLD], result->wholes[NEW]}};
    for (int s = 0; s < SIDES; s++) {
        const CallGraph *graph = result_graph(result, s);
        if (!graph->focus)
            continue;
        whole.bounds[s] = result->totals.inside[s].bounds[result->sort.id[s]] & LOWER_BOUND;
        for (NodeId id = 0; id < graph->count; id++) {
            // Where the root's own cost is not known, the whole is a sum of estimates.
            if (graph->nodes[id].is_leaf)
                whole.bounds[s] |= call_graph_self_bound(graph, id);
            else if (graph->nodes[id].is_root && graph->nodes[id].bound & UPPER_BOUND)
                whole.bounds[s] = ESTIMATE;
        }
    }
    return whole;
}

const char *presence_note(Presence presence)
{
    static const char *const NOTES[] = {[ONLY_NEW] = "new", [ONLY_OLD] = "gone"};
    return NOTES[presence];
}

const char *focus_describe(Arena *arena, const Filter *filter)
{
    return arena_printf(arena, "%s%s%s%s", filter->root ? " under " : "",
                        filter->root ? filter->root : "", filter->leaf ? " on the way to " : "",
                        filter->leaf ? filter->leaf : "");
}

const char *scope_describe(Arena *arena, const Filter *filter)
{
    return arena_printf(arena, "%s%s", filter_drops(filter) ? " in the chosen functions" : "",
                        focus_describe(arena, filter));
}

const char *listed_lead(Arena *arena, const Listed *row)
{
    const Number target = number_hex(row->at.target), taken = number_grouped(row->counts.taken),
                 count = number_grouped(cost_or_zero(row->counts.executed));
    if (row->at.kind == AT_JUMP)
        return arena_printf(arena, "    -> %s %sx", target.text, taken.text);
    if (row->at.kind == AT_BRANCH)
        return arena_printf(arena, "    -> %s taken %s of %s", target.text, taken.text, count.text);
    const bool shows_count = row->is_counted && !row->is_hidden;
    return arena_printf(arena, "    => %s%s%s%s", shows_count ? count.text : "",
                        shows_count ? "x " : "",
                        row->at.kind == AT_RECURSIVE_CALL ? "(recursive) " : "",
                        row->is_hidden && row->at.kind == AT_CALL ? "back through " : "");
}

const char *metric_describe(Arena *arena, const Metric *metric)
{
    return metric->long_name[0] == '\0'
               ? metric->name
               : arena_printf(arena, "%s (%s)", metric->name, metric->long_name);
}
