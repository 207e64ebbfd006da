// A function beside its disassembly. Callgrind gives addresses as the object file has them, so
// they need no relocation, in a position-independent program or a shared library either.
#include "callsift/code/binutils.h"
#include "list.h"

// Code that lies further apart, as a function's cold part does, is disassembled separately.
enum { FAR_BYTES = 4096, MOST_RANGES = 64, DEFAULT_CONTEXT = 8 };

static uint64_t address_of(const Lister *lister, uint32_t index)
{
    return list_row(lister, index)->position.address;
}

// Whether every address that ran starts an instruction. If not, it is another build.
static bool lines_up(const Lister *lister, const Instructions *code)
{
    for (uint32_t i = 0, at = 0; i < lister->positions.rows.count; i++) {
        while (at < code->count && code->items[at].address < address_of(lister, i))
            at++;
        if ((at == code->count || code->items[at].address != address_of(lister, i)) &&
            !(at > 0 && instruction_covers(&code->items[at - 1], address_of(lister, i))))
            return false;
    }
    return true;
}

// Empty, after a warning, if the code cannot be had.
static Instructions fetch_code(Lister *lister, const SourceFile *object)
{
    const uint32_t count = lister->positions.rows.count;
    const Report *report = lister->view.report;
    Instructions code = {0};
    for (uint32_t first = 0, end = 1, ranges = 0; first < count && ranges < MOST_RANGES;
         first = end++, ranges++) {
        while (end < count && address_of(lister, end) - address_of(lister, end - 1) < FAR_BYTES)
            end++;
        if (!disassemble(&lister->arena, object->path, address_of(lister, first),
                         address_of(lister, end - 1), &code)) {
            warnings_add(report->warnings,
                         "objdump is missing or cannot read %s, so its addresses stand bare",
                         object->path);
            return (Instructions){0};
        }
    }
    if (!lines_up(lister, &code)) {
        warnings_add(report->warnings,
                     "%s is not the build that was profiled, so its addresses stand bare",
                     object->path);
        return (Instructions){0};
    }
    source_warn_if_newer(object, lister->view.profile->origin.path, report->warnings);
    return code;
}

static bool find_code(Lister *lister, Instructions *code)
{
    const Report *report = lister->view.report;
    const char *name =
        profile_string(lister->view.profile,
                       call_graph_identity(&lister->view.selection.graph, lister->node)->object);
    SourceFile object;
    if (!file_find(&lister->arena, &report->common->search, name, &object))
        warnings_add(report->warnings,
                     "object '%s' was not found, so its addresses stand bare; try --path-map",
                     name);
    else if (file_check_kept(&report->common->search, &object, report->error))
        *code = fetch_code(lister, &object);
    else
        return false;
    return true;
}

// Adds instructions that never ran, or a gap for a long stretch of them.
static void add_idle(Lister *lister, const Instruction *idle, uint32_t count)
{
    const Optional context = lister->options->context;
    if (count > (context.given ? context.number : DEFAULT_CONTEXT)) {
        list_add_gap(lister);
        return;
    }
    for (uint32_t i = 0; i < count; i++)
        list_add_idle(lister, ID_NONE, (Position){0, idle[i].address}, idle[i].text);
}

bool list_instructions(Lister *lister)
{
    const uint32_t count = lister->positions.rows.count;
    Instructions code = {0};
    if (count > 0 && !find_code(lister, &code))
        return false;
    for (uint32_t i = 0, next = 0; i < count; i++) {
        const uint64_t address = address_of(lister, i);
        const bool is_self = list_row(lister, i)->kind == AT_SELF;
        const char *text = NULL;
        const uint32_t first_idle = next;
        while (next < code.count && code.items[next].address < address)
            next++;
        if (next > first_idle)
            add_idle(lister, code.items + first_idle, next - first_idle);
        if (next < code.count && code.items[next].address == address)
            text = code.items[next++].text;
        else if (next > 0 && instruction_covers(&code.items[next - 1], address))
            text = "(part of the instruction above)";
        if (i > 0 && address - address_of(lister, i - 1) >= FAR_BYTES)
            list_add_gap(lister);
        if (is_self || i == 0 || address != address_of(lister, i - 1))
            list_add_code(lister, i, text);
        if (!is_self)
            list_add_transfer(lister, i);
    }
    return true;
}
