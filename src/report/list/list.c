#include "list.h"

#include "callsift/report/function_code.h"

enum { DEFAULT_IDLE_INSTRUCTIONS = 8 };

// Programs get the rows as the profile has them.
static bool follows_inlining(const ShowOptions *options, const Style *style)
{
    return style_is_for_people(style) && !options->assembly && !options->has_base;
}

static unsigned list_needs(const Report *report, const ShowOptions *options)
{
    return KEEP_SOURCE |
           (options->assembly || follows_inlining(options, &report->style) ? KEEP_INSTRUCTIONS
                                                                           : 0U);
}

// As in "self 12 (3.0%, change +2)".
static const char *describe_figure(const Lister *lister, const Figure *figure)
{
    Arena *arena = lister->report->arena;
    const Result *result = lister->result;
    const Change cost = figure_change(figure, result->sort);
    const char *change =
        arena_printf(arena, ", change %s",
                     delta_describe(arena, change_delta(cost),
                                    figure_change_bound(result, figure, result->sort)));
    return arena_printf(
        arena, "%s (%s%%%s)",
        cost_describe(arena, cost.new, figure_bound(result, figure, result->sort)),
        number_fixed(percent_of(cost.new, result_whole(result, result->sort)), 1).text,
        result->has_old ? change : "");
}

static bool list_instructions(Lister *lister)
{
    const Optional context = lister->options->context;
    Report report = *lister->report;
    report.arena = &lister->arena;
    Instructions code;
    if (!function_disassemble(&report, &lister->listing, lister->node, &code))
        return false;
    const ListedRows rows =
        listing_instructions(&lister->arena, &lister->listing, &code,
                             context.given ? context.number : DEFAULT_IDLE_INSTRUCTIONS);
    list_write_rows(lister, &rows);
    return true;
}

static bool write_function(Lister *lister, const PositionIndex indexes[SIDES], NodeId node)
{
    const Result *result = lister->result;
    const bool assembly = lister->options->assembly;
    const Row function = view_function(result, result_pair(result, node));
    lister->node = node;
    lister->listing = view_listing(&lister->arena, result, indexes, function.pair,
                                   assembly ? GRAIN_INSTRUCTION : GRAIN_LINE);
    document_heading_about(&lister->document, "",
                           identity_describe(lister->report, function.graph, node), "");
    document_remark(&lister->document, arena_printf(&lister->arena, "%s: self %s, inclusive %s",
                                                    result_metric(result, result->sort)->name,
                                                    describe_figure(lister, &function.self),
                                                    describe_figure(lister, &function.inclusive)));
    const bool ok = assembly ? list_instructions(lister) : list_source(lister);
    const ListedRows gone = listing_gone(&lister->arena, &lister->listing);
    if (ok && gone.count > 0)
        document_heading(&lister->document, "Old lines that this function no longer has");
    if (ok)
        list_write_rows(lister, &gone);
    arena_free(&lister->arena);
    return ok;
}

static bool find_functions(Lister *lister)
{
    const Report *report = lister->report;
    IdList *found = &lister->found.nodes;
    if (!view_find(report->arena, lister->result, lister->options->pattern, &lister->found,
                   report->error))
        return false;
    uint32_t kept = 0;
    for (Id i = 0; i < found->count; i++)
        if (lister->result->functions[NEW]->kept[found->items[i]])
            found->items[kept++] = found->items[i];
    found->count = kept;
    return kept > 0 ||
           FAIL(report->error, "--match and --ignore leave no function that matches '%s'",
                lister->options->pattern);
}

static bool write_functions(Lister *lister)
{
    const Report *report = lister->report;
    const Result *result = lister->result;
    const IdList *found = &lister->found.nodes,
                 shown = {found->items, MIN(found->count, rows_limit(report))};
    PositionIndex *indexes = view_position_indexes(report->arena, result);
    InlineMap *map = ARENA_NEW(report->arena, InlineMap, 1);
    // With either option, the profile's own lines have been moved already.
    if (follows_inlining(lister->options, &report->style) && !report->common->inlines &&
        !result->filter->mine) {
        if (!functions_look_up_inlining(report, &indexes[NEW], &shown, map))
            return false;
        indexes[NEW].inlined = map;
    }
    lister->document = document_open(report, result);
    for (Id i = 0; i < shown.count && !writer_stopped(report->out); i++)
        if (!write_function(lister, indexes, shown.items[i]))
            return false;
    if (map->problem)
        document_heading(&lister->document,
                         arena_printf(report->arena,
                                      "Inlined code cannot be shown on the lines that call it: %s.",
                                      map->problem));
    document_explain_estimates(&lister->document, result, lister->seen);
    document_explain_more(&lister->document, report, found->count - shown.count);
    document_close(&lister->document, report);
    return true;
}

static bool check_assembly(const Report *report, const Profile *base, const Profile *profile)
{
    const Filter *filter = &report->common->filter;
    if (base)
        return FAIL(report->error,
                    "--base compares lines of source, not instructions; leave out --asm");
    if (report->common->inlines || filter_hides(filter) || filter->leaf)
        return FAIL(report->error, "--asm shows what a function's own instructions cost; leave out "
                                   "--inlines, --mine, --hide and --leaf, which move costs");
    if (!profile_has_real_addresses(profile))
        return FAIL(report->error,
                    "%s: no costs by instruction; record with valgrind --tool=callgrind "
                    "--dump-instr=yes --collect-jumps=yes",
                    profile->origin.path);
    if (!profile->contents.has_jumps)
        warnings_add(report->warnings,
                     "%s: no jump counts; record with --collect-jumps=yes for them",
                     profile->origin.path);
    return true;
}

static bool list_report(Report *report, const ShowOptions *options, const Profile *base,
                        const Profile *profile)
{
    if (options->assembly && !check_assembly(report, base, profile))
        return false;
    Lister lister = {report,
                     report_open(report, base, profile, (Needs){GRAPH_WHOLE}),
                     options,
                     {report->arena, &report->common->search, profile, report->warnings}};
    return lister.result && result_check_lines(lister.result, report->error) &&
           find_functions(&lister) && write_functions(&lister);
}

const Viewer LIST_VIEWER = {list_needs, list_report};
