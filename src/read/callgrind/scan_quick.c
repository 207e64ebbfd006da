// The loop that nearly all of a profile goes through. It is compiled once for each common layout,
// and its busiest state stays in one local variable, so that the compiler can keep it in registers.
// Each take_ function returns where it stopped, or NULL to decline the line.
#include "callsift/base/bits.h"
#include "digits.h"
#include "scanner.h"

// A chunk has under 2^25 lines, so a run of counts this short cannot overflow.
enum { QUICK_DIGITS = 11, QUICK_HEX_DIGITS = 16 };

// A line, or a call or jump with its cost line, adds at most so many tokens, with the end of a run.
enum { TOKENS_PER_LINE = 4, TOKENS_AT_ONCE = 64 };

// The chunk has room after its end for any key.
#define HAS_KEY(at, key) (memcmp(at, key, sizeof(key) - 1) == 0)

typedef struct {
    Layout layout;
    bool skips_calls;   // they are checked, but need make no token
    bool keeps_targets; // where each call goes
    bool keeps_jumps;
    bool uses_vectors;
    Scanner *scanner;
    uint32_t line;
    Token *token; // the next to fill
    Cost *values;
} Quick;

static ALWAYS_INLINE const char *take_decimal(const char *at, uint64_t *value)
{
    const char *start = at;
    uint64_t number = (unsigned char)*at - (unsigned)'0';
    if (UNLIKELY(number > 9))
        return NULL;
    for (unsigned digit; (digit = (unsigned char)*++at - (unsigned)'0') <= 9;)
        number = number * 10 + digit;
    *value = number;
    return UNLIKELY(at - start > QUICK_DIGITS) ? NULL : at;
}

// The same, but faster where the number of digits varies.
static ALWAYS_INLINE const char *take_number(const char *at, uint64_t *value)
{
    const uint64_t word = digits_load(at), end = digits_end(word);
    if (UNLIKELY(end == 0 || end & 0x80))
        return take_decimal(at, value);
    const unsigned count = bits_lowest(end) / 8;
    *value = digits_value(word, count);
    return at + count;
}

static ALWAYS_INLINE const char *take_hex(const char *at, uint64_t *value)
{
    // One more than each digit's value. A branch between digits and letters could not be predicted.
    // clang-format off
    static const uint8_t HEX_DIGITS[256] = {['0'] = 1, 2, 3, 4, 5, 6, 7, 8, 9, 10,
                                            ['a'] = 11, 12, 13, 14, 15, 16};
    // clang-format on
    const char *start = at;
    uint64_t number = 0;
    for (unsigned digit; (digit = HEX_DIGITS[(unsigned char)*at]) != 0; at++)
        number = number << 4 | (digit - 1);
    *value = number;
    return at > start && at - start <= QUICK_HEX_DIGITS ? at : NULL;
}

static ALWAYS_INLINE const char *take_position(const char *at, Layout layout, unsigned column,
                                               Location *location)
{
    const char first = *at;
    uint64_t value = 0;
    if (first == '*' || HAS_KEY(at, "0 ")) // code without debug information has no other line
        at++;
    else if (layout.positions > 1 && first == '0' && at[1] == 'x')
        at = take_hex(at + 2, &value);
    else
        at = take_decimal(at + (first == '+' || first == '-'), &value);
    location_set(location, layout, column, first == '-' ? -value : value, first < '0');
    return at;
}

static ALWAYS_INLINE const char *take_location(const char *at, Layout layout, Location *location)
{
    *location = (Location){0};
    at = take_position(at, layout, 0, location);
    for (unsigned column = 1; column < layout.positions; column++)
        at = at && *at == ' ' ? take_position(at + 1, layout, column, location) : NULL;
    return at;
}

typedef enum { SKIP, STORE, ADD, SUBTRACT } Use;

// The rest of a cost line. Whatever it returns, it has used *width counts.
static ALWAYS_INLINE const char *take_counts(const char *at, Layout layout, Use use, Cost *counts,
                                             uint32_t *width)
{
    for (*width = 0; *width < layout.events && *at == ' '; ++*width) {
        uint64_t count = 0;
        // Beside the first count most are one digit long, unless the line is that of a call.
        const char *after =
            use >= ADD && *width > 0 ? take_decimal(++at, &count) : take_number(++at, &count);
        if (UNLIKELY(!after))
            break;
        if (use != SKIP)
            counts[*width] = (use == STORE ? 0 : counts[*width]) +
                             (use == SUBTRACT ? -(Cost)count : (Cost)count);
        at = after;
    }
    if (UNLIKELY(*at != '\n'))
        return HAS_KEY(at, " \n") ? at + 2 : NULL;
    return at + 1;
}

static ALWAYS_INLINE Token *add_token(Quick *quick, TokenKind kind, uint8_t flags, uint32_t width,
                                      uint32_t line)
{
    Token *token = quick->token++;
    token->kind = (uint8_t)kind;
    token->flags = flags;
    token->width = (uint16_t)width;
    token->line = line;
    quick->values += width;
    return token;
}

static ALWAYS_INLINE void add_located(Quick *quick, TokenKind kind, Location location,
                                      uint32_t width, uint32_t line)
{
    add_token(quick, kind, location.flags, width, line)->position = location.position;
}

static ALWAYS_INLINE void add_name(Quick *quick, TokenKind kind, uint64_t id, Text name,
                                   uint32_t line)
{
    Token *token = add_token(quick, kind, HAS_ID, 0, line);
    token->text.id = id;
    token_set_text(token, quick->scanner->chunk, name);
    if (name.length > 0)
        token->text.hash = hash_bytes(quick->scanner->options->name_seed, name.bytes, name.length);
}

static ALWAYS_INLINE void end_run(Quick *quick)
{
    Run *run = &quick->scanner->run;
    if (run->first_line == 0)
        return;
    for (uint32_t i = 0; i < run->width; i++) {
        quick->values[i] = run->sums[i];
        run->sums[i] = 0;
    }
    add_located(quick, TOKEN_COSTS, run->location, run->width, run->first_line);
    run->first_line = run->width = 0;
}

// A line's location, made relative to what held before the run. A run without counts has not moved
// the position.
static ALWAYS_INLINE Location before_run(const Quick *quick, Location location)
{
    const Location *run = &quick->scanner->run.location;
    if (!layout_keeps_positions(quick->layout) || quick->scanner->run.width == 0)
        return location;
    if (location.flags & RELATIVE_LINE)
        location.position.line += run->position.line;
    if (location.flags & RELATIVE_ADDRESS)
        location.position.address += run->position.address;
    location.flags &= run->flags;
    return location;
}

static ALWAYS_INLINE bool continues_run(const Quick *quick, Location location)
{
    const Run *run = &quick->scanner->run;
    if (!layout_keeps_positions(quick->layout) || run->folds)
        return true;
    location = before_run(quick, location);
    return location.position.line == run->location.position.line &&
           location.position.address == run->location.position.address &&
           location.flags == run->location.flags && run->width > 0;
}

static ALWAYS_INLINE void begin_run(const Quick *quick)
{
    Run *run = &quick->scanner->run;
    run->first_line = run->first_line != 0 ? run->first_line : quick->line;
}

// Vectors pay where many lines go into one token. If each line of source gets its own, that is only
// in the instructions of code that has no lines.
static ALWAYS_INLINE bool may_be_long(const Run *run, Layout layout)
{
    return !layout_keeps_positions(layout) || run->folds ||
           (layout.positions > 1 && layout.address_column == NO_COLUMN &&
            run->location.flags == 0 && run->location.position.line == 0);
}

static ALWAYS_INLINE const char *extend_run(Quick *quick, const char *at)
{
    Scanner *scanner = quick->scanner;
    if (!starts_cost_line(*at) || !quick->uses_vectors || scanner->run.width == 0 ||
        !may_be_long(&scanner->run, quick->layout))
        return at;
    const Taken more = scanner->options->method.extend_run(&scanner->run, &scanner->layout, at);
    quick->line += more.lines;
    return more.end;
}

static ALWAYS_INLINE const char *take_self_costs(Quick *quick, const char *at)
{
    Run *run = &quick->scanner->run;
    Location location;
    uint32_t width;
    at = take_location(at, quick->layout, &location);
    if (UNLIKELY(!at))
        return NULL;
    if (!continues_run(quick, location))
        end_run(quick);
    const char *next = take_counts(at, quick->layout, ADD, run->sums, &width);
    if (UNLIKELY(!next))
        return take_counts(at, quick->layout, SUBTRACT, run->sums, &width);
    if (layout_keeps_positions(quick->layout) && (width > 0 || run->width == 0))
        run->location = before_run(quick, location);
    begin_run(quick);
    run->width = MAX(run->width, width);
    return extend_run(quick, next);
}

// The rest of a "calls=", "jump=" or "jcnd=" line after its counts.
static ALWAYS_INLINE const char *take_target(const char *at, Layout layout, Location *target)
{
    at = at && *at == ' ' ? take_location(at + 1, layout, target) : NULL;
    if (UNLIKELY(!at))
        return NULL;
    at += *at == ' ';
    return *at == '\n' ? at + 1 : NULL;
}

// The start of the cost line that belongs to a call or a jump.
static ALWAYS_INLINE const char *take_source(const Quick *quick, const char *at, Location *location)
{
    return at ? take_location(at, quick->layout, location) : NULL;
}

// A "calls=" line and the cost line after it. Unless that moves the position, the run goes on.
// `callee` is the id in the line before them, or NULL if that is not to be taken too.
static ALWAYS_INLINE const char *take_call(Quick *quick, const char *at, const uint64_t *callee)
{
    uint64_t count = 0;
    Location target = {0}, location;
    uint32_t width;
    at =
        take_source(quick, take_target(take_number(at, &count), quick->layout, &target), &location);
    if (UNLIKELY(!at))
        return NULL;
    if (layout_keeps_positions(quick->layout) && !quick->layout.by_callgrind)
        end_run(quick);
    at = take_counts(at, quick->layout, quick->skips_calls ? SKIP : STORE, quick->values + 1,
                     &width);
    if (UNLIKELY(!at))
        return NULL;
    quick->line += callee ? 2 : 1;
    quick->values[0] = (Cost)count;
    location = before_run(quick, location);
    if (quick->skips_calls) {
        if (callee)
            add_name(quick, TOKEN_CALLEE, *callee, (Text){at, 0}, quick->line - 2);
        // The caller still gets its row.
        begin_run(quick);
    } else if (quick->keeps_targets) {
        add_located(quick, TOKEN_CALL, before_run(quick, target), 1, quick->line - 1);
        add_located(quick, TOKEN_COSTS, location, width, quick->line);
    } else {
        location.flags |= callee ? HAS_CALLEE : 0;
        quick->token->callee = callee ? *callee : 0;
        add_located(quick, TOKEN_WHOLE_CALL, location, width + 1, quick->line);
    }
    // A line with one count is too short to pay for a vector by itself.
    return quick->layout.events > 1 ? extend_run(quick, at) : at;
}

// A "jump=" or "jcnd=" line, and if it is kept, the cost line after it.
static ALWAYS_INLINE const char *take_jump(Quick *quick, const char *at, bool conditional)
{
    uint64_t taken = 0, executed = 0;
    Location target = {0}, location;
    uint32_t width;
    at = take_number(at, &taken);
    if (conditional)
        at = at && *at == '/' ? take_number(at + 1, &executed) : NULL;
    at = take_target(at, quick->layout, &target);
    quick->scanner->chunk->has_jumps = true;
    if (!quick->keeps_jumps)
        return at;

    end_run(quick);
    at = take_source(quick, at, &location);
    quick->values[0] = (Cost)executed;
    quick->values[conditional] = (Cost)taken;
    at = at ? take_counts(at, quick->layout, STORE, quick->values + 1 + conditional, &width) : NULL;
    if (UNLIKELY(!at))
        return NULL;
    add_located(quick, conditional ? TOKEN_BRANCH : TOKEN_JUMP, target, 1U + conditional,
                quick->line++);
    add_located(quick, TOKEN_COSTS, location, width, quick->line);
    return at;
}

// "(ID)" or "(ID) NAME"
static ALWAYS_INLINE const char *take_name(Quick *quick, TokenKind kind, const char *at)
{
    uint64_t id = 0;
    at = *at == '(' ? take_number(at + 1, &id) : NULL;
    if (UNLIKELY(!at || *at++ != ')'))
        return NULL;
    Text name = {at, 0};
    if (*at != '\n') {
        // A NUL ends the search early, and gets the line declined.
        const char *end = strchr(at, '\n');
        if (UNLIKELY(!end || at[0] != ' ' || is_blank(at[1]) || is_blank(end[-1])))
            return NULL;
        name = text_between(at + 1, end);
        at = end;
    }
    if (kind < TOKEN_CALLEE_OBJECT)
        end_run(quick);
    add_name(quick, kind, id, name, quick->line);
    return at + 1;
}

// Most calls come after a bare "cfn=(ID)", and the three lines are taken as one.
static ALWAYS_INLINE const char *take_callee(Quick *quick, const char *at)
{
    uint64_t id = 0;
    const char *end = *at == '(' && !quick->keeps_targets ? take_number(at + 1, &id) : NULL;
    return end && HAS_KEY(end, ")\ncalls=") ? take_call(quick, end + 8, &id)
                                            : take_name(quick, TOKEN_CALLEE, at);
}

static ALWAYS_INLINE const char *take_call_line(Quick *quick, const char *at)
{
    if (HAS_KEY(at, "cfn="))
        return take_callee(quick, at + 4);
    if (HAS_KEY(at, "calls="))
        return take_call(quick, at + 6, NULL);
    if (HAS_KEY(at, "cfi=") || HAS_KEY(at, "cfl=") || HAS_KEY(at, "cob="))
        return take_name(quick, at[1] == 'f' ? TOKEN_CALLEE_FILE : TOKEN_CALLEE_OBJECT, at + 4);
    return NULL;
}

static ALWAYS_INLINE const char *take_line(Quick *quick, const char *at)
{
    const char first = *at;
    if (starts_cost_line(first))
        return take_self_costs(quick, at);
    if (first == 'c')
        return take_call_line(quick, at);
    if (first == '\n')
        return at + 1;
    if (HAS_KEY(at, "fn="))
        return take_name(quick, TOKEN_FUNCTION, at + 3);
    if (HAS_KEY(at, "fi=") || HAS_KEY(at, "fe=") || HAS_KEY(at, "fl="))
        return take_name(quick, at[1] == 'l' ? TOKEN_FILE : TOKEN_INLINED_FILE, at + 3);
    if (HAS_KEY(at, "jcnd=") || HAS_KEY(at, "jump="))
        return take_jump(quick, at + 5, at[1] == 'c');
    return NULL;
}

static ALWAYS_INLINE Quick quick_start(Scanner *scanner, Layout layout, bool skips_calls)
{
    const ScanOptions *options = scanner->options;
    const bool keeps_positions = layout_keeps_positions(layout);
    const bool folds = scanner->run.folds =
        keeps_positions && options->folds && layout.by_callgrind;
    return (Quick){layout,
                   skips_calls,
                   .keeps_targets = keeps_positions && options->keeps_instructions && !folds,
                   .keeps_jumps = layout.address_column != NO_COLUMN && !folds,
                   .uses_vectors = options->method.extend_run != NULL,
                   scanner,
                   scanner->line};
}

// The zeros after the chunk's text are declined like any other odd line.
static ALWAYS_INLINE void scan_in_layout(Scanner *scanner, Layout layout, bool skips_calls)
{
    Chunk *chunk = scanner->chunk;
    const char *at = scanner->at;
    const uint32_t most_width = layout.events + 2U;
    Quick quick = quick_start(scanner, layout, skips_calls);
    for (const char *next = at; next;) {
        VECTOR_RESERVE(&chunk->arena, &chunk->tokens, chunk->tokens.count + TOKENS_AT_ONCE);
        VECTOR_RESERVE(&chunk->arena, &chunk->values,
                       chunk->values.count + TOKENS_AT_ONCE * most_width);
        quick.token = chunk->tokens.items + chunk->tokens.count;
        quick.values = chunk->values.items + chunk->values.count;
        const Token *last = quick.token + TOKENS_AT_ONCE - TOKENS_PER_LINE;
        for (; quick.token <= last; at = next) {
            quick.line++;
            next = take_line(&quick, at);
            if (UNLIKELY(!next)) {
                end_run(&quick);
                break;
            }
        }
        chunk->tokens.count = (uint32_t)(quick.token - chunk->tokens.items);
        chunk->values.count = (uint32_t)(quick.values - chunk->values.items);
    }
    scanner->at = at;
    scanner->line = quick.line - 1;
}

// Defines a loop for one layout, with constants that the compiler can build in.
#define DEFINE_LOOP(name, events, positions, line_column, address_column, skips_calls)             \
    static NEVER_INLINE void name(Scanner *scanner)                                                \
    {                                                                                              \
        const Layout any = scanner->layout;                                                        \
        const Layout layout = {events,         positions,     line_column,                         \
                               address_column, any.addresses, any.by_callgrind};                   \
        scan_in_layout(scanner, layout, skips_calls);                                              \
    }

static bool skips_calls(const Scanner *scanner)
{
    return !scanner->options->keeps_calls && scanner->layout.by_callgrind;
}

DEFINE_LOOP(scan_self_costs, 1, 1, NO_COLUMN, NO_COLUMN, true)
DEFINE_LOOP(scan_calls, 1, 1, NO_COLUMN, NO_COLUMN, false)
DEFINE_LOOP(scan_lines, 1, 1, 0, NO_COLUMN, false)
DEFINE_LOOP(scan_past_addresses, any.events, 2, NO_COLUMN, NO_COLUMN, skips_calls(scanner))
DEFINE_LOOP(scan_addresses, any.events, 2, 1, any.address_column, false)
DEFINE_LOOP(scan_anything, any.events, any.positions, any.line_column, any.address_column,
            skips_calls(scanner))

void scan_quickly(Scanner *scanner)
{
    const Layout layout = scanner->layout;
    const bool is_usual = layout.events == 1 && layout.positions == 1;
    if (is_usual && !layout_keeps_positions(layout))
        (skips_calls(scanner) ? scan_self_costs : scan_calls)(scanner);
    else if (is_usual && layout.line_column == 0)
        scan_lines(scanner);
    else if (layout.positions == 2 && !layout_keeps_positions(layout))
        scan_past_addresses(scanner);
    else if (layout.positions == 2 && layout.line_column == 1)
        scan_addresses(scanner);
    else
        scan_anything(scanner);
}
