// Callgrind gives addresses as the object file has them, so they need no relocation, in a
// position-independent program or a shared library either.
#include "callsift/report/function_code.h"

#include "callsift/base/qualified.h"
#include "callsift/symbols/refine.h"

#define OUTSIDE_TEXT "Valgrind knows no object for this code, as for any outside a .text section"

enum { MOST_RANGES = 64 };

static uint64_t address_of(const PositionRows *positions, uint32_t index)
{
    return positions->rows.items[positions->order[index]].position.address;
}

// Whether every address that ran starts an instruction. If not, it is another build.
static bool lines_up(const PositionRows *positions, const Instructions *code)
{
    Instructions skipped;
    for (uint32_t i = 0, next = 0; i < positions->rows.count; i++)
        if ((i == 0 || address_of(positions, i) != address_of(positions, i - 1)) &&
            !instructions_advance(code, &next, address_of(positions, i), &skipped))
            return false;
    return true;
}

const char *instructions_advance(const Instructions *code, uint32_t *next, uint64_t address,
                                 Instructions *skipped)
{
    *skipped = (Instructions){*next < code->count ? &code->items[*next] : NULL};
    for (; *next < code->count && code->items[*next].address < address; ++*next)
        skipped->count++;
    if (*next < code->count && code->items[*next].address == address)
        return code->items[(*next)++].text;
    return *next > 0 && instruction_covers(&code->items[*next - 1], address)
               ? "(part of the instruction above)"
               : NULL;
}

static bool fetch_code(const Report *report, const PositionRows *positions, const char *object,
                       Instructions *code)
{
    const uint32_t count = positions->rows.count;
    for (uint32_t first = 0, end = 1, ranges = 0; first < count && ranges < MOST_RANGES;
         first = end++, ranges++) {
        while (end < count &&
               address_of(positions, end) - address_of(positions, end - 1) < FAR_BYTES)
            end++;
        if (!disassemble(report->arena, object, address_of(positions, first),
                         address_of(positions, end - 1), code)) {
            warnings_add(report->warnings,
                         "objdump is missing or cannot read %s, so its addresses stand bare",
                         object);
            return false;
        }
    }
    if (lines_up(positions, code))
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

bool function_disassemble(const Report *report, const CallGraph *graph, NodeId node,
                          const PositionRows *positions, Instructions *code)
{
    const char *name = profile_string(graph->profile, call_graph_identity(graph, node)->object);
    SourceFile object;
    *code = (Instructions){0};
    if (positions->rows.count == 0)
        return true;
    if (string_equal(name, "???"))
        warnings_add(report->warnings, "%s, so its addresses stand bare", OUTSIDE_TEXT);
    else if (!file_find(report->arena, &report->common->search, name, &object))
        warnings_add(report->warnings,
                     "object '%s' was not found, so its addresses stand bare; try --path-map",
                     name);
    else if (!file_check_kept(&report->common->search, &object, report->error))
        return false;
    else if (fetch_code(report, positions, object.path, code))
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
            const Place *place = &index->self.items[buckets_at(&index->places, nodes->items[i])[k]];
            wanted[profile_owner(profile, place->fragment)] = true;
            has_inlined |= place->file != call_graph_identity(graph, nodes->items[i])->file;
        }
    }
    const CodeContext context = {&common->search, {&common->filter.own, &common->filter.hide}};
    if (!inline_map_build(report->arena, profile,
                          names_extend(report->arena, graph->grouping.names), wanted, &context, map,
                          report->error))
        return false;
    if (!has_inlined || profile_has_stacks(profile))
        map->problem = NULL;
    return true;
}

const char *jump_describe(Arena *arena, const PositionRow *jump, JumpCounts counts)
{
    const Number target = number_hex(jump->target), taken = number_grouped(counts.taken);
    return jump->kind == AT_JUMP ? arena_printf(arena, "    -> %s %sx", target.text, taken.text)
                                 : arena_printf(arena, "    -> %s taken %s of %s", target.text,
                                                taken.text, number_grouped(counts.executed).text);
}

const char *inlined_describe(Arena *arena, const PositionRows *positions, const PositionRow *call)
{
    return arena_printf(arena, "%s" INLINED_SUFFIX,
                        names_string(positions->names, (NameId)call->target));
}
