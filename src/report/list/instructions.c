// A function beside its disassembly.
#include "callsift/report/function_code.h"
#include "list.h"

enum { DEFAULT_CONTEXT = 8 };

static uint64_t address_of(const Lister *lister, uint32_t index)
{
    return list_row(lister, index)->position.address;
}

// Adds instructions that never ran, or a gap for a long stretch of them.
static void add_idle(Lister *lister, const Instructions *idle)
{
    const Optional context = lister->options->context;
    if (idle->count > (context.given ? context.number : DEFAULT_CONTEXT)) {
        list_add_gap(lister);
        return;
    }
    for (uint32_t i = 0; i < idle->count; i++)
        list_add_idle(lister, ID_NONE, (Position){0, idle->items[i].address}, idle->items[i].text);
}

bool list_instructions(Lister *lister)
{
    Report report = *lister->view.report;
    report.arena = &lister->arena;
    Instructions code, idle;
    if (!function_disassemble(&report, &lister->view.selection.graph, lister->node,
                              &lister->positions, &code))
        return false;
    for (uint32_t i = 0, next = 0; i < lister->positions.rows.count; i++) {
        const uint64_t address = address_of(lister, i);
        const bool is_self = list_row(lister, i)->kind == AT_SELF;
        const char *text = instructions_advance(&code, &next, address, &idle);
        add_idle(lister, &idle);
        if (i > 0 && address - address_of(lister, i - 1) >= FAR_BYTES)
            list_add_gap(lister);
        if (is_self || i == 0 || address != address_of(lister, i - 1))
            list_add_code(lister, i, text);
        if (!is_self)
            list_add_transfer(lister, i);
    }
    return true;
}
