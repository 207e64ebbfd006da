// A function beside its disassembly. Callgrind gives addresses as the object file has them, so
// they need no relocation, in a position-independent program or a shared library either.
#include "../source.h"
#include "disassembly.h"
#include "list.h"

// Code that lies further apart, as a function's cold part does, is disassembled separately.
enum { FAR_BYTES = 4096, MOST_RANGES = 64, DEFAULT_CONTEXT = 8 };

static int by_address(const void *context, Id a, Id b)
{
    const Lister *lister = context;
    const int order = COMPARE(lister->entries.items[a].position.address,
                              lister->entries.items[b].position.address);
    return order != 0 ? order : list_compare_at_position(lister, a, b);
}

static uint64_t address_of(const Lister *lister, Id entry)
{
    return lister->entries.items[entry].position.address;
}

// Whether every address that ran starts an instruction. If not, it is another build.
static bool lines_up(const Lister *lister, const Id *entries, uint32_t count,
                     const Instructions *code)
{
    for (uint32_t i = 0, at = 0; i < count; i++) {
        while (at < code->count && code->items[at].address < address_of(lister, entries[i]))
            at++;
        if (at == code->count || code->items[at].address != address_of(lister, entries[i]))
            return false;
    }
    return true;
}

// Empty, after a warning, if the code cannot be had.
static Instructions fetch_code(const Lister *lister, NodeId node, const Id *entries, uint32_t count)
{
    const Report *report = lister->view.report;
    const char *object = profile_string(lister->view.profile,
                                        call_graph_identity(&lister->view.graph, node)->object);
    Instructions code = {0};
    SourceFile file;
    if (!file_find(report, object, &file)) {
        warnings_add(report->warnings,
                     "object '%s' was not found, so its addresses stand bare; try --path-map",
                     object);
        return code;
    }
    for (uint32_t first = 0, end = 1, ranges = 0; first < count && ranges < MOST_RANGES;
         first = end++, ranges++) {
        while (end < count &&
               address_of(lister, entries[end]) - address_of(lister, entries[end - 1]) < FAR_BYTES)
            end++;
        if (!disassemble(report->arena, file.path, address_of(lister, entries[first]),
                         address_of(lister, entries[end - 1]), &code)) {
            warnings_add(report->warnings,
                         "objdump is missing or cannot read %s, so its addresses stand bare",
                         file.path);
            return (Instructions){0};
        }
    }
    if (!lines_up(lister, entries, count, &code)) {
        warnings_add(report->warnings,
                     "%s is not the build that was profiled, so its addresses stand bare",
                     file.path);
        return (Instructions){0};
    }
    source_warn_if_newer(report, lister->view.profile, &file);
    return code;
}

// Adds instructions that never ran, or a gap for a long stretch of them.
static void add_idle(Lister *lister, NodeId node, const Instruction *idle, uint32_t count)
{
    const Optional context = lister->view.report->request->context;
    if (count > (context.given ? context.number : DEFAULT_CONTEXT)) {
        list_add_gap(lister);
        return;
    }
    for (uint32_t i = 0; i < count; i++)
        list_add_code(lister, &(Entry){node, ID_NONE, {0, idle[i].address}, ENTRY_SELF, 0}, NULL,
                      idle[i].text);
}

bool list_instructions(Lister *lister, NodeId node, Id *entries, uint32_t count)
{
    if (count == 0)
        return true;
    ids_sort(lister->table.arena, entries, count, by_address, lister);
    const Instructions code = fetch_code(lister, node, entries, count);
    for (uint32_t i = 0, next = 0; i < count; i++) {
        const Entry *entry = &lister->entries.items[entries[i]];
        const uint64_t address = entry->position.address;
        const char *text = NULL;
        if (next < code.count && code.items[next].address <= address) {
            const uint32_t first_idle = next;
            while (code.items[next].address < address)
                next++;
            add_idle(lister, node, code.items + first_idle, next - first_idle);
            text = code.items[next++].text;
        }
        if (i > 0 && address - address_of(lister, entries[i - 1]) >= FAR_BYTES)
            list_add_gap(lister);
        if (entry->kind == ENTRY_SELF || i == 0 || address != address_of(lister, entries[i - 1]))
            list_add_code(lister, entry,
                          entry->kind == ENTRY_SELF ? cost_row(&lister->costs, entries[i]) : NULL,
                          text);
        if (entry->kind != ENTRY_SELF)
            list_add_transfer(lister, entries[i]);
    }
    list_end_table(lister);
    return true;
}
