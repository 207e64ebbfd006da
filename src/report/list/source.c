#include "callsift/base/path.h"
#include "callsift/report/function_code.h"
#include "list.h"

enum { DEFAULT_CONTEXT = 3, DEFAULT_LEAST_PERCENT = 1, MOST_COLD_NAMES = 2, NEAR_LINES = 10 };

static void introduce_file(Lister *lister, NameId file, const SourceText *source)
{
    const PositionRows *positions = &lister->listing.sides[NEW];
    const char *name = names_string(positions->names, file);
    if (file != positions->own_file)
        document_heading_about(&lister->document, "Inlined from ", name, "");
    if (source->is_older)
        document_remark(&lister->document,
                        arena_printf(&lister->arena,
                                     "This is %s as it was built, not as it is now.",
                                     path_base(name)));
    if (!source->found)
        document_remark(
            &lister->document,
            file <= NAME_UNKNOWN
                ? function_explain_no_source(result_graph(lister->result, NEW), lister->node)
                : arena_printf(&lister->arena, "%s was not found; try -I DIR or --path-map.",
                               name));
}

typedef struct {
    const Section *sections;
    NameId own_file;
} SectionOrder;

static int costlier_first(const void *context, Id a, Id b)
{
    const SectionOrder *by = context;
    const int order =
        COMPARE(by->sections[b].file == by->own_file, by->sections[a].file == by->own_file);
    return order != 0 ? order : COMPARE(by->sections[b].cost, by->sections[a].cost);
}

static bool write_section(Lister *lister, const Section *section)
{
    const Listing *listing = &lister->listing;
    const Optional given = lister->options->context;
    const uint64_t context = given.given ? MIN(given.number, UINT32_MAX) : DEFAULT_CONTEXT;
    SourceText source;
    if (!source_cache_get(&lister->sources, names_string(listing->sides[NEW].names, section->file),
                          &source, lister->report->error))
        return false;
    introduce_file(lister, section->file, &source);
    if (source.found && listing_at(listing, section->end - 1)->position.line > source.lines.count)
        source_warn_short(&source.file, lister->report->warnings);
    const ListedRows rows =
        listing_source(&lister->arena, listing, section, &source, (Context){context, 2 * context});
    list_write_rows(lister, &rows);
    return true;
}

static void write_cold(Lister *lister, const Sections *cold)
{
    Buffer files = {.arena = &lister->arena};
    Cost cost = 0;
    Bound bound = EXACT;
    for (Id i = 0; i < cold->count; i++) {
        for (uint32_t k = cold->items[i].first; k < cold->items[i].end; k++) {
            const Figure figure =
                listing_figure(&lister->listing, lister->listing.sides[NEW].order[k]);
            if (figure.costs[NEW])
                bound |= figure_bound(lister->result, &figure, lister->result->sort);
        }
        cost = cost_saturated_sum(cost, cold->items[i].cost);
        if (i < MOST_COLD_NAMES)
            buffer_add_item(
                &files, ", ",
                path_base(names_string(lister->listing.sides[NEW].names, cold->items[i].file)));
    }
    if (cold->count > MOST_COLD_NAMES)
        buffer_add_string(
            &files, arena_printf(&lister->arena, " and %u more", cold->count - MOST_COLD_NAMES));
    document_heading(
        &lister->document,
        arena_printf(&lister->arena, "Inlined from %s: %s %s in all; --min=0 shows the lines.",
                     buffer_text(&files).bytes, cost_describe(&lister->arena, cost, bound),
                     result_metric(lister->result, lister->result->sort)->name));
}

// The rows near FILE:LINE, where the function has many more. Empty if all should be shown.
static Section find_near(const Lister *lister)
{
    enum { FEW_ROWS = 4 * NEAR_LINES };
    Section near = {0};
    const uint64_t asked = style_is_for_people(&lister->report->style) ? lister->found.line : 0;
    const uint32_t count = lister->listing.sides[NEW].rows.count;
    for (uint32_t i = 0; i < count && asked > 0 && count > FEW_ROWS && !lister->options->least;
         i++) {
        const PositionRow *row = listing_at(&lister->listing, i);
        if (MAX(row->position.line, asked) - MIN(row->position.line, asked) > NEAR_LINES ||
            row->position.line == 0 ||
            !path_has_tail(names_text(lister->listing.sides[NEW].names, row->file),
                           lister->found.file))
            continue;
        if (near.end == 0)
            near = (Section){row->file, i, i};
        near.end += row->file == near.file;
    }
    return near;
}

bool list_source(Lister *lister)
{
    const Section near = find_near(lister);
    if (near.end > 0) {
        const bool ok = write_section(lister, &near);
        document_remark(&lister->document,
                        arena_printf(&lister->arena,
                                     "These are the lines around %s; --min=0 shows all.",
                                     lister->options->pattern));
        return ok;
    }
    const Sections sections = listing_sections(&lister->arena, &lister->listing);
    const bool for_people = style_is_for_people(&lister->report->style);
    const Id *order =
        ids_sorted(&lister->arena, sections.count, costlier_first,
                   &(SectionOrder){sections.items, lister->listing.sides[NEW].own_file});
    const double least = percent_or(lister->options->least, DEFAULT_LEAST_PERCENT);
    Cost all = 0;
    for (Id i = 0; i < sections.count; i++)
        all = cost_saturated_sum(all, sections.items[i].cost);
    Sections cold = {0};
    for (Id i = 0; i < sections.count; i++) {
        const Section *section = &sections.items[for_people ? order[i] : i];
        if (for_people && i > 0 && !section->has_changed && percent_of(section->cost, all) < least)
            VECTOR_PUSH(&lister->arena, &cold, *section);
        else if (!write_section(lister, section))
            return false;
    }
    if (cold.count > 0)
        write_cold(lister, &cold);
    return true;
}
