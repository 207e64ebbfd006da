// Callgrind gives addresses as the object file has them, so they need no relocation, in a
// position-independent program or a shared library either.
#include "callsift/report/function_code.h"

#include "callsift/symbols/refine.h"

#define OUTSIDE_TEXT "Valgrind knows no object for this code, as for any outside a .text section"

enum { MOST_RANGES = 64 };

static uint64_t address_of(const Listing *listing, uint32_t index)
{
    return listing_at(listing, index)->position.address;
}

static bool fetch_code(const Report *report, const Listing *listing, const char *object,
                       Instructions *code)
{
    const uint32_t count = listing->sides[NEW].rows.count;
    for (uint32_t first = 0, end = 1, ranges = 0; first < count && ranges < MOST_RANGES;
         first = end++, ranges++) {
        while (end < count && address_of(listing, end) - address_of(listing, end - 1) < FAR_BYTES)
            end++;
        if (!disassemble(report->arena, object, address_of(listing, first),
                         address_of(listing, end - 1), code)) {
            warnings_add(report->warnings,
                         "objdump is missing or cannot read %s, so its addresses stand bare",
                         object);
            return false;
        }
    }
    if (listing_fits(listing, code))
        return true;
    warnings_add(report->warnings,
                 "%s is not the build that was profiled, so its addresses stand bare", object);
    return false;
}

const char *function_explain_no_source(const CallGraph *graph, NodeId node)
{
    return call_graph_identity(graph, node)->object == NAME_UNKNOWN
               ? "No source is recorded: " OUTSIDE_TEXT "."
               : "No source is recorded; compile with -g.";
}

bool function_disassemble(const Report *report, const Listing *listing, NodeId node,
                          Instructions *code)
{
    const CallGraph *graph = result_graph(listing->result, NEW);
    const char *name = profile_string(graph->profile, call_graph_identity(graph, node)->object);
    SourceFile object;
    *code = (Instructions){0};
    if (listing->sides[NEW].rows.count == 0)
        return true;
    if (string_equal(name, "???"))
        warnings_add(report->warnings, "%s, so its addresses stand bare", OUTSIDE_TEXT);
    else if (!file_find(report->arena, &report->common->search, name, &object))
        warnings_add(report->warnings,
                     "object '%s' was not found, so its addresses stand bare; try --path-map",
                     name);
    else if (!file_check_kept(&report->common->search, &object, report->error))
        return false;
    else if (fetch_code(report, listing, object.path, code))
        source_warn_if_newer(&object, graph->profile->origin.path, report->warnings);
    else
        *code = (Instructions){0};
    return true;
}

bool functions_look_up_inlining(const Report *report, const PositionIndex *index,
                                const IdList *nodes, InlineMap *map)
{
    const CommonOptions *common = report->common;
    const CallGraph *graph = index->graph;
    const Profile *profile = graph->profile;
    bool *wanted = ARENA_NEW(report->arena, bool, profile->functions.count), has_inlined = false;
    for (Id i = 0; i < nodes->count; i++) {
        for (uint32_t k = 0; k < buckets_size(&index->places, nodes->items[i]); k++) {
            const Place *place =
                &index->self.list.items[buckets_at(&index->places, nodes->items[i])[k]];
            wanted[profile_owner(profile, place->fragment)] = true;
            has_inlined |= place->file != call_graph_identity(graph, nodes->items[i])->file;
        }
    }
    const CodeContext context = {&common->search, filter_ownership(&common->filter), true};
    if (!inline_map_build(report->arena, profile,
                          names_extend(report->arena, graph->grouping.names), wanted, &context, map,
                          report->error))
        return false;
    if (!has_inlined || profile_has_stacks(profile))
        map->problem = NULL;
    if (map->doubt)
        warnings_add(report->warnings, "%s", map->doubt);
    return true;
}
